extends "res://support/hunt_case.gd"
## The search: the last known position, then hiding places, within a hard budget.

const LAST_SEEN = Vector3(0, 0, -8)
const CRATES = [Vector3(3, 0, -8), Vector3(-3, 0, -8), Vector3(0, 0, -11), Vector3(3, 0, -12)]


func test_it_checks_the_last_known_position_and_then_two_or_three_marked_spots():
	var marks = _add_crates(true)
	add_ground()
	var counts = {}
	for random_seed in [1, 2, 3, 4, 5]:
		var guard = _add_searcher()
		guard.brain.random_seed = random_seed
		var stops = await _search([guard])
		check_near(stops[0][0], LAST_SEEN, 0.01)
		var spots = stops[0].slice(1)
		counts[spots.size()] = true
		for spot in spots:
			check(spot in marks and spots.count(spot) == 1)
		check_equal(guard.count("stuck"), 0)
		guard.body.free()
	check(counts.size() == 2 and counts.has_all([2, 3]), str(counts))


func test_without_marks_it_finds_hidden_spots_on_the_mesh():
	_add_crates(false)
	add_ground()
	var guard = _add_searcher()
	var spots = (await _search([guard]))[0].slice(1)
	check_between(spots.size(), 2, 3)
	for spot in spots:
		check(is_hidden(spot + Vector3.UP * 0.9, LAST_SEEN))
		check_between(spot.distance_to(LAST_SEEN), 2, 10)
	check_equal(guard.count("stuck"), 0)


func test_guards_that_search_together_take_different_spots():
	var marks = _add_crates(true)
	add_ground()
	for are_marked in [true, false]:
		var guards = [_add_searcher(), _add_searcher(Vector3(2, 0, 0))]
		var stops = await _search(guards)
		var spots = stops[0].slice(1) + stops[1].slice(1)
		check(stops[0].size() > 1 and stops[1].size() > 1)
		for spot in spots:
			check_equal(spots.count(spot), 1)
		check_equal(spots.filter(func(it): return it in marks).size(), 4 if are_marked else 0)
		for guard in guards:
			check_equal(guard.count("stuck"), 0)
			guard.body.free()
		for cover in find_children("*", "StealthCover", false, false):
			cover.enabled = false


func test_a_search_finds_a_player_who_crouches_behind_the_only_crate():
	add_box(Vector3(0, 0.7, -13), Vector3(2, 1.4, 2), "Crate")
	add_ground()
	var guard = _add_searcher()
	var player = await _lose([guard])
	player.position = Vector3(0, 0, -14.6)
	player.target.crouching = true
	player.target.gait = StealthTarget.GAIT_STILL
	await until_state(guard, ALERT, 15)
	check_equal(guard.reasons()[-1], "reacquired")


func test_in_the_open_it_looks_all_round_until_the_budget_is_used_up():
	add_ground()
	var guard = _add_searcher()
	await _lose([guard])
	var quarters = {}
	for second in 24 * 4:
		await seconds(0.25)
		quarters[posmod(roundi(guard.body.rotation.y / (PI / 2)), 4)] = true
	check_equal(guard.brain.state, SEARCHING)
	check(quarters.size() >= 3)
	check_near(await until_state(guard, SUSPICIOUS, 2), 1, 0.05)
	check_equal(guard.words_of("barked")[-1], "giving_up")


func test_its_gaze_swings_about_the_way_that_it_walks():
	add_box(Vector3(2, 1, 0), Vector3(0.4, 2, 30))
	add_ground()
	var guard = _add_searcher()
	await _lose([guard])
	guard.brain.investigate(Vector3(4, 0, 0))
	await seconds(1)
	var angles = []
	for tick in 180:
		await ticks(1)
		var way = mover_of(guard).get_velocity()
		angles.append(rad_to_deg(way.signed_angle_to(-guard.body.basis.z, Vector3.UP)))
	check_near(angles.max(), 35, 3)
	check_near(angles.min(), -35, 3)


func test_noises_redirect_a_search_but_never_extend_it():
	add_ground()
	var guard = _add_searcher()
	await _lose([guard])
	for side in [1, -1, 1, -1]:
		StealthServer.make_noise_at(null, LAST_SEEN + Vector3(3 * side, 0, 0), 14)
		await seconds(0.1)
		check_near(guard.brain.get_destination(), LAST_SEEN + Vector3(3 * side, 0, 0), 0.01)
		await seconds(5.9)
	check_near(await until_state(guard, SUSPICIOUS, 2), 1, 0.05)


func test_it_never_sets_out_for_a_mark_that_no_path_leads_to():
	add_box(Vector3(6, 2, -8), Vector3(4, 4, 4), "Tower")
	_add_cover(Vector3(7, 4, -8))
	add_ground()
	var guard = _add_searcher()
	await _lose([guard])
	check_near(await until_state(guard, SUSPICIOUS, 26), 25, 0.05)
	check(guard.values_of("destination_changed").all(func(it): return it.y < 1))


