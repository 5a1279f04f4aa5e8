extends "res://support/level_case.gd"
## What is in view: the cone, the ranges and who counts.

var guard


func test_the_cone_is_tested_for_width_and_height_separately():
	guard = add_guard()
	var player = add_player()
	# The chest is 1.17 m up, so these put it at the stated angles from the eyes.
	for case in [[44, 0, true], [46, 0, false], [0, 44, true], [0, -46, false], [44, 44, true]]:
		player.position.z = 40
		await one_look()
		var turn = Basis.from_euler(Vector3(deg_to_rad(case[1]), deg_to_rad(case[0]), 0))
		player.position = turn * Vector3(0, 0, -8) + Vector3(0, 1.6 - 1.17, 0)
		await one_look()
		check_equal(guard.sensor.can_see(player), case[2], str(case))


func test_the_close_range_reaches_behind():
	guard = add_guard()
	var player = add_player(Vector3(0, 0, 3.2))
	await one_look()
	check(not guard.sensor.can_see(player))
	player.position.z = 2.8
	await one_look()
	check(guard.sensor.can_see(player))
	check(guard.sensor.can_see(player.target), "the StealthTarget stands for its parent")
	check_equal(guard.sensor.get_visible_targets(), [player])


func test_the_instant_range_fills_the_meter_at_once_but_not_through_walls():
	guard = add_guard()
	guard.sensor.instant_range = 1.5
	add_box(Vector3(0, 2, 0.6), Vector3(4, 4, 0.1))
	var player = add_player(Vector3(0, 0, 1.1))
	player.target.crouching = true
	player.target.light_override = 0.0
	await one_look()
	check_equal(guard.awareness.awareness, 0.0)
	guard.sensor.instant_through_walls = true
	await one_look()
	check_equal(guard.awareness.awareness, 100.0)
	check_equal(guard.states(), [ALERT])


func test_a_target_on_the_cones_edge_does_not_flicker():
	guard = add_guard()
	var player = add_player()
	for step in 240:
		var angle = 45 + 2 * sin(step * 0.7) + 12 * sin(step * TAU / 120)
		player.position = Vector3(0, 0, -15).rotated(Vector3.UP, deg_to_rad(angle))
		await ticks(1)
	var order = (
		guard
		. records
		. map(func(it): return it[0])
		. filter(func(it): return it in ["target_seen", "target_lost"])
	)
	check_equal(order, ["target_seen", "target_lost", "target_seen", "target_lost", "target_seen"])


func test_a_seen_target_stays_seen_until_five_percent_beyond_the_range():
	guard = add_guard()
	var player = add_player(Vector3(0, 0, -18.5))
	for case in [[18.5, false], [17.9, true], [18.8, true], [19.0, false]]:
		player.position.z = -case[0]
		await one_look()
		check_equal(guard.sensor.can_see(player), case[1], str(case))


func test_its_own_faction_is_never_seen():
	guard = add_guard()
	var player = add_player()
	player.target.faction = &"enemies"
	await one_look()
	check(not guard.sensor.can_see(player))
	check_contains(guard.sensor.explain(player), "own faction")
	guard.sensor.faction = &"police"
	await one_look()
	check(guard.sensor.can_see(player))


func test_range_scale_is_a_further_factor():
	guard = add_guard()
	var player = add_player(Vector3(0, 0, -10))
	player.target.range_scale = 0.5
	await one_look()
	check_near(guard.sensor.get_detection_range(player), 9.0, 0.001)
	check(not guard.sensor.can_see(player))


func test_crouching_and_stillness_do_not_hide_from_an_alert_guard_but_darkness_does():
	guard = add_guard()
	var player = add_player(Vector3(0, 0, -12))
	await until_state(guard, ALERT, 4)
	player.target.crouching = true
	player.target.gait = StealthTarget.GAIT_STILL
	await one_look()
	check_near(guard.sensor.get_detection_range(player), 18.0, 0.001)
	check(guard.sensor.can_see(player))
	player.target.light_override = 0.0
	await one_look()
	check(not guard.sensor.can_see(player))


func test_a_locker_hides_from_all_but_an_alert_guard_who_watched():
	guard = add_guard()
	var player = add_player()
	await seconds(0.5)
	player.target.concealed = true
	await one_look()
	check(not guard.sensor.can_see(player), "a guard who is not Alert is fooled")
	player.target.concealed = false
	await until_state(guard, ALERT, 4)
	player.target.concealed = true
	add_box(player.position + Vector3(0, 1, 0), Vector3(0.9, 2, 0.9), "Locker")
	await one_look()
	check(guard.sensor.can_see(player))
	guard.body.rotate_y(PI)
	await one_look()
	guard.body.rotate_y(PI)
	await one_look()
	check(not guard.sensor.can_see(player), "having looked away, it has lost them")


func test_scale_changes_no_range_and_a_mirror_turns_the_cone():
	guard = add_guard(Vector3.ZERO, Node3D.new())
	guard.body.scale = Vector3(3, 1, 3)
	var far = add_player(Vector3(0, 0, -19))
	var ahead = add_player(Vector3(5, 0, -10))
	var behind = add_player(Vector3(0, 0, 10))
	await one_look()
	check_equal(guard.sensor.get_visible_targets(), [ahead])
	guard.body.scale = Vector3(1, 1, -1)
	await one_look()
	check_equal(guard.sensor.get_visible_targets(), [behind])
	check(not guard.sensor.can_see(far))


func test_a_model_that_faces_plus_z():
	guard = add_guard()
	guard.sensor.use_model_front = true
	add_player()
	var in_front = add_player(Vector3(0, 0, 8))
	await one_look()
	check_equal(guard.sensor.get_visible_targets(), [in_front])


func test_switching_a_sensor_or_a_target_off_loses_sight():
	guard = add_guard()
	var player = add_player()
	for switch in [
		[guard.sensor, "enabled"], [guard.sensor, "sight_enabled"], [player.target, "enabled"]
	]:
		await one_look()
		switch[0].set(switch[1], false)
		await one_look()
		check(not guard.sensor.can_see(player))
		check_contains(guard.sensor.explain(player), "disabled")
		switch[0].set(switch[1], true)
	check_equal([guard.count("target_seen"), guard.count("target_lost")], [3, 3])


func test_nobody_is_spotted_after_reaching_cover():
	guard = add_guard()
	guard.sensor.sense_interval = 1.0
	add_box(Vector3(2, 2, -1.5), Vector3(2, 4, 0.2))
	var player = add_player(Vector3(0, 0, -2.5))
	await until(func(): return guard.awareness.awareness > 90, 2)
	player.position.x = 3
	await seconds(1)
	check_equal(guard.states(), [SUSPICIOUS])


func test_looks_are_staggered():
	var guards = range(12).map(func(index): return add_guard(Vector3(index - 6, 0, 0)))
	await seconds(0.5)
	add_player(Vector3(0, 0, -12))
	await one_look()
	var ticks_of_looks = {}
	for each in guards:
		ticks_of_looks[each.records[0][2]] = true
	check(ticks_of_looks.size() >= 5, "twelve sensors use most of the six ticks")
