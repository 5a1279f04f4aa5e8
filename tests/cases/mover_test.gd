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
	await seconds(2.05)
	check_near(guard.sensor.global_rotation_degrees, Vector3(-20, 45, 0), 1)
	await seconds(4)
	check_near(guard.sensor.global_rotation_degrees, Vector3(-20, -45, 0), 1)
	add_player(Vector3(3, 0, -3))
	await until_state(guard, ALERT, 4)
	check_near(degrees_off(guard, Vector3(3, 1.2 - 4, -3)), 0, 1)
	check_equal(guard.body.transform, Transform3D(Basis(), Vector3(0, 4, 0)))
