extends "res://support/level_case.gd"
## A game hour of spawning, freeing, noise and retuning, half of it in a crowd.

const PROPS = [
	"StealthEvidence",
	"OmniLight3D",
	"StealthCover",
	"StealthLightZone",
	"StealthSoftCover",
	"StealthSurface",
	"StealthExposure"
]
const Stopwatch = preload("res://bench/stopwatch.gd")
const MOST_OF_EACH = 5

var random = RandomNumberGenerator.new()
var guards = []
var players = []
var props = []
var states_reached = {}


func test_an_hour_leaves_no_error_no_leak_and_flat_memory():
	random.seed = 1
	# Long ticks keep the hour short, the more so with the unoptimised library.
	Engine.time_scale = 20 if OS.is_debug_build() else 3
	add_floor(Vector3.ZERO, 50)
	add_wall(-4)
	add_navigation()
	var footprints = []
	for quarter in 4:
		var bystanders = add_bystanders() if quarter % 2 else []
		for second in 900:
			for act in 2:
				_act()
			await seconds(1)
		for node in guards.map(func(it): return it.body) + players + props + bystanders:
			node.free()
		guards = []
		players = []
		props = []
		await ticks(2)
		footprints.append(
			[Performance.get_monitor(Performance.OBJECT_COUNT), Stopwatch.resident_kb()]
		)
	check_equal(states_reached.size(), 4)
	check_equal(footprints[3][0], footprints[1][0], "objects")
	check(
		footprints[3][1] - footprints[1][1] < 512,
		"KB in memory after each quarter: %s" % [footprints]
	)


func _act():
	var at = Vector3(random.randf_range(-20, 20), 0, random.randf_range(-20, 20))
	var guard = _any(guards)
	var player = _any(players)
	match random.randi() % 10:
		0:
			_spawn_guard(at)
		1:
			_keep(players, add_player(at))
			players[-1].target.light_override = -1
			players[-1].target.footsteps_enabled = true
		2:
			var prop = ClassDB.instantiate(_any(PROPS))
			prop.position = at
			add_child(prop)
			_keep(props, prop)
		3:
			StealthServer.make_noise_at(player, at, random.randf() * 40)
		4 when player:
			player.position = at
			player.target.crouching = random.randf() < 0.5
		5 when guard:
			StealthProfile.preset(_any(StealthProfile.get_preset_names())).apply_to(guard.body)
			guard.sensor.sight_range = random.randf() * 30
		6 when guard:
			guard.brain.report_damage(player)
			guard.brain.log_event("line %d" % random.randi())
		7 when guard:
			remove_child(guard.body)
			guard.brain.reset()
			add_child(guard.body)
		8 when players:
			players.pop_at(random.randi() % players.size()).free()
		9 when random.randf() < 0.1:
			StealthServer.load_state(StealthServer.save_state())


func _spawn_guard(at):
	if guards.size() == MOST_OF_EACH:
		guards.pop_front().body.free()
	var guard = add_guard(at)
	guard.body.add_child(StealthMover.new())
	guard.brain.state_changed.connect(func(_from, to, _reason): states_reached[to] = true)
	guards.append(guard)


func _keep(list, node):
	list.append(node)
	if list.size() > MOST_OF_EACH:
		list.pop_front().free()


func _any(list):
	return list[random.randi() % list.size()] if list else null
