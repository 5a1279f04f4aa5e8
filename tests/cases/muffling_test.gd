extends "res://support/level_case.gd"
## Walls, floors and shoes, and noises that come late.

const AHEAD = Vector3(0, 1.6, -10)

var guard


func test_each_wall_muffles_once_however_it_is_built():
	guard = add_guard()
	for kind in ["bodies", "shapes", "mesh", "two-sided mesh", "csg"]:
		for case in [[[2.0], 1], [[2.0, 4.0], 2], [[2.0, 4.0, 6.0], 3]]:
			var walls = _add_walls(kind, case[0], 0.3)
			await _check_share(0.5 ** case[1], "%d of %s" % [case[1], kind])
			walls.free()
		for layers in [[[3.0], 4.0], [[2.0, 2.3, 2.6], 0.3], [[2.0, 2.2], 0.3]]:
			var wall = _add_walls(kind, layers[0], layers[1])
			await _check_share(0.5, "%s of %s" % [layers, kind])
			wall.free()
	check_contains(guard.log_text(), "muffled noise: walls=1 share=0.5")


func test_a_surface_muffles_in_place_of_the_listeners_share_and_the_nearest_wins():
	guard = add_guard()
	var walls = _add_walls("bodies", [2.0, 4.0], 0.3)
	var all = _add_surface(walls)
	await _check_share(0.25, "a surface with no muffling of its own")
	all.muffling = 0.9
	await _check_share(0.81, "two doors")
	var vault = _add_surface(walls.get_child(0).get_child(0))
	vault.muffling = 0.2
	await _check_share(0.18, "a vault and a door")
	vault.free()
	await _check_share(0.81, "two doors again")
	var operand = _add_walls("csg", [2.0], 0.3).get_child(0)
	for case in [
		[add_route([]), "no collider"], [guard.body, "Noise Scale"], [operand, "them all"]
	]:
		check_contains(_add_surface(case[0]).get_setup_warnings()[0], case[1])


func test_floors_and_shoes_multiply_the_radius_of_steps():
	guard = add_guard()
	guard.sensor.hearing_radius = 30
	_add_surface(add_floor()).step_scale = 2
	_add_surface(add_box(Vector3(5, 0.01, 8), Vector3(2, 0.02, 2), "Rug")).step_scale = 0.25
	var player = add_player(Vector3(0, 0, 8))
	player.target.footsteps_enabled = true
	for case in [[0, 1.0, 12.0], [5, 1.0, 1.5], [0, 0.25, 3.0]]:
		player.position.x = case[0]
		player.target.noise_scale = case[1]
		await seconds(0.6)
		check_equal(guard.values_of("noise_heard")[-1].radius, case[2])


func test_a_jump_is_silent_until_it_lands():
	add_floor()
	guard = add_guard()
	guard.sensor.hearing_radius = 30
	var player = add_player(Vector3(0, 0, 8))
	player.target.gait = StealthTarget.GAIT_AUTO
	player.target.footsteps_enabled = true
	var heights = []
	guard.sensor.noise_heard.connect(func(noise): heights.append(noise.origin.y))
	for speed in [0, 2]:
		heights.clear()
		player.velocity = Vector3(speed, 8, 0)
		for tick in 130:
			player.velocity.y -= 9.8 * TICK
			player.move_and_slide()
			if player.is_on_floor():
				player.velocity.x = 0
			await ticks(1)
		check(heights.size() == 1 and heights[0] < 0.4, str(heights))


func test_a_long_drop_is_loud_even_crouched_and_is_not_keeping_still():
	add_floor()
	guard = add_guard()
	guard.sensor.hearing_radius = 30
	for height in [2, 6]:
		var player = add_player(Vector3(0, height, 8))
		player.target.gait = StealthTarget.GAIT_AUTO
		player.target.footsteps_enabled = true
		player.target.crouching = true
		var gaits = []
		for tick in 90:
			player.velocity.y -= 9.8 * TICK
			player.move_and_slide()
			await ticks(1)
			gaits.append(player.target.get_current_gait())
		check_equal([gaits[20], gaits[-1]], [StealthTarget.GAIT_WALK, StealthTarget.GAIT_STILL])
		player.free()
	check_equal(
		guard.values_of("noise_heard").map(func(it): return String(it.kind)),
		["crouched_step", "run"]
	)


