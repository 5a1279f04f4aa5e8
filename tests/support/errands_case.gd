extends "res://support/walking_case.gd"
## A case that sends several guards from room to room of a random level at once, and times each leg.

const RandomLevel = preload("res://support/random_level.gd")
const WALKERS = 3
const LEGS = 2
## A leg is on time within this many times its path's length over its speed.
const ALLOWANCE = 1.5

var mode = StealthMover.MODE_WALK
var legs = 0
## These have a line for each leg that ended so.
var late = []
var failed = []
var fallen = []

var _walking = 0


func walk_level(level_seed):
	var level = RandomLevel.new(level_seed)
	add_child(level)
	var cells = level.rooms.keys()
	var guards = []
	for index in WALKERS:
		var cell = cells.pop_at(level.rng.randi() % cells.size())
		guards.append([_add_any_body(level, level.spot_in(cell)), cell])
	# One more stands at its post in a passage.
	var passages = level.joins.filter(func(it): return it[0] in ["doorway", "kerb"])
	if passages:
		_add_any_body(level, passages[0][1] + Vector3.UP * 0.15)
	await seconds(0.5)
	_walking = WALKERS
	for guard in guards:
		_run_errands(level, guard[0], guard[1], "level %d (%s)" % [level_seed, level.form])
	while _walking > 0:
		await ticks(1)
	level.free()


## Prints every leg that was not on time, and checks that at least `share` of them were.
func check_legs(share):
	for line in late + failed + fallen:
		print(line)
	var counts = [legs, late.size(), failed.size(), fallen.size()]
	print("%d legs: %d late, %d not arrived, %d fallen" % counts)
	check_equal(fallen, [])
	check_between(1.0 - float(late.size() + failed.size()) / legs, share, 1)


func _add_any_body(level, at):
	var kind = level.rng.randi() % 5
	var shape = CylinderShape3D.new() if kind == 1 else CapsuleShape3D.new()
	var body = make_body("RigidBody3D" if kind == 0 else "CharacterBody3D", shape)
	shape.radius = level.rng.randf_range(0.25, 0.36)
	var guard = add_guard(at, body, level)
	body.add_child(StealthMover.new(), true)
	mover_of(guard).mode = mode
	# Physics would push a rigid body back from a step or a fellow, so the manual has it frozen.
	body.set("freeze", mode == StealthMover.MODE_CROWD)
	body.set_meta("kind", "%s %s" % [body.get_class(), shape.get_class()])
	guard.brain.random_seed = level.rng.randi()
	return guard


func _run_errands(level, guard, cell, title):
	for leg in LEGS:
		var others = level.rooms.keys().filter(func(it): return it != cell)
		cell = others[level.rng.randi() % others.size()]
		await _walk_leg(level, guard, level.spot_in(cell), title)
	_walking -= 1


func _walk_leg(level, guard, to, title):
	var map = get_world_3d().navigation_map
	var path = NavigationServer3D.map_get_path(map, guard.body.position, to, true)
	var length = 0.0
	for at in path.size() - 1:
		length += path[at].distance_to(path[at + 1])
	var expected = length / mover_of(guard).walk_speed
	var time = 0.0
	var is_opening = func(door):
		var is_shut = not door.open or door.animation_player.is_playing()
		return is_shut and gap(guard, door.position) < 1.2
	guard.brain.go_to(to)
	while guard.brain.has_order() and time < 3 * expected + 30:
		var tick = await _next_tick()
		time += 0.0 if level.doors.any(is_opening) else tick
	legs += 1
	var at = guard.body.position
	var joins = level.joins.duplicate()
	joins.sort_custom(func(a, b): return a[1].distance_to(at) < b[1].distance_to(at))
	var line = "%s: %s took %.1f s for %.1f m" % [title, guard.body.get_meta("kind"), time, length]
	var on_mesh = NavigationServer3D.map_get_closest_point(map, at)
	if at.y < on_mesh.y - 1.5 or at.y < level.rooms.values().map(func(it): return it.y).min() - 1:
		fallen.append("%s and fell near the %s" % [line, joins[0][0]])
	elif guard.brain.has_order() or at.distance_to(to) > 1.5:
		var last_lines = "; ".join(guard.brain.get_decision_log().slice(-3))
		failed.append(
			(
				"%s and stopped near the %s at %v: %s"
				% [line, joins[0][0], at - joins[0][1], last_lines]
			)
		)
	elif mode == StealthMover.MODE_CROWD and absf(at.y - to.y) > 0.05:
		failed.append("%s and stands %.2f m off the floor" % [line, at.y - to.y])
	elif time > ALLOWANCE * expected:
		late.append(line)
