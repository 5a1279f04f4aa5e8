extends Node3D
## A seeded level: nine rooms at different heights, joined by kerbs, stairs, ramps, narrow doorways,
## doors and ladders, with clutter. Its mesh is baked with Godot's default settings.

const FORMS = ["boxes", "csg", "grid map", "triangle mesh"]
const JOINS = ["kerb", "stairs", "ramp", "doorway", "door", "ladder"]
const SIDE = 3
const ROOM = 7.0
const PASSAGE = 3.0
const BOTTOM = -12.0
const SWING_TIME = 0.5

var form
var rng = RandomNumberGenerator.new()
## The middle of each room's floor.
var rooms = {}
## [kind, middle] for each passage.
var joins = []
var doors = []
## [transform, size] for each box of the level.
var _solids = []
var _gaps = {}


func _init(level_seed):
	rng.seed = level_seed
	form = FORMS[level_seed % FORMS.size()]
	_lay_out()
	for cell in rooms:
		_add_room(cell)
	call("_build_" + form.replace(" ", "_"))
	var geometry = NavigationMeshSourceGeometryData3D.new()
	geometry.add_faces(_faces(), Transform3D.IDENTITY)
	var region = NavigationRegion3D.new()
	region.navigation_mesh = NavigationMesh.new()
	NavigationServer3D.bake_from_source_geometry_data(region.navigation_mesh, geometry)
	add_child(region)


## A free spot in a room. Clutter keeps to the corners.
func spot_in(cell):
	var along = Vector3.RIGHT if rng.randi() % 2 else Vector3.BACK
	return rooms[cell] + along * rng.randf_range(-1.8, 1.8)


func _lay_out():
	rooms[Vector2i.ZERO] = Vector3.ZERO
	var pairs = []
	for at in SIDE * SIDE:
		var cell = Vector2i(at % SIDE, at / SIDE)
		for way in [Vector2i.RIGHT, Vector2i.DOWN]:
			if (cell + way)[(cell + way).max_axis_index()] < SIDE:
				pairs.append([cell, cell + way])
	while rooms.size() < SIDE * SIDE:
		var open = pairs.filter(func(it): return (it[0] in rooms) != (it[1] in rooms))
		var pair = open[rng.randi() % open.size()]
		pairs.erase(pair)
		if pair[1] in rooms:
			pair.reverse()
		var kind = JOINS[rng.randi() % JOINS.size()]
		var rises = {
			"kerb": [0.1, 0.24], "stairs": [0.7, 1.7], "ramp": [0.4, 1.4], "ladder": [2, 3.5]
		}
		var rise = rng.callv("randf_range", rises.get(kind, [0, 0]))
		rise *= -1 if rooms[pair[0]].y > rng.randf_range(-2, 2) else 1
		var place = Vector3(pair[1].x, 0, pair[1].y) * (ROOM + PASSAGE)
		rooms[pair[1]] = place + Vector3.UP * (rooms[pair[0]].y + rise)
		_add_join(kind, pair[0], pair[1])
	for pair in pairs:
		var rise = absf(rooms[pair[0]].y - rooms[pair[1]].y)
		if rise < 1.7:
			_add_join("kerb" if rise < 0.24 else "stairs", pair[0], pair[1])


func _add_join(kind, low, high):
	if rooms[low].y > rooms[high].y:
		return _add_join(kind, high, low)
	var way = Vector3(high.x - low.x, 0, high.y - low.y)
	var rise = rooms[high].y - rooms[low].y
	var width = rng.randf_range(2, 3)
	# Its -Z runs up the passage, from the edge of the lower room.
	var frame = Transform3D(Basis.looking_at(way), rooms[low] + way * ROOM / 2)
	var middle = frame.translated_local(Vector3.FORWARD * PASSAGE / 2)
	_gaps[[low, high - low]] = width
	_gaps[[high, low - high]] = width
	joins.append([kind, middle.origin + Vector3.UP * rise / 2])
	var count = ceili(rise / rng.randf_range(0.17, 0.2)) if kind == "stairs" else 1
	var tread = rng.randf_range(0.27, 0.3) if kind == "stairs" else PASSAGE / 2
	_add_block(middle, Vector2(width, PASSAGE), 0)
	if kind == "ramp":
		var top = Vector3(0, rise, -PASSAGE)
		var foot = Vector3(0, rng.randf_range(0, 0.15), 0)
		var slope = Transform3D(Basis.looking_at(top - foot), (top + foot) / 2)
		var size = Vector3(width, 0.4, top.distance_to(foot))
		_solids.append([frame * slope.translated_local(Vector3.DOWN * 0.2), size])
	elif rise > 0:
		for step in count:
			var depth = tread * (count - step)
			var at = frame.translated_local(Vector3.FORWARD * (PASSAGE - depth / 2))
			_add_block(at, Vector2(width, depth), rise * (step + 1) / count)
	if kind == "ladder":
		var link = NavigationLink3D.new()
		link.transform = middle
		link.start_position = Vector3.BACK * 0.7
		link.end_position = Vector3(0, rise, -0.7)
		add_child(link)
	elif kind in ["doorway", "door"]:
		var gap = rng.randf_range(0.9, 1.2) if kind == "door" else rng.randf_range(1.5, 1.7)
		for side in [-1, 1]:
			var post = middle.translated_local(Vector3.RIGHT * side * (gap + width) / 4)
			_add_block(post, Vector2((width - gap) / 2, 0.2), 3)
		_solids.append([middle.translated(Vector3.UP * 2.6), Vector3(gap, 0.8, 0.2)])
		if kind == "door":
			doors.append(make_door(gap))
			doors[-1].transform = middle
			add_child(doors[-1], true)
	# Half of the passages have an open side to fall off.
	for side in [-1, 1].slice(0, 1 + rng.randi() % 2):
		var wall = middle.translated_local(Vector3.RIGHT * side * (width / 2 + 0.1))
		_add_block(wall, Vector2(0.2, PASSAGE), rise + 2.5)


