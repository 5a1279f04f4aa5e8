extends "res://support/walking_case.gd"
## Closing in: calls, attack slots and strikes.


func test_a_call_goes_one_step_through_walls_and_brings_allies_over():
	add_box(Vector3(6, 2, 0), Vector3(0.4, 4, 6))
	add_ground()
	var caller = add_guard()
	var ally = add_walker(Vector3(14, 0, 0))
	var beyond = add_guard(Vector3(20, 0, 0))
	var stranger = add_guard(Vector3(-5, 0, 0))
	stranger.sensor.faction = &"wolves"
	var player = add_player(Vector3(0, 0, 30))
	caller.brain.report_damage(player)
	player.position.x = 500
	await ticks(2)
	check_near(ally.awareness.get_awareness_of(player), 30, 0.5)
	await until_at(ally, Vector3(0, 0, 30), 30, 14)
	check_equal([ally.states(), ally.reasons()], [[SUSPICIOUS], ["call"]])
	check_equal(beyond.states() + stranger.states(), [])
	check_equal(caller.count("called_allies"), 1)


func test_it_calls_every_three_seconds_while_it_sees_its_target():
	var guard = add_guard()
	add_player()
	await until_state(guard, ALERT, 3)
	await seconds(6.1)
	check_equal(guard.count("called_allies"), 3)


func test_chasers_without_a_slot_wait_and_take_one_that_falls_free():
	add_ground()
	var player = add_player(Vector3.ZERO)
	player.target.attack_slots = 2
	var guards = _surround(player, 6)
	await seconds(5)
	var attackers = guards.filter(func(it): return it.count("strike_ready") > 0)
	check_equal(attackers.size(), 2)
	for guard in guards:
		if guard in attackers:
			check_between(gap(guard, player.position), 0.6, guard.brain.strike_range + 0.05)
		else:
			check_between(gap(guard, player.position), 3.3, 4.5)
	attackers[0].body.free()
	attackers[1].brain.enabled = false
	await seconds(2)
	check_equal(guards.filter(func(it): return it.count("strike_ready") > 0).size(), 4)


func test_a_chaser_that_is_left_behind_gives_up_its_slot():
	add_ground()
	var player = add_player(Vector3.ZERO)
	player.target.attack_slots = 1
	var slow = _surround(player, 1)[0]
	await until(func(): return slow.count("strike_ready") == 1, 4)
	mover_of(slow).run_speed = 0
	player.position.z = -10
	var quick = add_walker(Vector3(8, 0, -10))
	quick.brain.report_damage(player)
	await until(func(): return quick.count("strike_ready") == 1, 3)
	check_equal(slow.brain.state, ALERT)


func test_the_back_of_a_crowd_closes_in_when_the_front_has_gone():
	add_ground()
	var player = add_player(Vector3.ZERO)
	var guards = _surround(player, 24)
	await seconds(12)
	var held_back = guards.filter(func(it): return it.count("strike_ready") == 0)
	check(held_back.size() > 2)
	for guard in guards.filter(func(it): return it != held_back[0]):
		guard.body.free()
	await until(func(): return held_back[0].count("strike_ready") == 1, 3)


func test_a_chaser_tries_again_when_a_gate_opens():
	add_ground()
	var gate = add_box(Vector3(0, 0.4, 4), Vector3(60, 0.8, 0.2), "Gate")
	var guard = _surround(add_player(Vector3.ZERO), 1)[0]
	await until(func(): return guard.count("stuck") == 1, 8)
	gate.free()
	await until(func(): return guard.count("strike_ready") == 1, 3)


func test_strikes_repeat_at_their_interval_and_never_through_a_wall():
	var guard = add_guard()
	guard.brain.strike_interval = 0.5
	add_player(Vector3(0, 0, -1.3))
	await until_state(guard, ALERT, 2)
	await seconds(1.2)
	check_equal(guard.count("strike_ready"), 3)
	add_wall(-0.65)
	await seconds(2)
	check_equal(guard.count("strike_ready"), 3)


