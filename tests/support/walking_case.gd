extends "res://support/level_case.gd"
## A level case whose guards really walk.


## A guard with a StealthMover, which `mover_of` finds.
func add_walker(at = Vector3.ZERO, body = null, preset = ""):
	var guard = add_guard(at, body)
	guard.body.add_child(StealthMover.new(), true)
	guard.brain.random_seed = get_child_count()
	if preset:
		StealthProfile.preset(preset).apply_to(guard.body)
	return guard


func mover_of(guard):
	return guard.body.get_node("StealthMover")


## A floor of 60 m with a mesh, baked around whatever is in the test already.
func add_ground(at = Vector3.ZERO, size = 60.0):
	add_floor(at, size)
	return add_navigation()


func patrol(guard, points, pause = 0.1):
	guard.brain.waypoint_pause = Vector2(pause, pause)
	guard.brain.route = add_route(points)
	return guard.brain.route


## The distance across the floor.
func gap(guard, point):
	var offset = guard.body.global_position - point
	return Vector2(offset.x, offset.z).length()


func until_at(guard, point, limit_seconds, within = 0.55):
	return await until(func(): return gap(guard, point) <= within, limit_seconds)


## The degrees between where the guard looks and `direction`.
func degrees_off(guard, direction):
	var front = guard.sensor.global_basis.z * (1 if guard.sensor.use_model_front else -1)
	return rad_to_deg(front.angle_to(direction))


## The guard's position at each tick.
func trace(guard, duration):
	var positions = []
	for tick in roundi(duration / TICK):
		await ticks(1)
		positions.append(guard.body.global_position)
	return positions


## Whether a wall or a crate hides `point` from someone who stands at `feet`.
func is_hidden(point, feet):
	var query = PhysicsRayQueryParameters3D.create(feet + Vector3.UP * 1.6, point)
	query.exclude = find_children("*", "CharacterBody3D", true, false).map(
		func(body): return body.get_rid()
	)
	return not get_world_3d().direct_space_state.intersect_ray(query).is_empty()


## Gains the arguments of each emission.
func record(emitted):
	var calls = []
	var keep = func(a = null, b = null, c = null):
		calls.append([a, b, c].filter(func(it): return it != null))
	emitted.connect(keep)
	return calls


## A body of this class with one collider, whose bottom is at its origin.
func make_body(type, shape = CapsuleShape3D.new(), height = 1.8):
	var body = ClassDB.instantiate(type)
	body.set("lock_rotation", true)
	var collider = CollisionShape3D.new()
	collider.shape = shape
	shape.set("radius", 0.3)
	shape.set("height", height)
	shape.set("size", Vector3(0.6, height, 0.6))
	collider.position.y = height / 2
	body.add_child(collider)
	return body


## A wall right across the level at z = 0, with a gap around each of `gaps`, which rise along x.
func add_partition(gaps, width = 2.0, depth = 0.3):
	var from = -30.0
	for x in gaps + [30.0 + width / 2]:
		var to = x - width / 2
		add_box(Vector3((from + to) / 2, 1.5, 0), Vector3(to - from, 3, depth))
		from = x + width / 2


## Four walkers, of whom two set out from each side of z = 0 for the other.
func add_two_each_way():
	var guards = []
	for at in 2:
		guards.append(add_walker(Vector3(at * 1.5 - 6, 0, 6)))
		patrol(guards[-1], [Vector3(at * 2 - 3, 0, -8)], 60)
		guards.append(add_walker(Vector3(3 - at * 1.5, 0, -7)))
		patrol(guards[-1], [Vector3(5 + at * 2, 0, 8)], 60)
	return guards


## Saves now, plays on, loads, and checks that the guards walk again as they did.
func check_replay(guards, duration):
	var bytes = StealthServer.save_state()
	var before = guards.map(func(it): return it.body.transform)
	await seconds(duration)
	var after = guards.map(func(it): return it.body.position)
	for at in guards.size():
		check(before[at].origin.distance_to(after[at]) > 0.2, "it moves")
		guards[at].body.transform = before[at]
	check_equal(StealthServer.load_state(bytes), OK)
	await seconds(duration)
	for at in guards.size():
		check_near(guards[at].body.position, after[at], 0.15)
