extends "res://support/level_case.gd"
## The options of sight: blind spots, the corner of the eye, shoulders, marks and soft cover.


func test_a_veteran_can_be_crept_up_on_until_it_is_alert():
	var guard = _add_veteran()
	var player = add_player(Vector3(0, 0, 1))
	await seconds(1)
	check_equal(guard.awareness.awareness, 0)
	check_contains(guard.sensor.explain(player), "behind or overhead, the close range is 0.6 m")
	check_contains(guard.log_text(), " behind")
	guard.brain.report_damage(player)
	check(await sees(guard, player))


func test_neither_the_blind_spot_nor_grass_hides_a_touch():
	var guard = _add_veteran()
	guard.brain.enabled = false
	var player = add_player()
	var places = [Vector3(0, 0, 0.72), Vector3(0, 1.82, 0), Vector3(0, 0, 0.9), Vector3(0, 2, 0)]
	for index in 4:
		player.position = places[index]
		check_equal(await sees(guard, player), index < 2, str(player.position))
	_add_smoke(Vector3(0, 1.5, 0)).sight_depth = 0.2
	player.position = Vector3(0, 0, -0.9)
	check(not await sees(guard, player))
	player.position.z = -0.72
	check(await sees(guard, player))
	check_contains(guard.sensor.explain(player), "touching the guard")


func test_the_corner_of_the_eye_catches_movement_at_half_the_rate():
	var guard = _add_veteran()
	var aside = Vector3.FORWARD.rotated(Vector3.UP, deg_to_rad(70))
	var player = add_player(aside * 6)
	check_near(await fill_rate(guard), 100 / 1.5 / 2, 1)
	check_contains(guard.sensor.explain(player), "moving in the corner of the eye")
	player.target.gait = StealthTarget.GAIT_STILL
	check(not await sees(guard, player))
	player.target.gait = StealthTarget.GAIT_WALK
	player.position = aside * 10
	check(not await sees(guard, player))
	check_contains(guard.sensor.explain(player), "catches movement within 9.4 m")


func test_a_corner_of_the_eye_that_is_inside_the_cone_has_a_warning():
	var sensor = add_guard().sensor
	sensor.peripheral_angle = 30
	check_contains(sensor.get_setup_warnings()[0], "no wider than Sight Angle")


func test_a_shoulder_counts_as_one_ray():
	var wall = add_box(Vector3(-4.9, 2, -7.5), Vector3(10, 4, 0.2))
	var guard = _add_veteran()
	var player = add_player()
	check_near(await fill_rate(guard), 100 / 1.5 / 3, 1)
	check_contains(guard.sensor.explain(player), "feet behind Wall, but a shoulder is clear")
	check_contains(guard.log_text(), "shoulder=clear")
	wall.position.x += 0.3
	check(not await sees(guard, player))


func test_options_cast_no_ray_unless_they_are_on_and_needed():
	add_floor()
	var wall = add_wall()
	var guard = add_guard()
	guard.sensor.sense_interval = 0
	guard.sensor.hearing_enabled = false
	var player = add_player()
	player.target.footsteps_enabled = true
	check_equal(await _rays_in_a_second(), 180, "three for each look, and none for a step")
	guard.sensor.close_range_behind = 0.2
	guard.sensor.peripheral_angle = 160
	guard.sensor.disguise_range = 2
	_add_smoke(Vector3(9, 0, 0))
	check_equal(await _rays_in_a_second(), 180, "these options need none")
	wall.add_child(StealthSurface.new())
	check_equal(await _rays_in_a_second(), 182, "one for each step")
	player.target.footsteps_enabled = false
	guard.sensor.sees_shoulders = true
	check_equal(await _rays_in_a_second(), 300)
	guard.brain.enabled = false
	wall.free()
	check_equal(await _rays_in_a_second(), 180, "none to the shoulders in the open")


func test_a_marked_head_is_seen_round_a_corner_until_it_is_freed():
	add_box(Vector3(-4.5, 2, -7.5), Vector3(10, 4, 0.2))
	var guard = add_guard()
	var player = add_player()
	var camera = Camera3D.new()
	camera.position = Vector3(0.8, 1.5, 0)
	player.add_child(camera)
	check(not await sees(guard, player))
	player.target.head = camera
	check(await sees(guard, player))
	check(player.target.get_setup_warnings().is_empty())
	camera.position.z = 4
	check_contains(player.target.get_setup_warnings()[0], "far from its body")
	expect_warning("set as its head has been freed")
	camera.free()
	check(not await sees(guard, player))
	check_equal(player.target.head, null)
	player.target.crouching = true
	await one_look()


