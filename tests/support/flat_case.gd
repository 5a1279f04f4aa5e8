extends "res://support/test_case.gd"
## The base of tests in 2D. Places are given in metres, with Y down the screen.

const Guard = preload("res://support/guard.gd")
const Tiles = preload("res://support/tiles.gd")
const UNAWARE = StealthBrain2D.UNAWARE
const SUSPICIOUS = StealthBrain2D.SUSPICIOUS
const ALERT = StealthBrain2D.ALERT
const SEARCHING = StealthBrain2D.SEARCHING

## A 2D node below the test itself would be below a 3D one.
var level = Node2D.new()
var _changed = []


func _ready():
	add_child(level)


func _exit_tree():
	for key in _changed:
		ProjectSettings.set_setting(key, ProjectSettings.property_get_revert(key))


func set_2d(key, value):
	_changed.append("wary/2d/" + key)
	ProjectSettings.set_setting(_changed[-1], value)


func is_side_view():
	return ProjectSettings.get_setting("wary/2d/view") == 1


func at(x, y):
	var squash = 1.0 if is_side_view() else ProjectSettings.get_setting("wary/2d/vertical_scale")
	return Vector2(x, y * squash) * ProjectSettings.get_setting("wary/2d/pixels_per_meter")


func metres(pixels):
	return pixels / at(1, 1)


func add(type, properties = {}, parent = level):
	var node = ClassDB.instantiate(type)
	for key in properties:
		node.set(key, properties[key])
	parent.add_child(node, true)
	return node


func add_shape(body, size, place = Vector2.ZERO):
	var shape = RectangleShape2D.new()
	shape.size = size
	return add("CollisionShape2D", {shape = shape, position = place}, body)


## Its collider is square, which catches on corners as a round one does not.
func new_body(place, type = "CharacterBody2D"):
	var body = ClassDB.instantiate(type)
	body.position = place
	if body is CollisionObject2D and is_side_view():
		add_shape(body, at(0.6, 1.8), at(0, -0.9))
	elif body is CollisionObject2D:
		add_shape(body, at(0.6, 0.6))
	return body


func add_guard(place = Vector2.ZERO, type = "CharacterBody2D"):
	var guard = Guard.new(new_body(place, type))
	guard.sensor.position = at(0, -1.6 if is_side_view() else 0.0)
	guard.brain.random_seed = 3
	level.add_child(guard.body, true)
	return guard


func add_walker(place = Vector2.ZERO, stops = [], type = "CharacterBody2D"):
	var guard = add_guard(place, type)
	add("StealthMover2D", {}, guard.body)
	if stops:
		guard.brain.route = add("StealthRoute2D")
		guard.brain.waypoint_pause = Vector2.ZERO
		for stop in stops:
			add("Marker2D", {position = stop}, guard.brain.route)
	return guard


func mover_of(guard):
	return guard.body.get_node("StealthMover2D")


## It is lit and silent, and counts as walking.
func add_player(place, parent = level):
	var body = new_body(place)
	body.name = "Player"
	var usual = {light_override = 1, gait = StealthTarget2D.GAIT_WALK, footsteps_enabled = false}
	add("StealthTarget2D", usual, body)
	parent.add_child(body, true)
	return body


func target_of(player):
	return player.get_node("StealthTarget2D")


func add_wall(x, y, width, height, type = "StaticBody2D"):
	var wall = ClassDB.instantiate(type)
	wall.name = "Wall"
	wall.position = at(x + width / 2.0, y + height / 2.0)
	add_shape(wall, at(width, height))
	level.add_child(wall, true)
	return wall


## See tiles.gd for the letters. A tile is 1 m.
func add_tiles(rows):
	var layer = Tiles.paint(rows, Vector2i(at(1, 1)))
	level.add_child(layer, true)
	return layer


func one_look():
	await seconds(0.25)


func until_at(guard, place, limit):
	var is_there = func(): return metres(guard.body.position - place).length() < 0.6
	return await until(is_there, limit)


func until_state(guard, state, limit):
	return await until(func(): return guard.brain.state == state, limit)


func record(source):
	var emitted = []
	source.connect(func(first = null, _second = null, _third = null): emitted.append(first))
	return emitted
