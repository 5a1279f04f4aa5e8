extends "res://support/walking_case.gd"
## StealthMover.MODE_CROWD, and paths for more guards than the engine's queries can serve.

const PATHS = "wary/budget/paths_per_tick"


func test_two_streams_pass_in_a_doorway_and_nobody_touches_the_wall():
	add_partition([0], 2.5)
	add_ground()
	var horde = _add_horde(30, Vector3(-3, 0, 5)) + _add_horde(30, Vector3(-3, 0, -9))
	for guard in horde:
		guard.brain.go_to(guard.body.position * Vector3(1, 1, -1), true)
		# It would otherwise turn back for its post, as a third stream.
		guard.brain.order_finished.connect(func(_has_arrived): mover_of(guard).enabled = false)
	var nearest = INF
	for tick in 720:
		await ticks(1)
		for guard in horde:
			var at = guard.body.position.abs()
			nearest = minf(nearest, Vector2(maxf(0, 1.25 - at.x), maxf(0, at.z - 0.15)).length())
	check_between(nearest, 0.3, 0.6)
	check_equal(horde.filter(func(it): return it.values_of("order_finished") != [true]), [])


func test_a_horde_closes_round_its_target_and_then_stands_still():
	add_ground()
	var player = add_player(Vector3(0, 0, -10))
	var horde = _add_horde(80, Vector3(-4, 0, 0))
	horde.map(func(guard): guard.brain.report_damage(player))
	horde.map(func(guard): guard.sensor.sight_angle = 360)
	await seconds(26)
	var places = horde.map(func(guard): return guard.body.position)
	var gaps = places.map(func(at): return _nearest_other(at, places))
	var distances = places.map(func(at): return at.distance_to(player.position))
	gaps.sort()
	check_between(gaps[0], 0.3, 0.9, "none is right on top of another")
	check_between(gaps[40], 0.55, 0.9)
	check_between(distances.min(), 0.7, 1.6)
	check_between(distances.max(), 3, 8)
	var speeds = horde.map(func(guard): return mover_of(guard).get_velocity().length())
	check_between(speeds.filter(func(it): return it > 0.1).size(), 0, 8)
	check_equal(horde.filter(func(guard): return guard.count("stuck") > 0), [])


func test_all_who_are_sent_to_one_point_arrive():
	add_ground()
	var horde = _add_horde(40, Vector3(-3, 0, 0))
	var goal = Vector3(0, 0, -8)
	for guard in horde:
		patrol(guard, [goal], 60)
	await seconds(1)
	var has_arrived = func(guard): return mover_of(guard).get_remaining_path().is_empty()
	await until(func(): return horde.all(has_arrived), 18)
	check_between(horde.map(func(guard): return gap(guard, goal)).max(), 1.5, 5)
	check_equal(horde.filter(func(guard): return guard.count("stuck") > 0), [])


func test_any_body_comes_down_to_the_floor_and_can_still_be_hit():
	add_ground()
	for type in ["CharacterBody3D", "RigidBody3D", "Area3D", "AnimatableBody3D"]:
		var guard = add_walker(Vector3(0, 2.5, 0), make_body(type))
		mover_of(guard).mode = StealthMover.MODE_CROWD
		guard.brain.go_to(Vector3(5, 0, 0))
		await seconds(2)
		check_near(mover_of(guard).get_velocity(), Vector3(1.5, 0, 0), 0.05, type)
		check_near(guard.body.position.y, 0, 0.03, type)
		check_between(degrees_off(guard, Vector3.RIGHT), 0, 1, type)
		var above = guard.body.position + Vector3.UP * 3
		var shot = PhysicsRayQueryParameters3D.create(above, guard.body.position)
		shot.collide_with_areas = true
		check_equal(get_world_3d().direct_space_state.intersect_ray(shot).collider, guard.body)
		guard.body.free()


func test_many_who_spawn_on_one_spot_spread_out_on_their_side_of_a_wall():
	add_partition([], 2, 0.2)
	add_ground()
	var horde = range(30).map(func(_index): return _add_horde(1, Vector3(0, 0, 1))[0])
	await seconds(7)
	var places = horde.map(func(guard): return guard.body.position)
	check_equal(places.filter(func(at): return at.z < 0.45 or absf(at.y) > 0.02), [])
	check_between(places.map(func(at): return _nearest_other(at, places)).min(), 0.25, 1)
	await seconds(3)
	check_equal(horde.map(func(guard): return guard.body.position), places, "and then stand still")


