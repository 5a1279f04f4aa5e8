extends "res://support/level_case.gd"
## The four states, and what the game is told of each change.


func test_every_transition_has_a_signal_a_reason_a_pose_and_a_bark():
	var guard = add_guard()
	var player = add_player()
	await until_state(guard, ALERT, 4)
	check_equal(guard.brain.get_target(), player)
	check_near(guard.brain.get_destination(), player.position, 0.001)
	check(guard.brain.is_running())
	player.position.z = 40
	check_between(await until_state(guard, SEARCHING, 5), 4, 4 + LOOK + TICK)
	check_between(await until_state(guard, SUSPICIOUS, 26), 15, 25 + TICK)
	check_near(await until_state(guard, UNAWARE, 4), 3, 2 * TICK)
	check_equal(guard.states(), [SUSPICIOUS, ALERT, SEARCHING, SUSPICIOUS, UNAWARE])
	check_equal(
		guard.values_of("state_changed"), [UNAWARE, SUSPICIOUS, ALERT, SEARCHING, SUSPICIOUS]
	)
	check_equal(guard.reasons(), ["sight", "detected", "lost_sight", "search_over", "calm"])
	check_equal(guard.words_of("pose_changed"), ["wary", "combat", "searching", "wary", "relaxed"])
	check_equal(guard.words_of("barked"), ["huh", "spotted", "lost_them", "giving_up", "all_clear"])
	var became = ["became_unaware", "became_suspicious", "became_alert", "became_searching"]
	check_equal(became.map(guard.count), [1, 2, 1, 1])
	check_equal(guard.values_of("target_changed"), [player, null])


func test_a_suspicious_guard_stops_and_turns_to_what_it_saw():
	var guard = add_guard()
	guard.brain.route = add_route([Vector3(0, 0, -30)])
	await ticks(2)
	check(guard.brain.has_destination(), "the patrol starts unprompted")
	add_player(Vector3(6, 0, -12))
	await until_state(guard, SUSPICIOUS, 2)
	check(not guard.brain.has_destination())
	check_near(guard.brain.get_look_position(), Vector3(6, 1.2, -12), 0.01)


func test_a_searcher_is_alert_at_once_for_its_target_but_not_for_anyone_else():
	var guard = add_guard()
	var player = add_player()
	await until_state(guard, ALERT, 4)
	player.position.z = 40
	await until_state(guard, SEARCHING, 5)
	var stranger = add_player(Vector3(0, 0, -17))
	await seconds(1)
	check_equal(guard.brain.state, SEARCHING)
	stranger.free()
	player.position.z = -17
	await one_look()
	check_equal(guard.reasons()[-1], "reacquired")
	check_equal(guard.awareness.awareness, 100.0)


func test_a_call_goes_one_step_and_through_walls():
	var caller = add_guard()
	var ally = add_guard(Vector3(0, 0, 14))
	var too_far = add_guard(Vector3(0, 0, 27))
	var rival = add_guard(Vector3(5, 0, 12))
	rival.sensor.faction = &"police"
	add_wall(7, 40)
	var player = add_player()
	await until_state(caller, ALERT, 4)
	await ticks(1)
	check_equal(ally.reasons(), ["call"])
	check_near(ally.awareness.get_awareness_of(player), 30, 0.5)
	check_near(ally.awareness.get_last_known_position(), player.position, 0.001)
	await seconds(9.1)
	check_equal(caller.count("called_allies"), 4, "on entering Alert, then every 3 s")
	check_equal(ally.states(), [SUSPICIOUS], "a call never makes a guard Alert")
	check_near(ally.values_of("destination_changed")[0], player.position, 0.001, "it comes to look")
	check_equal(too_far.states() + rival.states(), [])


func test_calls_stop_when_sight_is_lost_and_never_lower_anyone():
	var caller = add_guard()
	var ally = add_guard(Vector3(0, 0, 10))
	ally.sensor.sight_enabled = false
	ally.brain.report_damage(null)
	await until_state(ally, SEARCHING, 5)
	var player = add_player()
	await until_state(caller, ALERT, 4)
	player.position.z = 60
	await seconds(3.9)
	check_equal(caller.count("called_allies"), 1)
	check_equal(ally.states(), [ALERT, SEARCHING])


func test_damage_makes_it_alert_at_once_with_the_attacker_as_its_target():
	var guard = add_guard()
	var seen = add_player()
	var sniper = add_player(Vector3(0, 0, 50))
	var rifle = Node3D.new()
	sniper.add_child(rifle)
	await until_state(guard, ALERT, 4)
	guard.brain.report_damage(rifle)
	check_equal(guard.brain.get_target(), sniper)
	check_equal(guard.awareness.get_awareness_of(sniper), 100.0)
	check_near(guard.awareness.get_last_known_position(), sniper.position, 0.001)
	var held_for = await until(func(): return guard.brain.get_target() == seen, 4)
	check_between(held_for, 2.999, 3 + LOOK + TICK)
	check_contains(guard.log_text(), "EVENT: hit by " + sniper.name)


func test_damage_from_nobody_is_searched_for_on_the_spot():
	var guard = add_guard(Vector3(20, 0, 20))
	guard.brain.report_damage(null)
	check_equal(guard.brain.state, ALERT)
	await until_state(guard, UNAWARE, 33)
	check_equal(guard.words_of("barked"), ["hurt", "lost_them", "giving_up", "all_clear"])
	check_near(guard.values_of("destination_changed")[0], Vector3(20, 0, 20), 0.001)


func test_investigate_sends_it_after_its_hold():
	var guard = add_guard()
	guard.brain.investigate(Vector3(9, 0, 9))
	check_equal(guard.brain.state, SUSPICIOUS)
	check_between(await until(guard.brain.has_destination, 4), 2, 3 + 2 * TICK)
	check_equal(guard.brain.get_destination(), Vector3(9, 0, 9))
	check_equal(guard.reasons(), ["order"])


func test_reset_is_signalled_without_a_bark_and_forgets_everything():
	var guard = add_guard()
	var player = add_player()
	await until_state(guard, ALERT, 4)
	player.position.z = 40
	guard.brain.reset()
	check_equal([guard.brain.state, guard.awareness.awareness], [UNAWARE, 0.0])
	await seconds(1)
	check(not guard.awareness.has_last_known_position())
	check_equal(guard.reasons(), ["sight", "detected", "reset"])
	check_equal(guard.words_of("pose_changed")[-1], "relaxed")
	check_equal(guard.words_of("barked"), ["huh", "spotted"])


func test_a_disabled_brain_thinks_nothing_until_it_is_enabled():
	var guard = add_guard()
	guard.brain.enabled = false
	var player = add_player()
	guard.brain.report_damage(player)
	await seconds(3)
	check_equal(guard.states(), [])
	guard.brain.enabled = true
	await one_look()
	check_equal(guard.brain.state, ALERT)


func test_guards_with_seed_zero_do_not_move_in_step():
	var guards = range(4).map(func(index): return add_guard(Vector3(100 * index, 0, 0)))
	for guard in guards:
		guard.brain.report_damage(null)
	await seconds(33)
	var calmed_at = {}
	for guard in guards:
		calmed_at[guard.records.filter(func(it): return it[0] == "became_unaware")[0][2]] = true
	check_equal(calmed_at.size(), 4)
