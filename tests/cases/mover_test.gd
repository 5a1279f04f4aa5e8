extends "res://support/walking_case.gd"
## How a StealthMover moves each kind of body.


func test_it_walks_at_walk_speed_facing_the_way():
	add_ground()
	var guard = add_walker()
	patrol(guard, [Vector3(9, 0, 0)])
	await seconds(2)
	check_near(mover_of(guard).get_velocity(), Vector3(1.5, 0, 0), 0.05)
	check_near(guard.body.velocity, Vector3(1.5, 0, 0), 0.05)
	check_near(degrees_off(guard, Vector3.RIGHT), 0, 1)
	await until_at(guard, Vector3(9, 0, 0), 4.5)
	await seconds(0.5)
	check_near(mover_of(guard).get_velocity(), Vector3.ZERO, 0.001)
	check_near(guard.body.position.y, 0, 0.02)


func test_a_new_path_costs_no_step():
	add_ground()
	var guard = add_walker(Vector3(0, 0, 9), null, "horde")
	add_player(Vector3(0, 0, 0)).drift = Vector3(0, 0, -4)
	await seconds(0.5)
	for tick in 180:
		await ticks(1)
		check_near(mover_of(guard).get_velocity(), Vector3(0, 0, -4), 0.05)


func test_it_goes_round_a_wall():
	add_wall()
	add_ground()
	for body in [null, Node3D.new(), Area3D.new(), AnimatableBody3D.new()]:
		var guard = add_walker(Vector3.ZERO, body)
		patrol(guard, [Vector3(0, 0, -8)])
		check_between(await until_at(guard, Vector3(0, 0, -8), 12), 8, 10.5)
		check_near(guard.body.position.y, 0, 0.05)
		check_equal(guard.count("stuck"), 0)
		guard.body.free()


func test_a_camera_turns_only_its_head():
	var guard = add_walker(Vector3(0, 4, 0), Node3D.new(), "camera")
	var head = Node3D.new()
	guard.body.add_child(head)
	guard.sensor.reparent(head, false)
	guard.sensor.position = Vector3.ZERO
	guard.sensor.rotation_degrees.x = -20
	mover_of(guard).turn_node = head
	mover_of(guard).pitch_limit = 80
	await seconds(2.05)
	check_near(guard.sensor.global_rotation_degrees, Vector3(-20, 45, 0), 1)
	await seconds(4)
	check_near(guard.sensor.global_rotation_degrees, Vector3(-20, -45, 0), 1)
	add_player(Vector3(3, 0, -3))
	await until_state(guard, ALERT, 4)
	check_near(degrees_off(guard, Vector3(3, 1.2 - 4, -3)), 0, 1)
	check_equal(guard.body.transform, Transform3D(Basis(), Vector3(0, 4, 0)))


func test_it_climbs_a_ramp_and_comes_down_again():
	add_box(Vector3(0, 0.9, -7), Vector3(4, 0.2, 8.3), "Ramp").rotation.x = atan2(2, 8)
	add_box(Vector3(0, 1, -14), Vector3(6, 2, 6), "Terrace")
	add_ground()
	for body in [null, Node3D.new()]:
		var guard = add_walker(Vector3.ZERO, body)
		patrol(guard, [Vector3(0, 2, -14), Vector3.ZERO])
		for lap in 2:
			await until_at(guard, Vector3(0, 2, -14), 12)
			check_near(guard.body.position.y, 2, 0.26)
			await until_at(guard, Vector3.ZERO, 12)
			check_near(guard.body.position.y, 0, 0.1)
		check_equal(guard.count("stuck"), 0)
		guard.body.free()


func test_an_origin_at_the_centre_stays_above_the_floor():
	add_ground()
	for body in [CharacterBody3D.new(), Area3D.new(), RigidBody3D.new()]:
		var collider = CollisionShape3D.new()
		collider.shape = CapsuleShape3D.new()
		body.add_child(collider)
		var guard = add_walker(Vector3(0, 1, 0), body)
		if body is RigidBody3D:
			check_contains(mover_of(guard).get_setup_warnings()[0], "Lock Rotation")
			body.lock_rotation = true
		check_equal(mover_of(guard).get_setup_warnings().size(), 0)
		patrol(guard, [Vector3(6, 0, 0)])
		await until_at(guard, Vector3(6, 0, 0), 5)
		await seconds(1)
		check_near(body.position, Vector3(5.55, 1, 0), 0.1)
		check_near(degrees_off(guard, Vector3.RIGHT), 0, 2)
		body.free()


func test_a_sensor_that_faces_the_back_needs_no_setting():
	add_ground()
	for way in ["turned", "sensor", "mover"]:
		var guard = add_walker()
		guard.sensor.rotation.y = PI if way == "turned" else 0.0
		guard.sensor.use_model_front = way == "sensor"
		mover_of(guard).use_model_front = way == "mover"
		patrol(guard, [Vector3(9, 0, 0)])
		await seconds(1)
		check_near(guard.body.basis.z, Vector3.RIGHT, 0.01, way)
		guard.body.free()


