extends "res://support/walking_case.gd"
## What defines each preset, and that their behaviours mix.


func test_a_guard_holds_and_turns_and_then_chases_to_striking_range():
	add_ground()
	var guard = add_walker(Vector3.ZERO, Node3D.new(), "guard")
	var player = add_player(Vector3(5, 0, -9))
	await until_state(guard, SUSPICIOUS, 2)
	await seconds(0.5)
	check_near(degrees_off(guard, player.position), 0, 1)
	check_equal(guard.body.position, Vector3.ZERO)
	await until_state(guard, ALERT, 2)
	await seconds(0.5)
	check_near(mover_of(guard).get_velocity().length(), 4, 0.05)
	await seconds(4)
	check_between(gap(guard, player.position), 0.75, 1.2)
	check_equal(guard.values_of("strike_ready"), [player])


func test_the_horde_runs_to_a_noise_mills_about_and_gives_up():
	add_ground()
	var guard = add_walker(Vector3.ZERO, null, "horde")
	await ticks(3)
	var spot = Vector3(0, 0, 9.5)
	StealthServer.make_noise_at(null, spot, 6)
	await until_at(guard, spot, 3)
	var gaps = (await trace(guard, 10)).map(func(it): return it.distance_to(spot))
	check_between(gaps.max(), 1, 3.1)
	await until_state(guard, UNAWARE, 13)
	check_equal(guard.states(), [SUSPICIOUS, UNAWARE])


func test_the_horde_sees_at_once_and_keeps_taking_the_closest():
	add_ground()
	var guard = _add_rooted("horde")
	var first = add_player(Vector3(1, 0, -8))
	var second = add_player(Vector3(-1, 0, -12))
	await one_look()
	check_equal([guard.brain.state, guard.brain.get_target()], [ALERT, first])
	second.position.z = -7
	await seconds(1)
	check_equal(guard.brain.get_target(), first, "within the margin")
	second.position.z = -5
	await one_look()
	check_equal(guard.values_of("target_changed"), [first, second])
	check_near(guard.brain.get_destination(), second.position, 0.01)


func test_an_ambusher_hides_waits_and_strikes():
	for offset in [0.0, 0.7, 1.9]:
		var pillar = add_box(Vector3(4 + offset, 1.5, offset), Vector3(2, 3, 2), "Pillar")
		var region = add_ground()
		var guard = add_walker(Vector3.ZERO, null, "ambusher")
		var player = add_player(Vector3(0, 0, 12))
		await ticks(3)
		StealthServer.make_noise(player, 14)
		await seconds(5)
		check_equal(guard.reasons(), ["startled"])
		var hideout = guard.body.position
		check_between(hideout.length(), 2, 8)
		for side in [-0.3, 0, 0.3]:
			check(is_hidden(hideout + Vector3(side, 1.6, 0), player.position), str(hideout))
		StealthServer.make_noise_at(player, Vector3(-5, 0, 0), 14)
		await seconds(6)
		check_equal([guard.brain.state, guard.count("strike_ready")], [ALERT, 0])
		check_near(guard.body.position, hideout, 0.01)
		player.position = hideout + Vector3(0, 0, -2.5)
		await seconds(0.3)
		check_equal(guard.values_of("strike_ready"), [player])
		for node in [pillar, region, guard.body, player, get_node("Floor")]:
			node.free()


func test_an_ambusher_with_nowhere_to_hide_stays_put_for_one_budget():
	add_ground()
	var guard = add_walker(Vector3.ZERO, null, "ambusher")
	var player = add_player(Vector3(0, 0, 12))
	StealthServer.make_noise(player, 14)
	await until_state(guard, ALERT, 1)
	player.position.x = 500
	check_between(await until_state(guard, SEARCHING, 26), 15, 25)
	check_between(gap(guard, Vector3.ZERO), 0, 0.2)
	await until_state(guard, UNAWARE, 30)
	check_equal(guard.reasons(), ["startled", "wait_over", "search_over", "calm"])


func test_a_screamer_stands_winds_up_and_keeps_screaming():
	add_ground(Vector3.ZERO, 100)
	var screamer = add_walker(Vector3.ZERO, null, "screamer")
	var near = add_walker(Vector3(38, 0, 0))
	var far = add_walker(Vector3(-42, 0, 0))
	StealthServer.make_noise_at(null, Vector3(0, 0, 4), 6)
	await until_state(screamer, ALERT, 1)
	check_near(await until_state(near, SUSPICIOUS, 2), 1, 2 * TICK)
	await until_state(screamer, SEARCHING, 4)
	check_equal(screamer.count("called_allies"), 2)
	await until_state(screamer, SUSPICIOUS, 26)
	check_between(gap(screamer, Vector3.ZERO), 0, 0.2)
	check_equal([near.states()[0], far.states()], [SUSPICIOUS, []])
	check(near.body.position.x < 25)