func test_soft_cover_follows_its_node_and_its_properties():
	var guard = add_guard()
	var player = add_player()
	var smoke = _add_smoke(Vector3(0, 1, -4))
	check(not await sees(guard, player))
	check_contains(guard.sensor.explain(player), "behind Smoke")
	for change in [
		["enabled", false],
		["position", Vector3(5, 1, -4)],
		["size", Vector3(4, 3, 0.9)],
		["scale", Vector3(1, 1, 0.2)],
		["sight_depth", 4.5],
	]:
		var before = smoke.get(change[0])
		smoke.set(change[0], change[1])
		check(await sees(guard, player), change[0])
		smoke.set(change[0], before)
		check(not await sees(guard, player), change[0] + " as it was")
	remove_child(smoke)
	check(await sees(guard, player))
	add_child(smoke)
	check(not await sees(guard, player))


func test_tiled_grass_hides_a_crouch_and_evidence_and_cuts_the_cone():
	add_floor()
	for index in 400:
		_add_smoke(Vector3(index % 20 / 2.0 - 5, 0.65, -6 - index / 20 / 2.0)).size = Vector3(
			0.5, 1.3, 0.5
		)
	var guard = add_guard()
	var cone = StealthCone.new()
	guard.body.add_child(cone)
	var player = add_player(Vector3(0.1, 0, -8))
	player.target.crouching = true
	var body = StealthEvidence.new()
	body.position = Vector3(1, 0, -8)
	add_child(body)
	await seconds(0.5)
	check(not guard.sensor.can_see(player) and not body.is_found_by(&"enemies"))
	check(cone.covers(Vector3(0, 0, -5)) and not cone.covers(player.position))
	player.target.crouching = false
	check(await sees(guard, player))


func test_the_cone_shows_the_blind_spot_the_corner_of_the_eye_and_a_disguise():
	add_floor()
	var guard = _add_veteran()
	var cone = StealthCone.new()
	guard.body.add_child(cone)
	var player = add_player(Vector3(0, 0, 50))
	await seconds(0.5)
	check(cone.covers(Vector3(6, 0, -2)) and not cone.covers(Vector3(0, 0, 1)))
	player.target.gait = StealthTarget.GAIT_STILL
	await seconds(0.5)
	check(not cone.covers(Vector3(4, 0, -1.3)))
	guard.sensor.disguise_range = 4
	player.target.disguise = &"enemies"
	await seconds(0.5)
	check(cone.covers(Vector3(0, 0, -3.5)) and not cone.covers(Vector3(0, 0, -4.5)))
	check_equal([cone.get_shown_range(), guard.sensor.get_detection_range(player)], [4.0, 4.0])


func test_cones_take_turns_to_notice_a_door():
	var door = add_wall()
	var cones = []
	for index in 36:
		cones.append(StealthCone.new())
		add_guard().body.add_child(cones[-1])
	await seconds(0.5)
	door.free()
	for tick in 18:
		await ticks(1)
		check_equal(
			cones.filter(func(it): return it.covers(Vector3(0, 0, -8))).size(), 2 * tick + 2
		)


func test_the_inspector_hides_what_does_not_apply_and_still_stores_it():
	var sensor = add_guard().sensor
	for case in [
		["peripheral_range", "peripheral_angle", 160, 0],
		["instant_through_walls", "instant_range", 1, 0],
		["wall_muffling", "hearing_enabled", true, false],
		["range_still", "sight_enabled", true, false],
	]:
		for is_shown in [true, false]:
			sensor.set(case[1], case[2] if is_shown else case[3])
			var usage = (
				sensor.get_property_list().filter(func(it): return it.name == case[0])[0].usage
			)
			check_equal(usage & PROPERTY_USAGE_EDITOR != 0, is_shown, case[0])
			check(usage & PROPERTY_USAGE_STORAGE != 0)


func _add_veteran():
	var guard = add_guard()
	StealthProfile.preset("veteran").apply_to(guard.body)
	return guard


func _add_smoke(at):
	var smoke = StealthSoftCover.new()
	smoke.name = "Smoke"
	smoke.position = at
	add_child(smoke)
	return smoke


func _rays_in_a_second():
	await seconds(0.5)
	var rays = 0
	for tick in 60:
		await ticks(1)
		rays += Performance.get_custom_monitor(&"Wary/Rays")
	return rays
