extends "res://support/walking_case.gd"
## Kerbs, stairs and links.

const ROOF = Vector3(0, 3, -9)


func test_any_body_takes_stairs_both_ways_at_its_usual_speed_with_no_hop():
	for step in 12:
		var height = 0.18 * (step + 1)
		add_box(Vector3(0, height / 2, -3.15 - 0.3 * step), Vector3(2.5, height, 0.3))
	add_box(Vector3(0, 1.08, -9.6), Vector3(5, 2.16, 6))
	add_ground()
	for type in ["CharacterBody3D", "RigidBody3D"]:
		for shape in [CapsuleShape3D.new(), CylinderShape3D.new(), BoxShape3D.new()]:
			var guard = add_walker(Vector3.ZERO, make_body(type, shape))
			var label = type + " " + shape.get_class()
			await ticks(5)
			for goal in [Vector3(0, 2.16, -9), Vector3.ZERO]:
				guard.brain.go_to(goal)
				var points = await trace(guard, 6.4)
				var rises = range(1, points.size()).map(
					func(at): return (points[at].y - points[at - 1].y) * (1 if goal.y else -1)
				)
				check_between(rises.max(), 0.01, 0.052, label)
				check_between(rises.min(), -0.013, 0.001, label)
				check_near(points.map(func(it): return it.distance_to(goal)).min(), 0, 0.55, label)
			guard.body.free()


func test_a_body_that_starts_against_a_kerb_gets_onto_it():
	add_box(Vector3(0, 0.1, -5.3), Vector3(60, 0.2, 10))
	add_ground()
	for type in ["CharacterBody3D", "RigidBody3D"]:
		for shape in [CapsuleShape3D.new(), CylinderShape3D.new(), BoxShape3D.new()]:
			var guard = add_walker(Vector3.FORWARD * 0.005, make_body(type, shape))
			await ticks(10)
			guard.brain.go_to(Vector3(0, 0.2, -3))
			await until(func(): return not guard.brain.has_order(), 3)
			check_equal(guard.values_of("order_finished"), [true], type + " " + shape.get_class())
			guard.body.free()


func test_step_height_is_the_most_that_it_climbs():
	add_ground()
	add_box(Vector3(0, 0.2, -4), Vector3(60, 0.4, 2), "Ledge")
	for height in [0.5, 0.3]:
		var guard = add_walker()
		mover_of(guard).step_height = height
		var blocked = record(mover_of(guard).blocked)
		guard.brain.go_to(Vector3(0, 0, -7))
		await until(func(): return not guard.brain.has_order(), 9)
		check_equal(guard.values_of("order_finished"), [height > 0.4])
		check_equal(blocked, [] if height > 0.4 else [[$Ledge]])
		guard.body.free()


func test_a_guard_that_stops_on_the_edge_of_a_step_stays_there():
	add_box(Vector3(0, 0.12, -6), Vector3(60, 0.24, 6))
	add_ground()
	var guard = add_walker()
	guard.brain.go_to(Vector3(0, 0.24, -5))
	await until(func(): return guard.body.position.y > 0.15, 3)
	mover_of(guard).walk_speed = 0
	await seconds(0.5)
	var points = await trace(guard, 1)
	check_near(points[-1], points[0], 0.002)


func test_any_body_climbs_a_ladder_beside_the_wall_and_comes_down():
	var link = await _add_ladder()
	for type in ["CharacterBody3D", "RigidBody3D", "Area3D"]:
		var guard = add_walker(Vector3.ZERO, make_body(type))
		var reached = record(mover_of(guard).link_reached)
		var finished = record(mover_of(guard).link_finished)
		patrol(guard, [ROOF, Vector3.ZERO])
		await until(func(): return guard.body.position.y > 1.5, 5)
		check_near(guard.body.position.z, -3.65, 0.05, type)
		check_near(await until(func(): return guard.body.position.y > 2.7, 2), 0.8, 0.05, type)
		await until_at(guard, ROOF, 5)
		await until_at(guard, Vector3.ZERO, 10)
		check_near(guard.body.position.y, 0, 0.03, type)
		var ends = [link.start_position, link.end_position]
		check_equal(reached, [[link, ends[0], ends[1]], [link, ends[1], ends[0]]])
		check_equal([finished.size(), guard.count("stuck")], [2, 0])
		guard.body.free()