func test_sound_spills_over_a_counter_but_not_through_a_floor():
	guard = add_guard()
	add_box(Vector3(0, 0.45, -4), Vector3(20, 0.9, 0.6), "Counter")
	for count in [1, 1]:
		await ticks(2)
		StealthServer.make_noise_at(null, Vector3(0, 0, -5), 6)
		await ticks(2)
		check_equal(guard.count("noise_heard"), count)
		add_box(Vector3(0, 0.8, -4), Vector3(20, 0.1, 20), "Boards")


func test_a_noise_made_as_the_game_pauses_waits_for_it_even_round_a_corner():
	await _add_doorway()
	guard = add_guard()
	await one_look()
	StealthServer.make_noise_at(null, Vector3(0, 0, 2), 5)
	StealthServer.make_noise_at(null, Vector3(0, 0, 10), 17)
	get_tree().paused = true
	await seconds(2)
	StealthServer.make_noise_at(null, Vector3(0, 0, 2), 6)
	await ticks(2)
	check_equal(guard.count("noise_heard"), 0)
	get_tree().paused = false
	await one_look()
	check_equal(guard.values_of("noise_heard").map(func(it): return it.radius), [5.0, 17.0])


func test_a_noise_round_a_corner_is_never_very_late_and_never_replaces_a_newer_one():
	await _add_doorway()
	var crowd = range(200).map(func(_index): return add_guard(Vector3.ZERO, Node3D.new()))
	var player = add_player(Vector3(0, 0, 10))
	await one_look()
	StealthServer.make_noise(player, 17)
	await ticks(2)
	player.position = Vector3(-6, 0, 2)
	StealthServer.make_noise(player, 9)
	await seconds(0.55)
	var count = func(): return crowd.filter(func(it): return it.count("noise_heard") == 2).size()
	var in_time = count.call()
	check_between(in_time, 30, 150)
	await seconds(1)
	check_equal(count.call(), in_time)
	check(crowd.all(func(it): return it.awareness.get_last_known_position() == player.position))


## Finds that this share of a noise passes, to within 3%.
func _check_share(share, what):
	await ticks(2)
	for is_heard in [true, false]:
		var before = guard.count("noise_heard")
		StealthServer.make_noise_at(null, AHEAD, 10 / share * (1.03 if is_heard else 0.97))
		await ticks(2)
		check_equal(guard.count("noise_heard") > before, is_heard, what)


func _add_walls(kind, distances, thickness):
	var top = (
		CSGCombiner3D.new()
		if kind == "csg"
		else Node3D.new() if kind == "bodies" else StaticBody3D.new()
	)
	var faces = PackedVector3Array()
	var box = BoxMesh.new()
	box.size = Vector3(20, 10, thickness)
	for distance in distances:
		var at = Vector3(0.3, 0, -distance)
		if kind == "csg":
			top.use_collision = true
			top.add_child(CSGBox3D.new())
			top.get_child(-1).size = box.size
			top.get_child(-1).position = at
		elif kind.ends_with("mesh"):
			faces += Transform3D(Basis(), at) * box.get_faces()
		else:
			var body = add_box(at, box.size, "Wall", null, top)
			if kind == "shapes":
				body.get_child(0).position = at
				body.get_child(0).reparent(top, false)
				body.free()
	if faces:
		var collider = CollisionShape3D.new()
		collider.shape = ConcavePolygonShape3D.new()
		collider.shape.set_faces(faces)
		collider.shape.backface_collision = kind != "mesh"
		top.add_child(collider)
	add_child(top)
	return top


func _add_surface(parent):
	var surface = StealthSurface.new()
	parent.add_child(surface)
	return surface


## A wall across z = 5, with a doorway from x = 5 to 7.
func _add_doorway():
	add_floor(Vector3.ZERO, 30)
	add_box(Vector3(-5, 2, 5), Vector3(20, 4, 0.4))
	add_box(Vector3(11, 2, 5), Vector3(8, 4, 0.4))
	add_navigation()
	await ticks(6)
