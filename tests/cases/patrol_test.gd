extends "res://support/walking_case.gd"
## What an Unaware guard does: routes, posts and wandering.

const A = Vector3(0, 0, -3)
const B = Vector3(3, 0, -3)
const C = Vector3(3, 0, 0)
const D = Vector3(6, 0, 0)


func test_a_route_loops_from_its_first_marker():
	add_ground()
	var guard = add_walker(C)
	patrol(guard, [A, B, C])
	check_equal(await _next_stops(guard, 7), [A, B, C, A, B, C, A])
	check_equal(guard.count("stuck"), 0)


func test_a_route_can_go_back_and_forth():
	add_ground()
	var guard = add_walker()
	patrol(guard, [A, B, C]).back_and_forth = true
	check_equal(await _next_stops(guard, 7), [A, B, C, B, A, B, C])


func test_it_pauses_two_to_five_seconds_facing_the_marker():
	add_ground()
	var guard = add_walker()
	guard.brain.route = add_route([A, B])
	guard.brain.route.face_markers = true
	for marker in guard.brain.route.get_children():
		marker.rotation.y = PI
	var pauses = []
	await ticks(2)
	for stop in 6:
		await until(func(): return not guard.brain.has_destination(), 4)
		await seconds(1)
		check_near(degrees_off(guard, Vector3.BACK), 0, 1)
		pauses.append(1 + await until(guard.brain.has_destination, 5))
		check_between(pauses[-1], 2, 5 + 2 * TICK)
	check(pauses.max() - pauses.min() > 0.5)


func test_a_marker_added_after_some_laps_is_taken_in_its_turn():
	add_ground()
	for back_and_forth in [false, true]:
		var guard = add_walker()
		var route = patrol(guard, [A, B, C])
		route.back_and_forth = back_and_forth
		check_equal((await _next_stops(guard, 6 if back_and_forth else 5))[-1], B)
		var marker = Marker3D.new()
		marker.position = D
		route.add_child(marker)
		check_equal(await _next_stops(guard, 3), [C, D, C if back_and_forth else A])
		guard.body.free()


func test_markers_may_be_moved_and_freed_and_so_may_the_route():
	add_ground()
	var guard = add_walker()
	var route = patrol(guard, [A, B, C])
	await _next_stops(guard, 1)
	route.get_child(1).position = D
	check_equal(await _next_stops(guard, 2), [D, C])
	route.get_child(2).free()
	check_equal(await _next_stops(guard, 3), [A, D, A])
	route.free()
	check_near((await _next_stops(guard, 1))[0], Vector3.ZERO, 0.01)
	await until_at(guard, Vector3.ZERO, 3)


func test_freeing_an_earlier_marker_skips_no_later_one():
	add_ground()
	var guard = add_walker()
	var route = patrol(guard, [A, B, C, D])
	await _next_stops(guard, 2)
	route.get_child(0).free()
	check_equal(await _next_stops(guard, 3), [C, D, B])


func test_a_new_route_starts_at_once_from_its_first_marker():
	add_ground()
	var guard = add_walker()
	patrol(guard, [A, B])
	await _next_stops(guard, 2)
	patrol(guard, [D, C])
	await ticks(2)
	check_equal(guard.brain.get_destination(), D)


func test_the_patrol_resumes_after_an_alert_and_an_escape():
	add_ground()
	var guard = add_walker()
	patrol(guard, [A, Vector3(0, 0, -20), C])
	await _next_stops(guard, 2)
	var player = add_player(Vector3(0, 0, -12))
	await until_state(guard, ALERT, 4)
	player.position.x = 500
	check_between(await until_state(guard, UNAWARE, 40), 22, 32.3)
	check_equal(guard.states(), [SUSPICIOUS, ALERT, SEARCHING, SUSPICIOUS, UNAWARE])
	await until_at(guard, Vector3(0, 0, -20), 15)
	check_equal(await _next_stops(guard, 1), [C])


func test_it_walks_back_to_its_post_and_faces_as_it_did():
	add_ground()
	var guard = add_walker(C)
	guard.body.rotation.y = PI / 2
	guard.brain.search_time = Vector2(2, 2)
	await seconds(1)
	guard.brain.investigate(Vector3(-4, 0, 0))
	await until_at(guard, Vector3(-4, 0, 0), 8)
	await until_at(guard, C, 12)
	await seconds(3)
	check_near(degrees_off(guard, Vector3.LEFT), 0, 1)
	guard.body.rotation.y = 1
	await seconds(1)
	check_near(guard.body.rotation.y, 1, 0.001, "the game may turn it")


func test_it_turns_back_after_a_noise_that_it_only_looked_at():
	add_ground()
	var guard = add_walker()
	await ticks(3)
	StealthServer.make_noise_at(null, C, 6)
	await seconds(1)
	check_near(degrees_off(guard, C), 0, 1)
	await until_state(guard, UNAWARE, 6)
	await seconds(1)
	check_near(degrees_off(guard, Vector3.FORWARD), 0, 1)
	check_near(gap(guard, Vector3.ZERO), 0, 0.001)


func test_it_wanders_within_its_radius_and_the_same_way_for_the_same_seed():
	add_wall(-3, 4)
	add_ground()
	var walks = []
	for random_seed in [7, 7, 8]:
		var guard = add_walker()
		guard.brain.idle_behavior = StealthBrain.IDLE_WANDER
		guard.brain.random_seed = random_seed
		await ticks(3)
		var points = await trace(guard, 40)
		check_between(points.map(func(it): return it.length()).max(), 3, 6.1)
		check_equal(guard.count("stuck"), 0)
		walks.append(guard.values_of("destination_changed").slice(1, 4))
		guard.body.free()
		await ticks(2)
	check_equal(walks[0], walks[1])
	check(walks[0] != walks[2])


func test_a_guard_that_nothing_moves_is_stuck_after_two_seconds_and_goes_on():
	var guard = add_guard()
	patrol(guard, [A, B])
	check_near(await until(func(): return guard.count("stuck") == 1, 3), 2, 0.1)
	check_equal(await _next_stops(guard, 1), [B])
	check_equal(guard.states(), [])


func test_a_slow_walker_is_not_stuck():
	add_ground()
	var guard = add_walker()
	mover_of(guard).walk_speed = 0.2
	patrol(guard, [Vector3(0, 0, 2)])
	await until_at(guard, Vector3(0, 0, 2), 9)
	check_equal(guard.count("stuck"), 0)


func test_a_game_can_move_a_guard_with_its_own_code():
	add_wall(-4, 4)
	add_ground()
	var body = preload("res://fixtures/own_movement.gd").new()
	var collider = CollisionShape3D.new()
	collider.shape = CapsuleShape3D.new()
	collider.shape.radius = 0.35
	collider.position.y = 1
	body.add_child(collider)
	body.add_child(NavigationAgent3D.new(), true)
	var guard = add_guard(Vector3.ZERO, body)
	patrol(guard, [Vector3(0, 0, -8), C])
	await until_at(guard, Vector3(0, 0, -8), 9, 1.0)
	await until_at(guard, C, 9, 1.0)
	check_equal(guard.count("stuck"), 0)


func _next_stops(guard, count):
	var before = guard.count("destination_changed")
	await until(func(): return guard.count("destination_changed") >= before + count, 6 * count)
	return guard.values_of("destination_changed").slice(before)
