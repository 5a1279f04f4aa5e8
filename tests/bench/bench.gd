extends SceneTree
## Prints Wary's benchmarks as Markdown tables. Run it with `cargo xtask bench`.

const Field = preload("res://bench/field.gd")
const Field2D = preload("res://bench/field_2d.gd")
const Building = preload("res://support/building.gd")
const Stopwatch = preload("res://bench/stopwatch.gd")
const Walkers = preload("res://bench/walkers.gd")
const WARM_UP = 8
## Four seconds: long enough for the crowd's meters to fill and for all of it to become Alert.
const TICKS = 240

var _counts = [100, 1000, 10000]


func _initialize():
	await physics_frame
	# So that no look is put off, however many guards there are.
	ProjectSettings.set_setting("wary/budget/rays_per_tick", 1_000_000)
	var parts = ["memory", "crowd", "flat", "gunshot", "lights", "walkers", "growth", "search"]
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--guards="):
			_counts = Array(argument.get_slice("=", 1).split_floats(",")).map(
				func(it): return int(it)
			)
		elif argument.begins_with("--only="):
			parts = parts.filter(func(part): return part in argument.get_slice("=", 1).split(","))
	for part in parts:
		await call("_" + part)
	quit()


func _flat():
	await _crowd(["spread 2D", "crowded 2D"])


func _crowd(layouts = ["spread", "crowded", "crowded bodies"]):
	print("\nCPU ms a tick over the same level with no sensors; 4 targets\n")
	var columns = ["Layout", "Guards", "Level", "plain_10hz", "Wary", "Ratio"]
	columns += ["Wary's worst tick", "Rays a tick", "In sight"]
	print("| %s |\n%s|" % [" | ".join(columns), "|---".repeat(columns.size())])
	for layout in layouts:
		for count in _counts.filter(func(it): return it <= 1000 or not "bodies" in layout):
			var rounds = []
			for repeat in 3 if count > 1000 else 9:
				rounds.append(await _round(layout, count))
			var row = [layout, count]
			row += ["level", "plain", "wary"].map(func(key): return _median(rounds, key))
			row.append(row[-2] / row[-1])
			row += ["worst", "rays"].map(func(key): return _median(rounds, key))
			row += rounds[0].sightings
			print("| %s | %d | %.3f | %.3f | %.3f | %.1f× | %.2f | %d | %d / %d |" % row)


## The contenders run back to back, so that a machine whose speed drifts treats them alike.
func _round(layout, count):
	var runs = {}
	for contender in ["plain_10hz", "nothing", "wary"]:
		var field = (
			Field2D.new(contender, "crowded" in layout, count)
			if "2D" in layout
			else Field.new(contender, "crowded" in layout, count, "bodies" in layout)
		)
		runs[contender] = await _run(field)
	var result = runs.wary
	result.level = runs.nothing.cpu
	result.plain = runs.plain_10hz.cpu - result.level
	result.wary = result.cpu - result.level
	result.sightings = [runs.plain_10hz.sightings, result.sightings]
	return result


func _gunshot():
	print("\nOne gunshot among 1,000 guards: the worst tick of Wary's in the next 4 s, in ms\n")
	print("| Layout | Worst tick | Heard by |\n|---|---|---|")
	for crowded in [false, true]:
		var runs = []
		var hearers = []
		for repeat in 5:
			var field = Field.new("wary", crowded, 1000)
			hearers.clear()
			for target in field.targets:
				target.get_child(1).enabled = false
			for sensor in field.sensors:
				sensor.noise_heard.connect(func(_noise): hearers.append(true))
			var fire = func():
				await _add_navigation(field)
				StealthServer.make_noise_at(
					null, Vector3.UP, StealthServer.get_noise_radius(&"gunshot")
				)
			runs.append(await _run(field, fire))
		print(
			(
				"| %s | %.2f | %d |"
				% ["crowded" if crowded else "spread", _median(runs, "worst"), hearers.size()]
			)
		)


func _lights():
	print("\nCPU ms a tick of the whole level, with 4 targets that each have 3 lamps near\n")
	print("| Lamps | Light measured | Light overridden | Cost of light |\n|---|---|---|---|")
	for count in [50, 500]:
		var runs = {-1.0: [], 1.0: []}
		for repeat in 7:
			for light_override in runs:
				var field = Field.new("wary", false, 0)
				for target in field.targets:
					target.get_child(1).light_override = light_override
				for index in count:
					var lamp = OmniLight3D.new()
					lamp.shadow_enabled = true
					var is_near = index < 3 * field.targets.size()
					lamp.position = (
						Vector3(index % 3 - 1, 3, 0) if is_near else Vector3(index, 3, 300)
					)
					(field.targets[index / 3] if is_near else field).add_child(lamp)
				runs[light_override].append(await _run(field))
		var costs = runs.values().map(func(it): return _median(it, "cpu"))
		print("| %d | %.3f | %.3f | %.3f |" % [count, costs[0], costs[1], costs[0] - costs[1]])


func _walkers():
	var walkers = Walkers.new(self)
	await walkers.compare()


func _growth():
	var walkers = Walkers.new(self)
	await walkers.grow()


