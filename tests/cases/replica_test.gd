extends "res://support/level_case.gd"
## A guard that another peer thinks for. The same over a real connection is in tests/coop.


func test_a_replica_neither_senses_nor_obeys():
	var guard = _add_replica()
	var player = add_player()
	await ticks(1)
	guard.brain.report_damage(player)
	guard.brain.investigate(Vector3.ONE)
	StealthServer.make_noise(player, 40)
	await seconds(3)
	check_equal(guard.records, [])
	check_contains(guard.sensor.explain(player), "only the authority looks")


func test_state_alone_is_enough_for_poses_and_the_usual_barks():
	var guard = _add_replica()
	for state in [UNAWARE, SUSPICIOUS, ALERT, SEARCHING, SUSPICIOUS, UNAWARE]:
		guard.brain.state = state
		await ticks(1)
	check_equal(guard.words_of("pose_changed"), ["wary", "combat", "searching", "wary", "relaxed"])
	check_equal(guard.words_of("barked"), ["huh", "spotted", "lost_them", "giving_up", "all_clear"])


func test_a_replica_shows_the_activity_that_it_is_told():
	var guard = _add_replica()
	guard.brain.state = UNAWARE
	for activity in [&"sit", &""]:
		guard.brain.activity = activity
		await ticks(2)
	check_equal(guard.words_of("activity_changed"), ["sit", ""])


func test_a_replica_shows_remarks_caution_sleep_and_a_knock_out():
	var guard = _add_replica()
	guard.brain.state = UNAWARE
	await ticks(2)
	for property in ["remark", "cautious", "asleep", "knocked_out"]:
		for value in [&"again", &"", &"again"] if property == "remark" else [true, false]:
			guard.brain.set(property, value)
			await ticks(2)
			check_equal(guard.brain.get(property), value)
	check_equal([guard.words_of("remarked"), guard.count("woke_up")], [["again", "again"], 1])
	for changed in ["caution_changed", "knocked_out_changed"]:
		check_equal(guard.values_of(changed), [true, false])


func test_what_is_told_before_spawning_is_shown_without_a_bark():
	var guard = Guard.new()
	guard.body.set_multiplayer_authority(2)
	guard.brain.state = SEARCHING
	guard.awareness.awareness = 55
	add_child(guard.body)
	await ticks(2)
	check_equal([guard.words_of("pose_changed"), guard.words_of("barked")], [["searching"], []])
	check_equal(guard.values_of("awareness_changed"), [55.0])
	guard.body.free()


func test_a_guard_that_changes_hands_starts_afresh():
	var guard = _add_replica()
	guard.brain.state = ALERT
	await ticks(2)
	guard.body.set_multiplayer_authority(1)
	await ticks(3)
	check_equal(guard.reasons(), ["load", "reset"])
	add_player()
	await until_state(guard, ALERT, 3)
	guard.body.set_multiplayer_authority(2)
	await seconds(10)
	check_equal([guard.brain.state, guard.brain.has_destination()], [ALERT, false])


func test_the_authoritys_state_cannot_be_set_nor_a_replicas_to_nonsense():
	var authority = add_guard()
	expect_error("state can be set only on a multiplayer replica")
	authority.brain.state = ALERT
	expect_error("awareness can be set only on a multiplayer replica")
	authority.awareness.awareness = 100
	var replica = _add_replica()
	expect_error("state cannot be 7")
	replica.brain.state = 7
	expect_error("awareness cannot be NaN")
	replica.awareness.awareness = NAN
	await ticks(2)
	check_equal(authority.records + replica.records, [])


func _add_replica():
	var guard = add_guard()
	guard.body.set_multiplayer_authority(2)
	return guard
