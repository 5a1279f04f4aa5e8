extends "res://support/level_case.gd"
## The light level, from the scene's own lamps and environment.

var environment := Environment.new()


func test_every_point_matches_what_the_renderer_drew():
	var compared = 0
	for scene in (
		JSON
		. parse_string(FileAccess.get_file_as_string("res://fixtures/rendered_light.json"))
		. scenes
	):
		var room = _build(scene)
		var probes = scene.samples.map(func(sample): return _add_probe(_vector(sample.at), room))
		await ticks(3)
		for index in probes.size():
			var drawn = scene.samples[index].luminance
			check_near(
				probes[index].get_luminance(),
				drawn,
				0.002 + 0.02 * drawn,
				str(scene.samples[index])
			)
		compared += probes.size()
		room.free()
	check(compared > 100)


func test_a_scene_with_no_environment_is_half_lit_and_a_sun_lights_it_fully():
	var probe = _add_probe(Vector3.ZERO)
	await ticks(2)
	check_near(probe.get_luminance(), 0.073, 0.001)
	check_near(probe.get_light_level(), 0.49, 0.01)
	_darken()
	var sun = DirectionalLight3D.new()
	sun.rotation.x = -PI / 2
	sun.shadow_enabled = true
	add_child(sun)
	await seconds(0.2)
	check_near(probe.get_light_level(), 1.0, 0.001)
	add_floor(Vector3(0, 30, 0))
	await seconds(0.2)
	check_equal(probe.get_light_level(), 0.0, "under a roof")


func test_a_lamp_counts_as_it_does_on_screen():
	_darken()
	var player = _add_measured()
	var lamp = _add_lamp(Vector3(2, 1, 0))
	await _check_level(player, 0.99, 1.0, "lit")
	lamp.hide()
	await _check_level(player, 0.0, 0.0, "hidden")
	lamp.show()
	add_box(Vector3(1, 2, 0), Vector3(0.2, 4, 8))
	await _check_level(player, 0.0, 0.0, "behind a wall")
	lamp.shadow_enabled = false
	await _check_level(player, 0.99, 1.0, "without shadows it shines through")
	lamp.light_energy = 0.5
	await _check_level(player, 0.3, 0.5, "dimmed")
	lamp.free()
	await _check_level(player, 0.0, 0.0, "freed")


func test_a_torch_in_the_eyes_lights_its_bearer_for_that_guard_alone():
	_darken()
	var guards = [add_guard(), add_guard(Vector3(14, 0, -14))]
	guards[1].body.rotation.y = PI / 2
	var player = _add_measured()
	player.position.z = -14
	var torch = SpotLight3D.new()
	torch.name = "Torch"
	torch.transform = Transform3D(Basis(Vector3.UP, PI), Vector3(0, 1.3, 0.4))
	torch.spot_range = 25
	player.add_child(torch)
	await seconds(0.3)
	check_contains(
		guards[0].sensor.explain(player), "fully lit, since its Torch shines in the eyes"
	)
	check_near(guards[0].sensor.get_detection_range(player), 18, 0.01)
	check_near(guards[1].sensor.get_detection_range(player), 10.8, 0.01)
	check_equal(player.target.get_light_level(), 0)
	guards[0].body.rotation.y = PI
	await one_look()
	check_near(guards[0].sensor.get_detection_range(player), 10.8, 0.01, "on the back of its head")
	guards[0].body.rotation.y = 0
	torch.reparent(self)
	check(not await sees(guards[0], player), "a torch that has been put down is only a lamp")


