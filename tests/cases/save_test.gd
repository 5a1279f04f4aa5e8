extends "res://support/level_case.gd"
## Quick-saving and loading.

const FIXTURE = "res://fixtures/save_format_1.res"

var level
var guards
var player


func test_a_game_loaded_mid_search_plays_on_exactly_as_the_unsaved_one():
	await _build()
	await _play_until_mid_search()
	await _check_that_loads_play_on_exactly(400, _build.bind(true))
	check_equal(guards[0].brain.state, UNAWARE)


func test_guards_loaded_as_they_dodge_each_other_play_on_exactly():
	for wait in [1.0, 1.6, 2.1]:
		await _build_crossing()
		await seconds(wait)
		var turns_aside = func(guard):
			var mover = guard.body.get_child(-1)
			var path = mover.get_remaining_path()
			return mover.get_velocity().angle_to(path[0] - guard.body.position) > 0.1
		await until(func(): return guards.any(turns_aside), 1)
		await _check_that_loads_play_on_exactly(60, _build_crossing)
		level.free()


func test_a_load_signals_what_differs_without_a_bark():
	var guard = add_guard()
	player = add_player()
	await until_state(guard, ALERT, 4)
	var alert = StealthServer.save_state()
	player.position.z = 40
	await until_state(guard, UNAWARE, 33)
	guard.records.clear()
	player.position.z = -8
	StealthServer.load_state(alert)
	check_equal(
		[guard.brain.state, guard.awareness.awareness, guard.brain.get_target()],
		[ALERT, 100.0, player]
	)
	await one_look()
	check_equal(guard.arguments_of("state_changed"), [[UNAWARE, ALERT, &"load"]])
	check_equal([guard.words_of("pose_changed"), guard.words_of("barked")], [["combat"], []])
	check_equal(
		[guard.values_of("target_seen"), guard.values_of("target_changed")], [[player], [player]]
	)


func test_a_spawned_guard_is_matched_by_its_save_id_and_one_that_is_gone_is_reported():
	var spawned = add_guard()
	spawned.brain.save_id = "reinforcement 1"
	var doomed = add_guard(Vector3(50, 0, 0))
	var doomed_path = str(doomed.body.get_path())
	player = add_player()
	player.target.save_id = "hero"
	await until_state(spawned, ALERT, 4)
	var bytes = StealthServer.save_state()
	for node in [spawned.body, doomed.body, player]:
		node.free()
	var elsewhere = Node3D.new()
	add_child(elsewhere)
	spawned = add_guard(Vector3.ZERO, null, elsewhere)
	spawned.brain.save_id = "reinforcement 1"
	player = add_player(Vector3(0, 0, -8), elsewhere)
	player.target.save_id = "hero"
	expect_warning("skipped 1 in the save that are not in the game: " + doomed_path)
	check_equal(StealthServer.load_state(bytes), OK)
	check_equal(StealthServer.get_skipped_on_load(), PackedStringArray([doomed_path]))
	check_equal([spawned.brain.state, spawned.brain.get_target()], [ALERT, player])


func test_a_guard_whose_target_is_gone_searches_and_calms_down():
	var guard = add_guard()
	player = add_player()
	await until_state(guard, ALERT, 4)
	var bytes = StealthServer.save_state()
	player.free()
	expect_warning("skipped 1")
	StealthServer.load_state(bytes)
	await until_state(guard, UNAWARE, 33)
	check_equal([guard.count("target_seen"), guard.count("target_lost")], [1, 1])


func test_evidence_that_was_found_stays_found():
	var guard = add_guard()
	var corpse = StealthEvidence.new()
	corpse.position.z = -5
	add_child(corpse)
	await until_state(guard, ALERT, 1)
	await until_state(guard, UNAWARE, 33)
	var bytes = StealthServer.save_state()
	corpse.active = false
	corpse.active = true
	StealthServer.load_state(bytes)
	await seconds(1)
	check_equal(guard.brain.state, UNAWARE)


func test_bad_bytes_get_one_error_and_change_nothing():
	var guard = add_guard()
	var calm = StealthServer.save_state()
	guard.brain.report_damage(null)
	var newer = calm.duplicate()
	newer[4] = 2
	var huge = calm.duplicate()
	huge.resize(65 << 20)
	var cases = [
		[calm.slice(0, -1), "damaged", ERR_FILE_CORRUPT],
		[newer, "update Wary", ERR_FILE_UNRECOGNIZED],
		[huge, "larger than 64 MB", ERR_INVALID_DATA],
		[PackedByteArray(), "not a save", ERR_FILE_UNRECOGNIZED],
		[null, "not a save", ERR_FILE_UNRECOGNIZED],
		[var_to_bytes_with_objects(Resource.new()), "not a save", ERR_FILE_UNRECOGNIZED],
	]
	for case in cases:
		expect_error(case[1])
		check_equal(StealthServer.load_state(case[0]), case[2])
		check_equal(guard.brain.state, ALERT)


func test_two_guards_with_one_save_id_get_an_error():
	add_guard().brain.save_id = "twin"
	add_guard().brain.save_id = "twin"
	expect_error('save_id "twin" is already in use')
	check(StealthServer.save_state().size() > 0)


