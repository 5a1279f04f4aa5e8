extends "res://support/test_case.gd"
## The level that docs/tutorial.md builds does what the page says.

var level
var brain


func test_the_guard_patrols_past_the_hidden_player_and_catches_one_in_the_open():
	await _start()
	await until(func(): return level.get_node("Enemy").position.x < -5, 15)
	await until(func(): return level.get_node("Enemy").position.x > -2, 15)
	check_equal(brain.explain_state(), "", "its state has never changed")
	level.get_node("Player").position = Vector3(4, 0, -2)
	await until(func(): return brain.state == StealthBrain.ALERT, 5)
	await until(func(): return not is_instance_valid(level), 5)


func test_the_guard_searches_for_a_player_who_got_away_and_then_calms_down():
	await _start()
	level.get_node("Player").position = Vector3(0, 0, -2)
	await until(func(): return brain.state == StealthBrain.ALERT, 5)
	level.get_node("Player").position = Vector3(19, 0, 19)
	await until(func(): return brain.state == StealthBrain.SEARCHING, 4.5)
	await until(func(): return brain.state == StealthBrain.UNAWARE, 60)


func _start():
	get_tree().change_scene_to_file("res://fixtures/tutorial.tscn")
	await ticks(3)
	level = get_tree().current_scene
	brain = level.get_node("Enemy/StealthBrain")
	brain.random_seed = 1
