extends Node
## Rooms of 12 m with a crate in each and a doorway in every wall, and four running targets.
##
## In 3D it is one triangle mesh, as an imported level is. In 2D it is seen from above.

const ROOM = 12.0
const DOOR = 2.5
const METRE = 32.0

var targets = []
var is_2d: bool
var _rooms: int
var _solids: Array[Rect2] = []
var _random = RandomNumberGenerator.new()
var _clock: float = 0.0


func _init(flat, rooms):
	is_2d = flat
	_rooms = rooms
	_random.seed = 1
	for index in (rooms + 1) * (rooms + 1):
		var cell = Vector2(index % (rooms + 1), index / (rooms + 1))
		for axis in [0, 1].filter(func(it): return cell[it] < rooms):
			_add_wall(cell * ROOM, axis, int(cell[1 - axis]) % rooms != 0)
		if cell[cell.max_axis_index()] < rooms:
			_solids.append(Rect2(cell * ROOM + Vector2(_random.randf_range(2, 9), 2), Vector2.ONE))
	call("_build_2d" if is_2d else "_build_3d")
	for index in 4:
		targets.append(add_character(2))
	_physics_process(0.0)


func _physics_process(delta: float) -> void:
	_clock += delta
	for index: int in targets.size():
		var room: Vector2 = (
			(Vector2(0.25 + index % 2 / 2.0, 0.25 + index / 2 / 2.0) * _rooms).floor()
		)
		var at: Vector2 = (room + Vector2.ONE / 2) * ROOM + Vector2.from_angle(_clock * 0.6) * 2.5
		targets[index].position = place(at)


## The position of a point of the plan, which is in metres.
func place(point: Vector2) -> Variant:
	return point * METRE if is_2d else Vector3(point.x, 0, point.y)


func on_plan(body):
	return body.position / METRE if is_2d else Vector2(body.position.x, body.position.z)


## The name of a node's class in this level's dimension.
func twin(type, suffix_3d = ""):
	return type + ("2D" if is_2d else suffix_3d)


func add_character(layer):
	var body = ClassDB.instantiate(twin("CharacterBody", "3D"))
	var collider = ClassDB.instantiate(twin("CollisionShape", "3D"))
	collider.shape = CircleShape2D.new() if is_2d else CapsuleShape3D.new()
	collider.shape.radius = 0.3 * (METRE if is_2d else 1.0)
	if is_2d:
		body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	else:
		collider.shape.height = 1.8
		collider.position.y = 0.9
	body.collision_layer = layer
	body.add_child(collider)
	add_child(body)
	return body


## A place in each of three rooms that share a corner.
func patrol():
	var first = Vector2(_random.randi() % (_rooms - 1), _random.randi() % (_rooms - 1))
	var rooms = [Vector2.ZERO, Vector2.RIGHT, Vector2.ONE, Vector2.DOWN]
	rooms.remove_at(_random.randi() % 4)
	var within = func(): return Vector2(_random.randf_range(2, 10), _random.randf_range(4, 10))
	return rooms.map(func(room): return place((first + room) * ROOM + within.call()))


func is_astray(body):
	var is_in = func(solid): return solid.grow(0.1).has_point(on_plan(body))
	return not is_2d and absf(body.position.y) > 0.5 or _solids.any(is_in)


func _add_wall(from, axis, has_door):
	var along = Vector2.DOWN if axis else Vector2.RIGHT
	var door = _random.randf_range(3, ROOM - 2 - DOOR)
	for span in [[0, door], [door + DOOR, ROOM]] if has_door else [[0, ROOM]]:
		_solids.append(Rect2(from + along * span[0], along * (span[1] - span[0])).grow(0.15))


func _build_3d():
	var faces = PackedVector3Array()
	var boxes = _solids.map(
		func(it): return AABB(place(it.position), place(it.size) + Vector3.UP * 2.5)
	)
	for index in _rooms * _rooms:
		var corner = Vector3(index % _rooms * ROOM, -1, index / _rooms * ROOM)
		boxes.append(AABB(corner, Vector3(ROOM, 1, ROOM)))
	var cube = BoxMesh.new().get_faces()
	for box in boxes:
		faces.append_array(Transform3D(Basis.from_scale(box.size), box.get_center()) * cube)
	var shape = ConcavePolygonShape3D.new()
	shape.set_faces(faces)
	var body = StaticBody3D.new()
	body.shape_owner_add_shape(body.create_shape_owner(body), shape)
	var geometry = NavigationMeshSourceGeometryData3D.new()
	geometry.add_faces(faces, Transform3D.IDENTITY)
	var region = NavigationRegion3D.new()
	region.navigation_mesh = NavigationMesh.new()
	NavigationServer3D.bake_from_source_geometry_data(region.navigation_mesh, geometry)
	[body, region].map(add_child)


func _build_2d():
	var geometry = NavigationMeshSourceGeometryData2D.new()
	geometry.add_traversable_outline(_outline(Rect2(0, 0, _rooms * ROOM, _rooms * ROOM)))
	for solid in _solids:
		var body = StaticBody2D.new()
		var shape = RectangleShape2D.new()
		shape.size = place(solid.size)
		body.position = place(solid.get_center())
		body.shape_owner_add_shape(body.create_shape_owner(body), shape)
		add_child(body)
		geometry.add_obstruction_outline(_outline(solid))
	var region = NavigationRegion2D.new()
	region.navigation_polygon = NavigationPolygon.new()
	region.navigation_polygon.agent_radius = 0.5 * METRE
	NavigationServer2D.bake_from_source_geometry_data(region.navigation_polygon, geometry)
	add_child(region)


func _outline(box):
	var corners = [Vector2.ZERO, Vector2.RIGHT, Vector2.ONE, Vector2.DOWN]
	return PackedVector2Array(corners.map(func(it): return place(box.position + it * box.size)))
