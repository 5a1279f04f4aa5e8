extends "res://support/level_case.gd"
## Wary's rays get the answers that a game's own would, among shapes of every kind.

signal guards_looked

const EYES = 80
const REACH = 14.0

var _random = RandomNumberGenerator.new()
var _sensors = []
var _players = []


func test_answers_agree_among_shapes_of_every_kind():
	for place in [Vector3.ZERO, Vector3(10_000, -50, -10_000)]:
		for level_seed in 4:
			var level = _add_crowd(place, level_seed)
			for index in 24:
				_add_solid(level, _any_shape(index), "Solid%d" % index)
			await _check_answers(level)
			level.free()


func test_a_lone_one_sided_face_blocks_from_its_front_whichever_way_it_faces():
	var level = _add_crowd()
	var quad = QuadMesh.new()
	quad.size = Vector2(5, 5)
	var blocked = await _check_answers(level)
	for turn in 40:
		var face = _add_solid(level, quad.create_trimesh_shape(), "Face")
		blocked += await _check_answers(level, 1)
		face.free()
	check(blocked > 50, "the faces were in the way: %d" % blocked)


func test_a_change_to_the_level_counts_in_the_same_tick():
	var level = _add_crowd()
	var wall = add_box(Vector3(0, 2, 5), Vector3(12, 4, 0.4), "Wall", null, level)
	var collider = wall.get_child(0)
	var changes = [
		func(): wall.position.z = -5,
		func(): collider.disabled = true,
		func(): collider.disabled = false,
		func(): collider.shape.size.x = 20,
		func(): wall.collision_layer = 4,
		func(): wall.collision_layer = 1,
		func(): wall.name = "Gate",
		func(): wall.free(),
	]
	await _check_answers(level)
	for change in changes:
		change.call()
		await _check_answers(level, 1)


func test_a_disabled_shape_of_a_solid_body_blocks_nothing():
	var level = _add_crowd()
	var wall = add_box(Vector3(0, 2, 5), Vector3(4, 4, 0.4), "Wall", null, level)
	var open_door = wall.get_child(0).duplicate()
	open_door.position.x = 4
	open_door.disabled = true
	wall.add_child(open_door)
	check(await _check_answers(level) > 0)


func test_a_floor_of_any_kind_hides_nothing():
	var plane = PlaneMesh.new()
	plane.size = Vector2(100, 100)
	plane.subdivide_width = 3
	for shape in [WorldBoundaryShape3D.new(), plane.create_trimesh_shape()]:
		var level = _add_crowd()
		level.get_node("Floor").get_child(0).shape = shape
		level.get_node("Floor").position.y = 0
		add_box(Vector3(0, 2, 5), Vector3(4, 4, 0.4), "Wall", null, level)
		check(await _check_answers(level) > 0)
		level.free()


func test_csg_grid_maps_and_moving_bodies_block():
	var level = _add_crowd()
	var arch = CSGBox3D.new()
	arch.name = "Arch"
	arch.size = Vector3(6, 4, 1)
	arch.position = Vector3(0, 2, -6)
	arch.use_collision = true
	var doorway = CSGBox3D.new()
	doorway.operation = CSGShape3D.OPERATION_SUBTRACTION
	doorway.size = Vector3(2, 3, 2)
	arch.add_child(doorway)
	level.add_child(arch)
	var grid = GridMap.new()
	grid.name = "Grid"
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_shapes(0, [BoxShape3D.new(), Transform3D.IDENTITY])
	level.add_child(grid)
	for index in 6:
		grid.set_cell_item(Vector3i(3, index % 2, index - 3), 0)
	var door = add_box(Vector3(-6, 1, 0), Vector3(0.2, 2, 4), "Door", AnimatableBody3D.new(), level)
	var barrel = add_box(Vector3(0, 0.5, 6), Vector3.ONE, "Barrel", RigidBody3D.new(), level)
	check(await _check_answers(level) > 0)
	for swing in 5:
		door.rotate_y(0.3)
		barrel.linear_velocity = Vector3(3, 2, 0)
		await _check_answers(level, 2)


func test_a_soft_body_blocks():
	var level = _add_crowd()
	var curtain = SoftBody3D.new()
	curtain.mesh = QuadMesh.new()
	curtain.collision_layer = 4
	curtain.position = Vector3(0, 3, 6)
	_sensors[0].sight_mask = 7
	_sensors[0].position = Vector3(0, 1, -5)
	level.add_child(curtain)
	await _check_answers(level)


func test_height_maps_and_stretched_boxes_block():
	var hills = HeightMapShape3D.new()
	hills.map_width = 8
	hills.map_depth = 8
	hills.map_data = PackedFloat32Array(range(64).map(func(index): return index % 3))
	for shape in [hills, BoxShape3D.new()]:
		var level = _add_crowd()
		var solid = _add_solid(level, shape, "Odd")
		solid.transform = Transform3D(Basis.IDENTITY, Vector3(0, 0.5, 7))
		solid.get_child(0).transform = Transform3D.IDENTITY
		solid.scale = Vector3(4, 3, 1) if shape is BoxShape3D else Vector3.ONE
		check(await _check_answers(level) > 0)
		level.free()