func test_a_ladder_is_not_measured_from_a_head_at_its_top():
	await _add_ladder()
	var guard = add_walker(ROOF, make_body("Area3D"))
	guard.sensor.enabled = false
	add_player(Vector3(0, 1.7, -5.15))
	guard.brain.go_to(Vector3.ZERO)
	var points = await trace(guard, 12)
	check_near(points.map(func(at): return at.y).min(), 0, 0.03)


func test_two_who_meet_at_a_ladder_take_turns():
	await _add_ladder()
	var guards = [add_walker(Vector3(0, 0, 1)), add_walker(ROOF)]
	patrol(guards[0], [ROOF], 60)
	patrol(guards[1], [Vector3(0, 0, 1)], 60)
	var nearest = INF
	for tick in 16 * 60:
		await ticks(1)
		nearest = minf(nearest, guards[0].body.position.distance_to(guards[1].body.position))
	check_between(nearest, 0.69, 2)
	check_equal(guards.map(func(it): return it.count("waypoint_reached")), [1, 1])


func test_a_climber_waits_below_a_player_who_stands_at_the_top():
	await _add_ladder()
	var guard = add_walker()
	guard.sensor.enabled = false
	var player = add_player(Vector3(0, 3, -4.7))
	patrol(guard, [ROOF])
	var points = await trace(guard, 8)
	check_between(points.map(func(at): return at.distance_to(player.position)).min(), 0.75, 1.2)
	player.position.x = 3
	await until_at(guard, ROOF, 5)
	check_equal(guard.count("stuck"), 0)


func test_one_who_is_lifted_by_a_climber_does_not_take_the_ladder_along():
	add_box(Vector3(0, 3.3, 0), Vector3(20, 0.2, 20))
	var hatch = NavigationLink3D.new()
	hatch.end_position = Vector3(0, 3.7, 0.6)
	hatch.start_position = Vector3(0, 0.3, 0)
	add_child(hatch)
	add_ground()
	var climber = add_walker(Vector3(0, 0, -3))
	var rider = add_walker(Vector3(8, 3.4, 8))
	await seconds(0.5)
	climber.brain.go_to(Vector3(0, 3.4, 5))
	await until(func(): return climber.body.position.y > 1.4, 10)
	rider.body.position = climber.body.position * Vector3(1, 0, 1) + Vector3.UP * 3.4
	await until_at(climber, Vector3(0, 3.4, 5), 10)
	check_near(climber.body.position.y, 3.4, 0.05)


func test_the_game_may_cross_the_link_itself():
	var link = await _add_ladder()
	var guard = add_walker()
	mover_of(guard).crosses_links = false
	var reached = record(mover_of(guard).link_reached)
	patrol(guard, [ROOF])
	await until(func(): return reached.size() == 1, 4)
	guard.body.position.y = 1.5
	await seconds(3)
	check_near(guard.body.position.y, 1.5, 0.001)
	guard.body.position = link.end_position
	mover_of(guard).finish_link()
	await until_at(guard, ROOF, 4)
	check_equal([reached.size(), guard.count("stuck")], [1, 0])


func test_a_game_saved_on_a_ladder_climbs_on():
	await _add_ladder()
	var guard = add_walker()
	patrol(guard, [ROOF])
	await until(func(): return guard.body.position.y > 1, 5)
	await check_replay([guard], 3)
	check_near(guard.body.position.y, 3, 0.02)


func test_a_link_to_nowhere_gets_one_warning_and_the_log_says_where_the_mesh_ends():
	var link = await _add_ladder()
	link.end_position.y = 30
	expect_warning("move that end onto the mesh")
	await seconds(0.3)
	var guard = add_walker()
	patrol(guard, [ROOF, Vector3(0, 0, 5)])
	await until_at(guard, Vector3(0, 0, 5), 30)
	check_contains(guard.log_text(), "no navigation mesh leads to (0.0, 3.0, -9.0)")


func _add_ladder():
	add_box(Vector3(0, 1.5, -8), Vector3(8, 3, 8))
	var link = NavigationLink3D.new()
	link.start_position = Vector3(0, 0, -3.2)
	link.end_position = Vector3(0, 3, -4.8)
	add_child(link)
	add_ground()
	await ticks(6)
	return link
