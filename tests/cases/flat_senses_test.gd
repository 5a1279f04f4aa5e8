extends "res://support/flat_case.gd"
## Sight and hearing in 2D.


func test_the_eight_distances_are_those_of_3d_at_any_scale_and_in_any_view():
	var expected = StealthLab.detection("guard")
	for case in [[16, 0, 1.0], [32, 0, 1.0], [100, 0, 1.0], [32, 0, 0.5], [32, 1, 1.0]]:
		set_2d("pixels_per_meter", case[0])
		set_2d("view", case[1])
		set_2d("vertical_scale", case[2])
		var found = await _approach(expected, at(1, 0) if case[1] else at(0.6, 0.8))
		for row in expected.size():
			check_near(found[row][SUSPICIOUS], expected[row].suspicious_at, 0.45, str(case))
			check_near(found[row][ALERT], expected[row].alert_at, 0.45, str(case))
		level.get_children().map(func(it): it.free())


## Brings a player at a guard for each row, all at once. Returns the metres at each state.
func _approach(rows, way):
	var pairs = []
	for row in rows:
		var guard = add_guard(at(0, 200 * pairs.size()))
		guard.sensor.rotation = way.angle()
		guard.sensor.position = at(
			0, -0.65 * (1.0 if row.posture == "crouched" else 1.8) * int(is_side_view())
		)
		var player = add_player(guard.body.position + way * 30)
		target_of(player).light_override = float(row.light == "bright")
		target_of(player).crouching = row.posture == "crouched"
		target_of(player).gait = StealthTarget2D.GAIT_AUTO
		pairs.append([guard, player, {}])
	for tick in 1200:
		for index in pairs.size():
			var pair = pairs[index]
			if not pair[2].has(ALERT):
				pair[1].position -= way * (4.0 if rows[index].gait == "running" else 1.5) / 60
				var distance = metres(pair[1].position - pair[0].body.position).length()
				pair[2].get_or_add(pair[0].brain.state, distance)
		await ticks(1)
	return pairs.map(func(it): return it[2])


func test_from_above_the_rays_go_to_the_centre_and_the_sides():
	var guard = add_guard()
	var player = add_player(at(6, 0))
	add_wall(5, -3, 0.5, 3.1)
	await one_look()
	check_contains(guard.sensor.explain(player), "centre and left behind Wall, right clear")
	check_contains(guard.log_text(), "right=clear")


func test_low_cover_hides_only_one_who_crouches_and_muffles_nothing():
	var guard = add_guard()
	var player = add_player(at(6, 0))
	add_wall(4, -2, 1, 4).collision_layer = 2
	guard.sensor.low_cover_mask = 2
	for mask in [1, 3]:
		guard.sensor.sight_mask = mask
		for crouching in [false, true]:
			target_of(player).crouching = crouching
			await one_look()
			check_equal(guard.sensor.can_see(player), not crouching)
	StealthServer.make_noise(player, 6.1)
	await ticks(2)
	check_equal(guard.count("noise_heard"), 1)


func test_each_way_of_facing():
	var guard = add_guard()
	guard.brain.enabled = false
	var sprite = add("AnimatedSprite2D", {flip_h = true}, guard.body)
	guard.sensor.facing_sprite = sprite
	guard.sensor.facing = Vector2(0, -9)
	guard.sensor.facing = Vector2.ZERO
	guard.body.scale = Vector2(-2, 2)
	await _check_facing(guard, Vector2.LEFT)
	guard.body.transform = Transform2D(PI / 2, Vector2.ZERO)
	await _check_facing(guard, Vector2.DOWN)
	guard.sensor.facing_mode = PerceptionSensor2D.FACING_MANUAL
	await _check_facing(guard, Vector2.UP)
	guard.sensor.facing_mode = PerceptionSensor2D.FACING_SPRITE
	await _check_facing(guard, Vector2.LEFT)
	sprite.flip_h = false
	await _check_facing(guard, Vector2.RIGHT)
	sprite.free()
	await _check_facing(guard, Vector2.UP)
	guard.sensor.facing_mode = PerceptionSensor2D.FACING_MOVEMENT
	for step in [Vector2.LEFT, Vector2.LEFT, Vector2.LEFT, Vector2(0, 900)]:
		guard.body.position += step
		await ticks(1)
	await _check_facing(guard, Vector2.LEFT)


func _check_facing(guard, way):
	var players = [way, -way].map(func(it): return add_player(guard.body.position + it * 200))
	await one_look()
	check_near(guard.sensor.get_facing(), way, 1e-4)
	check_equal(players.map(guard.sensor.can_see), [true, false], str(way))
	players.map(func(it): it.free())


func test_one_that_faces_its_movement_turns_to_a_noise_with_no_mover():
	var guard = add_guard()
	guard.sensor.facing_mode = PerceptionSensor2D.FACING_MOVEMENT
	StealthServer.make_noise_at_2d(null, at(0, 5), 8)
	await seconds(0.5)
	check_near(guard.sensor.get_facing(), Vector2.DOWN, 0.01)


