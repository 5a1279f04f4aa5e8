extends "res://support/walking_case.gd"
## Guards who are knocked out or asleep, and targets who fall.


func test_one_call_stops_everything_and_another_sends_it_back_to_work():
	add_ground()
	add_child(Camera3D.new())
	var guard = add_walker()
	var hints = [StealthMeter.new(), StealthCone.new()]
	hints.map(guard.body.add_child)
	var player = add_player()
	await until_state(guard, ALERT, 4)
	await seconds(0.5)
	guard.records.clear()
	guard.brain.knock_out()
	var fell_at = guard.body.position
	StealthServer.make_noise(player, 40)
	await seconds(3)
	check_near(guard.body.position, fell_at, 0.01)
	check_equal(hints.map(func(it): return it.is_showing()), [false, false])
	check_equal([guard.count("barked"), guard.count("noise_heard")], [0, 0])
	check_equal(guard.sensor.explain(player), "Not seen: the guard is knocked out.")
	player.free()
	guard.brain.revive()
	await until_at(guard, Vector3.ZERO, 5)
	check_equal(guard.values_of("knocked_out_changed"), [true, false])
	check_equal(guard.words_of("activity_changed"), ["knocked_out", ""])


func test_a_fall_is_seen_over_a_low_wall_but_a_body_only_once_it_is_dragged_out():
	add_box(Vector3(0, 0.6, -5), Vector3(4, 1.2, 0.3))
	for is_watched in [true, false]:
		var victim = add_guard(Vector3(0, 0, -6))
		var witness = add_guard()
		witness.sensor.enabled = is_watched
		await one_look()
		victim.brain.knock_out()
		await seconds(0.6)
		witness.sensor.enabled = true
		await one_look()
		check_equal(witness.reasons(), ["evidence"] if is_watched else [])
		victim.body.position.x = 4
		await one_look()
		check_equal([witness.reasons(), victim.words_of("body_found")], [["evidence"], ["enemies"]])
		[victim, witness].map(func(it): it.body.free())


func test_a_body_and_who_has_found_it_are_saved():
	var victim = add_guard(Vector3(0, 0, -6))
	var finder = add_guard()
	await one_look()
	var standing = StealthServer.save_state()
	victim.brain.knock_out()
	await seconds(45)
	var found = StealthServer.save_state()
	for bytes in [standing, found]:
		StealthServer.load_state(bytes)
		await seconds(1)
		check_equal([victim.brain.is_knocked_out(), finder.brain.state], [bytes == found, UNAWARE])
	check_equal(victim.values_of("knocked_out_changed"), [true, false, true])


func test_a_guard_that_is_not_thinking_finds_nothing_and_holds_nothing():
	var stops = [
		func(guard): guard.brain.enabled = false,
		func(guard): guard.body.process_mode = PROCESS_MODE_DISABLED,
		func(guard): guard.brain.knock_out(),
		func(guard): guard.brain.asleep = true,
	]
	for stop in stops:
		var victim = add_guard(Vector3(0, 0, -6))
		var finder = add_guard(Vector3(0, 0, 2))
		finder.brain.call_delay = 2
		victim.brain.knock_out()
		await until_state(finder, ALERT, 1)
		stop.call(finder)
		await seconds(1)
		await until_state(add_guard(Vector3(0, 0, -2)), ALERT, 0.3)
		get_children().map(func(child): child.free())


func test_a_rival_who_is_knocked_out_in_plain_view_is_left_alone():
	var rival = add_guard(Vector3(0, 0, -6))
	rival.sensor.faction = &"player"
	rival.body.add_child(StealthTarget.new())
	rival.body.get_child(-1).light_override = 1
	var guard = add_guard()
	await until_state(guard, ALERT, 5)
	rival.brain.knock_out()
	await seconds(20)
	check_equal(guard.reasons(), ["sight", "detected", "calm"])
	rival.brain.revive()
	await until_state(guard, ALERT, 5)


func test_a_sleeper_keeps_still_and_blind_until_it_is_woken():
	var causes = [
		func(_guard): StealthServer.make_noise_at(null, Vector3.BACK, 5),
		func(_guard): StealthServer.raise_alarm(&"enemies", Vector3.BACK, 5),
		func(guard): guard.brain.report_damage(null),
		func(guard): guard.brain.asleep = false,
	]
	var player = add_player(Vector3(0, 0, -2))
	for cause in causes:
		var guard = Guard.new()
		guard.brain.asleep = true
		guard.brain.idle_behavior = StealthBrain.IDLE_WANDER
		add_child(guard.body)
		await seconds(3)
		check_equal([guard.count("destination_changed"), guard.count("target_seen")], [0, 0])
		cause.call(guard)
		guard.brain.calm_time = 1
		check(await sees(guard, player))
		check_equal([guard.brain.asleep, guard.count("woke_up")], [false, 1])
		guard.body.free()
