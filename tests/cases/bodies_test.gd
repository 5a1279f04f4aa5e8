extends "res://support/walking_case.gd"
## Enemies as starter games build them, flyers, reach, and ground that moves.

const KIT = "res://addons/wary/scenes/enemy_kit.tscn"
const ROOT_MOTION = """extends CharacterBody3D
func _physics_process(delta):
	var mover = $EnemyKit/StealthMover
	if mover.get_desired_facing(): look_at(global_position + mover.get_desired_facing())
	$AnimationPlayer.speed_scale = mover.get_desired_velocity().length() / 1.5
	velocity = basis * $AnimationPlayer.get_root_motion_position() / delta + get_gravity() * delta
	move_and_slide()
"""


func test_a_character_with_its_origin_at_its_middle_that_faces_the_back():
	var body = make_body("CharacterBody3D")
	body.get_child(0).position.y = 0
	body.position.y = 0.9
	await _check_a_day(body, Transform3D(Basis(Vector3.UP, PI), Vector3.DOWN * 0.9))


func test_a_heavy_rough_rigid_body():
	var body = make_body("RigidBody3D", BoxShape3D.new())
	body.gravity_scale = 6
	body.linear_damp = 3
	body.physics_material_override = PhysicsMaterial.new()
	body.physics_material_override.rough = true
	await _check_a_day(body)


func test_a_floating_area():
	var body = make_body("Area3D", SphereShape3D.new(), 0.0)
	body.position.y = 1.2
	await _check_a_day(body, Transform3D(Basis(), Vector3.DOWN * 1.6))


func test_a_character_that_is_moved_by_root_motion():
	var body = make_body("CharacterBody3D")
	var script = GDScript.new()
	script.source_code = ROOT_MOTION
	script.reload()
	body.set_script(script)
	var walk = Animation.new()
	walk.loop_mode = Animation.LOOP_LINEAR
	walk.track_set_path(walk.add_track(Animation.TYPE_POSITION_3D), "Root")
	walk.position_track_insert_key(0, 0, Vector3.ZERO)
	walk.position_track_insert_key(0, 1, Vector3.FORWARD * 1.5)
	var player = AnimationPlayer.new()
	player.add_animation_library("", AnimationLibrary.new())
	player.get_animation_library("").add_animation("walk", walk)
	player.root_motion_track = "Root"
	player.autoplay = "walk"
	body.add_child(Node3D.new())
	body.get_child(-1).name = "Root"
	body.add_child(player, true)
	await _check_a_day(body)


func test_a_kit_with_a_model_is_a_guard_that_rides_the_body_above_it():
	var cart = make_body("AnimatableBody3D")
	var kit = load(KIT).instantiate()
	kit.add_child(MeshInstance3D.new())
	cart.add_child(kit)
	add_child(cart)
	StealthBrain.of(kit).go_to(Vector3(2, 0, 0))
	await until(func(): return not StealthBrain.of(kit).has_order(), 3)
	check_equal([cart.position, StealthBrain.of(cart)], [Vector3.ZERO, null])
	check_near(kit.position.x, 1.5, 0.1)


func test_a_weightless_rigid_body_is_braked_and_keeps_to_the_floor():
	add_floor()
	var guard = add_walker(Vector3.ZERO, make_body("RigidBody3D"))
	guard.body.gravity_scale = 0
	await seconds(0.5)
	guard.body.apply_central_impulse(Vector3(3, 0.5, 0))
	await seconds(1.5)
	check_near(guard.body.linear_velocity, Vector3.ZERO, 0.02)
	check_near(guard.body.position, Vector3(0.55, 0, 0), 0.15)


func test_a_turned_head_bone_does_not_turn_the_front():
	add_ground()
	var guard = add_walker()
	var skeleton = Skeleton3D.new()
	skeleton.add_bone("head")
	skeleton.set_bone_pose_rotation(0, Quaternion(Vector3.UP, 1.3))
	var head = BoneAttachment3D.new()
	head.bone_name = "head"
	skeleton.add_child(head)
	guard.body.add_child(skeleton)
	guard.sensor.reparent(head, false)
	patrol(guard, [Vector3(9, 0, 0)])
	await seconds(2)
	check_near(-guard.body.basis.z, Vector3.RIGHT, 0.01)


func test_a_long_body_strikes_with_its_nose_but_never_through_glass():
	add_ground()
	var glass = add_wall(-8.3, 60)
	glass.collision_layer = 2
	var body = make_body("CharacterBody3D", BoxShape3D.new())
	body.get_child(0).shape.size.z = 4
	body.collision_mask = 3
	var guard = add_walker(Vector3.ZERO, body)
	guard.sensor.sight_mask = 1
	guard.brain.strike_range = 4
	var player = add_player(Vector3(0, 0, -9))
	await seconds(5)
	check_equal([guard.brain.state, guard.count("strike_ready")], [ALERT, 0])
	glass.free()
	guard.brain.strike_range = 1.5
	await until(func(): return guard.count("strike_ready") == 1, 5)
	check_between(gap(guard, player.position), 2.2, 2.95)