func test_it_strikes_once_each_time_that_the_target_comes_into_range():
	var guard = add_guard()
	var player = add_player(Vector3(0, 0, -2.5))
	await until_state(guard, ALERT, 2)
	var counts = []
	for distance in [1.4, 1.55, 1.4, 2.5, 1.4]:
		player.position.z = -distance
		await seconds(0.3)
		counts.append(guard.count("strike_ready"))
	check_equal(counts, [1, 1, 1, 1, 2])


func test_damage_holds_the_attacker_as_the_target_for_three_seconds():
	var guard = add_guard()
	var seen = add_player()
	await until_state(guard, ALERT, 3)
	var sniper = add_player(Vector3(0, 0, 40))
	guard.brain.report_damage(sniper)
	check_near(guard.brain.get_destination(), sniper.position, 0.01)
	check_near(await until(func(): return guard.brain.get_target() == seen, 4), 3.05, 0.1)


func test_those_who_wait_spread_out_and_are_not_stuck():
	add_ground()
	var player = add_player(Vector3.ZERO)
	player.target.attack_slots = 1
	var pack = range(9).map(func(at): return add_walker(Vector3(0, 0, 7 + at)))
	pack.map(func(guard): guard.brain.report_damage(player))
	await seconds(8)
	for guard in pack:
		var gaps = pack.map(func(other): return gap(other, guard.body.position))
		check_equal([gaps.filter(func(it): return it < 1).size(), guard.count("stuck")], [1, 0])


func test_a_chaser_that_has_lost_sight_gives_its_slot_to_one_that_sees():
	add_ground()
	var player = add_player(Vector3.ZERO)
	player.target.attack_slots = 1
	var guards = _surround(player, 2)
	await seconds(4)
	guards.sort_custom(func(a, b): return a.count("strike_ready") > b.count("strike_ready"))
	guards[0].sensor.sight_enabled = false
	await until(func(): return guards[1].count("strike_ready") > 0, 2)


func test_it_keeps_watch_on_a_ledge_from_where_it_can_see_and_says_so_once():
	add_box(Vector3(0, 1.5, -9), Vector3(30, 3, 6))
	add_ground()
	var guard = add_walker(Vector3(0, 0, 4))
	var player = add_player(Vector3(0, 3, -7.2))
	for x in [0, 6]:
		player.drift.x = 1.5
		await until(func(): return player.position.x >= x, 5)
		player.drift.x = 0
		await seconds(14)
		check(guard.sensor.can_see(player) and not guard.brain.has_destination())
		check_between(guard.body.position.x, x - 5, x + 1)
	check_equal(guard.states(), [SUSPICIOUS, ALERT])
	check_equal(
		[guard.values_of("target_unreachable"), guard.words_of("remarked")],
		[[player], ["unreachable"]]
	)
	player.position = Vector3(9, 0, -5)
	await until(func(): return guard.count("strike_ready") > 0, 4)


func test_a_camera_turns_no_further_than_45_degrees_beyond_its_sweep_and_never_by_the_back():
	var camera = add_walker(Vector3.ZERO, Node3D.new(), "camera")
	camera.brain.sweep_angle = 140
	var player = add_player(Vector3(6, 0, 6))
	var angles = []
	for side in [1, -1]:
		player.position.x = 6 * side
		camera.brain.report_damage(player)
		for tick in 120:
			await ticks(1)
			angles.append(camera.body.rotation_degrees.y)
	check_near(angles.min(), -115, 0.5)
	check_near(angles.max(), 115, 0.5)


func _surround(player, count):
	var guards = []
	for at in count:
		guards.append(add_walker(Vector3(0, 0, 9).rotated(Vector3.UP, TAU * at / count)))
		guards[at].brain.report_damage(player)
	return guards
