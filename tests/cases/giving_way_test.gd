extends "res://support/walking_case.gd"
## Colleagues and things in the way, and the paths that guards take.

const FRONT = Vector3(0, 0, 6)
const BACK = Vector3(0, 0, -6)


func test_an_idle_colleague_steps_out_of_a_doorway_and_back():
	add_partition([0], 1.5)
	add_ground()
	var sentry = add_walker()
	sentry.body.rotation.y = 1
	var guard = add_walker(FRONT)
	patrol(guard, [BACK], 60)
	await until_at(guard, BACK, 10.5)
	await seconds(3)
	check_near(sentry.body.position, Vector3.ZERO, 0.15)
	check_near(sentry.body.rotation.y, 1, 0.02)
	check_equal([guard.count("stuck"), sentry.count("destination_changed")], [0, 0])


func test_of_two_who_meet_in_a_corridor_one_backs_out_and_neither_shuffles():
	add_partition([0], 1.5, 4)
	add_ground()
	var guards = [add_walker(FRONT), add_walker(BACK + Vector3.BACK)]
	patrol(guards[0], [BACK], 60)
	patrol(guards[1], [FRONT], 60)
	var reversals = 0
	var last = [0.0, 0.0]
	for tick in 17 * 60:
		await ticks(1)
		for at in 2:
			var speed = mover_of(guards[at]).get_velocity().z
			if absf(speed) > 0.2:
				reversals += int(speed * last[at] < 0)
				last[at] = speed
	check_between(reversals, 2, 4)
	for guard in guards:
		check_equal([guard.count("waypoint_reached"), guard.count("stuck")], [1, 0])


func test_two_each_way_in_a_long_corridor_all_get_through_and_none_vibrates():
	add_partition([0], 1.6, 8)
	add_ground()
	var guards = add_two_each_way()
	var last = guards.map(func(_guard): return Vector3.ZERO)
	var reversals = [0, 0, 0, 0]
	for tick in 30 * 60:
		await ticks(1)
		for at in 4:
			var velocity = mover_of(guards[at]).get_velocity()
			reversals[at] += int(velocity.dot(last[at]) < -0.1)
			last[at] = velocity
	check_between(reversals.max(), 0, 5)
	for guard in guards:
		check_equal([guard.count("waypoint_reached"), guard.count("stuck")], [1, 0])


func test_it_waits_for_a_gate_that_rises_and_names_one_that_does_not():
	add_partition([0])
	add_ground()
	for speed in [0.3, 0.0]:
		var gate = add_box(Vector3.UP * 1.5, Vector3(2, 3, 0.1), "Gate", AnimatableBody3D.new())
		var guard = add_walker(Vector3(0, 0, 2))
		var blocked = record(mover_of(guard).blocked)
		guard.brain.go_to(BACK)
		while guard.brain.has_order():
			gate.position.y += speed * TICK
			await ticks(1)
		check_equal(guard.values_of("order_finished"), [speed > 0])
		check_equal(blocked, [] if speed else [[gate]])
		check_equal("blocked by Gate" in guard.log_text(), speed == 0)
		guard.body.free()
		gate.free()


func test_it_is_stuck_after_stuck_time_but_not_while_its_mover_is_off():
	add_ground()
	var guards = [add_guard(), add_walker(FRONT)]
	mover_of(guards[1]).enabled = false
	for guard in guards:
		guard.brain.stuck_time = 4
		patrol(guard, [BACK])
	check_near(await until(func(): return guards[0].count("stuck") == 1, 5), 4, 0.1)
	await seconds(2)
	check_equal(guards[1].count("stuck"), 0)


func test_something_that_drops_in_front_of_a_walker_stops_it_at_once():
	add_ground()
	var guard = add_walker(FRONT)
	patrol(guard, [BACK])
	for delay in 10:
		await ticks(20 + delay)
		var face = guard.body.position.z - 0.4
		var wall = add_wall(face - 0.2, 60)
		check((await trace(guard, 0.1)).all(func(at): return at.z > face + 0.34))
		wall.free()


func test_a_clear_leg_is_straight_among_crates():
	var rng = RandomNumberGenerator.new()
	rng.seed = 3
	for crate in 40:
		var at = Vector3(rng.randf_range(-28, 28), 0.6, rng.randf_range(-28, 28))
		if absf(at.x - at.z) > 4:
			add_box(at, Vector3.ONE * 1.2)
	add_ground()
	var guard = add_walker(Vector3(-20, 0, -20))
	patrol(guard, [Vector3(20, 0, 20)])
	await seconds(0.5)
	var path = Array(mover_of(guard).get_remaining_path())
	check(path.size() > 0 and path.all(func(at): return absf(at.x - at.z) < 0.05), str(path))


