extends RefCounted
## Whole enemies that walk through rooms.gd, beside the same written by hand.

const Rooms = preload("res://bench/rooms.gd")
const Stopwatch = preload("res://bench/stopwatch.gd")
const RIVALS = [preload("res://bench/plain_walker.gd"), preload("res://bench/plain_walker_2d.gd")]
const MODES = {walk = StealthMover.MODE_WALK, crowd = StealthMover.MODE_CROWD}
## Each run warms up for this many ticks, and is then timed for as many.
const TICKS = 240
const ROUNDS = 3

var _tree: SceneTree


func _init(tree):
	_tree = tree


func compare():
	print("\n1,000 enemies in 100 rooms: CPU ms a tick over the empty level\n")
	_print_head(["Level", "Scene", "Mode", "Rival", "Wary", "Ratio", "Pace", "Astray"])
	# 2D has one physics engine, so once is enough.
	var is_jolt = "Jolt" in ProjectSettings.get_setting("physics/3d/physics_engine")
	for is_2d in [false, true] if is_jolt else [false]:
		for scene in ["patrol", "chase"]:
			var runs = await _medians(["nobody", "rival"] + MODES.keys(), [is_2d, scene, 1000, 10])
			for mode in MODES:
				var costs = [runs.rival, runs[mode]].map(func(it): return it.cpu - runs.nobody.cpu)
				var row = ["2D" if is_2d else "3D", scene, mode] + costs + [costs[0] / costs[1]]
				row += [runs[mode].pace / runs.rival.pace, runs[mode].astray]
				print("| %s | %s | %s | %.1f | %.1f | %.1f× | %.2f | %d |" % row)


func grow():
	print("\nTen times the patrols in ten times the rooms, and a shot that they all hear\n")
	_print_head(["Mode", "Enemies", "CPU ms", "MB", "Worst tick over the median, with a shot"])
	# Freed memory is used again, so only the most that the process has held says anything.
	var kb_before = Stopwatch.resident_kb()
	for size in [[100, 3], [1000, 10], [10000, 32]]:
		var runs = await _medians(["nobody"] + MODES.keys(), [false, "patrol"] + size, 1)
		var shots = await _medians(MODES.keys(), [false, "shot"] + size, 1 if size[1] > 10 else 3)
		for mode in MODES:
			var mb = (runs[mode].kb - kb_before) / 1024.0
			var row = [mode, size[0], runs[mode].cpu - runs.nobody.cpu, mb]
			print("| %s | %d | %.2f | %.0f | %.1f× |" % (row + [shots[mode].spike]))


func _print_head(columns):
	print("| %s |\n%s|" % [" | ".join(columns), "|---".repeat(columns.size())])


## The contenders take turns, so that a machine whose speed drifts treats them alike.
func _medians(contenders, setup, rounds = ROUNDS):
	var runs = {}
	for repeat in rounds:
		for contender in contenders:
			runs.get_or_add(contender, []).append(await callv("_run", [contender] + setup))
	for contender in contenders:
		var medians = {}
		for key in runs[contender][0]:
			medians[key] = Stopwatch.median(runs[contender].map(func(run): return run[key]))
		runs[contender] = medians
	return runs


func _run(contender, is_2d, scene, count, rooms):
	var level = Rooms.new(is_2d, rooms)
	_tree.root.add_child(level)
	for target in level.targets if contender in MODES else []:
		target.add_child(ClassDB.instantiate(level.twin("StealthTarget")))
	for tick in 30:
		await _tree.physics_frame
	var run = {pace = 0.0, cpu = 0.0}
	var enemies = range(0 if contender == "nobody" else count).map(
		_add_enemy.bind(level, contender)
	)
	await _play(level, enemies, scene, 0, TICKS)
	if scene == "shot":
		StealthServer.make_noise(level.targets[0], 30 * rooms)
	var lengths = []
	for start in range(TICKS, 2 * TICKS, 60):
		var places = enemies.map(func(it): return level.on_plan(it[0]))
		run.cpu -= Stopwatch.cpu_ms() / TICKS
		lengths += await _play(level, enemies, scene, start, 60)
		run.cpu += Stopwatch.cpu_ms() / TICKS
		for index in enemies.size():
			run.pace += places[index].distance_to(level.on_plan(enemies[index][0]))
	run.kb = Stopwatch.resident_kb()
	run.spike = lengths.max() / float(Stopwatch.median(lengths))
	run.astray = enemies.slice(0, 1000).filter(func(it): return level.is_astray(it[0])).size()
	level.free()
	await _tree.physics_frame
	return run


## Returns how long each tick took on the clock. In a chase, each enemy is hit once a second.
func _play(level, enemies, scene, start, ticks):
	var lengths = []
	for tick in range(start, start + ticks):
		for index in range(tick % 60, enemies.size() if scene == "chase" else 0, 60):
			enemies[index][1].report_damage(level.targets[index % 4])
		var before = Time.get_ticks_usec()
		await _tree.physics_frame
		lengths.append(Time.get_ticks_usec() - before)
	return lengths


## Returns its body, and what is told of damage.
func _add_enemy(index, level, contender):
	var stops = level.patrol()
	var body = level.add_character(4)
	body.position = stops[0]
	if contender == "rival":
		body.set_script(RIVALS[int(level.is_2d)])
		body.start(stops, level.targets, index)
		return [body, body]
	var types = ["PerceptionSensor", "AwarenessComponent", "StealthBrain", "StealthMover"]
	var parts = (types + ["StealthRoute"]).map(func(it): return ClassDB.instantiate(level.twin(it)))
	for stop in stops:
		var marker = ClassDB.instantiate(level.twin("Marker", "3D"))
		marker.position = stop
		parts[4].add_child(marker)
	level.add_child(parts[4])
	parts[0].position.y = 0.0 if level.is_2d else 1.6
	parts[2].route = parts[4]
	parts[2].waypoint_pause = Vector2.ZERO
	parts[3].mode = MODES[contender]
	parts.slice(0, 4).map(body.add_child)
	return [body, parts[2]]
