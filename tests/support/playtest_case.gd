extends "res://support/walking_case.gd"
## A level case that builds the same level in 3D or from above, out of rows of text.
##
## "#" is a wall and "." is floor, each 1 m square. Places are given in metres, as a Vector2.

const Tiles = preload("res://support/tiles.gd")
const PIXELS = 32.0
const FILE = "user://playtest_%d.waryrec"

var is_2d = false
var level
var player
var target
var guards = []
var file = FILE % OS.get_process_id()


# Wary starts with its first node, a tick later than it takes in others. Two plays must start alike.
func _ready():
	add_child(StealthTarget.new())
	get_child(0).queue_free()


func _exit_tree():
	DirAccess.remove_absolute(file)


## Takes away the last level, and waits until the new one has its mesh.
func lay_out(rows):
	if level:
		level.free()
		await ticks(6)
	guards = []
	level = Node2D.new() if is_2d else Node3D.new()
	level.name = "Level"
	add_child(level)
	if is_2d:
		level.add_child(Tiles.paint(rows, Vector2i.ONE * PIXELS))
	else:
		var size = Vector3(rows[0].length(), 1, rows.size())
		add_box(Vector3(size.x, -1, size.z) / 2, size, "Floor", null, level)
		for z in rows.size():
			for wall in RegEx.create_from_string("#+").search_all(rows[z]):
				var length = wall.get_string().length()
				var middle = Vector3(wall.get_start() + length / 2.0, 1.5, z + 0.5)
				add_box(middle, Vector3(length, 3, 1), "Wall", null, level)
		add_navigation().reparent(level)
	await ticks(10)


## Solid rock of this size, from which `carve` takes rooms.
func rock(width, depth):
	return range(depth).map(func(_row): return "#".repeat(width))


func carve(rows, area, letter = "."):
	for z in range(area.position.y, area.end.y):
		rows[z] = (
			rows[z].left(area.position.x) + letter.repeat(area.size.x) + rows[z].substr(area.end.x)
		)


func place(metres):
	return metres * PIXELS if is_2d else Vector3(metres.x, 0, metres.y)


func add_part(type, parent):
	var node = ClassDB.instantiate(type + ("2D" if is_2d else ""))
	parent.add_child(node, true)
	return node


## One with `stops` walks them. One with none holds its post, and one that is fixed has no mover.
func post_guard(at, facing, stops = [], is_fixed = false):
	var guard = Guard.new(_body_2d() if is_2d else null)
	guard.body.position = place(at)
	guard.body.rotation = facing.angle() if is_2d else Vector3.UP * facing.angle_to(Vector2.UP)
	guard.brain.random_seed = guards.size() + 1
	level.add_child(guard.body, true)
	if not is_fixed:
		add_part("StealthMover", guard.body)
	if stops:
		guard.brain.route = add_part("StealthRoute", level)
		for stop in stops:
			var marker = Marker2D.new() if is_2d else Marker3D.new()
			marker.position = place(stop)
			guard.brain.route.add_child(marker)
	guards.append(guard)
	return guard


## It is lit, and its gait and its steps are real.
func enter_player(at):
	player = _body_2d() if is_2d else make_body("CharacterBody3D")
	player.name = "Player"
	player.position = place(at)
	target = add_part("StealthTarget", player)
	target.light_override = 1.0
	level.add_child(player)


func add_recorder():
	var recorder = StealthRecorder.new()
	level.add_child(recorder, true)
	return recorder


## Takes the player straight to a place, through anything.
func stroll(to, speed = 1.5):
	var stride = speed * TICK * (PIXELS if is_2d else 1.0)
	while player.position != place(to):
		player.position = player.position.move_toward(place(to), stride)
		await ticks(1)


## Walks a ghost route as a player's body would, or else is carried along it.
func follow(route, slides = true):
	var time = 0.0
	for leg in range(1, route.points.size()):
		target.crouching = route.crouching[leg]
		while time + TICK / 2 < route.times[leg]:
			time += TICK
			var share = inverse_lerp(route.times[leg - 1], route.times[leg], time)
			var wanted = route.points[leg - 1].lerp(route.points[leg], minf(share, 1))
			if slides:
				player.velocity = (wanted - player.position) / TICK
				player.velocity = player.velocity.limit_length(2.0 * (PIXELS if is_2d else 1.0))
				player.move_and_slide()
			else:
				player.position = wanted
			await ticks(1)


func has_nobody_noticed():
	return guards.all(func(it): return it.states().is_empty())


func _body_2d():
	var body = CharacterBody2D.new()
	body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	var collider = CollisionShape2D.new()
	collider.shape = CircleShape2D.new()
	collider.shape.radius = 0.35 * PIXELS
	body.add_child(collider)
	return body
