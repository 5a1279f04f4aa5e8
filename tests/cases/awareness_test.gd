extends "res://support/level_case.gd"
## Meters, memory, and what a guard cannot know.


func test_each_target_has_its_own_meter_and_the_highest_shows():
	var guard = add_guard()
	var near = add_player(Vector3(0, 0, -4))
	var far = add_player(Vector3(2, 0, -16))
	await seconds(1)
	check(guard.awareness.get_awareness_of(near) > guard.awareness.get_awareness_of(far))
	check(guard.awareness.get_awareness_of(far) > 0)
	check_equal(guard.awareness.awareness, guard.awareness.get_awareness_of(near))
	check_equal(guard.values_of("awareness_changed")[-1], guard.awareness.get_awareness())
	await seconds(3)
	check_equal(guard.values_of("target_detected"), [near, far])
	check_equal(guard.values_of("target_changed"), [near], "it keeps its target on a tie")


func test_with_several_sensors_the_fastest_fill_counts():
	var guard = add_guard()
	var drone = PerceptionSensor.new()
	drone.position = Vector3(0, 1.6, -13)
	guard.body.add_child(drone)
	add_player(Vector3(0, 0, -15))
	check_between(await until_state(guard, ALERT, 4), 1.5, 1.5 + LOOK + 2 * TICK)


func test_the_last_known_position_is_held_for_twelve_seconds():
	var guard = add_guard()
	var player = add_player(Vector3(1, 0, -8))
	check(not guard.awareness.has_last_known_position())
	await seconds(0.5)
	player.position.z = 40
	await seconds(11.8)
	check_near(guard.awareness.get_last_known_position(), Vector3(1, 0, -8), 0.001)
	check_equal(guard.count("target_forgotten"), 0)
	await seconds(0.4)
	check(not guard.awareness.has_last_known_position())
	check_equal(guard.values_of("target_forgotten"), [player])


func test_where_the_player_hides_makes_no_difference_until_it_is_sensed():
	var first = await _trace_of_escape(Vector3(20, 0, 20))
	var second = await _trace_of_escape(Vector3(-15, 0, 25))
	check(first.size() > 100)
	check_equal(first, second)


func test_a_sensor_works_alone_and_so_does_a_sensor_with_an_awareness():
	var guard = add_guard()
	guard.brain.free()
	var player = add_player(Vector3(0, 0, -2.5))
	await seconds(1.6)
	check_equal(guard.values_of("target_detected"), [player])
	guard.awareness.free()
	player.position.z = 30
	await one_look()
	check_equal(guard.values_of("target_lost"), [player])


func test_a_guard_on_a_vehicle_keeps_its_own_eyes():
	var vehicle = add_guard(Vector3.ZERO, Node3D.new())
	vehicle.sensor.sight_enabled = false
	var gunner = add_guard(Vector3.ZERO, Node3D.new(), vehicle.body)
	add_player()
	await seconds(0.5)
	check(gunner.awareness.awareness > 0)
	check_equal(vehicle.awareness.awareness, 0.0)


func test_a_sensor_beside_a_kit_warns_that_it_feeds_nothing():
	var guard = add_guard()
	check_equal(guard.sensor.get_setup_warnings().size(), 0)
	var kit = Node3D.new()
	guard.body.add_child(kit)
	guard.awareness.reparent(kit)
	check_contains(guard.sensor.get_setup_warnings()[0], "does not feed this guard's")


func _trace_of_escape(hiding_place):
	var guard = add_guard()
	guard.brain.random_seed = 7
	var player = add_player()
	await until_state(guard, ALERT, 4)
	player.position = hiding_place
	var trace = []
	for step in 140:
		await seconds(0.25)
		var brain = guard.brain
		trace.append(
			[
				brain.state,
				brain.get_destination(),
				brain.get_look_position(),
				guard.awareness.awareness
			]
		)
	check_equal(guard.brain.state, UNAWARE)
	guard.body.free()
	player.free()
	return trace
