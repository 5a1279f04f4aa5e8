extends "res://support/test_case.gd"
## The graveyard.

var arena: Arena


func test_nobody_is_disturbed_by_a_thief_who_waits_at_the_gate():
	_start()
	for node in arena.find_children("*"):
		if node.has_method("get_setup_warnings"):
			check_equal(Array(node.get_setup_warnings()), [], str(node.get_path()))
	var monsters = arena.get_node("Enemies").get_children()
	var starts = monsters.map(func(it): return it.position)
	await seconds(12.0)
	for index in monsters.size():
		var monster = monsters[index]
		check_equal(monster.brain.state, StealthBrain.UNAWARE, monster.name)
		check(monster.position.distance_to(starts[index]) > 0.3, "%s wanders" % monster.name)


func test_a_stone_draws_the_horde():
	var pilot = _start()
	var spot = Vector3(-9.0, 0.0, 5.5)
	await pilot.go(-4.0, 14.0)
	arena.thief.throw_stone(spot)
	var horde = arena.get_node("Enemies").find_children("Horde*", "", false)
	var is_there = func(it): return it.position.distance_to(spot) < 3.0
	await until(func(): return horde.filter(is_there).size() >= 3, 10.0)


func test_the_screamer_wakes_the_graveyard_and_the_thief_is_overrun():
	var pilot = _start()
	var screamer = arena.get_node("Enemies/Screamer")
	await pilot.go(9.0, 7.5, Pilot.Pace.RUN)
	await until(func(): return screamer.get_node("Scream").playing, 5.0)
	for monster in arena.get_node("Enemies").get_children():
		check(monster.brain.state != StealthBrain.UNAWARE, monster.name)
	await until(func(): return get_tree().paused, 40.0)
	check_equal(arena.hud.get_node("%Title").text, "Overrun")


func _start():
	arena = load("res://demo/arena/arena.tscn").instantiate()
	add_child(arena)
	return Pilot.new(arena.thief)
