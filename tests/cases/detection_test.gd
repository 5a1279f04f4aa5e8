extends "res://support/level_case.gd"
## The numbers that a designer can say out loud.

## Light, crouching, speed, then the range and the distances for Suspicious and Alert.
const DISTANCES = [
	[1.0, false, 1.5, 18.0, 16.47, 13.24],
	[1.0, false, 4.0, 27.0, 24.29, 18.63],
	[1.0, true, 1.5, 9.0, 7.49, 4.81],
	[1.0, true, 4.0, 13.5, 10.87, 6.14],
	[0.0, false, 1.5, 10.8, 9.09, 5.81],
	[0.0, false, 4.0, 16.2, 13.18, 7.42],
	[0.0, true, 1.5, 5.4, 3.81, 1.56],
	[0.0, true, 4.0, 8.1, 5.29, 1.12],
]


func test_the_eight_distances():
	for row in DISTANCES:
		await _check_approach(row, TICK)


func test_the_same_distances_at_30_and_120_ticks_a_second():
	for rate in [30, 120]:
		Engine.physics_ticks_per_second = rate
		await ticks(2)
		for row in [DISTANCES[0], DISTANCES[7]]:
			await _check_approach(row, 1.0 / rate)


func test_the_same_distances_under_time_scale():
	for time_scale in [0.5, 2.0]:
		Engine.time_scale = time_scale
		await ticks(2)
		await _check_approach(DISTANCES[3], TICK * time_scale)


func test_close_and_bright_fills_in_one_and_a_half_seconds():
	var guard = add_guard()
	add_player(Vector3(0, 0, -2.5))
	check_between(await until_state(guard, ALERT, 3), 1.5, 1.5 + 3 * TICK)


func test_the_edge_of_the_range_in_the_dark_fills_in_four_seconds():
	var guard = add_guard()
	add_player(Vector3(0, 0, -10.79)).target.light_override = 0.0
	check_between(await until_state(guard, ALERT, 6), 3.99, 4.0 + 3 * TICK)


func test_the_meter_takes_twice_as_long_to_empty_as_to_fill():
	var guard = add_guard()
	var player = add_player(Vector3(0, 0, -2.5))
	await seconds(1.0)
	player.position.z = 30
	await until(func(): return not guard.sensor.can_see(player), 1)
	var filled_for = guard.awareness.awareness / 100.0 * 1.5
	var emptied_in = await until(func(): return guard.awareness.awareness == 0.0, 5)
	check_near(emptied_in, 2 * filled_for, 2 * TICK)


func test_a_meter_that_sight_never_raised_drains_at_twelve_and_a_half():
	var guard = add_guard()
	guard.brain.report_damage(add_player(Vector3(0, 0, 30)))
	await seconds(2.0)
	check_near(guard.awareness.awareness, 75.0, 0.5)


func test_freezing_in_the_outer_third_gets_away():
	await _check_freezing(12.0, false, 1.0)


func test_freezing_and_crouching_gets_away_from_six_metres_in_the_light():
	await _check_freezing(6.0, true, 1.0)


func test_freezing_and_crouching_gets_away_from_three_and_a_half_in_the_dark():
	await _check_freezing(3.5, true, 0.0)


func test_escaping_takes_22_to_32_seconds():
	var guards = []
	for index in 12:
		var guard = add_guard(Vector3(100 * index, 0, 0))
		guard.brain.random_seed = index + 1
		guards.append([guard, add_player(Vector3(100 * index, 0, -5))])
	await seconds(3)
	for pair in guards:
		check_equal(pair[0].brain.state, ALERT)
		pair[1].position.z = 40
	var hidden_at = Engine.get_physics_frames()
	await seconds(33)
	var times = []
	for pair in guards:
		check_equal(pair[0].states(), [SUSPICIOUS, ALERT, SEARCHING, SUSPICIOUS, UNAWARE])
		var calm = pair[0].records.filter(func(it): return it[0] == "became_unaware")
		times.append((calm[0][2] - hidden_at) * TICK)
		check_between(times[-1], 22, 32 + LOOK)
	check(times.max() - times.min() > 3, "different seeds search for different times")


func test_with_every_range_factor_at_one_the_range_is_fixed():
	var guard = add_guard()
	for factor in ["range_in_dark", "range_crouched", "range_still", "range_running"]:
		guard.sensor.set(factor, 1.0)
	var player = add_player(Vector3(0, 0, -17.97))
	player.target.light_override = 0.0
	player.target.crouching = true
	player.target.gait = StealthTarget.GAIT_STILL
	check_near(guard.sensor.get_detection_range(player), 18.0, 0.001)
	check_between(await until_state(guard, ALERT, 6), 3.99, 4.0 + 3 * TICK)


func test_the_range_can_be_the_base_times_the_light_level():
	var guard = add_guard()
	guard.sensor.range_in_dark = 0.0
	guard.sensor.range_still = 1.0
	var player = add_player()
	player.target.gait = StealthTarget.GAIT_STILL
	player.target.light_override = 0.5
	check_near(guard.sensor.get_detection_range(player), 9.0, 0.001)
	player.target.crouching = true
	player.target.gait = StealthTarget.GAIT_RUN
	check_near(guard.sensor.get_detection_range(player), 18 * 0.5 * 0.5 * 1.5, 0.001)
	player.target.light_override = 0.0
	check_near(guard.sensor.get_detection_range(player), 3.0, 0.001, "down to the close range")
	guard.sensor.range_in_light = 1.5
	player.target.light_override = 1.0
	check_near(guard.sensor.get_detection_range(player), 18 * 1.5 * 0.5 * 1.5, 0.001)


func _check_approach(row, tick):
	var guard = add_guard()
	var player = add_player(Vector3(0, 0, -30))
	player.target.gait = StealthTarget.GAIT_AUTO
	player.target.light_override = row[0]
	player.target.crouching = row[1]
	player.drift = Vector3(0, 0, row[2])
	var at = {}
	guard.brain.state_changed.connect(func(_from, to, _reason): at[to] = -player.position.z)
	await seconds(0.2)
	check_near(guard.sensor.get_detection_range(player), row[3], 0.001, str(row))
	await until_state(guard, ALERT, 25)
	var lateness = row[2] * (LOOK + tick)
	check_between(at.get(SUSPICIOUS, NAN), row[4] - lateness - 0.005, row[4] + 0.005, str(row))
	check_between(at.get(ALERT, NAN), row[5] - lateness - 0.005, row[5] + 0.005, str(row))
	guard.body.free()
	player.free()


## The player walks across the view until the guard turns, reacts, and then keeps still.
func _check_freezing(distance, crouch, light):
	var guard = add_guard()
	var player = add_player(Vector3(-0.5, 0, -distance))
	player.target.gait = StealthTarget.GAIT_AUTO
	player.target.light_override = light
	player.drift = Vector3(1.0, 0, 0)
	await until_state(guard, SUSPICIOUS, 3)
	await seconds(0.25)
	player.drift = Vector3.ZERO
	player.target.crouching = crouch
	await until_state(guard, UNAWARE, 10)
	check_equal(guard.states(), [SUSPICIOUS, UNAWARE])
