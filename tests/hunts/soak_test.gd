extends "res://support/hunt_case.gd"
## An hour among 50 veterans, for `cargo xtask hunts`.

const Stopwatch = preload("res://bench/stopwatch.gd")
const MINUTES = 60
## A search's 30 s may wait for its run to the last known position, which a crowd can hold up.
const USUAL_RUN = 45
const LONGEST_RUN = 120

var guards = []
var player
var _since = {}
var _tally = {stuck = 0, searches = 0, held_up = 0, longest = 0.0}


func test_an_hour_of_provocation_leaves_nothing_behind():
	await build(Building.Kind.TWO_STOREYS, 2, 10)
	for index in 20:
		var cover = StealthCover.new()
		cover.position = open_place()
		add_child(cover)
	guards = range(50).map(_add_veteran)
	player = add_player(open_place())
	player.collision_layer = 0
	player.target.attack_slots = 2
	player.target.footsteps_enabled = true
	player.target.gait = StealthTarget.GAIT_AUTO
	var memory = []
	for minute in MINUTES:
		var end = Engine.get_physics_frames() + 3600
		while Engine.get_physics_frames() < end:
			await _provoke()
		guards.map(func(guard): guard.records.clear())
		memory.append(Stopwatch.resident_kb())
	guards.map(func(guard): guard.brain.revive())
	player.position.y = 500
	await until(func(): return guards.all(func(guard): return guard.brain.state == UNAWARE), 150)
	await _check_that_all_patrol()
	await _check_that_nothing_is_held()
	print("%s; KB after 20, 40 and 60 minutes: %s" % [_tally, [memory[19], memory[39], memory[59]]])
	check(_tally.longest >= 25, "some searches ran their course")
	check(_tally.held_up < _tally.searches / 100.0, "hardly any were held up")
	# The logs are full long before the half hour.
	check_between(memory[-1] - memory[MINUTES / 2], -INF, 1024)


func _add_veteran(_index):
	var guard = add_walker(open_place(), null, "veteran")
	var stops = [guard.body.position]
	while stops.size() < 3:
		var stop = open_place()
		if walk_between(stops[0], stop).get_baked_length() < 25:
			stops.append(stop)
	patrol(guard, stops, 2)
	guard.brain.stuck.connect(func(): _tally.stuck += 1)
	guard.brain.state_changed.connect(_time_search.bind(guard.brain))
	return guard


func _time_search(from, to, _reason, brain):
	if to == SEARCHING:
		_since[brain] = Engine.get_physics_frames()
		_tally.searches += 1
	elif from == SEARCHING:
		var length = (Engine.get_physics_frames() - _since[brain]) * TICK
		_tally.longest = maxf(_tally.longest, length)
		_tally.held_up += int(length > 30 + USUAL_RUN)
		if length > 30 + LONGEST_RUN:
			check(false, "a search took %d s %s" % [length, _describe(brain)])


func _provoke():
	var guard = guards[_random.randi() % guards.size()]
	match _random.randi() % 8:
		0:
			StealthServer.make_noise_at(null, open_place(), 9)
		1:
			StealthServer.make_noise(player, 30)
		2:
			StealthServer.raise_alarm(&"enemies", player.position, 20)
		3:
			guard.brain.knock_out()
			get_tree().create_timer(20, false, true).timeout.connect(guard.brain.revive)
		4:
			guard.brain.report_damage(player)
	player.target.concealed = false
	var way = walk_between(player.position, open_place())
	for tick in mini(way.get_baked_length() / SPEED / TICK, 400):
		player.position = way.sample_baked(tick * SPEED * TICK)
		await ticks(1)
	player.target.concealed = _random.randf() < 0.6
	await seconds(_random.randf_range(1, 20))


func _check_that_all_patrol():
	guards.map(func(guard): guard.records.clear())
	await seconds(240)
	for guard in guards:
		check(guard.count("waypoint_reached") > 1, _describe(guard.brain))


func _describe(brain):
	var lines = Array(brain.get_decision_log()).filter(func(it): return not "QUESTION" in it)
	return "at %s:\n%s" % [brain.get_parent().position, "\n".join(lines.slice(-12))]


## The next two attackers get the slots, and the next searcher gets a mark.
func _check_that_nothing_is_held():
	for guard in guards.slice(2):
		guard.sensor.faction = &"player"
	for guard in guards.slice(0, 2):
		player.position = guard.body.position - guard.body.basis.z
		player.target.concealed = false
		guard.brain.report_damage(player)
		await until(func(): return guard.count("strike_ready") > 0, 1)
	for cover in find_children("*", "StealthCover", false, false):
		var checks = record(cover.checked)
		player.position.y = 500
		guards[0].brain.reset()
		guards[0].body.position = cover.position
		guards[0].brain.search_radius = 2
		guards[0].brain.report_damage(null)
		await until(func(): return not checks.is_empty(), 25)
