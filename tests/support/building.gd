extends Node3D
## A seeded level to hunt in: offices on one storey or two, or a warehouse full of shelves.

enum Kind { OFFICES, TWO_STOREYS, WAREHOUSE }

const ROOM = 7.0
const STOREY = 3.4
const DOOR = 1.8

var _random = RandomNumberGenerator.new()
var _rooms: int
var _storeys: int


## It is `rooms` rooms wide and deep.
func _init(kind, level_seed, rooms = 7):
	_random.seed = level_seed
	_rooms = rooms
	_storeys = 2 if kind == Kind.TWO_STOREYS else 1
	for storey in _storeys:
		var side = rooms * ROOM
		_add_box(Vector3(side / 2, storey * STOREY - 0.1, side / 2), Vector3(side, 0.2, side))
		for room in rooms * rooms:
			var corner = Vector3(room % rooms * ROOM, storey * STOREY, room / rooms * ROOM)
			if kind == Kind.WAREHOUSE:
				_add_shelves(corner)
			else:
				_add_office(corner)
			if storey > 0 and room % 5 == 2:
				var ladder = NavigationLink3D.new()
				ladder.start_position = corner + Vector3(1.2, 0.3 - STOREY, 1.2)
				ladder.end_position = corner + Vector3(1.2, 0.3, 1.8)
				add_child(ladder)


## A place on the floor, which may be inside furniture.
func any_place(random):
	var across = func(): return random.randf_range(1, _rooms * ROOM - 1)
	return Vector3(across.call(), random.randi_range(0, _storeys - 1) * STOREY, across.call())


## Each room has a door to the north or the west, so that all are joined, and some have both.
func _add_office(corner):
	var sure = _random.randi_range(0, 1) if corner.x > 0 and corner.z > 0 else int(corner.z > 0)
	for side in 2:
		var along = Vector3.RIGHT if side else Vector3.BACK
		if (corner.z if side else corner.x) == 0:
			continue
		var door = _random.randf_range(0.6, ROOM - DOOR - 0.6)
		var is_open = side == sure or _random.randf() < 0.4
		for ends in [[0, door], [door + DOOR, ROOM]] if is_open else [[0, ROOM]]:
			var middle = corner + along * (ends[0] + ends[1]) / 2 + Vector3.UP * 1.6
			_add_box(middle, along * (ends[1] - ends[0]) + Vector3(0.2, 3.2, 0.2))
	if _random.randf() < 0.5:
		var at = Vector3(_random.randf_range(3, 4), 1, _random.randf_range(3, 4))
		_add_box(corner + at, Vector3(1.6, 2, 1.6))


func _add_shelves(corner):
	var size = Vector3(4.8, 2.6, 1.2) if _random.randf() < 0.5 else Vector3(1.2, 2.6, 4.8)
	var across = Vector3.BACK if size.x > size.z else Vector3.RIGHT
	for side in [-1.75, 1.75]:
		_add_box(corner + Vector3(ROOM / 2, 1.3, ROOM / 2) + across * side, size)


func _add_box(at, size):
	var body = StaticBody3D.new()
	var collider = CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = size
	body.position = at
	body.add_child(collider)
	add_child(body)