func test_one_that_is_knocked_onto_a_crate_or_off_a_ledge_comes_down():
	add_box(Vector3(0, 0.6, 0), Vector3(0.9, 1.2, 0.9))
	add_box(Vector3(0, 1.5, -10), Vector3(6, 3, 6))
	add_ground()
	var guard = _add_horde(1, Vector3(5, 0, 0))[0]
	for place in [Vector3(0, 1.2, 0), Vector3(0, 3.1, -6)]:
		await seconds(0.3)
		guard.body.position = place
		guard.brain.go_to(Vector3(5, 0, 0))
		await until_at(guard, Vector3(5, 0, 0), 7)
		check_near(guard.body.position.y, 0, 0.02, str(place))


func test_chasers_who_found_a_door_locked_try_it_again_when_they_are_hit():
	add_partition([0], 2.0)
	add_ground()
	var door = StealthDoor.new()
	door.width = 2
	door.locked = true
	door.open_requested.connect(func(_guard): door.open = true)
	add_box(Vector3(0, 1.5, 0), Vector3(2, 3, 0.1))
	add_child(door)
	var player = add_player(Vector3(0, 0, -9))
	var horde = _add_horde(16, Vector3(-4, 0, 4))
	for second in 14:
		door.locked = second < 6
		horde.map(func(guard): guard.brain.report_damage(player))
		await seconds(1)
	check_equal(horde.filter(func(guard): return guard.body.position.z > -1), [])


func test_with_no_mesh_a_wall_still_stops_it():
	add_floor()
	add_partition([])
	var guard = _add_horde(1, Vector3(0, 0, 3))[0]
	guard.brain.go_to(Vector3(0, 0, -3), true)
	await until(func(): return not guard.brain.has_order(), 9)
	check_between(guard.body.position.z, 0.4, 1)


func test_it_stops_in_the_tick_in_which_it_is_switched_off():
	add_ground()
	var horde = _add_horde(8, Vector3.ZERO)
	horde.map(func(guard): guard.brain.go_to(guard.body.position + Vector3.FORWARD * 20))
	await seconds(1.5)
	horde.slice(0, 4).map(func(guard): guard.brain.knock_out())
	horde.slice(4).map(func(guard): mover_of(guard).enabled = false)
	var places = horde.map(func(guard): return guard.body.position)
	await ticks(5)
	check_equal(horde.map(func(guard): return guard.body.position), places)


func test_a_save_plays_on_in_the_middle_of_a_crush():
	add_partition([0], 2.5)
	add_ground()
	var horde = _add_horde(12, Vector3(-3, 0, 4))
	horde.map(func(guard): guard.brain.go_to(guard.body.position + Vector3.FORWARD * 15))
	await seconds(3)
	await check_replay(horde, 1)


func test_guards_do_not_wait_for_the_engines_queries_unless_the_mesh_has_costs_of_its_own():
	add_partition([0])
	var region = add_ground()
	ProjectSettings.set_setting(PATHS, 1)
	var waits = []
	for cost in [1, 2]:
		region.travel_cost = cost
		var guards = _add_horde(100, Vector3(-9, 0, 9), StealthMover.MODE_WALK)
		await seconds(0.3)
		guards.map(func(guard): guard.brain.go_to(Vector3(9, 0, -9)))
		var has_path = func(guard): return not mover_of(guard).get_remaining_path().is_empty()
		waits.append(await until(func(): return guards.all(has_path), 4))
		guards.map(func(guard): guard.body.free())
	ProjectSettings.set_setting(PATHS, ProjectSettings.property_get_revert(PATHS))
	check_between(waits[0], 0, 0.6)
	check_between(waits[1], 1.6, 4)


func _add_horde(count, corner, mode = StealthMover.MODE_CROWD):
	var horde = []
	for index in count:
		horde.append(add_walker(corner + Vector3(index % 8, 0, index / 8)))
		mover_of(horde[-1]).mode = mode
	return horde


func _nearest_other(at, places):
	return places.filter(func(it): return it != at).map(at.distance_to).min()