func test_a_screamer_killed_in_its_wind_up_calls_nobody():
	var screamer = _add_rooted("screamer")
	var ally = add_guard(Vector3(20, 0, 0))
	add_player()
	await until_state(screamer, ALERT, 2)
	await seconds(0.9)
	screamer.brain.enabled = false
	await seconds(2)
	check_equal(ally.states(), [])


func test_a_call_does_not_startle():
	var guards = [_add_rooted("screamer"), _add_rooted("ambusher")]
	add_guard(Vector3(5, 0, 0)).brain.report_damage(add_player(Vector3(100, 0, 0)))
	await seconds(1)
	for guard in guards:
		check_equal([guard.states(), guard.reasons()], [[SUSPICIOUS], ["call"]])


func test_a_stalker_investigates_a_quiet_noise():
	add_ground()
	var guard = add_walker(Vector3.ZERO, null, "stalker")
	StealthServer.make_noise_at(null, Vector3(0, 0, 5), 6)
	await until_at(guard, Vector3(0, 0, 5), 7)
	check_equal(guard.states(), [SUSPICIOUS])


func test_a_stalker_keeps_its_target_until_it_has_hurt_it():
	var guard = _add_rooted("stalker")
	var first = add_player(Vector3(1, 0, -10))
	await until_state(guard, ALERT, 3)
	var second = add_player(Vector3(-1, 0, -4))
	await seconds(4)
	check_equal(guard.brain.get_target(), first)
	second.position.z = -14
	guard.brain.report_damage_dealt(first)
	await seconds(1)
	check_equal(guard.values_of("target_changed"), [first, second])


func test_a_stalker_keeps_its_target_until_it_has_forgotten_it():
	var guard = _add_rooted("stalker")
	var first = add_player(Vector3(1, 0, -10))
	await until_state(guard, ALERT, 3)
	first.position.x = 500
	var second = add_player(Vector3(0, 0, -2))
	check_near(await until(func(): return guard.brain.get_target() == second, 13), 12, 0.3)
	check_equal(guard.brain.state, ALERT)


func test_a_stalker_is_as_persistent_in_its_next_hunt():
	var guard = _add_rooted("stalker")
	var first = add_player()
	await until_state(guard, ALERT, 3)
	guard.brain.report_damage_dealt(first)
	first.position.x = 500
	await until_state(guard, UNAWARE, 35)
	first.position = Vector3(0, 0, -2.5)
	await until_state(guard, ALERT, 3)
	add_player(Vector3(0, 0, -1))
	await seconds(3)
	check_equal(guard.brain.get_target(), first)


func test_a_camera_is_deaf_calls_out_and_never_moves():
	add_ground()
	var camera = add_walker(Vector3(0, 1, 0), Node3D.new(), "camera")
	StealthServer.make_noise_at(null, Vector3(0, 0, 2), 40)
	await seconds(1)
	check_equal(camera.states(), [])
	var guard = add_guard(Vector3(0, 0, 14))
	var player = add_player(Vector3(3, 0, -8))
	await until_state(camera, ALERT, 12)
	await ticks(2)
	check_equal(guard.reasons(), ["call"])
	player.position.x = 500
	# Its mount moves, as on a train.
	camera.body.position.x = 5
	await until_state(camera, UNAWARE, 35)
	await seconds(2)
	check_equal(camera.body.position, Vector3(5, 1, 0))
	check_equal(camera.count("destination_changed"), 0)


func test_behaviours_mix_into_a_patrolling_screamer_that_chases():
	add_ground()
	var guard = add_walker(Vector3.ZERO, null, "screamer")
	guard.brain.target_reaction = StealthBrain.TARGET_CHASE
	patrol(guard, [Vector3(0, 0, -3)])
	await until_at(guard, Vector3(0, 0, -3), 3)
	add_player(Vector3(0, 0, -12))
	await until(func(): return guard.count("strike_ready") == 1, 4)
	check_equal([guard.reasons(), guard.count("called_allies")], [["startled"], 1])


func test_a_change_of_reaction_takes_effect_in_mid_chase():
	add_ground()
	var guard = add_walker(Vector3.ZERO, null, "horde")
	add_player(Vector3(0, 0, -15))
	await seconds(1)
	guard.brain.target_reaction = StealthBrain.TARGET_STAND
	await one_look()
	check_near(mover_of(guard).get_velocity(), Vector3.ZERO, 0.01)
	guard.brain.target_reaction = StealthBrain.TARGET_CHASE
	await until(func(): return guard.count("strike_ready") == 1, 4)


## One that nothing moves or turns.
func _add_rooted(preset):
	var guard = add_guard()
	StealthProfile.preset(preset).apply_to(guard.body)
	return guard
