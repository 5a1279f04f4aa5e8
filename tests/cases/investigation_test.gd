extends "res://support/level_case.gd"
## What a Suspicious guard does about a noise: turn, hold, investigate, give up.

const SPOT = Vector3(0, 0, 5)

var guard


func test_a_few_footsteps_and_then_silence_are_forgiven():
	guard = add_guard()
	for step in 3:
		_noise(6)
		await seconds(0.5)
	check_equal(guard.brain.get_look_position(), SPOT)
	# 1.6 s to drain from 30 to 10, then 3 s of calm.
	check_near(await until_state(guard, UNAWARE, 6), 4.6 - 0.5, 3 * TICK)
	check_equal(guard.count("destination_changed"), 0)


func test_a_further_noise_after_the_hold_is_investigated():
	guard = add_guard()
	_noise(6)
	await seconds(3.2)
	_noise(6)
	await ticks(1)
	check_equal(guard.values_of("destination_changed"), [SPOT])
	check(not guard.brain.is_running())


func test_a_loud_noise_is_investigated_after_the_hold_for_one_search_budget():
	guard = add_guard()
	guard.brain.search_time = Vector2(8, 8)
	_noise(20)
	check_between(await until(guard.brain.has_destination, 4), 2, 3 + 2 * TICK)
	guard.body.position = SPOT
	check_near(await until_state(guard, UNAWARE, 10), 8, 0.25)
	check_equal(guard.states(), [SUSPICIOUS, UNAWARE])


func test_the_budget_waits_for_a_long_walk_but_not_for_a_guard_that_is_held_up():
	for metres in [34.5, 5.0]:
		guard = add_guard()
		guard.brain.search_time = Vector2(3, 3)
		guard.brain.stuck_time = 60
		StealthServer.make_noise_at(null, Vector3(0, 0, 35), 40)
		await until(guard.brain.has_destination, 4)
		var creep = func():
			guard.body.position.z = minf(guard.body.position.z + TICK, metres + 0.01)
			return guard.brain.state == UNAWARE
		check_near(await until(creep, 50), metres + (3 if metres > 30 else 13), 0.25)
		guard.body.free()


func test_thrown_stones_cannot_pin_it_for_ever():
	guard = add_guard(Vector3(0, 0, 4.8))
	guard.brain.noise_reaction = StealthBrain.NOISE_INVESTIGATE
	guard.brain.search_time = Vector2(5, 5)
	var throw_until = func(state):
		if Engine.get_physics_frames() % 30 == 0:
			_noise(14)
		return guard.brain.state == state
	await until(throw_until.bind(SUSPICIOUS), 1)
	check_between(await until(throw_until.bind(UNAWARE), 20), 2 + 5 + 3, 3 + 5 + 4.7)
	check_between(
		await until(throw_until.bind(SUSPICIOUS), 10), 5, 7, "it ignores the spot for 10 s"
	)
	check_contains(guard.log_text(), "ignoring noises")


func _noise(radius):
	StealthServer.make_noise_at(null, SPOT, radius)
