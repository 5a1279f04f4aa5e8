@tool
extends "res://editor/support/editor_case.gd"
## The Stealth Lab panel, the inspector's distances and the heat map.

const Guard = preload("res://support/guard.gd")
const PATIENCE = 30.0

var panel = find_in_editor("StealthLabPanel")


func test_the_panel_follows_the_selected_guard_and_its_values():
	var level = await edit(_level())
	await _open_page(0)
	await _until_shown("Detection", "Select a guard")
	var sensor = level.get_node("Guard/PerceptionSensor")
	await select(sensor)
	await _until_shown("Detection", "16.47 m")
	await screenshot("lab_detection")
	sensor.sight_range = 15
	level.get_node("Guard/StealthBrain").search_time = Vector2(30, 50)
	level.get_node("Guard").name = "[b]Bob"
	await _until_shown("Compare", "guard → [b]Bob")
	var expected = {
		"Escape": "TOO LONG",
		"Audit": "Change brain.search_time",
		"Table": "30–50 s",
		"Compare": "18 m",
	}
	for page in expected:
		await _open_page(expected.keys().find(page) + 1)
		await _until_shown(page, expected[page])
		await screenshot("lab_" + page.to_lower(), panel)
	sensor.get_parent().free()
	await _until_shown("Compare", "Select a guard")


func test_the_inspector_follows_a_value_without_being_rebuilt():
	var sensor = (await edit(_level())).get_node("Guard/PerceptionSensor")
	await select(sensor)
	var table = find_in_editor("RichTextLabel", "WaryDistances", EditorInterface.get_inspector())
	await until(func(): return "24.3" in table.get_parsed_text(), PATIENCE)
	sensor.sight_range = 10
	var distance = "%.1f" % StealthLab.detection(sensor.get_parent())[1].alert_at
	await until(func(): return not "24.3" in table.get_parsed_text(), PATIENCE)
	check_contains(table.get_parsed_text(), distance)


func test_a_profile_shows_in_the_dock_and_in_the_inspector():
	var path = "res://captain.ron"
	FileAccess.open(path, FileAccess.WRITE).store_string("(sensor: (sight_range: 21))")
	var files = EditorInterface.get_resource_filesystem()
	files.scan()
	await until(func(): return files.get_file_type(path) == "StealthProfile", PATIENCE)
	EditorInterface.select_file(path)
	EditorInterface.edit_resource(load(path))
	await frames()
	var table = find_in_editor("RichTextLabel", "WaryDistances", EditorInterface.get_inspector())
	await until(func(): return "19.5" in table.get_parsed_text(), PATIENCE)
	await screenshot("lab_profile")


func test_the_heat_map_comes_from_the_walls_the_lights_and_the_guards():
	var level = await edit(_level())
	var nodes = level.find_children("*", "", true, false).size()
	await _draw_heat()
	check_equal(await _heat_at(0.25, -1.75), "1.5 s", "close and lit")
	check_equal(await _heat_at(0.25, 1.75), "2.0 s", "close and dark")
	check_equal(await _heat_at(0.25, -12.25), "2.7 s", "far and lit")
	check_equal(await _heat_at(-6.25, -12.25), "never seen", "as far, and dark")
	check_equal(await _heat_at(4.25, -7.25), "never seen", "behind the wall")
	check_equal(await _heat_at(0.25, 8.25), "never seen", "behind the guard")
	check_equal(level.find_children("*", "", true, false).size(), nodes)

	_control("Posture").select(1)
	await _draw_heat()
	check_equal(await _heat_at(0.25, -12.25), "never seen", "crouched")
	_control("Posture").select(0)
	level.get_node("Guard/StealthBrain").route = level.get_node("Route")
	_control("Rounds").set_pressed_no_signal(true)
	await _draw_heat()
	check_equal(await _heat_at(0.25, 8.25), "2.0 s", "on the patrol")
	_control("Rounds").set_pressed_no_signal(false)


func test_the_heat_map_is_drawn_over_many_frames_while_the_level_changes():
	var level = await open_scene("res://demo/heist/heist.tscn")
	await _open_page(5)
	# Drawing the level in software would take most of the time.
	EditorInterface.set_main_screen_editor("Script")
	_control("Draw").pressed.emit()
	await frames(2)
	var progress = find_in_editor("ProgressBar", "*", panel)
	check(progress.visible and progress.ratio < 1)
	var lamp = OmniLight3D.new()
	level.add_child(lamp)
	_control("Draw").pressed.emit()
	await frames(2)
	lamp.free()
	await until(func(): return "Guards see" in _control("Status").text, 4 * PATIENCE)
	EditorInterface.set_main_screen_editor("3D")
	await frames()
	var camera = EditorInterface.get_editor_viewport_3d().get_camera_3d()
	camera.look_at_from_position(Vector3(0, 24, 13), Vector3(0, 0, 4))
	await screenshot("lab_heat")
	check(_control("HeatTiles").multimesh.visible_instance_count > 1000)
	await edit(_level())
	check_equal(_control("HeatTiles"), null)


## A dark floor with a lit strip ahead of a guard, and a wall to its right.
func _level():
	var level = Node3D.new()
	level.add_child(Guard.new().body)
	level.add_child(_box("Floor", Vector3(0, -0.5, 0), Vector3(16, 1, 28)))
	level.add_child(_box("Wall", Vector3(3.5, 2, -5), Vector3(3, 4, 0.4)))
	var night = WorldEnvironment.new()
	night.environment = Environment.new()
	night.environment.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
	level.add_child(night, true)
	for z in [-1.75, -12.25]:
		var lamp = OmniLight3D.new()
		lamp.position = Vector3(0.25, 1.5, z)
		lamp.omni_range = 3
		lamp.light_energy = 16
		level.add_child(lamp, true)
	var route = StealthRoute.new()
	route.name = "Route"
	for z in [0, 10]:
		var marker = Marker3D.new()
		marker.position.z = z
		route.add_child(marker, true)
	level.add_child(route)
	return level


func _box(box_name, at, size):
	var body = StaticBody3D.new()
	var collider = CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = size
	body.name = box_name
	body.position = at
	body.add_child(collider, true)
	return body


func _control(control_name):
	return find_in_editor("Node", control_name, panel)


func _open_page(page):
	var plugin = find_in_editor("StealthLabPlugin", "*", get_tree().root)
	plugin.make_bottom_panel_item_visible(panel)
	_control("Tabs").current_tab = page
	await frames()


func _until_shown(page, text):
	await until(func(): return text in _control(page).get_parsed_text(), PATIENCE)


func _draw_heat():
	await _open_page(5)
	_control("Draw").pressed.emit()
	await until(func(): return "Guards see" in _control("Status").text, PATIENCE)


## Points at the floor from above, as the mouse would.
func _heat_at(x, z):
	var viewport = EditorInterface.get_editor_viewport_3d()
	var container = viewport.get_parent()
	var camera = viewport.get_camera_3d()
	var before = camera.transform
	camera.look_at_from_position(Vector3(x, 10, z), Vector3(x, 0, z), Vector3.FORWARD)
	var motion = InputEventMouseMotion.new()
	motion.position = container.get_global_rect().get_center()
	get_tree().root.push_input(motion)
	camera.transform = before
	await frames(1)
	return _control("Readout").text.trim_prefix("Under the pointer: ")
