extends "res://support/walking_case.gd"
## Targets that lie, ride, climb and crawl, and eyes and evidence in awkward places.


func test_the_sight_points_follow_a_body_that_lies_down():
	add_box(Vector3(0, 2, -7.4), Vector3(0.7, 4, 0.2))
	var guard = add_guard()
	guard.brain.enabled = false
	var player = add_player()
	check(not await sees(guard, player))
	player.collider.transform = Transform3D(Basis(Vector3.BACK, PI / 2), Vector3(0, 0.35, 0))
	check(await sees(guard, player))
	check_contains(guard.sensor.explain(player), "crouched 0.5); head clear, chest behind Wall")


func test_a_collider_that_was_only_imported_on_its_side_is_upright():
	var guard = add_guard()
	var player = add_player(Vector3(0, 0, -12))
	player.collider.shape = BoxShape3D.new()
	player.collider.shape.size = Vector3(0.5, 0.5, 1.8)
	player.collider.rotation.x = PI / 2
	add_box(Vector3(0, 0.7, -11), Vector3(4, 1.4, 0.2))
	check(await sees(guard, player))


func test_a_vehicle_hides_no_rider_unless_a_guard_is_aboard():
	var car = add_box(Vector3(0, 1.1, -10), Vector3(4, 2.2, 2), "Car", RigidBody3D.new())
	car.gravity_scale = 0
	car.can_sleep = false
	var rider = add_player(Vector3(0, -1, 0), car)
	rider.collider.disabled = true
	rider.target.gait = StealthTarget.GAIT_AUTO
	var guard = add_guard()
	check(await sees(guard, rider))
	rider.process_mode = Node.PROCESS_MODE_DISABLED
	car.linear_velocity = Vector3(6, 0, 0)
	await seconds(0.2)
	check_equal(rider.target.get_current_gait(), StealthTarget.GAIT_RUN)
	rider.process_mode = Node.PROCESS_MODE_INHERIT
	add_guard(Vector3(0, 5, 0), Node3D.new(), car)
	await seconds(0.5)
	check_equal(rider.target.get_current_gait(), StealthTarget.GAIT_STILL)
	check_contains(guard.sensor.explain(rider), "behind Car")


func test_only_an_alert_guard_follows_its_target_up_and_down():
	for height in [4.5, -4.5]:
		var guard = add_guard()
		var player = add_player(Vector3(0, height, -2))
		check(not await sees(guard, player))
		guard.brain.report_damage(player)
		check(await sees(guard, player))
		check_contains(guard.sensor.explain(player), "looking up and down")
		guard.body.free()
		player.free()


func test_a_guard_stoops_where_it_lost_its_target_and_stays_down_while_it_sees_it():
	add_floor()
	add_box(Vector3(0, 0.95, -8), Vector3(4, 0.1, 4), "Table")
	add_navigation()
	var guard = add_walker()
	var player = add_player(Vector3(0, 0, -5))
	player.collider.shape.height = 0.8
	player.collider.position.y = 0.4
	await until_state(guard, ALERT, 6)
	await until(func(): return guard.body.position.z < -3.5, 4)
	player.drift = Vector3.FORWARD * 3
	await seconds(1.2)
	player.drift = Vector3.ZERO
	await until(func(): return "stooping" in guard.sensor.explain(player), 6)
	await seconds(1)
	guard.records.clear()
	await seconds(8)
	check_equal([guard.brain.state, guard.brain.activity], [ALERT, &"stoop"])
	check_equal([guard.count("target_lost"), guard.count("activity_changed")], [0, 0])
	guard.brain.reset()
	check(not await sees(guard, player))


func test_eyes_in_or_through_a_wall_see_only_their_own_side():
	add_box(Vector3(0, 2, -0.5), Vector3(10, 4, 0.2))
	var beyond = add_player()
	var behind = add_player(Vector3(0, 0, 1.5))
	var guard = add_guard()
	for neck in [0.5, 0.8]:
		guard.sensor.position.z = -neck
		check(not await sees(guard, beyond) and guard.sensor.can_see(behind), str(neck))
	guard.body.position.z = -0.5
	check(await sees(guard, beyond), "a body that is set into the wall looks out of it")


func test_evidence_is_not_hidden_by_its_ragdoll_its_body_or_a_little_floor():
	add_floor()
	var skeleton = Skeleton3D.new()
	add_child(skeleton)
	var limbs = [0, 1].map(
		func(at):
			return add_box(
				Vector3(0, 0.4, at - 8), Vector3.ONE * 0.8, "Limb", AnimatableBody3D.new(), skeleton
			)
	)
	var corpse = add_box(Vector3(3, 0.4, -8), Vector3.ONE * 0.8, "Corpse", RigidBody3D.new())
	var marker = Marker3D.new()
	corpse.add_child(marker)
	var places = [
		[limbs[0], Vector3.ZERO],
		[marker, Vector3.ZERO],
		[self, Vector3(-3, -0.045, -8)],
		[self, Vector3(-5, -0.2, -8)]
	]
	var clues = []
	for place in places:
		clues.append(StealthEvidence.new())
		clues[-1].position = place[1]
		place[0].add_child(clues[-1])
	add_guard()
	await seconds(0.5)
	check_equal(clues.map(func(it): return it.is_found_by(&"enemies")), [true, true, true, false])


func test_gait_is_right_for_a_player_who_is_moved_in_frames():
	var usual = Engine.physics_ticks_per_second
	for rate in [25, 50, 144]:
		Engine.physics_ticks_per_second = rate
		for case in [[3.3, StealthTarget.GAIT_WALK], [3.7, StealthTarget.GAIT_RUN]]:
			var player = add_player()
			player.target.gait = StealthTarget.GAIT_AUTO
			var move = func(): player.position.x += case[0] * get_process_delta_time()
			get_tree().process_frame.connect(move)
			await seconds(0.5)
			for tick in rate:
				await ticks(1)
				check_equal(player.target.get_current_gait(), case[1], str(rate))
			get_tree().process_frame.disconnect(move)
			player.free()
	Engine.physics_ticks_per_second = usual
