extends "res://support/seeded_playtests.gd"


func test_a_route_past_patrols_leaves_them_unaware_in_3d_and_2d():
	for level_seed in [1, 2]:
		check(await check_ghost_route(await build_corridor(level_seed, false), str(level_seed)))


func test_a_sentry_closes_the_way_and_is_named():
	var goal = await build_corridor(1, true)
	var route = StealthLab.find_ghost_route(target, goal, {time_limit = 45})
	check_equal([route.found, route.share, route.points.size()], [false, 0.0, 0])
	check(guards[-1].body in route.blocked_by)
	check_contains(route.summary, "does not prove that there is none")
	guards[-1].brain.knock_out()
	guards[-1].body.position.y = -20
	await seconds(1)
	check(StealthLab.find_ghost_route(target, goal).found)


func test_it_crouches_past_a_sleeper_and_keeps_to_its_speeds():
	var rows = rock(30, 6)
	carve(rows, Rect2i(1, 1, 28, 4))
	await lay_out(rows)
	post_guard(Vector2(15, 1.5), Vector2.UP).brain.asleep = true
	enter_player(Vector2(2, 3))
	await ticks(5)
	var goal = place(Vector2(28, 3))
	var route = StealthLab.find_ghost_route(player, goal, {walk_speed = 2, crouch_speed = 0.8})
	check(true in route.crouching and false in route.crouching)
	check_equal([route.points[0], route.times[0], route.slack], [player.position, 0.0, 10.0])
	for leg in range(1, route.points.size()):
		var metres = route.points[leg].distance_to(route.points[leg - 1])
		var speed = metres / (route.times[leg] - route.times[leg - 1])
		check_between(speed, 0, 0.81 if route.crouching[leg] else 2.02)
	check(not StealthLab.find_ghost_route(player, goal, {crouch_speed = 0}).found)
	check_contains(
		StealthLab.find_ghost_route(player, goal, {time_limit = 9}).summary, "no walk of 9 s"
	)


func test_darkness_opens_a_way_that_light_closes():
	var rows = rock(50, 18)
	carve(rows, Rect2i(1, 1, 48, 16))
	await lay_out(rows)
	var sensor = post_guard(Vector2(25, 2), Vector2.DOWN, [], true).sensor
	sensor.sight_angle = 360
	sensor.range_crouched = 1
	enter_player(Vector2(2, 15))
	for light in [1, 0]:
		target.light_override = light
		await ticks(5)
		check_equal(StealthLab.find_ghost_route(player, place(Vector2(48, 15))).found, light == 0)


func test_share_counts_the_seeds_that_have_a_route():
	var rows = rock(24, 24)
	carve(rows, Rect2i(1, 1, 22, 3))
	carve(rows, Rect2i(11, 1, 3, 22))
	await lay_out(rows)
	var stops = [Vector2(12.5, 2.5), Vector2(12.5, 22)]
	post_guard(stops[0], Vector2.UP, stops).brain.waypoint_pause = Vector2(0, 40)
	enter_player(Vector2(2, 2.5))
	await ticks(1)
	var route = StealthLab.find_ghost_route(player, place(Vector2(22, 2.5)), {seeds = 2})
	check_equal(route.share, 1)
	guards[0].brain.route.get_child(0).position.x -= 3
	guards[0].brain.reset()
	await ticks(1)
	var options = {seeds = 6, time_limit = 38}
	check_between(
		StealthLab.find_ghost_route(player, place(Vector2(22, 2.5)), options).share, 0.1, 0.9
	)


func test_it_changes_nothing_in_the_game():
	var ends = []
	for searches in [false, true]:
		var goal = await build_corridor(1, false)
		if searches:
			check(StealthLab.find_ghost_route(player, goal, {time_limit = 60}).found)
		await seconds(12)
		ends.append(guards.map(func(it): return [it.body.transform, it.log_text().count("\n")]))
	check_equal(ends[0], ends[1])


func test_bad_input_gets_one_error_that_names_it():
	await lay_out(["......", "......", "......"])
	enter_player(Vector2(1, 1))
	var goal = place(Vector2(5, 1))
	expect_error("await a few physics frames")
	check(not StealthLab.find_ghost_route(player, goal).found)
	await ticks(3)
	for bad in [
		[level, goal, {}, "pass a StealthTarget"],
		[null, goal, {}, "pass a StealthTarget"],
		[player, Vector2.ONE, {}, "pass a finite Vector3"],
		[player, Vector3.INF, {}, "pass a finite Vector3"],
		[player, goal, {walkspeed = 1}, 'the nearest valid name is "walk_speed"'],
		[player, goal, {time_limit = 1e9}, "time_limit cannot be"],
		[player, goal, {seeds = "many"}, "seeds cannot be"],
	]:
		expect_error(bad[3])
		check(not StealthLab.find_ghost_route(bad[0], bad[1], bad[2]).found)
	check(StealthLab.find_ghost_route(player, player.position).found)
	check(not StealthLab.find_ghost_route(player, Vector3.ONE * 1e30).found)
	player.position.x = 500
	await ticks(2)
	expect_error("not on a navigation mesh")
	StealthLab.find_ghost_route(player, goal)


func test_what_was_put_on_the_mesh_after_baking_stops_it_unless_it_can_step_over():
	var rows = rock(12, 5)
	carve(rows, Rect2i(1, 1, 10, 3))
	await lay_out(rows)
	enter_player(Vector2(2, 2.5))
	# Each is a barrier's height, the gap in its middle, a step_height, and whether it gets past.
	for it in [[0.7, 0, 0.5, false], [0.3, 0, 0.5, true], [0.3, 0, 0, false], [2, 0.4, 0.5, false]]:
		var size = Vector3(1.2, it[0], 1.5)
		var halves = [-1, 1].map(
			func(side):
				return add_box(Vector3(6, it[0] / 2.0, 2.5 + side * (0.75 + it[1] / 2)), size)
		)
		await ticks(3)
		var route = StealthLab.find_ghost_route(
			player, place(Vector2(10, 2.5)), {step_height = it[2]}
		)
		check_equal(route.found, it[3], str(it))
		check_equal("something solid" in route.summary, not it[3])
		halves.map(func(half): half.free())


func test_it_gets_through_a_narrow_doorway_and_names_a_closed_door():
	is_2d = true
	await lay_out(["#########", "#...#...#", "#...#...#", "#.......#", "#########"])
	enter_player(Vector2(1.5, 1.5))
	await ticks(3)
	var goal = place(Vector2(7.5, 1.5))
	check(await check_ghost_route(goal, "doorway"))
	var door = add_part("StealthDoor", level)
	door.name = "Gate"
	door.position = place(Vector2(4.5, 3.5))
	await ticks(3)
	var summary = StealthLab.find_ghost_route(player, place(Vector2(1.5, 1.5))).summary
	check_contains(summary, "closed doors: Gate")
