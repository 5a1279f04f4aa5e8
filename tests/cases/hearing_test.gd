extends "res://support/level_case.gd"
## Which noises reach a guard, and from where.

const BEHIND = Vector3(0, 0, 10)


func test_only_a_noise_whose_sphere_reaches_it_is_heard():
	var guard = add_guard()
	var player = add_player(BEHIND)
	for radius in [0, 6, 40]:
		StealthServer.make_noise(player, radius, &"shout")
		await ticks(1)
	check_equal(guard.count("noise_heard"), 1)
	var noise = guard.values_of("noise_heard")[0]
	check_equal(
		[noise.radius, noise.kind, noise.source, noise.target], [40.0, &"shout", player, player]
	)
	check_equal([noise.origin, noise.arrives_from], [BEHIND, BEHIND])
	check_equal(guard.reasons(), ["noise"])
	check_equal(guard.awareness.get_awareness_of(player), 30.0)


func test_noise_alone_never_makes_a_guard_alert():
	var guard = add_guard()
	var player = add_player(BEHIND)
	for shot in 120:
		StealthServer.make_noise_of_kind(player, &"gunshot")
		await ticks(1)
	check_equal(guard.states(), [SUSPICIOUS])
	check_equal(guard.values_of("awareness_changed").max(), 30.0)


func test_the_hearing_radius_adds_to_the_noises():
	var guard = add_guard()
	check(not await _hears(guard, BEHIND, 6.2))
	guard.sensor.hearing_radius = 4
	check(await _hears(guard, BEHIND, 6.2))
	guard.sensor.hearing_enabled = false
	check(not await _hears(guard, BEHIND, 40))


func test_a_wall_halves_the_radius():
	var guard = add_guard()
	add_wall(5)
	check(not await _hears(guard, BEHIND, 20))
	check(await _hears(guard, BEHIND, 20.5))
	guard.sensor.wall_muffling = 0
	check(not await _hears(guard, BEHIND, 1000))


func test_the_floor_is_no_wall_but_a_storey_muffles_up_and_down_alike():
	add_floor()
	add_floor(Vector3(0, 4, 0))
	var below = add_guard()
	var above = add_guard(Vector3(0, 4, 0))
	check(await _hears(below, Vector3(0, -0.02, 8), 9))
	check(await _hears(above, Vector3(0, 4, 8), 9))
	check(not await _hears(below, Vector3(0, 4, 8), 10))
	check(not await _hears(above, Vector3(0, 0, 8), 10))
	check(await _hears(below, Vector3(0, 3, 8), 9), "a noise on the ceiling is in the room")
	check(await _hears(below, Vector3(0, 4, 8), 17))


func test_sound_goes_round_by_the_doorway_with_its_whole_radius():
	var guard = await _add_guard_beyond_a_doorway()
	check(not await _hears(guard, BEHIND, 13), "the way round is 16 m")
	check(await _hears(guard, BEHIND, 18))
	var noise = guard.values_of("noise_heard")[0]
	check_equal(noise.origin, BEHIND)
	check_near(noise.arrives_from, Vector3(6, 1.4, 5), 1.5)
	check_near(
		guard.brain.get_look_position(), noise.arrives_from, 0.001, "it turns to the doorway"
	)
	guard.brain.loud_radius = 10
	await _hears(guard, BEHIND, 18)
	await until(guard.brain.has_destination, 4)
	check_equal(guard.brain.get_destination(), BEHIND, "it goes to where the sound was made")


func test_a_closed_door_stops_the_way_round():
	var guard = await _add_guard_beyond_a_doorway()
	add_box(Vector3(6, 2, 5), Vector3(2, 4, 0.1), "Door", AnimatableBody3D.new())
	check(not await _hears(guard, BEHIND, 18))


func test_a_noise_against_the_far_side_of_a_wall_does_not_leak_through_the_mesh():
	add_floor(Vector3(0, 0, -15), 40)
	add_wall(5, 40)
	add_navigation()
	var guard = add_guard()
	await ticks(3)
	check(not await _hears(guard, Vector3(0, 0, 5.5), 8))


func test_many_listeners_all_hear_round_the_corner_a_few_each_tick():
	var guards = [await _add_guard_beyond_a_doorway()]
	guards += range(11).map(func(index): return add_guard(Vector3(0.1 * index, 0, 0)))
	StealthServer.make_noise_at(null, BEHIND, 18)
	await ticks(1)
	check_between(guards.filter(func(it): return it.count("noise_heard") > 0).size(), 1, 8)
	await ticks(12)
	check_equal(
		guards.map(func(it): return it.count("noise_heard")), guards.map(func(_it): return 1)
	)


func test_footsteps_follow_gait_and_posture():
	var guard = add_guard()
	guard.sensor.sight_enabled = false
	guard.sensor.hearing_radius = 100
	var player = add_player(BEHIND)
	player.target.gait = StealthTarget.GAIT_AUTO
	player.target.footsteps_enabled = true
	for case in [
		[1.5, false, &"walk", 6.0], [4, false, &"run", 14.0], [4, true, &"crouched_step", 2.0]
	]:
		guard.records.clear()
		player.drift.x = case[0]
		player.target.crouching = case[1]
		await seconds(2.1)
		var steps = guard.values_of("noise_heard").map(
			func(it): return [it.kind, it.radius, it.source]
		)
		check_equal(steps, range(4).map(func(_it): return [case[2], case[3], player]))
	guard.records.clear()
	player.drift.x = 0
	await seconds(1)
	player.drift.x = 4
	player.target.footsteps_enabled = false
	await seconds(1)
	check_equal(guard.count("noise_heard"), 0)


