extends "res://support/level_case.gd"
## What a StealthTarget works out for itself.

const STILL = StealthTarget.GAIT_STILL
const WALK = StealthTarget.GAIT_WALK
const RUN = StealthTarget.GAIT_RUN


func test_gait_rises_at_once_and_drops_after_a_moment():
	var player = _add_measured()
	await ticks(2)
	for case in [[0.15, STILL], [0.25, WALK], [3.4, WALK], [3.5, RUN]]:
		player.drift = Vector3(case[0], 0, 0)
		await ticks(1)
		check_equal(player.target.get_current_gait(), case[1], str(case))
	player.drift = Vector3.ZERO
	var dropped_after = await until(func(): return player.target.get_current_gait() == STILL, 1)
	check_near(dropped_after, 0.3, 1.1 * TICK)


func test_a_teleport_is_not_movement():
	var player = _add_measured()
	await ticks(2)
	player.position.x += 5
	await ticks(1)
	check_equal(player.target.get_current_gait(), STILL)


func test_moving_every_other_tick_is_not_twice_as_fast():
	var player = _add_measured()
	for step in 30:
		player.position.x += 2.5 * 2 * TICK
		await ticks(2)
	check_equal(player.target.get_current_gait(), WALK)


func test_riding_as_a_child_is_not_movement_but_walking_aboard_is():
	var train = Node3D.new()
	add_child(train)
	var player = _add_measured(train)
	for case in [[0.0, STILL], [1.5, WALK]]:
		player.drift.z = case[0]
		for step in 10:
			train.position += Vector3(8, 2, 0) * TICK
			await ticks(1)
		check_equal(player.target.get_current_gait(), case[1])


func test_standing_on_a_moving_platform_is_not_movement():
	var lift = add_box(Vector3(0, -0.25, -8), Vector3(6, 0.5, 6), "Lift", AnimatableBody3D.new())
	var player = _add_measured()
	for step in 90:
		lift.position.x += 2 * TICK
		player.velocity = Vector3.DOWN
		player.move_and_slide()
		await ticks(1)
	check(player.position.x > 2, "it was carried")
	check_equal(player.target.get_current_gait(), STILL)


func test_following_a_path_is_movement():
	var follower = PathFollow3D.new()
	add_child(follower)
	var player = _add_measured(follower)
	for step in 5:
		follower.position.x += 1.5 * TICK
		await ticks(1)
	check_equal(player.target.get_current_gait(), WALK)


func test_height_comes_from_the_live_collider_unless_set_by_hand():
	var guard = add_guard()
	var player = add_player()
	add_box(Vector3(0, 0.65, -7.2), Vector3(3, 1.3, 0.4), "Fence")
	await one_look()
	check(guard.sensor.can_see(player))
	player.collider.shape.height = 1.0
	player.collider.position.y = 0.5
	await one_look()
	check(not guard.sensor.can_see(player))
	player.target.height = 1.8
	await one_look()
	check(guard.sensor.can_see(player))


func test_feet_come_from_the_collider_wherever_the_origin_is():
	var guard = add_guard()
	var player = add_player(Vector3(0, 0.9, -8))
	player.collider.position.y = 0
	await one_look()
	check_near(guard.awareness.get_last_known_position(), Vector3(0, 0, -8), 0.001)
	player.collider.shape = SphereShape3D.new()
	player.rotation = Vector3(0.7, 0.3, 0.5)
	await one_look()
	check_near(guard.awareness.get_last_known_position(), Vector3(0, 0.4, -8), 0.001)


func test_a_plain_node_is_1_8_metres_tall():
	var guard = add_guard()
	var ghost = Node3D.new()
	ghost.position.z = -8
	ghost.add_child(StealthTarget.new())
	add_child(ghost)
	add_box(Vector3(0, 0.75, -7.6), Vector3(3, 1.5, 0.2), "Fence")
	await one_look()
	check_contains(guard.sensor.explain(ghost), "head clear, chest and feet behind Fence")


func _add_measured(parent = self):
	var player = add_player(Vector3(0, 0, -8), parent)
	player.target.gait = StealthTarget.GAIT_AUTO
	return player