func test_a_flyer_of_any_body_crosses_a_wall_and_hovers_over_a_tower():
	add_floor()
	add_wall(-5, 100)
	add_box(Vector3(8, 4, -12), Vector3(4, 8, 4), "Tower")
	for type in ["CharacterBody3D", "RigidBody3D", "Area3D"]:
		var guard = add_walker(Vector3.UP * 2, make_body(type, SphereShape3D.new(), 0.6))
		mover_of(guard).mode = StealthMover.MODE_FLY
		mover_of(guard).walk_speed = 4
		patrol(guard, [Vector3(0, 0, -12), Vector3(8, 8, -12)], 1.0)
		for at in await trace(guard, 3.5):
			check(absf(at.z + 5) > 0.45 or at.y > 3.95, "%s is in the wall at %s" % [type, at])
		await until(func(): return guard.count("waypoint_reached") == 2, 9)
		await seconds(0.5)
		check_near(guard.body.position, Vector3(8, 10, -12), 0.6, type)
		guard.body.free()


func test_a_flyer_finds_a_doorway_by_the_mesh_and_strikes_from_above():
	add_partition([7], 2.0)
	add_ground()
	add_box(Vector3(0, 3.2, 0), Vector3(100, 0.4, 100), "Ceiling")
	var guard = add_walker(Vector3(0, 2, 5), make_body("Area3D", SphereShape3D.new(), 0.6))
	guard.sensor.position.y = 0.3
	guard.sensor.close_range = 4
	mover_of(guard).mode = StealthMover.MODE_FLY
	guard.brain.lose_sight_time = 20
	await seconds(0.3)
	guard.brain.report_damage(add_player(Vector3(0, 0, -5)))
	await until(func(): return guard.count("strike_ready") == 1, 7)
	check_near(guard.body.position.y, 2, 0.3)


func test_posts_and_errands_stay_with_a_deck_with_or_without_a_mesh():
	for has_mesh in [true, false]:
		var deck = add_floor(Vector3.ZERO, 20)
		var region = add_navigation()
		deck.free()
		deck = add_box(Vector3.DOWN / 2, Vector3(20, 1, 20), "Deck", AnimatableBody3D.new())
		region.reparent(deck)
		region.enabled = has_mesh
		var guard = add_walker(Vector3(2, 0, 3))
		await seconds(1.2)
		var voyage = deck.create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
		voyage.tween_property(
			deck,
			"transform",
			deck.transform.rotated(Vector3.UP, 1).translated(Vector3.RIGHT * 20),
			20
		)
		await seconds(0.5)
		for spot in [Vector3(2, 0.5, -4), Vector3(2, 0.5, 3)]:
			if spot.z < 0:
				guard.brain.go_to(deck.to_global(spot))
			await until(func(): return gap(guard, deck.to_global(spot)) < 0.75, 7)
		await seconds(2)
		check_between(gap(guard, deck.to_global(Vector3(2, 0, 3))), 0, 0.75)
		check_equal(guard.count("stuck"), 0)
		guard.body.free()
		deck.free()


func test_a_shift_of_origin_moves_its_walk_its_memory_and_its_post():
	add_wall()
	add_ground()
	var guard = add_walker()
	var player = add_player(Vector3(0, 0, -9))
	guard.brain.search_time = Vector2(3, 3)
	await ticks(6)
	guard.brain.report_damage(player)
	player.position.z = -500
	await seconds(0.5)
	var offset = Vector3(400, 20, -250)
	position += offset
	propagate_call("force_update_transform")
	StealthServer.shift_origin(offset)
	check_near(guard.awareness.get_last_known_position(), offset + Vector3(0, 0, -9), 0.01)
	await until_at(guard, offset + Vector3(0, 0, -9), 6)
	await until_at(guard, offset, 30)
	check_equal(guard.count("stuck"), 0)
	expect_error("pass finite coordinates")
	StealthServer.shift_origin(Vector3.INF)


## It patrols round a wall, chases, and comes back, with nothing but the kit.
func _check_a_day(body, kit_at = Transform3D.IDENTITY):
	add_wall(-4, 4)
	add_ground()
	var kit = load(KIT).instantiate()
	kit.transform = kit_at
	body.add_child(kit)
	kit.get_node("StealthMover").drives_body = body.get_script() == null
	add_child(body)
	var height = body.position.y
	var brain = StealthBrain.of(body.get_child(0))
	brain.search_time = Vector2(1, 1)
	brain.route = add_route([Vector3(0, 0, -8), Vector3.ZERO])
	var reached = record(brain.waypoint_reached)
	var strikes = record(brain.strike_ready)
	var stuck = record(brain.stuck)
	check_between(await until(func(): return reached.size() == 1, 9), 5.5, 7.5)
	var player = add_player(Vector3(10, 0, -8))
	brain.report_damage(player)
	await seconds(1)
	check_near(-kit.global_basis.z, Vector3.RIGHT, 0.1)
	await until(func(): return strikes.size() == 1, 3)
	player.free()
	await until(func(): return reached.size() == 2, 30)
	check_near(body.position, Vector3.UP * height, 0.6)
	check_equal([stuck, kit.transform], [[], kit_at])