func test_one_faction_rule_serves_both_senses():
	var guard = add_guard()
	var ally = add_player(Vector3(1, 0, -8))
	ally.target.faction = &"enemies"
	var enemy = add_player()
	var colleague = add_guard(BEHIND)
	colleague.sensor.sight_enabled = false
	for source in [ally, enemy, colleague.body, guard.body]:
		StealthServer.make_noise(source, 14)
	await one_look()
	check_equal(guard.values_of("noise_heard").map(func(it): return it.source), [enemy])
	check_equal(guard.values_of("target_seen"), [enemy])
	ally.free()
	enemy.free()
	await seconds(13)
	check_equal([guard.count("target_lost"), guard.count("target_forgotten")], [1, 1])


func test_a_noise_of_nobodys_gives_nobody_away():
	var guard = add_guard()
	var player = add_player(Vector3(0, 0, 30))
	check(await _hears(guard, Vector3(5, 0, 0), 8))
	check_equal([guard.brain.state, guard.brain.get_target()], [SUSPICIOUS, null])
	check_equal(guard.awareness.get_awareness_of(player), 0.0)
	check_equal(guard.values_of("noise_heard")[0].source, null)


func test_a_door_does_not_muffle_its_own_noise_but_the_level_does():
	var guard = add_guard()
	var door = add_box(Vector3(0, 1, 6), Vector3(1, 2, 0.4), "Door", AnimatableBody3D.new())
	await ticks(2)
	StealthServer.make_noise_of_kind(door, &"door")
	await ticks(1)
	check_equal(guard.count("noise_heard"), 1)
	add_wall(-3)
	StealthServer.make_noise_at(self, Vector3(0, 0, -6), 8)
	await ticks(1)
	check_equal(guard.count("noise_heard"), 1)


func test_kinds_and_their_radii_are_project_settings():
	var guard = add_guard()
	var player = add_player(BEHIND)
	ProjectSettings.set_setting("wary/noise/glass", 12)
	StealthServer.make_noise_of_kind(player, &"glass")
	ProjectSettings.set_setting("wary/noise/glass", null)
	ProjectSettings.set_setting("wary/noise/walk", 11.0)
	player.target.footsteps_enabled = true
	await seconds(0.6)
	ProjectSettings.set_setting("wary/noise/walk", 6.0)
	check_equal(guard.values_of("noise_heard").map(func(it): return it.radius), [12.0, 11.0])
	var built_in = [&"crouched_step", &"walk", &"run", &"door", &"suppressed_shot", &"gunshot"]
	check_equal(built_in.map(StealthServer.get_noise_radius), [2.0, 6.0, 14.0, 8.0, 8.0, 40.0])


func test_a_bad_noise_or_setting_gets_one_error_and_is_not_heard():
	var guard = add_guard()
	var player = add_player(BEHIND)
	for radius in [NAN, INF, -1.0]:
		expect_error("radius cannot be")
		StealthServer.make_noise(player, radius)
	expect_error("pass finite coordinates")
	StealthServer.make_noise_at(player, Vector3.INF, 40)
	expect_error("use make_noise_at()")
	StealthServer.make_noise(null, 40)
	expect_error("add the project setting wary/noise/yodel")
	StealthServer.make_noise_of_kind(player, &"yodel")
	expect_error("wary/noise/run cannot be -3")
	ProjectSettings.set_setting("wary/noise/run", -3.0)
	await ticks(3)
	ProjectSettings.set_setting("wary/noise/run", 14.0)
	check_equal(guard.count("noise_heard"), 0)


func test_a_lone_sensor_in_the_level_hears_the_levels_own_noises():
	var sensor = PerceptionSensor.new()
	var heard = []
	sensor.noise_heard.connect(heard.append)
	add_child(sensor)
	StealthServer.make_noise_at(self, Vector3(0, 0, 3), 10)
	await ticks(2)
	check_equal(heard.size(), 1)


func test_only_the_loudest_4096_noises_wait_while_time_stands_still():
	var guard = add_guard()
	Engine.time_scale = 0
	await ticks(3)
	for index in 5000:
		StealthServer.make_noise_at(null, Vector3(0, 0, 5), 40 if index == 4500 else 10)
	Engine.time_scale = 1
	await ticks(3)
	var radii = guard.values_of("noise_heard").map(func(noise): return noise.radius)
	check_equal([radii.size(), radii.max()], [4096, 40.0])


func _hears(guard, point, radius):
	await ticks(1)
	var before = guard.count("noise_heard")
	StealthServer.make_noise_at(null, point, radius)
	await ticks(2)
	return guard.count("noise_heard") > before


## A wall across z = 5, with a doorway from x = 5 to 7.
func _add_guard_beyond_a_doorway():
	add_floor(Vector3.ZERO, 30)
	add_box(Vector3(-5, 2, 5), Vector3(20, 4, 0.4))
	add_box(Vector3(11, 2, 5), Vector3(8, 4, 0.4))
	add_navigation()
	await ticks(6)
	return add_guard()