func test_turning_keeps_to_its_speed_and_keeps_the_scale():
	var guard = add_walker(Vector3.ZERO, Node3D.new())
	guard.body.scale = Vector3(2, 3, 2)
	mover_of(guard).turn_speed = 45
	await ticks(2)
	StealthServer.make_noise_at(null, Vector3(4, 0, 0), 10)
	await seconds(1)
	check_near(guard.body.rotation_degrees.y, -45, 2)
	await seconds(1.2)
	check_near(guard.body.rotation_degrees, Vector3(0, -90, 0), 0.1)
	check_near(guard.body.scale, Vector3(2, 3, 2), 0.001)


func test_a_standing_guard_falls_when_its_floor_goes():
	var trapdoor = add_box(Vector3(0, 2.9, 0), Vector3(2, 0.2, 2))
	add_floor()
	var guard = add_walker(Vector3(0, 3.5, 0))
	await seconds(1)
	check_near(guard.body.position.y, 3, 0.02)
	trapdoor.free()
	await until(func(): return guard.body.position.y < 0.02, 1.5)


func test_a_standing_guard_rides_a_lift():
	var lift = add_box(Vector3(0, -0.1, 0), Vector3(3, 0.2, 3), "Lift", AnimatableBody3D.new())
	var guard = add_walker()
	await seconds(1.1)
	for tick in 120:
		lift.position += Vector3(1, 1, 0) * TICK
		await ticks(1)
	check_near(guard.body.position, Vector3(2, 2, 0), 0.1)
	check_near(mover_of(guard).get_velocity(), Vector3.ZERO, 0.1)


func test_it_stands_still_whenever_it_must_not_move():
	add_ground()
	var guard = add_walker()
	var mover = mover_of(guard)
	patrol(guard, [Vector3(25, 0, 0)])
	var switches = {
		"mover": func(on): mover.enabled = on,
		"brain": func(on): guard.brain.enabled = on,
		"pause": func(on): get_tree().paused = not on,
		"body's mode": func(on): guard.body.process_mode = 0 if on else PROCESS_MODE_DISABLED,
		"mover's mode": func(on): mover.process_mode = 0 if on else PROCESS_MODE_DISABLED,
		"authority": func(on): guard.body.set_multiplayer_authority(1 if on else 2),
	}
	await seconds(0.5)
	for switch in switches:
		switches[switch].call(false)
		var before = guard.body.transform
		await seconds(0.5)
		check_equal(guard.body.transform, before, switch)
		check_equal(mover.get_velocity(), Vector3.ZERO, switch)
		check_near(guard.body.velocity, Vector3.ZERO, 0.001, switch)
		switches[switch].call(true)
		await seconds(0.5)
		check_near(guard.body.position.x - before.origin.x, 0.72, 0.06, switch)


func test_a_game_that_has_dropped_its_peer_still_walks():
	add_ground()
	var peer = multiplayer.multiplayer_peer
	multiplayer.multiplayer_peer = null
	var guard = add_walker()
	patrol(guard, [Vector3(3, 0, 0)])
	await until_at(guard, Vector3(3, 0, 0), 3)
	multiplayer.multiplayer_peer = peer


func test_the_same_pace_at_any_tick_rate_and_time_scale():
	add_ground()
	get_tree().physics_interpolation = true
	for timing in [[30, 1.0], [120, 1.0], [60, 0.25], [60, 4.0]]:
		Engine.physics_ticks_per_second = timing[0]
		Engine.time_scale = timing[1]
		await ticks(3)
		var guard = add_walker()
		patrol(guard, [Vector3(0, 0, -6.55)])
		check_near(await until_at(guard, Vector3(0, 0, -6.55), 5), 4.1, 0.15, str(timing))
		guard.body.free()
	get_tree().physics_interpolation = false


func test_it_carries_on_after_a_teleport_a_new_parent_and_a_pool():
	add_wall()
	add_ground()
	var guard = add_walker(Vector3(0, 0, -20))
	var goal = Vector3(0, 0, -8)
	patrol(guard, [goal])
	await seconds(1)
	guard.body.position = Vector3.ZERO
	await seconds(1)
	var room = Node3D.new()
	room.transform = Transform3D(Basis(Vector3.UP, 1), Vector3(5, 0, 5))
	add_child(room)
	guard.body.reparent(room)
	await seconds(1)
	room.remove_child(guard.body)
	await seconds(3)
	check_equal(NavigationServer3D.map_get_agents(get_world_3d().navigation_map).size(), 0)
	room.add_child(guard.body)
	check_between(await until_at(guard, goal, 9), 6, 8.5)
	check_equal(guard.count("stuck"), 0)


