@tool
extends "res://editor/support/editor_case.gd"
## What the 2D editor draws, its handles, and the lab in 2D.

const MUSEUM = "res://demo/museum/museum.tscn"

var plugin = find_in_editor("StealthCanvasPlugin", "*", Engine.get_main_loop().root)


func test_a_guard_shows_pixels_beside_metres_and_is_tuned_by_dragging():
	var sensor = (await _open(save_as_scene(_level()))).get_node("Enemy/PerceptionSensor2D")
	await _frame(Vector2(330, 0), 0.62)
	await select(sensor)
	await _until_labelled(["sight 18 m (576 px)", "crouched 9 m (288 px)", "90° wide"])
	check("90° high" not in plugin.get_texts())
	for section in EditorInterface.get_inspector().find_children(
		"*", "EditorInspectorSection", 1, 0
	):
		section.unfold()
	var suffixes = func():
		var sliders = EditorInterface.get_inspector().find_children("*", "EditorSpinSlider", 1, 0)
		return sliders.map(func(it): return it.suffix.strip_edges())
	await until(func(): return "m (576 px)" in suffixes.call(), 3)
	await _drag("sight_range", Vector2(320, 40))
	check_near(sensor.sight_range, 10, 0.11)
	await _drag("sight_angle", Vector2(200, -200 * tan(PI / 6)))
	check_near(sensor.sight_angle, 60, 1)
	await undo()
	check_equal(sensor.sight_angle, 90)
	await until(func(): return "m (%.0f px)" % (sensor.sight_range * 32) in suffixes.call(), 3)
	await _frame(Vector2(120, 0), 0.85)
	await screenshot("canvas_sensor")
	await undo()
	check_equal(sensor.sight_range, 18)


func test_a_box_is_sized_by_dragging_in_both_views():
	var cover = (await _open(save_as_scene(_level()))).get_node("Smoke")
	await _frame(cover.position, 1)
	await select(cover)
	for view in [1, 0]:
		ProjectSettings.set_setting("wary/2d/view", view)
		await seconds(0.4)
		await _drag("size", cover.position + Vector2(0, 48 + 32 * view), 1)
		check_near(cover.size, Vector2(4, 3 + 2 * view), 0.11)


func test_a_preset_is_applied_and_the_lab_follows():
	var enemy = (await _open(save_as_scene(_level()))).get_node("Enemy")
	await select(enemy.get_node("PerceptionSensor2D"))
	var table = find_in_editor("RichTextLabel", "WaryDistances")
	await until(func(): return "16.5" in table.get_parsed_text(), 10)
	var menu = find_in_editor("", "WaryPresets").get_node("Apply").get_popup()
	var names = range(menu.item_count).map(menu.get_item_text)
	menu.index_pressed.emit(names.find("Veteran"))
	await frames()
	check(enemy.get_node("StealthBrain2D").caution_time > 0)
	await undo()
	check_equal(enemy.get_node("StealthBrain2D").caution_time, 0)


func test_the_demo_has_no_warnings_and_a_heat_map():
	var museum = await _open(MUSEUM)
	await _frame(Vector2(640, 368), 0.6)
	await select(museum.get_node("Guards/Gallery"))
	await _until_labelled(["close 1.8 m (58 px)"])
	for node in museum.find_children("*", "", true, false):
		if node.has_method("get_setup_warnings"):
			check_equal(node.get_setup_warnings(), PackedStringArray(), str(node.name))
	await screenshot("canvas_museum")
	await select(museum)
	var page = find_in_editor("StealthLabHeat")
	find_in_editor("Button", "Draw", page).pressed.emit()
	var status = find_in_editor("Label", "Status", page)
	await until(func(): return "Guards see" in status.text, 60)
	# The walls keep it from spreading as far as the guards could see.
	check_between(status.text.get_slice("% of ", 1).to_int(), 400, 800, status.text)
	await screenshot("canvas_heat")
	find_in_editor("Button", "Clear", page).pressed.emit()


func _level():
	var level = Node2D.new()
	var enemy = load("res://addons/wary/scenes/enemy_2d.tscn").instantiate()
	enemy.scene_file_path = ""
	enemy.get_children().map(func(it): it.owner = null)
	enemy.get_node("Model").get_children().map(func(it): it.owner = null)
	level.add_child(enemy)
	var smoke = StealthSoftCover2D.new()
	smoke.name = "Smoke"
	smoke.position = Vector2(900, 0)
	level.add_child(smoke)
	return level


func _open(path):
	var level = await open_scene(path)
	EditorInterface.set_main_screen_editor("2D")
	await frames()
	return level


func _canvas():
	return find_in_editor("CanvasItemEditorViewport")


func _frame(middle, zoom):
	var widget = find_in_editor("EditorZoomWidget", "*", find_in_editor("CanvasItemEditor"))
	widget.emit_signal("zoom_changed", zoom)
	find_in_editor("CanvasItemEditor").call("center_at", middle)
	await frames()


func _until_labelled(texts):
	await until(func(): return texts.all(func(it): return it in plugin.get_texts()), 5)


func _drag(property, to, index = 0):
	var to_screen = EditorInterface.get_editor_viewport_2d().global_canvas_transform
	var from = to_screen * plugin.get_handle_positions(property)[index]
	for event in [
		InputEventMouseButton.new(), InputEventMouseMotion.new(), InputEventMouseButton.new()
	]:
		event.position = from
		if event is InputEventMouseButton:
			event.button_index = MOUSE_BUTTON_LEFT
			event.pressed = from != to_screen * to
		from = to_screen * to
		_canvas().gui_input.emit(event)
		await frames()
