extends "res://support/level_case.gd"
## What blocks a ray, and what does not.


func test_a_wall_blocks_sight_only_while_its_layer_is_in_the_mask():
	var guard = add_guard()
	var player = add_player()
	add_wall().collision_layer = 4
	await one_look()
	check(not guard.sensor.can_see(player))
	check_contains(guard.sensor.explain(player), "behind Wall")
	guard.sensor.sight_mask = 1
	await one_look()
	check(guard.sensor.can_see(player))
	check_equal(guard.sensor.get_setup_warnings().size(), 0)
	guard.sensor.sight_mask = 0
	check_contains(guard.sensor.get_setup_warnings()[0], "Sight Mask is empty")


func test_every_kind_of_solid_hides_until_it_slides_away():
	var guard = add_guard()
	var player = add_player(Vector3(0, 0, -17))
	for make in [add_wall, _add_animatable, _add_rigid, _add_csg, _add_grid_map]:
		var blocker = make.call()
		await one_look()
		await ticks(3)
		check(not guard.sensor.can_see(player), blocker.get_class())
		check_contains(guard.sensor.explain(player), "behind " + blocker.name)
		blocker.position.x += 30
		await ticks(2)
		await one_look()
		check(guard.sensor.can_see(player), blocker.get_class())
		blocker.free()


func test_a_crate_slows_the_fill_and_hides_someone_crouched():
	var in_the_open = add_guard(Vector3(50, 0, 0))
	add_player(Vector3(50, 0, -8))
	var guard = add_guard()
	var player = add_player()
	add_box(Vector3(0, 0.6, -7.2), Vector3(1.2, 1.2, 0.6), "Crate")
	await seconds(1.5)
	check(guard.sensor.can_see(player))
	check_between(guard.awareness.awareness / in_the_open.awareness.awareness, 0.3, 0.72)
	player.target.crouching = true
	await one_look()
	check(not guard.sensor.can_see(player))


func test_a_sensor_deep_inside_its_own_capsule_sees_out():
	var guard = add_guard()
	var model = Node3D.new()
	var head = Node3D.new()
	guard.body.add_child(model)
	model.add_child(head)
	guard.sensor.reparent(head)
	add_box(Vector3(0, 1.6, -0.4), Vector3(1, 1, 0.1), "Visor", AnimatableBody3D.new(), head)
	add_floor()
	add_player()
	await until_state(guard, ALERT, 3)


func test_areas_never_block_sight():
	var guard = add_guard()
	var player = add_player()
	add_box(Vector3(0, 2, -4), Vector3(10, 4, 1), "Trigger", Area3D.new())
	await one_look()
	check(guard.sensor.can_see(player))


func test_other_characters_block_sight_only_by_option():
	var guard = add_guard()
	var player = add_player(Vector3(0, 0, -12))
	add_guard(Vector3(0, 0, -1)).body.name = "Colleague"
	add_player(Vector3(0, 0, -6))
	await one_look()
	check_contains(guard.sensor.explain(player), "head, chest and feet clear")
	guard.sensor.blocked_by_characters = true
	await one_look()
	check(not guard.sensor.can_see(player))
	check_contains(guard.sensor.explain(player), "behind Colleague")


func test_what_the_player_carried_blocks_sight_once_it_is_dropped():
	var guard = add_guard()
	var player = add_player()
	var shield = add_box(Vector3(0, 1, 1), Vector3(2, 3, 0.2), "Shield", null, player)
	await one_look()
	check(guard.sensor.can_see(player))
	shield.reparent(self)
	await one_look()
	check(not guard.sensor.can_see(player))


func test_eyes_that_poke_into_a_wall_do_not_see_through_it():
	var guard = add_guard()
	var player = add_player()
	add_wall(-0.1)
	await one_look()
	check(not guard.sensor.can_see(player))