func test_a_guard_that_frees_others_as_it_is_moved_is_safe():
	var script = GDScript.new()
	script.source_code = (
		"extends Node3D\nvar victim\nfunc _notification(what):\n"
		+ "\tif what == NOTIFICATION_LOCAL_TRANSFORM_CHANGED and is_instance_valid(victim):\n"
		+ "\t\tget_node('StealthMover').walk_speed = 3\n\t\tvictim.free()\n"
	)
	script.reload()
	add_ground()
	var guard = add_walker(Vector3.ZERO, script.new())
	var other = add_walker(Vector3(5, 0, 0))
	patrol(other, [Vector3(5, 0, -9)])
	patrol(guard, [Vector3(0, 0, -9)])
	await seconds(0.5)
	guard.body.victim = other.body
	guard.body.set_notify_local_transform(true)
	await until_at(guard, Vector3(0, 0, -9), 3)
	check(not is_instance_valid(other.body))


func test_bad_values_get_one_error_and_change_nothing():
	var mover = mover_of(add_walker(Vector3.ZERO, Node3D.new()))
	for property in ["walk_speed", "run_speed", "turn_speed", "pitch_limit", "avoidance_radius"]:
		var before = mover.get(property)
		for value in [-1.0, NAN, INF]:
			expect_error(property)
			mover.set(property, value)
		check_equal(mover.get(property), before)
	expect_error("turn_node is above the guard")
	mover.turn_node = self
	check_equal(mover.turn_node, null)


func test_setup_warnings_name_the_fix():
	var lone = StealthMover.new()
	add_child(lone)
	check_contains(lone.get_setup_warnings()[0], "Add a StealthBrain")
	var guard = add_walker(Vector3.ZERO, CharacterBody3D.new())
	check_contains(mover_of(guard).get_setup_warnings()[0], "CollisionShape3D")
	mover_of(guard).turn_node = Node3D.new()
	guard.body.add_child(mover_of(guard).turn_node)
	check_contains(mover_of(guard).get_setup_warnings()[1], "Move the PerceptionSensor")
	lone.reparent(guard.body)
	check_contains(lone.get_setup_warnings()[0], "Remove this one")


func test_guards_at_rest_are_put_through_physics_only_now_and_then():
	add_floor()
	var guards = range(60).map(func(at): return add_walker(Vector3(at * 2 - 60, 0, 0)))
	await seconds(1)
	# The mover overwrites this whenever it calls move_and_slide().
	for guard in guards:
		guard.body.velocity.x = 1
	await ticks(5)
	check_between(guards.filter(func(it): return it.body.velocity.x != 1).size(), 10, 20)


func test_a_walker_in_a_crowd_is_stopped_exactly_at_a_wall():
	add_floor(Vector3.ZERO, 20)
	add_bystanders()
	add_box(Vector3(0, 2, -5), Vector3(40, 4, 0.02))
	var guard = add_walker()
	mover_of(guard).walk_speed = 4
	patrol(guard, [Vector3(0, 0, -8)])
	check_near((await trace(guard, 4)).map(func(at): return at.z).min(), -4.99 + 0.35, 0.01)


func test_with_an_unchecked_distance_it_is_put_through_physics_less_and_keeps_its_pace():
	add_ground()
	var guard = add_walker()
	mover_of(guard).unchecked_distance = 0.1
	patrol(guard, [Vector3(0, 0, -20)])
	await seconds(1.5)
	var start = guard.body.position
	var slides = 0
	for tick in 120:
		var last_slide = guard.body.get_real_velocity()
		var before = guard.body.position
		await ticks(1)
		check_between(guard.body.velocity.length(), 1.49, 1.51)
		check(guard.body.is_on_floor())
		# The body remembers only the moves of move_and_slide(), and the pace tells them apart.
		slides += int(guard.body.get_real_velocity() != last_slide)
		check_between(before.distance_to(guard.body.position), 0.0245, 0.0255)
		mover_of(guard).walk_speed = 1.5 + tick * 0.00005
	check_between(slides, 24, 31)
	check_between(start.distance_to(guard.body.position), 2.98, 3.02)


func test_with_an_unchecked_distance_it_is_still_stopped_by_a_thin_wall_and_falls_off_a_ledge():
	add_floor(Vector3.ZERO, 20)
	add_box(Vector3(0, 2, -5), Vector3(40, 4, 0.02))
	var guards = [Vector3(0, 0, -8), Vector3(30, 0, 0)].map(
		func(goal):
			var guard = add_walker(Vector3(goal.x / 10, 0, 0))
			mover_of(guard).walk_speed = 4
			mover_of(guard).unchecked_distance = 0.1
			patrol(guard, [goal])
			return guard
	)
	var radius = guards[0].body.get_child(0).shape.radius
	var nearest = (await trace(guards[0], 4)).map(func(at): return at.z).min()
	check_between(nearest, -4.99 + radius - 0.1, -4.99 + radius + 0.01)
	check(guards[1].body.position.y < -1, "it fell: %s" % guards[1].body.position)
