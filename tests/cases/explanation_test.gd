extends "res://support/level_case.gd"
## The sentence that says why, and the log that says how.


func test_out_of_range_names_each_factor():
	var guard = add_guard()
	var player = add_player(Vector3(0, 0, -11.16))
	player.target.crouching = true
	await one_look()
	check_equal(
		guard.sensor.explain(player), "Not seen: 11.2 m away, range 9.0 m (18 × crouched 0.5)."
	)
	player.target.gait = StealthTarget.GAIT_STILL
	player.target.light_override = 0.0
	player.target.range_scale = 0.5
	await one_look()
	check_contains(
		guard.sensor.explain(player),
		(
			"range 3.0 m (18 × darkness 0.6 × crouched 0.5 × still 0.6 × range scale 0.5, "
			+ "raised to the close range)"
		)
	)


func test_outside_the_cone_says_by_how_much():
	var guard = add_guard()
	var player = add_player(Vector3(8, 0, 0))
	await one_look()
	check_contains(
		guard.sensor.explain(player), "Not seen: 90° to the side, outside the cone's 45°"
	)


func test_seen_gives_the_rays_the_light_and_the_time_to_alert():
	var guard = add_guard()
	var player = add_player()
	add_box(Vector3(0, 0.4, -7), Vector3(1, 0.8, 0.5), "Crate")
	await ticks(1)
	check_equal(
		guard.sensor.explain(player),
		(
			"Seen: 8.0 m away, range 18.0 m; head and chest clear, feet behind Crate; "
			+ "light level 1; Alert in 3.3 s."
		)
	)
	check_near(await until_state(guard, ALERT, 4), 3.25, 2 * TICK)


func test_a_transition_keeps_the_look_that_caused_it():
	var guard = add_guard()
	var player = add_player()
	check_equal(guard.brain.explain_state(), "")
	await until_state(guard, ALERT, 4)
	player.position.z = 40
	await seconds(1)
	check_contains(
		guard.brain.explain_state(),
		"Suspicious -> Alert (awareness reached 100): looked at Player. Seen: 8.0 m away"
	)


func test_the_log_counts_a_question_until_its_answer_changes():
	var guard = add_guard()
	add_player()
	var wall = add_wall()
	await seconds(1.35)
	wall.free()
	await until_state(guard, ALERT, 4)
	var lines = Array(guard.brain.get_decision_log()).map(
		func(line): return line.get_slice("] ", 1)
	)
	check_equal(guard.log_text().count("Can I see"), 2)
	check_contains(guard.log_text(), "] QUESTION: Can I see Player? :: [FALSE] ×14\n")
	check_equal(lines[1], "FILTER: distance=8.0 range=18.0 head=Wall chest=Wall feet=Wall")
	check("DECISION: Suspicious -> Alert (awareness reached 100)" in lines)


func test_questions_asked_every_tick_never_push_out_the_decisions():
	var guard = add_guard()
	guard.brain.log_decision("took the key")
	for step in 2000:
		guard.brain.log_question("Is the door open?", step % 2 == 0)
		guard.brain.log_filter("step=%d" % step)
	check_equal(guard.brain.get_decision_log().size(), 300)
	check_contains(guard.brain.get_decision_log()[0], "DECISION: took the key")


func test_the_log_keeps_the_last_300_and_each_is_one_line():
	var guard = add_guard()
	for step in 400:
		guard.brain.log_event("event %d" % step)
	guard.brain.log_event("two\nlines")
	guard.brain.log_event("two\nlines")
	var lines = guard.brain.get_decision_log()
	check_equal(lines.size(), 300)
	check_contains(lines[0], "EVENT: event 101")
	check_contains(lines[-1], "EVENT: two lines ×2")