func test_a_save_of_format_1_still_loads():
	await _build()
	var fixture = load(FIXTURE)
	for index in _bodies().size():
		_bodies()[index].transform = fixture.get_meta("bodies")[index]
	check_equal(StealthServer.load_state(fixture.get_meta("bytes")), OK)
	check_equal(guards.map(func(it): return it.brain.state), [SEARCHING, SEARCHING, SUSPICIOUS])
	check_equal(guards[0].brain.get_target(), player)
	check_near(guards[0].awareness.get_last_known_position(), Vector3(0, 0, -8), 0.01)
	await until(func(): return guards.all(func(it): return it.brain.state == UNAWARE), 40)


func test_saving_and_loading_pass_over_what_is_queued_for_deletion():
	await _build()
	guards[0].brain.report_damage(player)
	await ticks(1)
	guards[2].body.queue_free()
	var bytes = StealthServer.save_state()
	var old = guards[0]
	level.queue_free()
	level = Node3D.new()
	add_child(level)
	guards = range(2).map(func(_index): return add_guard(Vector3.ZERO, null, level))
	for index in 2:
		guards[index].brain.save_id = "guard %d" % index
	player = add_player(Vector3(0, 0, -8), level)
	player.target.save_id = "player"
	old.brain.reset()
	check_equal(StealthServer.load_state(bytes), OK)
	check_equal([guards[0].brain.state, guards[0].brain.get_target()], [ALERT, player])
	check_equal(old.brain.state, UNAWARE)


## Two guards who will see the player, and one on patrol who will only be called.
func _build(in_reverse = false):
	level = Node3D.new()
	level.name = "Level"
	add_child(level)
	add_box(Vector3(0, -0.5, 0), Vector3(50, 1, 50), "Floor", null, level)
	for at in [Vector3(4, 1, -11), Vector3(-4, 1, -12), Vector3(0, 1, -15), Vector3(-5, 1, -5)]:
		add_box(at, Vector3(2, 2, 2), "Crate", null, level)
	add_navigation().reparent(level)
	guards = [null, null, null]
	for index in [2, 1, 0] if in_reverse else [0, 1, 2]:
		guards[index] = add_guard(
			[Vector3.ZERO, Vector3(3, 0, 0), Vector3(0, 0, 8)][index], Node3D.new(), level
		)
		guards[index].brain.save_id = "guard %d" % index
		guards[index].body.add_child(StealthMover.new())
	guards[2].sensor.sight_enabled = false
	guards[2].brain.route = add_route([Vector3(5, 0, 8), Vector3(-5, 0, 8)])
	guards[2].brain.route.reparent(level)
	player = add_player(Vector3(0, 0, -8), level)
	player.target.save_id = "player"
	await ticks(5)


## Six guards whose routes all cross one spot.
func _build_crossing():
	level = Node3D.new()
	level.name = "Level"
	add_child(level)
	add_box(Vector3(0, -0.5, 0), Vector3(20, 1, 20), "Floor", null, level)
	add_navigation().reparent(level)
	guards = []
	for index in 6:
		var start = Vector3.FORWARD.rotated(Vector3.UP, index) * (3 + index / 10.0)
		guards.append(add_guard(start, Node3D.new() if index % 2 else null, level))
		guards[-1].body.add_child(StealthMover.new())
		guards[-1].body.get_child(-1).unchecked_distance = 0.1
		guards[-1].brain.route = add_route([-start, start])
		guards[-1].brain.route.reparent(level)
	player = add_player(Vector3(0, 0, 100), level)
	await ticks(5)


## First in the same level, then in a new one from `rebuild`.
func _check_that_loads_play_on_exactly(steps, rebuild):
	var bytes = StealthServer.save_state()
	var bodies = _bodies().map(func(body): return body.transform)
	var unsaved = await _trace(steps)
	check(unsaved[0][1] != unsaved[-1][1], "the guards walk")
	for rebuilt in [false, true]:
		if rebuilt:
			level.free()
			await rebuild.call()
			# A new mesh is read from the engine at first, and then from a copy, which rounds otherwise.
			await seconds(0.3)
		# Physics keeps a body in its old place for a tick, where it might shove another.
		var movers = level.find_children("*", "StealthMover", true, false)
		movers.map(func(it): it.enabled = false)
		for index in bodies.size():
			_bodies()[index].transform = bodies[index]
		await ticks(2)
		movers.map(func(it): it.enabled = true)
		check_equal(StealthServer.load_state(bytes), OK)
		var loaded = await _trace(steps)
		var differing = range(loaded.size()).filter(func(at): return loaded[at] != unsaved[at])
		check(
			differing.is_empty(),
			str(differing.slice(0, 1).map(func(at): return [at, loaded[at], unsaved[at]]))
		)


func _play_until_mid_search():
	await until_state(guards[1], ALERT, 4)
	await until_state(guards[0], ALERT, 4)
	player.position.z = 100
	await until_state(guards[0], SEARCHING, 5)
	await seconds(3)


func _bodies():
	return guards.map(func(it): return it.body) + [player]


func _trace(steps):
	var trace = []
	for step in steps:
		await ticks(6)
		var facts = func(it):
			return [it.brain.state, it.awareness.awareness, it.brain.get_destination()]
		trace.append([guards.map(facts), guards.map(func(it): return it.body.transform)])
	return trace
