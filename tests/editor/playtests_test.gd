@tool
extends "res://editor/support/editor_case.gd"

const HEIST = "res://fixtures/recordings/format_1.waryrec"
const MUSEUM = "res://fixtures/recordings/format_1_2d.waryrec"

var panel


func test_a_recording_opens_its_level_and_jumps_to_each_detection():
	EditorInterface.edit_resource(load(HEIST))
	panel = find_in_editor("StealthPlaytestPanel")
	await until(func(): return _edited() == "res://demo/heist/heist.tscn", 20)
	await look(Vector3(-3, 15, 19), Vector3(-3, 0, 9))
	check(panel.is_visible_in_tree())
	var alert = StealthLab.playtest(HEIST).changes.filter(func(it): return it.to == "alert")[0]
	for jump in 8:
		if alert.why not in _part("Why").get_parsed_text():
			_part("Next").pressed.emit()
	check_contains(_part("Why").get_parsed_text(), "CourtyardGuard became Alert: " + alert.why)
	check_contains(_part("Report").get_parsed_text(), "CourtyardGuard caught most")
	await until(func(): return "CourtyardGuard: Alert 100" in panel.get_texts(), 5)
	await screenshot("playtests")

	_click(_part("Timeline"), Vector2(0, 5))
	await until(func(): return "CourtyardGuard" in panel.get_texts(), 5)
	_part("Close").pressed.emit()
	await until(func(): return panel.get_texts().is_empty(), 5)


func test_a_slider_says_what_its_number_would_have_done_or_why_it_cannot():
	await _open([HEIST], 1)
	await look(Vector3(-3, 15, 19), Vector3(-3, 0, 9))
	_part("sight_range").value = 16
	await until(func(): return "sooner" in _part("Trial").get_parsed_text(), 10)
	panel.seek(20)
	await screenshot("what_if")
	_part("sight_range").value = 40
	await until(func(): return "answer for sight_range" in _part("Trial").get_parsed_text(), 10)
	_part("Reset").pressed.emit()
	check_equal(_part("sight_range").value, 13)


func test_a_bad_file_is_named_and_the_rest_open_in_2d():
	await _open(["res://project.godot", MUSEUM, MUSEUM], 0)
	check_contains(_part("Why").get_parsed_text(), "project.godot: this is not a recording")
	check_equal([_part("Files").item_count, _edited()], [2, "res://demo/museum/museum.tscn"])
	_part("Next").pressed.emit()
	_part("Next").pressed.emit()
	await until(func(): return Array(panel.get_texts()).any(func(it): return "Thief" in it), 5)
	check_contains(_part("Why").get_parsed_text(), "[b]cheat[/b]")
	await screenshot("playtests_2d")


func test_a_ghost_route_is_found_between_picked_points_unless_it_is_cancelled():
	await _open([], 2)
	await open_scene("res://demo/heist/heist.tscn")
	await look(Vector3(-4, 27, 13), Vector3(-4, 0, 4))
	check(_part("Find").disabled)
	_part("Goal").pressed.emit()
	await frames()
	var catcher = find_in_editor("Control", "WaryPick", viewport_3d().get_parent().get_parent())
	_click(catcher, viewport_3d().get_camera_3d().unproject_position(Vector3(-1.4, 0, -12.4)))
	_part("Find").pressed.emit()
	check(_part("Cancel").visible)
	_part("Cancel").pressed.emit()
	await frames()
	check(not _part("Cancel").visible and _part("Files").item_count == 0)
	_part("Find").pressed.emit()
	await until(func(): return not _part("Cancel").visible, 90)
	check_contains(_part("Status").text, "leaves every guard Unaware")
	panel.seek(30)
	await until(func(): return Array(panel.get_texts()).any(func(it): return "wait" in it), 5)
	await screenshot("ghost_route")
	_part("Close").pressed.emit()


func _open(paths, page):
	panel = find_in_editor("StealthPlaytestPanel")
	find_in_editor("StealthPlaytestPlugin", "*", get_tree().root).make_bottom_panel_item_visible(
		panel
	)
	panel.open(paths)
	_part("Pages").current_tab = page
	await frames(10)


func _part(title):
	return panel.find_child(title, true, false)


func _edited():
	var top = EditorInterface.get_edited_scene_root()
	return top.scene_file_path if top else ""


func _click(control, at):
	for is_pressed in [true, false]:
		var click = InputEventMouseButton.new()
		click.button_index = MOUSE_BUTTON_LEFT
		click.button_mask = MOUSE_BUTTON_MASK_LEFT if is_pressed else 0
		click.pressed = is_pressed
		click.position = control.global_position + at
		get_tree().root.push_input(click)
