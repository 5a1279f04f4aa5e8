extends "res://support/level_case.gd"
## Shadow masks, sky cover and overlapping bakes, against what the Forward+ renderer drew.
##
## With a screen, as under `cargo xtask light`, each figure is also photographed afresh.

const Photometer = preload("res://support/photometer.gd")
const BAKE = "res://fixtures/baked/room_static.lmbake"
const AXES = [Vector3.LEFT, Vector3.RIGHT, Vector3.UP, Vector3.DOWN, Vector3.FORWARD, Vector3.BACK]

var environment := Environment.new()
var probe := StealthLightProbe.new()


func test_only_meshes_in_a_lamps_caster_mask_cast_its_shadows():
	_set_up()
	var mesh = MeshInstance3D.new()
	mesh.mesh = BoxMesh.new()
	mesh.mesh.size = Vector3(6, 6, 0.3)
	mesh.layers = 2
	add_box(Vector3(0, 0, 1.5), mesh.mesh.size).add_child(mesh)
	for case in [["OmniLight3D", 0.0631], ["SpotLight3D", 0.0631], ["DirectionalLight3D", 0.25]]:
		var lamp = ClassDB.instantiate(case[0])
		lamp.position.z = 3
		lamp.shadow_enabled = true
		add_child(lamp)
		await _check_drawn(0.0, case[0] + " behind the wall", Vector3.BACK)
		lamp.shadow_caster_mask = 1
		await _check_drawn(case[1], case[0] + " with the wall left out", Vector3.BACK)
		lamp.shadow_caster_mask = 2
		mesh.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		await _check_drawn(case[1], case[0] + " with Cast Shadow off", Vector3.BACK)
		mesh.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_ON
		lamp.free()


func test_clouds_add_to_a_procedural_sky():
	_set_up()
	var sky = ProceduralSkyMaterial.new()
	environment.background_mode = Environment.BG_SKY
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_BG
	environment.sky = Sky.new()
	environment.sky.sky_material = sky
	await _check_drawn(0.1263, "clear")
	var clouds = Image.create(64, 32, false, Image.FORMAT_RGBA8)
	clouds.fill(Color(0.8, 0.6, 0.7, 0.6))
	clouds.fill_rect(Rect2i(0, 0, 32, 10), Color.WHITE)
	sky.sky_cover = ImageTexture.create_from_image(clouds)
	await _check_drawn(0.3302, "cloudy")
	sky.sky_cover_modulate = Color(0.9, 0.7, 0.5, 0.5)
	await _check_drawn(0.1793, "tinted")
	sky.sky_energy_multiplier = 0.2
	sky.energy_multiplier = 2
	await _check_drawn(0.0692, "with other energies")


func test_bakes_that_overlap_blend_unless_one_is_interior():
	_set_up()
	_add_bake(BAKE, Vector3(2, -1, 0))
	await _check_drawn(0.2261, "one")
	var second = _add_bake(BAKE, Vector3(-2.5, -1, 1))
	await _check_drawn(0.132, "two")
	second.free()
	var folder = DirAccess.create_temp("wary")
	_add_bake(_interior_copy(folder), Vector3(-2.5, -1, 1))
	await _check_drawn(0.0098, "the second is interior")


func _set_up():
	environment.background_mode = Environment.BG_COLOR
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
	environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	var world = WorldEnvironment.new()
	world.environment = environment
	add_child(world)
	add_child(probe)


## A lamp's light counts for a quarter of what it gives head on, and other light for its mean.
func _check_drawn(drawn, what, towards_lamp = null):
	await seconds(0.2)
	check_near(probe.get_luminance(), drawn, 0.002 + 0.03 * drawn, what)
	if DisplayServer.get_name() != "headless":
		var meter = Photometer.new()
		add_child(meter)
		var sum = 0.0
		for normal in [towards_lamp] if towards_lamp else AXES:
			sum += await meter.read(normal)
		check_near(sum / (4 if towards_lamp else 6), drawn, 0.0005 + 0.01 * drawn, what + ", drawn")
		meter.free()


func _add_bake(path, at):
	var lightmap = LightmapGI.new()
	var data = load(path)
	# The room's meshes are not here to be lit.
	data.clear_users()
	lightmap.light_data = data
	lightmap.position = at
	add_child(lightmap)
	return lightmap


## A headless Godot cannot save a bake, so the flag is set in the bytes that follow its key.
func _interior_copy(folder):
	var bytes = FileAccess.get_file_as_bytes(BAKE)
	var key = "interior".to_ascii_buffer()
	bytes[bytes.hex_encode().rfind(key.hex_encode()) / 2 + key.size() + 5] = 1
	var path = folder.get_current_dir().path_join("interior.lmbake")
	FileAccess.open(path, FileAccess.WRITE).store_buffer(bytes)
	return path