func test_eyes_that_overlap_a_wall_on_the_screen_still_see():
	var guard = add_guard()
	guard.sensor.position = at(0, -0.8)
	add_wall(-5, -2, 5.2, 1.6)
	var player = add_player(at(6, 1))
	await one_look()
	check(guard.sensor.can_see(player))


func test_one_way_platforms_stop_neither_sight_nor_sound_but_their_bodys_walls_do():
	set_2d("view", 1)
	var guard = add_guard(at(0.5, 6))
	var player = add_player(at(8, 2))
	add_tiles(["", "", "  ==========", "  =========="])
	var mixed = add_wall(1, 4.2, 9, 0.1)
	mixed.get_child(0).one_way_collision = true
	await one_look()
	check_contains(guard.sensor.explain(player), "head, chest and feet clear")
	StealthServer.make_noise(player, 8)
	await ticks(2)
	check_equal(guard.count("noise_heard"), 1)
	add_shape(mixed, at(0.5, 12))
	await one_look()
	check(not guard.sensor.can_see(player))


func test_from_the_side_a_hunter_looks_up_and_others_do_not():
	set_2d("view", 1)
	var guard = add_guard()
	var player = add_player(at(1, -7))
	await one_look()
	check_contains(guard.sensor.explain(player), "Not seen")
	guard.brain.report_damage(player)
	await one_look()
	check(guard.sensor.can_see(player))


func test_each_wall_of_tiles_muffles_once_however_thick():
	add_tiles(["  ###  #", "  ###  #"])
	var guard = add_guard(at(0.5, 0.5))
	for case in [[5.5, 9.9, 0], [5.5, 10.1, 1], [8.5, 31.8, 1], [8.5, 32.2, 2]]:
		StealthServer.make_noise_at_2d(null, at(case[0], 0.5), case[1])
		await ticks(3)
		check_equal(guard.count("noise_heard"), case[2], str(case))
	check_equal(guard.values_of("noise_heard")[0].origin, at(5.5, 0.5))


func test_a_noise_goes_round_a_wall_that_is_painted_over_the_floor():
	add_tiles([".......", ".......", ".......", "......."])
	add_tiles(["   #", "   #", "   #"])
	var guard = add_guard(at(1.5, 0.5))
	guard.sensor.wall_muffling = 0
	await one_look()
	StealthServer.make_noise_at_2d(null, at(5.5, 0.5), 8)
	await one_look()
	check_near(guard.values_of("noise_heard")[0].arrives_from, at(3, 3), 8)


func test_floors_sound_different_from_above_and_from_the_side():
	var guard = add_guard(at(-14, 1))
	guard.sensor.sight_enabled = false
	var player = add_player(at(1, 1))
	target_of(player).footsteps_enabled = true
	guard.sensor.hearing_radius = 30
	add("StealthSurface2D", {step_scale = 2}, add_tiles(["..", ".."]))
	var rug = add_wall(4, 0, 2, 2, "Area2D")
	add("StealthSurface2D", {step_scale = 0.5}, rug)
	var radii = []
	for x in [9, 1, 5]:
		player.position = at(x, 1)
		await seconds(0.6)
		radii.append(guard.values_of("noise_heard")[-1].radius)
	check_equal(radii, [radii[0], radii[0] * 2, radii[0] / 2])
	set_2d("view", 1)
	add("StealthSurface2D", {step_scale = 3}, add_tiles(["", "", "", "====="]))
	player.position = at(2, 2.7)
	await seconds(1.1)
	check_equal(guard.values_of("noise_heard")[-1].radius, radii[0] * 3)


func test_smoke_zones_and_evidence_work_in_both_views():
	for view in 2:
		set_2d("view", view)
		var guard = add_guard()
		var player = add_player(at(9, 0))
		target_of(player).light_override = -1
		add("StealthLightZone2D", {position = at(9, -1), level = 0.25})
		add("StealthSoftCover2D", {name = "Smoke", position = at(5, -1), size = Vector2(2, 3)})
		await seconds(1)
		check_near(target_of(player).get_light_level(), 0.25, 0.01)
		check_contains(guard.sensor.explain(player), "behind Smoke")
		var body = add("StealthEvidence2D", {position = at(3.5, -0.5)})
		await one_look()
		check_equal(guard.values_of("evidence_seen"), [body])
		level.get_children().map(func(it): it.free())


func test_no_world_senses_another():
	var flat = add_guard()
	var solid = Guard.new()
	add_child(solid.body)
	var elsewhere = add("SubViewport")
	StealthServer.make_noise(add_player(at(2, 0), elsewhere), 30)
	StealthServer.make_noise_at(null, Vector3.ONE, 30)
	await seconds(1)
	check_equal([flat.states(), solid.states()], [[], [SUSPICIOUS]])
	solid.brain.reset()
	StealthServer.raise_alarm_2d(&"enemies", at(3, 0), 30)
	await one_look()
	check_equal([flat.brain.state, solid.brain.state], [SUSPICIOUS, UNAWARE])
