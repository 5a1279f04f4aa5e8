extends "res://support/walking_case.gd"
## Guards at a StealthDoor.

const RandomLevel = preload("res://support/random_level.gd")
const FRONT = Vector3(0, 0, 5)
const BACK = Vector3(0, 0, -5)


func test_it_asks_waits_goes_through_and_asks_to_close_unless_it_runs():
	add_partition([0])
	add_ground()
	var door = _add_door(0)
	var asked = record(door.open_requested)
	var closed = record(door.close_requested)
	for runs in [false, true]:
		var guard = add_walker(FRONT)
		guard.brain.go_to(BACK, runs)
		await seconds(4.5)
		check_equal(asked, [[guard.body]])
		check_between(guard.body.position.z, 1, 2)
		door.open = true
		await until_at(guard, BACK, 5)
		check_equal([closed, guard.count("stuck")], [[] if runs else [[guard.body]], 0])
		door.open = false
		asked.clear()
		closed.clear()
		guard.body.free()


func test_it_gives_up_after_wait_time_and_says_why():
	add_partition([0])
	add_ground()
	var door = _add_door(0)
	door.wait_time = 3
	var asked = record(door.open_requested)
	var guard = add_walker(FRONT)
	guard.brain.go_to(BACK)
	await until(func(): return asked.size() == 1, 4)
	check_near(await until(func(): return not guard.brain.has_order(), 5), 3, 0.1)
	check_equal(guard.values_of("order_finished"), [false])
	check_contains(guard.log_text(), "StealthDoor did not open")


func test_a_locked_door_is_gone_round_whether_or_not_the_bake_goes_through():
	for width in [1.0, 2.0]:
		add_partition([0, 6], width)
		add_ground()
		var doors = [_add_door(0, width), _add_door(6, width)]
		doors[0].locked = true
		doors[1].open_requested.connect(func(_guard): doors[1].open = true)
		var asked = doors.map(func(door): return record(door.open_requested))
		await seconds(0.3)
		var guard = add_walker(FRONT)
		guard.brain.go_to(BACK)
		await until_at(guard, BACK, 13)
		check_equal(asked, [[], [[guard.body]]])
		doors[1].open = false
		doors[1].locked = true
		await seconds(0.3)
		guard.brain.go_to(FRONT)
		await until(func(): return not guard.brain.has_order(), 9)
		check(guard.body.position.z < 0)
		check_contains(guard.log_text(), "is locked" if width > 1 else "no navigation mesh leads")
		get_children().map(func(child): child.free())


func test_two_who_meet_at_a_narrow_door_take_turns_and_it_closes_once():
	var door = await _add_animated_door()
	var changes = record(door.open_changed)
	var guards = [add_walker(FRONT), add_walker(BACK)]
	patrol(guards[0], [BACK], 60)
	patrol(guards[1], [FRONT], 60)
	await until(func(): return guards.all(func(it): return it.count("waypoint_reached")), 15)
	await seconds(0.6)
	check_equal(changes, [[true], [false]])
	check_near(door.get_node("Leaf").rotation.y, 0, 0.001)
	check_equal(guards.map(func(it): return it.count("stuck")), [0, 0])


func test_two_each_way_all_get_through_and_none_is_caught_behind_the_leaf():
	await _add_animated_door()
	var guards = add_two_each_way()
	await until(func(): return guards.all(func(it): return it.count("waypoint_reached")), 24)
	check_equal(guards.map(func(it): return it.count("stuck")), [0, 0, 0, 0])


func test_it_gets_round_an_open_leaf():
	var door = await _add_animated_door()
	door.open = true
	await seconds(0.6)
	var guard = add_walker(Vector3(-4, 0, -0.8))
	guard.brain.go_to(FRONT)
	await until_at(guard, FRONT, 11)


func test_a_game_saved_at_a_door_plays_on():
	var door = await _add_animated_door()
	var guard = add_walker(FRONT)
	patrol(guard, [BACK])
	await until(func(): return door.open, 4)
	await ticks(10)
	await check_replay([guard], 4)
	check(not door.open)


func test_a_guard_loaded_in_a_doorway_is_not_thrown_out_by_the_leaf():
	var door = await _add_animated_door()
	var guard = add_walker(FRONT)
	patrol(guard, [BACK], 60)
	await until(func(): return guard.body.position.z < 0.1, 6)
	var saved = [StealthServer.save_state(), guard.body.transform]
	await seconds(3)
	check(not door.open)
	guard.body.transform = saved[1]
	StealthServer.load_state(saved[0])
	var points = await trace(guard, 0.2)
	for at in points.size():
		check_near(points[at], saved[1].origin + Vector3.FORWARD * 1.5 * TICK * (at + 1), 0.03)


func test_a_flyer_opens_a_door():
	var door = await _add_animated_door()
	add_box(Vector3(0, 3.2, 0), Vector3(200, 0.4, 200), "Ceiling")
	var body = make_body("CharacterBody3D", SphereShape3D.new(), 0.6)
	var guard = add_walker(FRONT + Vector3(3, 2, 0), body)
	mover_of(guard).mode = StealthMover.MODE_FLY
	var changes = record(door.open_changed)
	patrol(guard, [BACK], 60)
	await until_at(guard, BACK, 11)
	check_equal([changes, guard.count("stuck")], [[[true], [false]], 0])


func test_an_open_door_is_evidence_unless_a_guard_opened_it():
	var door = await _add_animated_door()
	door.suspicious_when_open = true
	var watcher = add_guard(Vector3(2, 0, 6))
	var guard = add_walker(FRONT)
	patrol(guard, [BACK], 60)
	await until_at(guard, BACK, 9)
	check_equal(watcher.states(), [])
	door.open = true
	await until_state(watcher, SUSPICIOUS, 1)
	check_contains(watcher.log_text(), "found StealthDoor")


func test_a_door_off_the_mesh_gets_one_warning_and_a_freed_one_holds_nobody():
	add_ground()
	var lost = _add_door(0)
	lost.position.y = 9
	lost.animation_player = AnimationPlayer.new()
	lost.add_child(lost.animation_player)
	expect_warning("put it on the floor in the middle of a doorway")
	var door = _add_door(0)
	var guard = add_walker(FRONT)
	guard.brain.go_to(BACK)
	await seconds(4)
	check_contains(lost.get_setup_warnings()[0], 'an animation called "open"')
	check_contains(lost.get_setup_warnings()[1], "no navigation mesh")
	door.free()
	await until_at(guard, BACK, 5)


func test_a_handler_may_free_the_door_or_the_guard():
	for moment in ["open_requested", "open_changed", "close_requested"]:
		for frees_guard in [false, true]:
			var door = await _add_animated_door()
			var guard = add_walker(Vector3(0, 0, 2))
			var holder = Node.new()
			var end = func(_argument):
				(guard.body if frees_guard else door).reparent(holder, false)
				holder.queue_free()
			door.connect(moment, end, CONNECT_ONE_SHOT)
			patrol(guard, [BACK], 60)
			await seconds(4)
			check(not is_instance_valid(holder), moment)
			get_children().map(func(child): child.free())


func _add_door(x, width = 2.0):
	var door = StealthDoor.new()
	door.position.x = x
	door.width = width
	add_child(door, true)
	return door


func _add_animated_door():
	add_partition([0], 1.0)
	add_ground()
	var door = RandomLevel.make_door(1.0)
	add_child(door, true)
	await seconds(0.3)
	return door
