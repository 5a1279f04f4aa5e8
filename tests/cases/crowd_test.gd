extends "res://support/level_case.gd"
## A guard behaves the same among any number of others, and the budgets are kept.

const RAYS = "wary/budget/rays_per_tick"
const HEARERS = "wary/budget/hearers_per_tick"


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


func test_a_bang_reaches_a_whole_crowd_at_once():
	var guards = _add_line_of_guards(600)
	await one_look()
	var start = Engine.get_physics_frames()
	StealthServer.make_noise_at(null, Vector3.UP, 40)
	await one_look()
	check(guards.all(func(guard): return _tick_of(guard, "noise_heard") == start))


func test_with_a_budget_a_bang_reaches_a_crowd_nearest_first_and_within_a_look():
	ProjectSettings.set_setting(HEARERS, 256)
	var guards = _add_line_of_guards(600)
	await one_look()
	var start = Engine.get_physics_frames()
	StealthServer.make_noise_at(null, Vector3.UP, 40)
	await one_look()
	var delays = guards.map(func(guard): return _tick_of(guard, "noise_heard") - start)
	check_equal(guards.map(func(guard): return guard.count("noise_heard")).max(), 1)
	check_equal(delays.count(delays[-1]), 256, "the nearest, who joined last, hear it at once")
	check_equal(delays[0] - delays[-1], 2)
	ProjectSettings.set_setting(HEARERS, 0)


func test_a_bang_that_is_on_its_way_outlasts_a_pause_and_a_load():
	ProjectSettings.set_setting(HEARERS, 256)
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
	ProjectSettings.set_setting(HEARERS, 0)


func test_a_late_listener_to_a_meter_in_a_crowd_hears_it_from_the_next_tick():
	var guard = _add_line_of_guards(70)[0]
	add_player(Vector3(0, 0, 5))
	await seconds(0.5)
	var values = []
	guard.awareness.awareness_changed.connect(values.append)
	await ticks(10)
	check_equal(values.size(), 10)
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
	check(await until(guards[0].brain.has_destination, 3) <= 0.5)


func test_the_monitors_count_the_guards():
	add_guard().brain.report_damage(null)
	add_guard(Vector3(100, 0, 0))
	await ticks(2)
	check_equal(Performance.get_custom_monitor(&"Wary/Guards"), 2.0)
	check_equal(Performance.get_custom_monitor(&"Wary/Guards not Unaware"), 1.0)
	check(Performance.get_custom_monitor(&"Wary/Tick (ms)") > 0)


func test_a_guard_in_a_crowd_that_is_teleported_notices_within_a_look():
	add_bystanders()
	var guard = add_guard(Vector3(200, 0, 0))
	var player = add_player()
	for wait in [1.2, 1.5, 1.8]:
		guard.body.position.x = 200
		await seconds(wait)
		guard.body.position.x = 0
		await until(func(): return guard.sensor.can_see(player), LOOK + TICK)


func test_a_guard_explains_and_logs_the_same_alone_and_in_a_crowd():
	var stories = []
	for is_crowded in [false, true]:
		var guard = add_guard()
		guard.brain.random_seed = 1
		var player = add_player(Vector3(0, 0, -60))
		var others = _add_line_of_guards(80) if is_crowded else []
		for other in others:
			other.body.position.x = 500
		await seconds(2)
		var story = [guard.sensor.explain(player)]
		player.position.z = -8
		await seconds(4)
		story.append(guard.sensor.explain(player))
		story.append(RegEx.create_from_string("\\[[0-9.]+\\]").sub(guard.log_text(), "", true))
		stories.append(story)
		guard.body.free()
		player.free()
	check_contains(stories[0][1], "head, chest and feet clear")
	check_equal(stories[1], stories[0])


func test_one_of_many_distant_targets_is_still_explained():
	var guard = add_guard()
	var players = range(20).map(func(index): return add_player(Vector3(0, 0, -100 - index)))
	await one_look()
	check_equal(guard.sensor.explain(players[-1]), "Not seen: 119.0 m away, range 18.0 m.")
	players[-1].position.z = -8
	await one_look()
	check(guard.sensor.can_see(players[-1]))
	players[-1].position.z = -119
	await one_look()
	check_equal(guard.values_of("target_lost"), [players[-1]])
	check_contains(guard.log_text(), "Can I see %s? :: [FALSE]" % players[-1].name)


func test_the_save_of_two_distant_armies_grows_with_their_size():
	var bytes = []
	for size in [10, 100]:
		var army = Node3D.new()
		add_child(army)
		for index in 2 * size:
			var guard = add_guard(Vector3(index % 2 * 500, 0, index), Node3D.new(), army)
			var target = StealthTarget.new()
			guard.sensor.faction = ["red", "blue"][index % 2]
			target.faction = guard.sensor.faction
			guard.body.add_child(target)
		await one_look()
		bytes.append(StealthServer.save_state().size())
		army.free()
	check_between(bytes[1], 9 * bytes[0], 11 * bytes[0])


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