func test_it_finishes_its_plan_after_it_has_forgotten():
	var marks = _add_crates(true)
	add_ground()
	var guard = _add_searcher()
	guard.awareness.memory_time = 4.5
	await _lose([guard])
	await seconds(1)
	check(not guard.awareness.has_last_known_position())
	guard.records.clear()
	await until_state(guard, SUSPICIOUS, 25)
	check(guard.values_of("destination_changed").filter(func(it): return it in marks).size() >= 2)


func test_where_the_player_hides_makes_no_difference():
	_add_crates(false)
	add_ground()
	var traces = []
	for hideout in [Vector3(28, 0, 28), Vector3(-28, 0, 28)]:
		var guard = _add_searcher()
		guard.brain.random_seed = 3
		var player = await _lose([guard])
		player.position = hideout
		traces.append(await trace(guard, 20))
		guard.body.free()
		player.free()
	for tick in range(0, 1200, 60):
		check_near(traces[0][tick], traces[1][tick], 0.1)


func test_three_guards_find_most_who_hide_near_by():
	await build(Building.Kind.OFFICES, 3, 5)
	check_between(await share_found(Runner.NEAR, 3, 6, "guard"), 0.6, 1)


func test_it_goes_on_the_way_that_the_target_was_running():
	for side in [-1, 1]:
		add_box(Vector3(side * 6, 1, -3), Vector3(1, 2, 3), "Crate")
	add_ground()
	for side in [-1, 1]:
		var guard = _add_searcher(Vector3(0, 0, 5))
		var player = add_player(Vector3(-side, 0, -3))
		await until_state(guard, ALERT, 5)
		player.drift = Vector3(side * 4, 0, 0)
		await seconds(0.3)
		player.target.enabled = false
		await until(func(): return "checking" in guard.words_of("remarked"), 20)
		check(guard.brain.get_destination().x * side > 4, str(guard.brain.get_destination()))
		guard.body.free()
		player.free()


func test_it_follows_a_ladder_but_not_through_a_locked_door():
	add_box(Vector3(-6, 1.5, -8), Vector3(8, 3, 8), "Loft")
	add_partition([0])
	add_ground()
	var ladder = NavigationLink3D.new()
	ladder.start_position = Vector3(-1.2, 0.3, -8)
	ladder.end_position = Vector3(-2.8, 3.3, -8)
	var door = StealthDoor.new()
	door.width = 2
	door.locked = true
	[ladder, door].map(add_child)
	var checks = [Vector3(-6, 3, -8), Vector3(2, 0, 1)].map(
		func(at): return record(_add_cover(at).checked)
	)
	var guard = _add_searcher(Vector3(3, 0, -4))
	guard.brain.search_radius = 14
	var stops = (await _search([guard]))[0]
	check_equal(checks, [[[guard.body]], []])
	check(stops.all(func(it): return it.z < 0), str(stops))
	check_equal(guard.words_of("remarked").slice(0, 2), ["checking", "nothing_here"])


func test_it_runs_all_the_way_to_the_last_known_position_before_its_time_starts():
	add_ground()
	var guard = _add_searcher(Vector3(0, 0, 28))
	guard.brain.search_time = Vector2(3, 3)
	await _lose([guard])
	check_near(await until_at(guard, LAST_SEEN, 6), 4.9, 0.3)
	check_near(await until_state(guard, SUSPICIOUS, 4), 3, 0.1)


func test_a_search_plays_on_from_a_save_as_it_would_have():
	_add_crates(false)
	add_ground()
	var guards = [_add_searcher(), _add_searcher(Vector3(6, 0, -14))]
	await _lose(guards)
	await seconds(3)
	await check_replay(guards, 12)


func _add_searcher(at = Vector3.ZERO):
	var guard = add_walker(at)
	guard.brain.search_time = Vector2(25, 25)
	return guard


func _add_cover(at):
	var cover = StealthCover.new()
	cover.position = at
	add_child(cover)
	return cover


## Returns the spot behind each crate.
func _add_crates(are_marked):
	var spots = []
	for at in CRATES:
		add_box(at + Vector3.UP * 0.7, Vector3(1.2, 1.4, 1.2), "Crate")
		spots.append(at + (at - LAST_SEEN).normalized() * 1.6)
		if are_marked:
			_add_cover(spots[-1])
	return spots


## The guards are hit from LAST_SEEN by a player who then vanishes. Returns once they search.
func _lose(guards):
	await ticks(3)
	var player = add_player(LAST_SEEN)
	for guard in guards:
		guard.brain.report_damage(player)
	player.position.x = 500
	await until_state(guards[0], SEARCHING, 5)
	return player


## Where each guard goes in a whole search.
func _search(guards):
	var player = await _lose(guards)
	var before = guards.map(func(guard): return guard.count("destination_changed") - 1)
	await until_state(guards[0], SUSPICIOUS, 26)
	player.free()
	return range(guards.size()).map(
		func(at): return guards[at].values_of("destination_changed").slice(before[at])
	)