func test_an_exposure_tells_sun_from_shade_and_calibrates_itself():
	_darken()
	environment.ambient_light_color = Color.WHITE
	environment.ambient_light_energy = 0.3
	add_floor(Vector3.ZERO, 40)
	add_box(Vector3(-10, 4, 0), Vector3(20, 0.3, 40), "Roof")
	var sun = DirectionalLight3D.new()
	sun.rotation.x = -PI / 2
	sun.light_energy = 2
	sun.shadow_enabled = true
	add_child(sun)
	var player = _add_measured()
	player.position.x = -5
	await _check_level(player, 1, 1, "in the shade")
	check_contains(player.target.get_setup_warnings()[0], "StealthExposure")
	var exposure = StealthExposure.new()
	add_child(exposure)
	exposure.calibrate()
	await _check_level(player, 0, 0.01, "calibrated")
	check_near(exposure.dark_luminance, 0.3, 0.001)
	check_near(exposure.bright_luminance, 0.8, 0.001)
	check(player.target.get_setup_warnings().is_empty())
	expect_warning("lit much alike")
	sun.shadow_enabled = false
	exposure.calibrate()
	await ticks(2)
	sun.shadow_enabled = true
	expect_warning("Dark Luminance is not less than Bright")
	exposure.dark_luminance = 0.9
	await _check_level(player, 1, 1, "by the project's own scale")


func test_a_distant_lamp_counts_once_it_moves_or_grows():
	_darken()
	for index in 200:
		_add_lamp(Vector3(100 + index, 0, 0))
	var probe = _add_probe(Vector3.ZERO)
	var lamp = _add_lamp(Vector3(50, 0, 0))
	await seconds(0.2)
	check_equal(probe.get_luminance(), 0.0)
	lamp.position.x = 2
	check(await until(func(): return probe.get_luminance() > 0, 1) <= 0.2)
	lamp.position.x = 50
	check(await until(func(): return probe.get_luminance() == 0, 1) <= 0.2)
	await seconds(0.2)
	lamp.omni_range = 60
	check(await until(func(): return probe.get_luminance() > 0, 1) <= 0.2)


func test_a_flash_is_smoothed():
	_darken()
	var player = _add_measured()
	await seconds(0.2)
	_add_lamp(Vector3(2, 1, 0))
	await until(func(): return player.target.get_light_level() > 0, 0.2)
	check_near(player.target.get_light_level(), 0.25, 0.01)


func test_a_body_and_a_player_on_the_same_spot_are_equally_lit():
	_darken()
	var player = _add_measured()
	var corpse = StealthEvidence.new()
	corpse.position.y = 1.0
	add_child(corpse)
	_add_lamp(Vector3(6, 1, 0))
	await seconds(0.3)
	check_between(player.target.get_light_level(), 0.3, 0.7)
	check_near(corpse.get_light_level(), player.target.get_light_level(), 0.01)


func test_a_housing_round_the_bulb_and_layers_outside_the_mask_cast_no_shadow():
	_darken()
	var player = _add_measured()
	_add_lamp(Vector3(2, 1, 0))
	add_box(Vector3(2, 1, 0), Vector3(0.3, 0.3, 0.3), "Housing")
	await _check_level(player, 0.99, 1.0, "in its housing")
	add_box(Vector3(1, 2, 0), Vector3(0.05, 4, 8), "Glass").collision_layer = 2
	ProjectSettings.set_setting("wary/light/shadow_mask", 1)
	await _check_level(player, 0.99, 1.0, "behind glass")
	ProjectSettings.set_setting("wary/light/shadow_mask", 0xFFFFFFFF)


func test_a_lamp_whose_cull_mask_misses_the_players_meshes_does_not_count():
	_darken()
	var player = _add_measured()
	var mesh = MeshInstance3D.new()
	player.add_child(mesh)
	_add_lamp(Vector3(2, 1, 0)).light_cull_mask = 2
	await _check_level(player, 0.0, 0.0, "on layer 1")
	mesh.layers = 2
	await _check_level(player, 0.99, 1.0, "on layer 2")


func test_zones_set_and_scale_the_level_and_the_override_beats_them():
	var player = _add_measured()
	var room = _add_zone(20, StealthLightZone.MODE_SET)
	room.level = 0.8
	await _check_level(player, 0.799, 0.801, "set")
	var corner = _add_zone(4, StealthLightZone.MODE_SET)
	corner.level = 0.4
	await _check_level(player, 0.399, 0.401, "the smaller wins")
	_add_zone(30, StealthLightZone.MODE_SCALE)
	await _check_level(player, 0.199, 0.201, "scaled")
	corner.position.x = 5
	await _check_level(player, 0.399, 0.401, "outside the smaller")
	player.target.light_override = 1.0
	check_equal(player.target.get_light_level(), 1.0)


