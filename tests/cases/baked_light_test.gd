extends "res://support/level_case.gd"
## The bounced light in a LightmapGI's probes, which a headless engine does not keep.

const BAKE = "res://fixtures/baked/room_static.lmbake"
const NO_ENVIRONMENT = 0.073
## Points in the baked room, and the bounced light that its probes hold there.
const BOUNCED = {
	Vector3(-2, 1, 0): 0.22617,
	Vector3(2.5, 1, -2): 0.00798,
	Vector3(1, 1.5, 2): 0.08371,
	Vector3(-3, 0.5, -2): 0.10605,
}


func test_probes_replace_the_ambient_light_inside_the_bake_wherever_it_is_put():
	var lightmap = _add_lightmap(load(BAKE))
	lightmap.transform = Transform3D(Basis(Vector3.UP, 1.0), Vector3(40, 3, -20))
	var probe = StealthLightProbe.new()
	add_child(probe)
	for point in BOUNCED:
		probe.position = lightmap.transform * point
		await ticks(1)
		check_near(probe.get_luminance(), BOUNCED[point], 0.0002, str(point))
	lightmap.hide()
	await seconds(0.1)
	check_near(probe.get_luminance(), NO_ENVIRONMENT, 0.001, "hidden")
	lightmap.show()
	probe.position = Vector3.ZERO
	await ticks(1)
	check_near(probe.get_luminance(), NO_ENVIRONMENT, 0.001, "outside its bounds")


func test_a_damaged_or_unknown_file_gives_one_warning_and_the_ambient_light():
	var whole = FileAccess.get_file_as_bytes(BAKE)
	var newer = whole.duplicate()
	newer.encode_u32(20, 99)
	var probe = StealthLightProbe.new()
	probe.position = BOUNCED.keys()[0]
	add_child(probe)
	var folder = DirAccess.create_temp("wary")
	var path = folder.get_current_dir().path_join("room.lmbake")
	var cases = [
		[whole.slice(0, 50000), "it is damaged"],
		[newer, "a newer resource format"],
		["[gd_resource]".to_utf8_buffer(), "not a binary LightmapGIData file"],
	]
	for case in cases:
		FileAccess.open(path, FileAccess.WRITE).store_buffer(case[0])
		var data = LightmapGIData.new()
		data.take_over_path(path)
		expect_warning(case[1])
		var lightmap = _add_lightmap(data)
		await seconds(0.5)
		check_near(probe.get_luminance(), NO_ENVIRONMENT, 0.001, case[1])
		lightmap.free()


func _add_lightmap(data):
	# The room's meshes are not here to be lit.
	data.clear_users()
	var lightmap = LightmapGI.new()
	lightmap.light_data = data
	add_child(lightmap)
	return lightmap