func _search():
	print("\nTwenty veterans in offices, each of whom has lost a target of its own, over 20 s\n")
	var columns = ["Rooms", "Patrolling, ms", "Searching, ms", "More", "Worst tick", "Save, KB"]
	print("| %s |\n%s|" % [" | ".join(columns), "|---".repeat(columns.size())])
	for rooms in [10, 32]:
		var building = Building.new(Building.Kind.OFFICES, 1, rooms)
		root.add_child(building)
		remove_meta("mesh")
		await _add_navigation(building)
		await _ticks(TICKS)
		var runs = {false: [], true: []}
		for repeat in 3:
			for searches in runs:
				runs[searches].append(await _run_squad(searches))
		var costs = runs.values().map(func(it): return _median(it, "cpu"))
		var row = [rooms * rooms] + costs + [costs[1] - costs[0]]
		row += [_median(runs[true], "worst"), runs[true][0].sightings / 1000.0]
		print("| %d | %.2f | %.2f | %.2f | %.1f | %d |" % row)
		building.free()
	remove_meta("mesh")


func _run_squad(searches):
	var squad = Node3D.new()
	var pairs = []
	for index in 20:
		var at = Vector3(
			1.5 + index % 5 * 2 * Building.ROOM, 0, 1.5 + index / 5 * 2 * Building.ROOM
		)
		var brain = _add_enemy(squad, at, "CharacterBody3D", "veteran")[2]
		brain.idle_behavior = StealthBrain.IDLE_WANDER
		brain.alert_radius = 0
		brain.lose_sight_time = 0.1
		var target = StealthTarget.new()
		target.concealed = true
		pairs.append([brain, Node3D.new()])
		pairs[-1][1].position = at + Vector3.RIGHT
		pairs[-1][1].add_child(target)
		squad.add_child(pairs[-1][1])
	var provoke = func():
		for pair in pairs if searches else []:
			pair[0].report_damage(pair[1])
	return await _run(squad, provoke, func(): return StealthServer.save_state().size(), 5 * TICKS)


## First, since memory that an earlier part has freed would be reused and not counted.
func _memory():
	var field = Field.new("nothing", false, 1000)
	root.add_child(field)
	for target in field.targets:
		target.add_child(StealthTarget.new())
	await _ticks(WARM_UP)
	var before = Stopwatch.resident_kb()
	for guard in field.guards:
		var brain = StealthBrain.new()
		guard.get_child(0).add_child(PerceptionSensor.new())
		guard.add_child(AwarenessComponent.new())
		guard.add_child(brain)
	await _ticks(WARM_UP)
	# Every guard sees every target come and go, which makes the largest kind of log.
	for guard in field.guards:
		var sensor = guard.get_child(0).get_child(0)
		sensor.close_range = 1000
		sensor.sight_mask = 0
		guard.get_child(1).fill_time = 1000
	for blink in 60:
		for target in field.targets:
			target.get_child(1).concealed = blink % 2 == 0
		await _ticks(7)
	assert(field.guards[0].get_child(2).get_decision_log().size() == 300)
	var each = (Stopwatch.resident_kb() - before) / 1000.0
	print(
		"\nMemory for a guard's three nodes with a full log: ",
		"%.1f KB" % each if before else "unknown here"
	)
	field.free()


func _run(field, prepare = null, count = field.count_sightings, ticks = TICKS):
	root.add_child(field)
	await _ticks(WARM_UP)
	if prepare:
		await prepare.call()
	var monitored = Performance.has_custom_monitor(&"Wary/Tick (ms)")
	var run = {"worst": 0.0, "rays": 0.0, "cpu": -Stopwatch.cpu_ms()}
	for tick in ticks:
		await physics_frame
		if monitored:
			run.worst = maxf(run.worst, Performance.get_custom_monitor(&"Wary/Tick (ms)"))
			run.rays += Performance.get_custom_monitor(&"Wary/Rays") / ticks
	run.cpu = (run.cpu + Stopwatch.cpu_ms()) / ticks
	run.sightings = count.call()
	field.free()
	await physics_frame
	return run


## Returns its sensor, awareness, brain and mover.
func _add_enemy(parent, at, type, preset):
	var enemy = ClassDB.instantiate(type)
	enemy.position = at
	if enemy is CharacterBody3D:
		var collider = CollisionShape3D.new()
		collider.shape = CapsuleShape3D.new()
		collider.shape.radius = 0.35
		collider.position.y = 1.0
		enemy.add_child(collider)
	var parts = [
		PerceptionSensor.new(), AwarenessComponent.new(), StealthBrain.new(), StealthMover.new()
	]
	parts.map(enemy.add_child)
	StealthProfile.preset(preset).apply_to(enemy)
	parts[0].position.y = 1.6
	parts[2].waypoint_pause = Vector2.ZERO
	parent.add_child(enemy)
	return parts


func _add_navigation(field):
	if not has_meta("mesh"):
		var mesh = NavigationMesh.new()
		mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
		var geometry = NavigationMeshSourceGeometryData3D.new()
		NavigationServer3D.parse_source_geometry_data(mesh, geometry, field)
		NavigationServer3D.bake_from_source_geometry_data(mesh, geometry)
		set_meta("mesh", mesh)
	var region = NavigationRegion3D.new()
	region.navigation_mesh = get_meta("mesh")
	field.add_child(region)
	await _ticks(WARM_UP)


func _ticks(count):
	for tick in count:
		await physics_frame


func _median(runs, key):
	return Stopwatch.median(runs.map(func(run): return run[key]))
