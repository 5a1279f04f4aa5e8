extends "res://support/walking_case.gd"
## Meshes that are late, absent or wrong, and guards in each other's way.

const FAR = Vector3(50, 0, 50)
const BUDGET = "wary/budget/paths_per_tick"


func test_it_waits_for_a_late_mesh_and_never_heads_for_the_origin():
	add_box(FAR + Vector3(3, 1, 0), Vector3(0.4, 2, 4))
	add_floor(FAR, 30)
	var guard = add_walker(FAR)
	patrol(guard, [FAR + Vector3(6, 0, 0), FAR])
	await ticks(30)
	check_near(gap(guard, FAR), 0, 0.001)
	add_navigation()
	for point in await trace(guard, 3):
		check(point.x >= FAR.x - 0.01)
	await until_at(guard, FAR + Vector3(6, 0, 0), 5)
	await until_at(guard, FAR, 8)
	check_equal(guard.count("stuck"), 0)


func test_a_mesh_somewhere_else_does_not_draw_it_away():
	add_ground(Vector3.ZERO, 10)
	add_floor(FAR, 30)
	var guard = add_walker(FAR)
	patrol(guard, [FAR + Vector3(6, 0, 0)])
	await ticks(30)
	check_near(gap(guard, FAR), 0, 0.001)
	await until_at(guard, FAR + Vector3(6, 0, 0), 5)


func test_it_waits_for_a_region_that_is_not_baked_and_says_so():
	add_floor()
	var region = NavigationRegion3D.new()
	add_child(region)
	var guard = add_walker()
	patrol(guard, [Vector3(3, 0, 0)])
	expect_warning("bake it")
	await seconds(12)
	check_near(gap(guard, Vector3.ZERO), 0, 0.001)
	check_equal(guard.count("stuck"), 0)
	add_navigation()
	await until_at(guard, Vector3(3, 0, 0), 2.5)


func test_without_a_mesh_it_goes_straight_after_a_second():
	add_floor()
	for body in [null, Node3D.new()]:
		var guard = add_walker(Vector3.ZERO, body)
		patrol(guard, [Vector3(0, 0, -6.55)])
		check_near(await until_at(guard, Vector3(0, 0, -6.55), 6), 5, 0.1)
		check_equal(guard.count("stuck"), 0)
		guard.body.free()


func test_a_waypoint_off_the_mesh_is_approached_and_passed():
	add_ground(Vector3.ZERO, 10)
	var guard = add_walker()
	patrol(guard, [Vector3(7.5, 0, 0), Vector3(-3, 0, 0)])
	await until_at(guard, Vector3(4.5, 0, 0), 4, 0.1)
	await until_at(guard, Vector3(-3, 0, 0), 5.5)
	check_equal(guard.count("stuck"), 0)


func test_a_noise_on_an_island_is_approached_and_given_up():
	add_floor(Vector3(12, 0, 0), 6)
	add_ground(Vector3.ZERO, 10)
	var guard = add_walker()
	await ticks(3)
	StealthServer.make_noise_at(null, Vector3(12, 0, 0), 40)
	await until_at(guard, Vector3(4.5, 0, 0), 7, 0.3)
	check_between(await until_state(guard, UNAWARE, 26), 15, 25.1)
	await until_at(guard, Vector3.ZERO, 4)
	check_equal(guard.count("stuck"), 0)


func test_it_gets_round_a_crate_that_the_mesh_does_not_know():
	add_ground()
	add_box(Vector3(0, 0.6, -4), Vector3(1.2, 1.2, 1.2), "Crate")
	var guard = add_walker()
	patrol(guard, [Vector3(0, 0, -8), Vector3.ZERO])
	await until_at(guard, Vector3(0, 0, -8), 8)
	await until_at(guard, Vector3.ZERO, 8)
	check_equal(guard.count("stuck"), 0)


func test_it_is_stuck_at_a_wall_that_the_mesh_does_not_know_and_goes_on():
	add_ground()
	add_wall(-4, 60)
	var guard = add_walker()
	patrol(guard, [Vector3(0, 0, -8), Vector3(0, 0, 3)])
	await until(func(): return guard.count("stuck") == 1, 12)
	check_contains(guard.log_text().to_lower(), "stuck")
	await until_at(guard, Vector3(0, 0, 3), 7)
	check_equal(guard.states(), [])


func test_two_guards_swap_ends_of_a_line():
	add_ground()
	var ends = [Vector3(0, 0, 5), Vector3(0, 0, -5)]
	for is_solid in [true, false]:
		var guards = ends.map(func(at): return add_walker(at, null if is_solid else Node3D.new()))
		patrol(guards[0], [ends[1]])
		patrol(guards[1], [ends[0]])
		var nearest = INF
		var jolts = 0
		for tick in 8 * 60:
			var before = mover_of(guards[0]).get_velocity()
			await ticks(1)
			jolts += int(before.distance_to(mover_of(guards[0]).get_velocity()) > 0.3)
			nearest = minf(nearest, gap(guards[0], guards[1].body.position))
		check_between(nearest, 0.72, 2)
		check_between(jolts, 2, 4, "starting, stopping and one swerve")
		for at in 2:
			check_between(gap(guards[at], ends[1 - at]), 0, 0.55)
			check_equal(guards[at].count("stuck"), 0)
			guards[at].body.free()


