extends "res://support/walking_case.gd"
## Who comes to look and how fast, and how a guard stays on edge.

const SPOT = Vector3(0, 0, 14)


func test_it_runs_at_once_only_if_it_hurries_or_the_matter_is_urgent():
	var causes = {
		"loud": func(_guard): StealthServer.make_noise_at(null, SPOT, 30),
		"call": func(_guard): add_guard(SPOT).brain.report_damage(null),
		"order": func(guard): guard.brain.investigate(SPOT),
		"urgent order": func(guard): guard.brain.investigate(SPOT, true),
		"alarm": func(_guard): StealthServer.raise_alarm(&"enemies", SPOT, 20),
	}
	for hurries in [false, true]:
		for cause in causes:
			var guard = add_guard()
			guard.brain.hurries = hurries
			await ticks(2)
			causes[cause].call(guard)
			await ticks(3)
			var runs = cause in ["urgent order", "alarm"] or hurries and cause != "order"
			check_equal([guard.brain.state, guard.brain.is_running()], [SUSPICIOUS, runs], cause)
			await seconds(3)
			check_equal("coming" in guard.words_of("remarked"), cause != "loud", cause)
			get_children().map(func(child): child.free())


func test_an_alarm_reaches_only_allies_in_range():
	var guards = [add_guard(), add_guard(Vector3(0, 0, -9)), add_guard(Vector3.RIGHT)]
	guards[2].sensor.faction = &"rats"
	StealthServer.raise_alarm(&"enemies", SPOT, 20)
	await seconds(1)
	check_equal(guards.map(func(it): return it.reasons()), [["call"], [], []])
	expect_error("raise_alarm() was given the point")
	StealthServer.raise_alarm(&"enemies", Vector3.INF, 20)
	expect_error("in raise_alarm(), radius cannot be -1")
	StealthServer.raise_alarm(&"enemies", SPOT, -1)
	expect_warning('the faction "enemy"')
	StealthServer.raise_alarm(&"enemy", SPOT, 20)
	await seconds(2.1)


func test_an_alarm_is_answered_however_little_time_was_left():
	add_ground()
	var far = Vector3(25, 0, 0)
	for is_searching in [false, true]:
		var guard = add_walker(Vector3.ZERO, null, "veteran")
		guard.brain.search_time = Vector2(4, 4)
		await ticks(2)
		if is_searching:
			guard.brain.report_damage(null)
			await until_state(guard, SEARCHING, 5)
		else:
			StealthServer.make_noise_at(null, Vector3.BACK * 0.3, 30)
		await seconds(3)
		StealthServer.raise_alarm(&"enemies", far, 40)
		await ticks(2)
		await check_replay([guard], 2)
		await until_at(guard, far, 6)
		check_equal(guard.words_of("remarked").count("coming"), 1)
		await until_state(guard, UNAWARE, 10)
		guard.body.free()


func test_those_who_hurry_to_an_alarm_spread_out_and_check_the_marks():
	add_ground()
	var cover = StealthCover.new()
	cover.position = SPOT + Vector3.RIGHT * 3
	add_child(cover)
	var checks = record(cover.checked)
	var squad = [-2, 0, 2].map(func(x): return add_walker(Vector3(x, 0, 0), null, "veteran"))
	StealthServer.raise_alarm(&"enemies", SPOT, 20)
	await until(func(): return checks.size() == 1, 16)
	var is_apart = func(at): return gap(squad[at], squad[at - 1].body.position) > 5
	await until(func(): return range(3).all(is_apart), 10)
	await check_replay([squad[0]], 2)
	await until(func(): return squad.all(func(it): return it.brain.state == UNAWARE), 40)
	check_equal(checks.size(), 1)
	for guard in squad:
		check_equal(guard.states(), [SUSPICIOUS, UNAWARE])