func test_the_wall_that_a_lone_sensor_hangs_on_still_blocks_others():
	var guard = add_guard()
	var player = add_player()
	var camera = PerceptionSensor.new()
	add_wall().add_child(camera)
	await one_look()
	check(camera.can_see(player))
	check(not guard.sensor.can_see(player))


func test_a_guard_whose_parts_sit_directly_in_the_level_still_has_walls():
	var sensor = PerceptionSensor.new()
	sensor.position.y = 1.6
	add_child(sensor)
	add_child(AwarenessComponent.new())
	var player = add_player()
	add_wall()
	await one_look()
	check_contains(sensor.explain(player), "behind Wall")


func test_a_body_made_for_a_mesh_goes_by_the_meshs_name():
	var guard = add_guard()
	var player = add_player()
	var mesh = MeshInstance3D.new()
	mesh.name = "Pillar"
	add_child(mesh)
	add_box(Vector3(0, 2, -4), Vector3(2, 4, 2), "StaticBody3D", null, mesh)
	await one_look()
	check_contains(guard.sensor.explain(player), "behind Pillar")


func test_nobody_is_seen_through_terrain_that_is_added_in_the_same_frame():
	var hill = HeightMapShape3D.new()
	hill.map_width = 5
	hill.map_depth = 5
	hill.map_data = PackedFloat32Array(range(25).map(func(at): return 5 * int(at / 5 == 2)))
	var block = BoxMesh.new()
	block.size = Vector3(8, 8, 2)
	for terrain in [hill, block.create_trimesh_shape(), block.create_convex_shape(), "csg", "grid"]:
		for frame in [get_tree().physics_frame, get_tree().process_frame]:
			await frame
			var level = Node3D.new()
			add_child(level)
			var guard = add_guard(Vector3.ZERO, null, level)
			guard.sensor.sense_interval = 0
			var player = add_player(Vector3(0, 0, -12), level)
			_add_terrain(level, terrain, block.create_convex_shape()).position.z = -6
			await one_look()
			check_equal(guard.count("target_seen"), 0, str(terrain))
			check_contains(guard.sensor.explain(player), "behind")
			level.free()


## It is given its shape, and its place, only once it is in the tree.
func _add_terrain(level, kind, cell_shape):
	var terrain
	if kind is Shape3D:
		terrain = StaticBody3D.new()
		level.add_child(terrain)
		var collider = CollisionShape3D.new()
		terrain.add_child(collider)
		collider.shape = kind
	elif kind == "csg":
		terrain = CSGBox3D.new()
		level.add_child(terrain)
		terrain.size = Vector3(8, 8, 2)
		terrain.use_collision = true
	else:
		terrain = GridMap.new()
		level.add_child(terrain)
		terrain.mesh_library = MeshLibrary.new()
		terrain.mesh_library.create_item(0)
		terrain.mesh_library.set_item_shapes(0, [cell_shape, Transform3D.IDENTITY])
		terrain.set_cell_item(Vector3i.ZERO, 0)
	return terrain


func _add_animatable():
	return add_box(Vector3(0, 2, -4), Vector3(10, 4, 0.4), "Door", AnimatableBody3D.new())


func _add_rigid():
	var body = RigidBody3D.new()
	body.gravity_scale = 0.0
	return add_box(Vector3(0, 2, -4), Vector3(10, 4, 0.4), "Barrel", body)


func _add_csg():
	var box = CSGBox3D.new()
	box.name = "Blockout"
	box.size = Vector3(10, 4, 0.4)
	box.position = Vector3(0, 2, -4)
	box.use_collision = true
	add_child(box)
	return box


func _add_grid_map():
	var shape = BoxShape3D.new()
	shape.size = Vector3(8, 8, 1)
	var grid = GridMap.new()
	grid.name = "Dungeon"
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_shapes(0, [shape, Transform3D.IDENTITY])
	grid.set_cell_item(Vector3i(0, 0, -3), 0)
	add_child(grid)
	return grid