func test_a_path_across_more_polygons_than_godots_limit_is_whole():
	add_floor()
	var mesh = NavigationMesh.new()
	mesh.vertices = range(2 * 5001).map(func(at): return Vector3(at / 2 * 0.3, 0, at % 2))
	for at in range(0, 10000, 2):
		mesh.add_polygon([at, at + 2, at + 3, at + 1])
	var region = NavigationRegion3D.new()
	region.navigation_mesh = mesh
	add_child(region)
	var map = region.get_navigation_map()
	var end = Vector3(1499, 0, 0.5)
	# A mesh this large takes a while to replace the last test's, where maps update on a thread.
	await until(func(): return NavigationServer3D.map_get_iteration_id(map) > 0, 60)
	await until(func(): return NavigationServer3D.map_get_closest_point(map, end).x > 1498, 60)
	var guard = add_walker(Vector3(0.1, 0, 0.5))
	patrol(guard, [end])
	await until(func(): return mover_of(guard).get_remaining_path().size() > 0, 1)
	check_near(mover_of(guard).get_remaining_path()[-1].x, 1499, 0.01)


func test_it_wanders_only_on_its_movers_layers():
	for side in [-1, 1]:
		var floor_body = add_floor(Vector3(side * 10, 0, 0), 20)
		add_navigation().navigation_layers = 2 if side > 0 else 1
		floor_body.free()
	var guard = add_walker(Vector3(1, 0, 0), Node3D.new())
	mover_of(guard).navigation_layers = 2
	guard.brain.idle_behavior = StealthBrain.IDLE_WANDER
	guard.brain.waypoint_pause = Vector2.ZERO
	await seconds(0.3)
	guard.records.clear()
	await until(func(): return guard.count("destination_changed") > 8, 40)
	check(guard.values_of("destination_changed").all(func(at): return at.x > 0))


func test_one_who_comes_down_a_ladder_does_not_press_a_colleague_through_a_thin_floor():
	for height in [0, 3.4]:
		add_box(Vector3(0, height - 0.1, 0), Vector3(12, 0.2, 12))
	add_navigation()
	var ladder = NavigationLink3D.new()
	ladder.start_position = Vector3(0, 0.3, 0)
	ladder.end_position = Vector3(0, 3.7, 0.6)
	add_child(ladder)
	var guards = [1, 2, 3].map(func(z): return add_walker(Vector3(0, 3.4, z)))
	var lowest = 0.0
	for guard in guards:
		guard.brain.go_to(Vector3(0, 0, -3))
	# The first cannot step aside, or go on.
	await mover_of(guards[0]).link_finished
	mover_of(guards[0]).walk_speed = 0
	for tick in 360:
		await ticks(1)
		lowest = minf(lowest, guards.map(func(guard): return guard.body.position.y).min())
	check_between(lowest, -0.1, 0)


func test_it_steers_round_the_games_own_obstacles_whether_round_or_outlined():
	add_ground()
	var outline = [Vector3(0.3, 0, -1), Vector3(1.3, 0, 0), Vector3(0.3, 0, 1), Vector3(-0.7, 0, 0)]
	for mode in [StealthMover.MODE_WALK, StealthMover.MODE_CROWD]:
		for shape in [{radius = 0.7}, {vertices = outline}]:
			var obstacle = NavigationObstacle3D.new()
			shape.keys().map(func(key): obstacle.set(key, shape[key]))
			add_child(obstacle)
			var guard = add_walker(Vector3(0, 0, 4))
			mover_of(guard).mode = mode
			guard.brain.go_to(Vector3(0, 0, -4))
			var places = await trace(guard, 7)
			var what = str([mode, shape.keys()])
			check_between(places.map(func(at): return at.length()).min(), 0.65, 1.6, what)
			check_equal(guard.values_of("order_finished"), [true], what)
			guard.body.free()
			obstacle.free()


func test_the_games_own_agent_steers_round_a_guard_at_its_post():
	add_ground()
	add_walker()
	var stranger = Node3D.new()
	var agent = NavigationAgent3D.new()
	agent.avoidance_enabled = true
	agent.velocity_computed.connect(func(safe): stranger.position += safe * TICK)
	stranger.position = Vector3(0.1, 0, 5)
	stranger.add_child(agent)
	add_child(stranger)
	agent.target_position = Vector3(0, 0, -50)
	var nearest = INF
	for tick in 360:
		agent.velocity = Vector3.FORWARD * 1.5
		await ticks(1)
		nearest = minf(nearest, stranger.position.length())
	check_between(nearest, 0.8, 1.5)
	check(stranger.position.z < -2, "it has got by")
	stranger.free()
	await seconds(0.7)
	check_equal(NavigationServer3D.map_get_agents(get_world_3d().navigation_map), [])