func test_a_mark_is_not_checked_through_a_wall():
	add_ground()
	await seconds(0.3)
	add_box(Vector3(0, 1.5, 3), Vector3(60, 3, 0.2))
	var cover = StealthCover.new()
	cover.position = Vector3(0, 0, 3.9)
	add_child(cover)
	var checks = record(cover.checked)
	var guard = add_walker()
	await ticks(2)
	guard.brain.report_damage(null)
	await until(func(): return guard.count("stuck") > 0, 15)
	await ticks(2)
	check_between(gap(guard, cover.position), 0, 2)
	check_equal(checks, [])


func test_a_long_search_goes_to_more_places():
	add_ground()
	var guard = add_walker(Vector3.ZERO, null, "veteran")
	guard.brain.search_time = Vector2(70, 70)
	await ticks(2)
	guard.brain.report_damage(null)
	await until_state(guard, SEARCHING, 5)
	await seconds(69)
	check_between(guard.words_of("remarked").count("checking"), 5, 7)


func test_only_a_long_glimpse_is_worth_a_walk():
	for reaction in [StealthBrain.NOISE_HOLD, StealthBrain.NOISE_INVESTIGATE]:
		for points in [45, 75]:
			var guard = add_guard()
			guard.brain.noise_reaction = reaction
			guard.brain.glimpse_threshold = 60
			var player = add_player()
			await until(func(): return guard.awareness.awareness >= points, 3)
			player.position.z = 100
			await seconds(3.1)
			check_equal(guard.count("destination_changed"), int(points > 60))
			get_children().map(func(child): child.free())


func test_the_nearest_looks_into_a_pebble_while_the_others_watch():
	add_ground()
	var squad = [-4, 0, 5].map(func(x): return add_walker(Vector3(x, 0, 0), null, "veteran"))
	for guard in squad:
		guard.brain.noise_reaction = StealthBrain.NOISE_INVESTIGATE
	await ticks(2)
	StealthServer.make_noise_at(null, SPOT, 17)
	await seconds(6)
	await check_replay([squad[1]], 3)
	for watcher in [squad[0], squad[2]]:
		check_near(watcher.body.position.z, 0, 0.01)
		check_between(degrees_off(watcher, squad[1].body.position - watcher.body.position), 0, 10)
	await until(func(): return squad.all(func(it): return it.brain.state == UNAWARE), 40)


func test_the_nearest_to_a_pebble_is_the_one_with_the_shortest_walk():
	add_box(Vector3(0, 1.5, 0), Vector3(30, 3, 0.2))
	add_ground()
	var squad = [-1, 6].map(func(z): return add_walker(Vector3(0, 0, z), null, "veteran"))
	await seconds(0.3)
	for reaction in [StealthBrain.NOISE_INVESTIGATE, StealthBrain.NOISE_HOLD]:
		for guard in squad:
			guard.brain.reset()
			guard.brain.noise_reaction = reaction
			guard.records.clear()
		# A guard that holds goes only at the second.
		for pebble in 2 if reaction == StealthBrain.NOISE_HOLD else 1:
			StealthServer.make_noise_at(null, Vector3(0, 0, 1.5), 12)
			await seconds(3.5)
		check_equal(squad.map(func(it): return it.count("destination_changed")), [0, 1])
		squad[1].body.position.z = 6


func test_a_checked_spot_excuses_only_a_quiet_noise_of_nobodys():
	var player = add_player(Vector3(0, 0, 4))
	player.target.concealed = true
	for noise in [[null, 8, UNAWARE], [null, 30, SUSPICIOUS], [player, 8, SUSPICIOUS]]:
		var guard = add_guard()
		guard.brain.search_time = Vector2(1, 1)
		guard.brain.investigate(player.position)
		await until_state(guard, UNAWARE, 10)
		StealthServer.make_noise_at(noise[0], player.position, noise[1])
		await ticks(2)
		check_equal(guard.brain.state, noise[2])
		guard.body.free()