## A door whose leaf swings towards its -Z, with no script.
static func make_door(width):
	var door = StealthDoor.new()
	door.width = width
	var leaf = AnimatableBody3D.new()
	leaf.name = "Leaf"
	leaf.position.x = -width / 2
	leaf.add_child(
		_collider(Transform3D(Basis(), Vector3(width / 2, 1.1, 0)), Vector3(width, 2.1, 0.05))
	)
	var swing = Animation.new()
	swing.length = SWING_TIME
	swing.track_set_path(swing.add_track(Animation.TYPE_VALUE), "Leaf:rotation:y")
	swing.track_insert_key(0, 0, 0.0)
	swing.track_insert_key(0, SWING_TIME, deg_to_rad(95))
	var player = AnimationPlayer.new()
	player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_PHYSICS
	player.add_animation_library("", AnimationLibrary.new())
	player.get_animation_library("").add_animation("open", swing)
	[leaf, player].map(door.add_child)
	door.animation_player = player
	return door


func _add_room(cell):
	var middle = Transform3D(Basis(), rooms[cell])
	_add_block(middle, Vector2.ONE * ROOM, 0)
	for way in [Vector2i.LEFT, Vector2i.RIGHT, Vector2i.UP, Vector2i.DOWN]:
		var wall = middle * Transform3D(Basis.looking_at(Vector3(way.x, 0, way.y)))
		var gap = _gaps.get([cell, way], 0.0)
		for side in [-1, 1]:
			var at = wall.translated_local(Vector3(side * (gap + ROOM) / 4, 0, 0.1 - ROOM / 2))
			_add_block(at, Vector2((ROOM - gap) / 2, 0.2), 2.5)
		if rng.randf() < 0.7:
			var corner = Vector3(rng.randf_range(1.8, 2.8), 0, rng.randf_range(1.8, 2.8))
			var crate = wall.translated_local(corner).rotated_local(Vector3.UP, rng.randf() * TAU)
			_add_block(crate, Vector2.ONE * rng.randf_range(0.5, 1.1), rng.randf_range(0.15, 1.4))


## A box from the bottom of the level to `height` above `at`.
func _add_block(at, size, height):
	var top = at.origin.y + height
	var middle = Vector3(at.origin.x, (top + BOTTOM) / 2, at.origin.z)
	_solids.append([Transform3D(at.basis, middle), Vector3(size.x, top - BOTTOM, size.y)])


func _faces():
	var faces = PackedVector3Array()
	var cube = BoxMesh.new().get_faces()
	for solid in _solids:
		faces.append_array(solid[0].scaled_local(solid[1]) * cube)
	return faces


static func _collider(at, size):
	var collider = CollisionShape3D.new()
	collider.transform = at
	collider.shape = BoxShape3D.new()
	collider.shape.size = size
	return collider


func _build_boxes():
	for solid in _solids:
		var body = StaticBody3D.new()
		body.add_child(_collider(solid[0], solid[1]))
		add_child(body)


func _build_csg():
	var whole = CSGCombiner3D.new()
	whole.use_collision = true
	for solid in _solids:
		var box = CSGBox3D.new()
		box.transform = solid[0]
		box.size = solid[1]
		whole.add_child(box)
	add_child(whole)


## Each cell has a tile of its own, with the boxes whose middles are in it.
func _build_grid_map():
	var grid = GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	var tiles = {}
	for solid in _solids:
		var cell = grid.local_to_map(solid[0].origin)
		var shape = BoxShape3D.new()
		shape.size = solid[1]
		tiles.get_or_add(cell, []).append_array(
			[shape, solid[0].translated(-grid.map_to_local(cell))]
		)
	for cell in tiles:
		var item = grid.mesh_library.get_last_unused_item_id()
		grid.mesh_library.create_item(item)
		grid.mesh_library.set_item_shapes(item, tiles[cell])
		grid.set_cell_item(cell, item)
	add_child(grid)


func _build_triangle_mesh():
	var collider = CollisionShape3D.new()
	collider.shape = ConcavePolygonShape3D.new()
	collider.shape.set_faces(_faces())
	var body = StaticBody3D.new()
	body.add_child(collider)
	add_child(body)
