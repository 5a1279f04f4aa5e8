extends "res://support/playtest_case.gd"
## Seeded plays for what-if, and seeded levels for ghost routes. Every third is in 2D.

const RandomLevel = preload("res://support/random_level.gd")
const PRESETS = ["guard", "guard", "veteran", "civilian", "ambusher", "horde"]
## Each with the part that has it, and the least and the most that is tried.
const NUMBERS = {
	sight_range = ["sensor", 8, 20],
	sight_angle = ["sensor", 50, 140],
	close_range = ["sensor", 1, 4],
	range_crouched = ["sensor", 0.3, 0.9],
	fill_time = ["awareness", 0.5, 4],
	suspicious_threshold = ["awareness", 15, 70],
	drain_ratio = ["awareness", 0.3, 1.5],
	lose_sight_time = ["brain", 1, 8],
	calm_time = ["brain", 1, 6],
	alert_radius = ["brain", 2, 30],
}
const WITHIN = 0.1 + 0.001

var rng = RandomNumberGenerator.new()
## How many changes of state have been compared.
var compared = 0
var records = true


## Plays one seed twice, and checks what-if against both plays.
func check_what_if(play_seed, length):
	var first = await _play(play_seed, length, {})
	first.recorder.save(file)
	var same = StealthLab.what_if(file, {})
	var label = "seed %d" % play_seed
	check_equal(same.gaps, [], label)
	_check_agree(_would_be(same), first.changes, INF, label + ", unchanged")

	var numbers = {}
	for count in 2:
		var key = NUMBERS.keys()[rng.randi() % NUMBERS.size()]
		numbers[key] = snappedf(rng.randf_range(NUMBERS[key][1], NUMBERS[key][2]), 0.1)
	var trial = StealthLab.what_if(file, numbers)
	var second = await _play(play_seed, length, numbers)
	var end = INF if trial.same_until == null else trial.same_until
	_check_agree(_would_be(trial), second.changes, end, "%s, %s" % [label, numbers])


## A corridor that patrols cross. Each stays round a corner for long enough to let a ghost by.
## A sentry in the corridor leaves no way past. Returns the goal.
func build_corridor(level_seed, has_sentry):
	rng.seed = level_seed
	is_2d = level_seed % 3 == 2
	var crossings = range(rng.randi_range(1, 3)).map(
		func(it): return 9 + it * 13 + rng.randi_range(0, 1)
	)
	var width = rng.randi_range(2, 4)
	var rows = rock(crossings[-1] + 14, 32)
	carve(rows, Rect2i(1, 14, crossings[-1] + 12, width))
	var sides = crossings.map(func(_it): return rng.randi_range(0, 1))
	for at in crossings.size():
		carve(rows, Rect2i(crossings[at], 3, 2, 26))
		carve(rows, Rect2i(crossings[at], 3 + sides[at] * 24, 8, 2))
	await lay_out(rows)
	for at in crossings.size():
		var x = crossings[at] + 1
		var stops = [Vector2(x + 6, 4 + sides[at] * 24), Vector2(x, 19 - sides[at] * 6)]
		var guard = post_guard(Vector2(x, rng.randf_range(5, 26)), Vector2.UP, stops)
		guard.sensor.sight_range = rng.randf_range(10, 22)
		guard.sensor.sight_angle = rng.randf_range(60, 110)
		guard.brain.waypoint_pause = Vector2(2, rng.randf_range(2, 6))
		guard.brain.random_seed = level_seed * 10 + at + 1
	var middle = 14 + width / 2.0
	if has_sentry:
		var x = crossings[rng.randi() % crossings.size()] + 6
		post_guard(Vector2(x, middle), Vector2.RIGHT).body.name = "Sentry"
	enter_player(Vector2(2, middle))
	target.light_override = rng.randf()
	await ticks(rng.randi_range(5, 30))
	return place(Vector2(crossings[-1] + 12, middle))


