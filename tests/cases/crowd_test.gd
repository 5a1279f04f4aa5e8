extends "res://support/level_case.gd"
## The rules hold in a crowd, and the budgets are kept.

const RAYS = "wary/budget/rays_per_tick"


func test_detection_times_in_a_crowd_match_a_lone_guards():
	var lone = await _times_to_alert(1)
	var crowd = await _times_to_alert(1000)
	check_between(crowd.min(), lone[0] - TICK, lone[0] + LOOK)
	check_between(crowd.max(), lone[0] - TICK, lone[0] + LOOK + TICK / 2)


func test_a_tight_budget_of_rays_serves_the_nearest_first_and_starves_nobody():
	var usual = ProjectSettings.get_setting(RAYS)
	ProjectSettings.set_setting(RAYS, 9)
	var guards = range(60).map(
		func(index): return _add_quiet_guard(Vector3(0, 0, -4 if index % 10 == 9 else 9))
	)
	for guard in guards:
		guard.awareness.fill_time = 1000
	add_player()
	await seconds(1)
	var looks = guards.map(_count_looks)
	var most_rays = 0
	for tick in 120:
		await ticks(1)
		most_rays = max(most_rays, Performance.get_custom_monitor(&"Wary/Rays"))
	ProjectSettings.set_setting(RAYS, usual)
	check_equal(most_rays, 9.0)
	looks = range(60).map(func(index): return _count_looks(guards[index]) - looks[index])
	check(looks.min() >= 4, "nobody starves: %s" % [looks])
	check(looks[9] > looks[0] and looks[59] > looks[0], "the nearest look most: %s" % [looks])


func test_a_bang_reaches_a_crowd_nearest_first_and_within_a_look():
	var guards = _add_line_of_guards(600)
	await one_look()
	var start = Engine.get_physics_frames()
	StealthServer.make_noise_at(null, Vector3.UP, 40)
	await one_look()
	var delays = guards.map(func(guard): return _tick_of(guard, "noise_heard") - start)
	check_equal(guards.map(func(guard): return guard.count("noise_heard")).max(), 1)
	check_equal(delays.count(delays[-1]), 256, "the nearest, who joined last, hear it at once")
	check_equal(delays[0] - delays[-1], 2)


func test_a_bang_that_is_on_its_way_outlasts_a_pause_and_a_load():
	var guards = _add_line_of_guards(300)
	await one_look()
	StealthServer.make_noise_at(null, Vector3.UP, 40)
	await until_state(guards[-1], SUSPICIOUS, LOOK)
	get_tree().paused = true
	var saved = StealthServer.save_state()
	guards[1].brain.reset()
	await one_look()
	check_equal(guards[0].brain.state, UNAWARE)
	get_tree().paused = false
	await ticks(2)
	check_equal([guards[0].brain.state, guards[1].brain.state], [SUSPICIOUS, UNAWARE])
	StealthServer.load_state(saved)
	check_equal(guards[0].brain.state, UNAWARE)
	await ticks(2)
	check_equal([guards[0].brain.state, guards[1].brain.state], [SUSPICIOUS, SUSPICIOUS])


func test_a_late_listener_to_a_meter_in_a_crowd_hears_it_within_a_look_and_then_every_tick():
	var guard = _add_line_of_guards(70)[0]
	add_player(Vector3(0, 0, 5))
	await seconds(0.5)
	var values = []
	guard.awareness.awareness_changed.connect(values.append)
	await one_look()
	var heard = values.size()
	await ticks(10)
	check(heard > 0)
	check_equal(values.size(), heard + 10)
	await until_state(guard, ALERT, 5)
	check_equal(values[-1], 100.0)


func test_a_guard_at_rest_in_a_crowd_takes_up_new_orders():
	var guards = _add_line_of_guards(70)
	var route = add_route([])
	guards[0].brain.route = route
	await seconds(3.3)
	guards[1].brain.idle_behavior = StealthBrain.IDLE_WANDER
	route.add_child(Marker3D.new())
	check(await until(guards[1].brain.has_destination, 1) <= 0.5 + TICK)
	check(await until(guards[0].brain.has_destination, 3) <= 2)


func test_the_monitors_count_the_guards():
	add_guard().brain.report_damage(null)
	add_guard(Vector3(100, 0, 0))
	await ticks(2)
	check_equal(Performance.get_custom_monitor(&"Wary/Guards"), 2.0)
	check_equal(Performance.get_custom_monitor(&"Wary/Guards not Unaware"), 1.0)
	check(Performance.get_custom_monitor(&"Wary/Tick (ms)") > 0)


func _count_looks(guard):
	var repeats = RegEx.create_from_string("TRUE. ×(\\d+)").search(guard.log_text())
	return int(repeats.get_string(1)) if repeats else 1


func _add_line_of_guards(count):
	return range(count).map(func(index): return _add_quiet_guard(Vector3(0, 0, 15 - index / 60.0)))


func _tick_of(guard, signal_name):
	return guard.records.filter(func(it): return it[0] == signal_name)[0][2]


func _add_quiet_guard(at):
	var guard = add_guard(at, Node3D.new())
	guard.brain.alert_radius = 0
	for connection in guard.awareness.awareness_changed.get_connections():
		guard.awareness.awareness_changed.disconnect(connection.callable)
	return guard


func _times_to_alert(count):
	var guards = range(count).map(func(_index): return _add_quiet_guard(Vector3.ZERO))
	var crate = add_box(Vector3(0, 0.4, -7), Vector3(1, 0.8, 0.5), "Crate")
	var player = add_player()
	var start = Engine.get_physics_frames()
	await seconds(4)
	var times = guards.map(func(guard): return (_tick_of(guard, "became_alert") - start) * TICK)
	for node in guards.map(func(it): return it.body) + [crate, player]:
		node.free()
	return times