func test_caution_lengthens_its_cone_quickens_its_meter_and_wears_off():
	var guard = add_guard()
	var cone = StealthCone.new()
	add_child(Camera3D.new())
	guard.body.add_child(cone)
	guard.brain.caution_time = 5
	guard.brain.search_time = Vector2(1, 1)
	guard.brain.report_damage(null)
	await until_state(guard, UNAWARE, 20)
	var bytes = StealthServer.save_state()
	var player = add_player(Vector3(0, 0, -22))
	check_near(await fill_rate(guard), 100, 0.1)
	check_near(cone.get_shown_range(), 22.5, 0.01)
	player.position.z = 100
	await until(func(): return not guard.brain.is_cautious(), 5)
	StealthServer.load_state(bytes)
	await ticks(2)
	check_equal(guard.values_of("caution_changed"), [true, false, true])
	check_equal(guard.brain.activity, &"cautious")


func test_a_civilian_raises_the_alarm_that_is_nearest_on_foot():
	add_box(Vector3(4, 1.5, 0), Vector3(0.4, 3, 40))
	add_ground()
	var alarms = [Vector3(6, 1.3, 0), Vector3(-14, 1.3, 4), Vector3(-3, 0, 3)].map(_add_alarm)
	alarms[2].enabled = false
	var raisings = alarms.map(func(it): return record(it.raised))
	var sentry = add_guard(Vector3(-25, 0, 25))
	var civilian = _add_civilian()
	var player = add_player(Vector3(0, 0, -5))
	await until_state(civilian, ALERT, 4)
	await seconds(0.5)
	await check_replay([civilian], 1)
	await until_state(sentry, SUSPICIOUS, 5)
	check_equal(raisings, [[], [[civilian.body]], []])
	check(sentry.brain.is_running())
	check_near(sentry.brain.get_destination(), player.position, 0.01)


func test_with_no_alarm_it_tells_a_guard_and_with_no_guard_it_runs_away():
	add_ground()
	var civilian = _add_civilian()
	var other = _add_civilian(Vector3(10, 0, 10))
	var sentry = add_walker(Vector3(-25, 0, 10))
	patrol(sentry, [Vector3(-25, 0, 28)])
	add_player(Vector3(0, 0, -5))
	await until_state(sentry, SUSPICIOUS, 15)
	check_between(gap(civilian, sentry.body.position), 0, 6.1)
	check_equal(other.states(), [])
	sentry.body.free()
	other.brain.report_damage(null)
	await until(func(): return gap(other, Vector3(10, 0, 10)) > 12, 5)
	check_equal(other.brain.target_reaction, StealthBrain.TARGET_FLEE)
	check_contains(StealthProfile.capture(other.body).to_ron(), 'target_reaction: "flee"')


func test_a_civilian_prefers_a_bell_that_is_not_past_the_intruder():
	add_ground()
	var bells = [Vector3(0, 1, -9), Vector3(0, 1, 15)].map(_add_alarm)
	var raisings = bells.map(func(it): return record(it.raised))
	var civilian = _add_civilian()
	add_player(Vector3(0, 0, -5))
	await seconds(9)
	check_equal(raisings, [[], [[civilian.body]]])


func test_a_civilian_tries_again_for_a_bell_that_it_was_kept_from():
	add_ground()
	await seconds(0.3)
	var barrier = add_box(Vector3(0, 1.5, 3), Vector3(60, 3, 0.2))
	var raisings = record(_add_alarm(Vector3(0, 1, 9)).raised)
	var civilian = _add_civilian()
	await ticks(2)
	civilian.brain.report_damage(null)
	await until(func(): return civilian.count("stuck") > 0, 10)
	await seconds(1)
	barrier.free()
	await check_replay([civilian], 1)
	await until(func(): return not raisings.is_empty(), 20)


func _add_civilian(at = Vector3.ZERO):
	return add_walker(at, null, "civilian")


func _add_alarm(at):
	var alarm = StealthAlarm.new()
	alarm.position = at
	add_child(alarm)
	return alarm