func test_explain_names_the_lamp_most_responsible():
	_darken()
	var guard = add_guard(Vector3(0, 0, 8))
	var player = _add_measured()
	_add_lamp(Vector3(-7, 1, 0)).name = "Candle"
	_add_lamp(Vector3(5, 1, 0)).name = "Porch"
	await seconds(0.3)
	check_contains(guard.sensor.explain(player), "mostly from Porch")


func test_more_light_and_less_distance_never_slow_the_fill():
	var guards = []
	for distance in 4:
		for light in 4:
			var at = Vector3(100 * guards.size(), 0, 0)
			guards.append(add_guard(at))
			guards[-1].sensor.sense_interval = 0
			add_player(at + Vector3(0, 0, -10 + 2.5 * distance)).target.light_override = light / 3.0
	await seconds(1)
	var meters = guards.map(func(it): return it.awareness.awareness)
	for index in 16:
		check(index < 4 or meters[index] > meters[index - 4], "nearer")
		check(index % 4 == 0 or meters[index] > meters[index - 1], "brighter")


func test_a_procedural_sky_is_worked_out_and_any_other_is_stored():
	_darken()
	environment.background_mode = Environment.BG_SKY
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_BG
	environment.sky = Sky.new()
	environment.sky.sky_material = ProceduralSkyMaterial.new()
	var probe = _add_probe(Vector3.ZERO)
	await seconds(0.1)
	# What `measure_sky` read from the Forward+ renderer for this sky.
	check_near(probe.get_luminance(), 0.1276, 0.005)
	expect_warning("add a StealthSkyLight")
	environment.sky.sky_material = PhysicalSkyMaterial.new()
	await seconds(0.3)
	var stored = StealthSkyLight.new()
	stored.color = Color(0.1, 0.1, 0.1).linear_to_srgb()
	add_child(stored)
	environment.background_energy_multiplier = 0.5
	await seconds(0.1)
	check_near(probe.get_luminance(), 0.05, 0.001)


func _check_level(player, low, high, message):
	await seconds(0.2 + TICK)
	check_between(player.target.get_light_level(), low, high, message)


func _darken(parent = self):
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	var world = WorldEnvironment.new()
	world.environment = environment
	parent.add_child(world)


func _add_measured():
	var player = add_player(Vector3.ZERO)
	player.target.light_override = -1
	return player


func _add_probe(at, parent = self):
	var probe = StealthLightProbe.new()
	probe.position = at
	parent.add_child(probe)
	return probe


func _add_lamp(at):
	var lamp = OmniLight3D.new()
	lamp.position = at
	lamp.light_energy = 3
	lamp.omni_range = 10
	lamp.shadow_enabled = true
	add_child(lamp)
	return lamp


func _add_zone(size, mode):
	var zone = StealthLightZone.new()
	zone.size = Vector3.ONE * size
	zone.mode = mode
	add_child(zone)
	return zone


func _build(scene):
	var room = Node3D.new()
	add_child(room)
	_darken(room)
	environment.ambient_light_color = _colour(scene.ambient.color)
	environment.ambient_light_energy = scene.ambient.energy
	for box in scene.boxes:
		add_box(_vector(box.at), _vector(box.size), "Box", null, room)
	for described in scene.lights:
		var lamp = ClassDB.instantiate(described.type)
		room.add_child(lamp)
		lamp.position = _vector(described.at)
		lamp.light_color = _colour(described.color)
		if "aim" in described:
			lamp.look_at(lamp.position + _vector(described.aim))
		for property in described.properties:
			lamp.set(property, described.properties[property])
	return room


func _vector(numbers):
	return Vector3(numbers[0], numbers[1], numbers[2])


func _colour(numbers):
	return Color(numbers[0], numbers[1], numbers[2])