func test_guards_with_bodies_see_through_each_other():
	var level = _add_crowd()
	for sensor in _sensors:
		var guard = add_guard(sensor.position * Vector3(0.8, 0, 0.8), null, level)
		guard.sensor.enabled = false
		guard.body.collision_layer = 2
	add_box(Vector3(0, 2, 5), Vector3(4, 4, 0.4), "Wall", null, level)
	check(await _check_answers(level) > 0)
	add_box(Vector3(0, 1, -6), Vector3.ONE, "Crate", null, level).scale = Vector3(3, 2, 1)
	level.get_child(-3).free()
	check(await _check_answers(level) > 0)


func test_a_world_boundary_blocks_where_the_engine_has_its_plane():
	var blocked = []
	for height in [0.0, 1.2, -1.2]:
		var level = _add_crowd()
		var ground = level.get_node("Floor")
		ground.get_child(0).shape = WorldBoundaryShape3D.new()
		ground.get_child(0).shape.plane = Plane(Vector3.UP, height)
		ground.position.y = 0
		blocked.append(await _check_answers(level) > 0)
		level.free()
	# The two physics engines read the offset with opposite signs.
	check(not blocked[0] and blocked[1] != blocked[2])


## Sensors that look all round in every tick. No meter fills, so each casts all its rays.
func _add_crowd(place = Vector3.ZERO, level_seed = 0):
	_random.seed = level_seed
	var level = Node3D.new()
	level.position = place
	add_child(level)
	add_box(Vector3(0, -0.5, 0), Vector3(100, 1, 100), "Floor", null, level)
	_players = [Vector3(1, 0, 0), Vector3(-2, 0, 1)].map(func(at): return add_player(at, level))
	_sensors.clear()
	for player in _players:
		player.collision_layer = 2
	for index in EYES:
		var mount = Node3D.new()
		var sensor = PerceptionSensor.new()
		var awareness = AwarenessComponent.new()
		sensor.position = _spot(4, REACH) + Vector3.UP * _random.randf_range(0.5, 4)
		sensor.close_range = 100
		sensor.sense_interval = 0
		sensor.sight_mask = 3
		awareness.fill_time = 1000
		mount.add_child(sensor)
		mount.add_child(awareness)
		level.add_child(mount)
		_sensors.append(sensor)
	return level


## Returns how many sight lines were blocked.
func _check_answers(level, after_ticks = 4):
	await ticks(after_ticks)
	# This is straight after the looks, before physics has moved anything.
	guards_looked.emit.call_deferred()
	await guards_looked
	var space = level.get_world_3d().direct_space_state
	var blocked = 0
	var wrong = []
	for sensor in _sensors:
		for player in _players:
			var expected = _describe_rays(space, sensor.global_position, player.global_position)
			blocked += int("behind" in expected)
			if not ("; " + expected + ";") in sensor.explain(player).replace("seen: ", "; "):
				wrong.append([expected, sensor.explain(player)])
	check_equal(wrong, [])
	return blocked


## As `explain` words them, such as "head clear, chest and feet behind Crate".
func _describe_rays(space, eye, feet):
	var groups = []
	for point in [["head", 0.9], ["chest", 0.65], ["feet", 0.1]]:
		var query = PhysicsRayQueryParameters3D.create(eye, feet + Vector3.UP * 1.8 * point[1], 1)
		query.hit_from_inside = true
		var hit = space.intersect_ray(query)
		var result = "behind " + hit.collider.name if hit else "clear"
		if groups.is_empty() or groups[-1].result != result:
			groups.append({"result": result, "points": []})
		groups[-1].points.append(point[0])
	var word = func(group):
		var points = " and ".join(group.points)
		return points.replace("head and chest and", "head, chest and") + " " + group.result
	return ", ".join(groups.map(word))


func _add_solid(level, shape, solid_name):
	var solid = StaticBody3D.new()
	var collider = CollisionShape3D.new()
	collider.shape = shape
	collider.transform = Transform3D(_any_turn(), _spot(0, 0.5))
	solid.transform = Transform3D(
		_any_turn().scaled(Vector3.ONE * _random.randf_range(0.7, 1.3)),
		_spot(4, REACH) + Vector3.UP * _random.randf_range(0, 2)
	)
	solid.name = solid_name
	solid.add_child(collider)
	level.add_child(solid)
	return solid


func _any_shape(index):
	var box = BoxShape3D.new()
	box.size = Vector3(_random.randf_range(0.02, 3), _random.randf_range(0.5, 3), 1)
	var shapes = [
		SphereShape3D.new(),
		CapsuleShape3D.new(),
		CylinderShape3D.new(),
		PrismMesh.new().create_convex_shape(),
		PrismMesh.new().create_trimesh_shape(),
		QuadMesh.new().create_trimesh_shape(),
	]
	return box if index % 2 == 0 else shapes[index / 2 % shapes.size()]


func _any_turn():
	return Basis.from_euler(Vector3(_random.randf(), _random.randf(), _random.randf()) * TAU)


func _spot(nearest, furthest):
	return (
		Vector3.FORWARD.rotated(Vector3.UP, _random.randf() * TAU)
		* _random.randf_range(nearest, furthest)
	)