func test_it_walks_round_a_guard_who_stands_in_the_way():
	add_ground()
	var sentry = add_walker(Vector3(0, 0, -4))
	var guard = add_walker(Vector3.ZERO, Node3D.new())
	patrol(guard, [Vector3(0, 0, -8)])
	for point in await trace(guard, 7.5):
		check(gap(sentry, point) > 0.7)
	check_between(gap(guard, Vector3(0, 0, -8)), 0, 0.55)
	check_near(gap(sentry, Vector3(0, 0, -4)), 0, 0.001)


func test_a_crowd_crosses_a_bridge_without_leaving_the_mesh():
	add_floor(Vector3(0, 0, 9), 10)
	add_floor(Vector3(0, 0, -9), 10)
	add_box(Vector3(0, -0.5, 0), Vector3(3, 1, 8), "Bridge")
	add_navigation()
	var guards = []
	var goals = []
	for at in 8:
		var start = Vector3(at % 4 * 2 - 3, 0, 8 if at < 4 else -8)
		guards.append(add_walker(start, Node3D.new() if at % 2 else null))
		goals.append(-start)
		patrol(guards[at], [-start])
	var furthest = 0.0
	for tick in 30 * 10:
		await ticks(6)
		for guard in guards:
			var map = get_world_3d().navigation_map
			var on_mesh = NavigationServer3D.map_get_closest_point(map, guard.body.position)
			furthest = maxf(furthest, gap(guard, on_mesh))
	check_between(furthest, 0, 0.1)
	for at in 8:
		check_between(gap(guards[at], goals[at]), 0, 0.55, "guard %d" % at)


func test_guards_sent_to_one_spot_gather_round_it():
	add_ground()
	var guards = range(5).map(func(at): return add_walker(Vector3(at * 2 - 4, 0, 0)))
	await ticks(3)
	for guard in guards:
		guard.brain.investigate(Vector3(0, 0, -6))
	await seconds(12)
	for guard in guards:
		check_between(gap(guard, Vector3(0, 0, -6)), 0, 2.2)
		check(not guard.brain.has_destination())
		check_equal(guard.count("stuck"), 0)


func test_it_keeps_to_its_navigation_layers():
	add_wall()
	add_ground().navigation_layers = 2
	var guard = add_walker(Vector3.ZERO, Node3D.new())
	patrol(guard, [Vector3(0, 0, -8)])
	await seconds(1.5)
	check_equal(mover_of(guard).get_remaining_path().size(), 1)
	mover_of(guard).navigation_layers = 2
	await ticks(3)
	check(mover_of(guard).get_remaining_path().size() > 2)


func test_paths_are_shared_out_within_the_budget_and_to_the_most_aware_first():
	# Only the engine can find a path on a mesh that has a cost of its own.
	add_ground().travel_cost = 2
	await _set_budget(1)
	var guards = []
	for at in 150:
		guards.append(add_walker(Vector3(at % 15 * 2 - 15, 0, at / 15 * 2), Node3D.new()))
		guards[at].brain.alert_radius = 0
		guards[at].brain.route = guards[0].brain.route if at else add_route([Vector3(0, 0, -25)])
	var has_path = func(guard): return not mover_of(guard).get_remaining_path().is_empty()
	guards[-1].brain.report_damage(add_player(Vector3(25, 0, -25)))
	await ticks(2)
	check(has_path.call(guards[-1]))
	await ticks(28)
	check_between(guards.filter(has_path).size(), 25, 30)
	await until(func(): return guards.all(has_path), 2.3)
	check(guards.slice(120).all(func(guard): return guard.count("stuck") == 0))
	await _set_budget(4)


func test_restless_wanderers_leave_paths_for_walking_and_for_an_ambush():
	add_box(Vector3(24, 1.5, 20), Vector3(2, 3, 2), "Pillar")
	add_ground()
	await _set_budget(1)
	for at in 10:
		var wanderer = add_guard(Vector3(-25, 0, -25))
		wanderer.brain.idle_behavior = StealthBrain.IDLE_WANDER
		wanderer.brain.waypoint_pause = Vector2.ZERO
		wanderer.brain.wander_radius = 0.1
	var ambusher = add_walker(Vector3(20, 0, 20), null, "ambusher")
	await ticks(3)
	ambusher.brain.report_damage(add_player(Vector3(10, 0, 20)))
	await until(func(): return ambusher.body.position.x > 24, 4)
	await _set_budget(4)


func test_a_chase_catches_a_runner_with_few_paths():
	add_ground()
	var guard = add_walker(Vector3(0, 0, 20))
	var player = add_player(Vector3(0, 0, 8))
	await until_state(guard, ALERT, 4)
	player.drift = Vector3(1, 0, -1.5)
	var ends = {}
	while guard.count("strike_ready") == 0 and player.position.z > -10:
		await ticks(1)
		var path = mover_of(guard).get_remaining_path()
		if path:
			ends[path[-1]] = true
	check_equal(guard.count("strike_ready"), 1)
	check_between(ends.size(), 2, 12)


func _set_budget(paths):
	ProjectSettings.set_setting(BUDGET, paths)
	await ticks(3)
