extends "res://support/walking_case.gd"
## Orders, and waypoints with a pause and an activity of their own.


func test_an_order_interrupts_a_patrol_which_then_goes_on():
	add_ground()
	var guard = add_walker()
	patrol(guard, [Vector3(0, 0, -10)])
	await seconds(1)
	for runs in [false, true]:
		guard.brain.go_to(guard.body.position + Vector3.RIGHT * 8.5, runs)
		var time = await until(func(): return not guard.brain.has_order(), 7)
		check_near(time, 2.1 if runs else 5.4, 0.2)
	guard.brain.go_to(Vector3(0, 0, 25))
	await seconds(1)
	guard.brain.cancel_order()
	await until_at(guard, Vector3(0, 0, -10), 15)
	check_equal([guard.values_of("order_finished"), guard.states()], [[true, true, false], []])


func test_an_order_that_cannot_be_met_always_finishes():
	add_ground(Vector3.ZERO, 10)
	var guard = add_walker()
	guard.brain.go_to(Vector3(20, 0, 0))
	await until(func(): return not guard.brain.has_order(), 4)
	guard.brain.go_to(Vector3.ZERO)
	guard.brain.reset()
	guard.brain.enabled = false
	guard.brain.go_to(Vector3.ZERO)
	expect_error("go_to() was given the point")
	guard.brain.go_to(Vector3(NAN, 0, 0))
	await ticks(2)
	check_equal(guard.values_of("order_finished"), [false, false, false, false])


func test_an_absurd_point_harms_no_walker_or_flyer():
	add_ground()
	for mode in [StealthMover.MODE_WALK, StealthMover.MODE_FLY]:
		var guard = add_walker()
		mover_of(guard).mode = mode
		for far in [1e9, 1e18, 1e30, 3e38]:
			guard.brain.go_to(Vector3(far, far, -far))
			await seconds(0.5)
			check_between(guard.body.position.length(), 0, 4)
		guard.body.free()


func test_an_order_is_saved():
	add_ground()
	var guard = add_walker()
	guard.brain.go_to(Vector3(20, 0, 0), true)
	await seconds(1)
	await check_replay([guard], 2)


func test_a_guard_stands_on_a_waypoint_for_its_activity():
	add_ground()
	var guard = add_walker()
	var bench = _add_bench(guard)
	await until(func(): return guard.brain.activity == &"sit", 6)
	var bytes = StealthServer.save_state()
	await seconds(1)
	check_near(guard.body.position, bench.position, 0.11)
	check_near(degrees_off(guard, -bench.basis.z), 0, 1)
	check_near(await until(guard.brain.has_destination, 5), 3, 0.1)
	StealthServer.load_state(bytes)
	await ticks(2)
	guard.brain.investigate(Vector3.ZERO)
	await ticks(2)
	check_equal(guard.words_of("activity_changed"), ["sit", "", "sit", ""])
	check_equal(guard.values_of("waypoint_reached"), guard.brain.route.get_children().slice(0, 2))


func test_a_freed_waypoint_gets_one_warning_and_a_bad_pause_one_error():
	add_ground()
	var guard = add_walker()
	var bench = _add_bench(guard)
	expect_error("pause cannot be")
	bench.pause = Vector2(NAN, 1)
	check_equal(bench.pause, Vector2(4, 4))
	await seconds(2.5)
	expect_warning("has been freed")
	bench.free()
	await until_at(guard, Vector3(6, 0, -3), 5)
	var lone = StealthWaypoint.new()
	add_child(lone)
	check_contains(lone.get_setup_warnings()[0], "child of a StealthRoute")


func _add_bench(guard):
	var route = patrol(guard, [Vector3(0, 0, -3), Vector3(6, 0, -3)])
	var bench = StealthWaypoint.new()
	bench.transform = Transform3D(Basis(Vector3.UP, 2), Vector3(3, 0, -3))
	bench.pause = Vector2(4, 4)
	bench.activity = &"sit"
	route.add_child(bench)
	route.move_child(bench, 1)
	return bench