## Two guards walk between rooms at many heights, with doors and ladders. Returns the goal.
func build_rooms(level_seed):
	is_2d = false
	await lay_out(["."])
	level.free()
	level = RandomLevel.new(level_seed)
	add_child(level)
	await ticks(10)
	var cells = level.rooms.keys()
	for count in 2:
		var stops = range(3).map(
			func(_it): return level.spot_in(cells[level.rng.randi_range(3, 8)])
		)
		var guard = post_guard(Vector2.ZERO, Vector2.UP)
		guard.body.position = stops[0]
		guard.brain.route = add_route(stops)
		guard.brain.route.reparent(level)
		guard.sensor.sight_range = 10
	enter_player(Vector2.ZERO)
	player.position = level.spot_in(cells[0])
	await ticks(20)
	return level.spot_in(cells[level.rng.randi_range(4, 8)])


## Returns whether there was a route to walk.
func check_ghost_route(goal, label, slides = true):
	var route = StealthLab.find_ghost_route(player, goal)
	if route.found:
		await follow(route, slides)
		check(has_nobody_noticed(), "%s: %s" % [label, route.summary])
		check_near(player.position, goal, 0.8 * (PIXELS if is_2d else 1.0), label)
	return route.found


func _play(play_seed, length, numbers):
	rng.seed = play_seed
	is_2d = play_seed % 3 == 2
	var rows = rock(40, 40)
	carve(rows, Rect2i(1, 1, 38, 38))
	for block in 14:
		var corner = Vector2i(rng.randi_range(0, 3) * 9 + 4, rng.randi_range(0, 3) * 9 + 4)
		carve(rows, Rect2i(corner, Vector2i(rng.randi_range(1, 5), rng.randi_range(1, 5))), "#")
	await lay_out(rows)
	for count in 3:
		var kind = rng.randi() % 4
		var stops = [_lane(), _lane()] if kind < 2 else []
		var guard = post_guard(_lane(), Vector2.from_angle(rng.randf() * TAU), stops, kind == 3)
		StealthProfile.preset(PRESETS[rng.randi() % PRESETS.size()]).apply_to(guard.body)
		guard.sensor.sight_range = 14
		guard.brain.search_time = Vector2(5, 8)
		for key in numbers:
			guard.get(NUMBERS[key][0]).set(key, numbers[key])
	enter_player(_lane())
	player.collision_layer = 0
	var recorder = add_recorder()
	recorder.recording = records
	var start = Engine.get_physics_frames()
	while Engine.get_physics_frames() - start < length / TICK:
		target.crouching = rng.randf() < 0.5
		target.light_override = rng.randf()
		if rng.randf() < 0.1:
			_throw_stone(place(_lane()))
		var to = (
			player.position / PIXELS if is_2d else Vector2(player.position.x, player.position.z)
		)
		await stroll(
			to.move_toward(_lane(), 6), 1.2 if target.crouching else [1.5, 5][rng.randi() % 2]
		)
		await seconds(rng.randf_range(0, 2))
	var changes = []
	for guard in guards:
		for it in guard.records.filter(func(it): return it[0] == "state_changed"):
			var state = ["unaware", "suspicious", "alert", "searching"][it[1][1]]
			changes.append([str(guard.body.get_path()), state, (it[2] - start + 1) * TICK])
	return {recorder = recorder, changes = changes}


func _throw_stone(at):
	StealthServer.call("make_noise_at_2d" if is_2d else "make_noise_at", null, at, 10)


## A point between the blocks.
func _lane():
	var along = rng.randf_range(2, 38)
	var across = rng.randi_range(0, 3) * 9 + 2.0 + rng.randf_range(-0.3, 0.3)
	return Vector2(along, across) if rng.randf() < 0.5 else Vector2(across, along)


func _would_be(trial):
	var known = trial.changes.filter(func(it): return it.exact and it.would_be != null)
	return known.map(func(it): return [it.guard, it.to, it.would_be])


## Each change of either list, up to `end`, must be in the other.
func _check_agree(claimed, real, end, label):
	for pair in [[claimed, real, "claimed", end], [real, claimed, "real", end - WITHIN]]:
		for change in pair[0].filter(func(it): return it[2] <= pair[3]):
			var is_same = func(it): return it.slice(0, 2) == change.slice(0, 2)
			var is_near = func(it): return absf(it[2] - change[2]) <= WITHIN
			var alike = pair[1].filter(is_same)
			check(alike.any(is_near), "%s: %s %s, against %s" % [label, pair[2], change, alike])
			compared += int(pair[2] == "real")
