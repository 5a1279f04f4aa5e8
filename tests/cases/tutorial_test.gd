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
	check(brain.is_cautious())


func test_it_stares_at_a_short_glimpse_and_comes_to_look_at_a_long_one():
	for points in [31, 66]:
		await _start()
		var player = level.get_node("Player")
		var enemy = level.get_node("Enemy")
		player.position = Vector3(1, 0, -4)
		await until(func(): return enemy.get_node("AwarenessComponent").awareness > points, 5)
		player.position = Vector3(0, 0, 5)
		var stood_at = enemy.position
		await seconds(1)
		check_equal(brain.state, StealthBrain.SUSPICIOUS)
		await seconds(3.4)
		check_equal(enemy.position.distance_to(stood_at) > 1, points > 60)


func test_it_hears_a_runner_behind_it_but_not_one_who_creeps():
	for crouches in [true, false]:
		await _start()
		var player = level.get_node("Player")
		player.set_physics_process(false)
		player.get_node("StealthTarget").crouching = crouches
		player.position = Vector3(9 if crouches else 14, 0, -2)
		for tick in 60:
			player.position.x -= (2.0 if crouches else 5.0) / 60
			await ticks(1)
		check_equal(brain.state_reason, &"" if crouches else &"noise")


func _start():
	get_tree().change_scene_to_file("res://fixtures/tutorial.tscn")
	await ticks(3)
	level = get_tree().current_scene
	StealthProfile.preset("veteran").apply_to(level.get_node("Enemy"))
	level.get_node("Enemy/PerceptionSensor").sight_range = 12
	brain = level.get_node("Enemy/StealthBrain")
	brain.random_seed = 1
