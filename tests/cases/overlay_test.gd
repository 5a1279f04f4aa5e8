extends "res://support/level_case.gd"

const CLEAR = Color("5fe87a")
const BLOCKED = Color("ff5c57")
const NOISE = Color("ffdf40")

var overlay := StealthOverlay.new()


func _ready():
	add_child(Camera3D.new())
	add_child(overlay)
	overlay.allow_in_release = true


func test_a_release_ignores_it_unless_asked():
	overlay.allow_in_release = false
	await _press(KEY_F3)
	check_equal(overlay.open, OS.is_debug_build())
	overlay.open = true
	await ticks(2)
	check_equal([overlay.is_showing(), _is_working()], [OS.is_debug_build(), OS.is_debug_build()])
	overlay.allow_in_release = true
	await ticks(2)
	check(overlay.is_showing() and _is_working())


func test_its_key_opens_it_and_closing_leaves_nothing_running():
	add_guard()
	await ticks(3)
	var nodes = get_tree().get_node_count()
	check(not overlay.is_showing() and not _is_working())
	await _press(KEY_F4)
	check(not overlay.open)
	await _press(KEY_F3)
	check(overlay.is_showing() and _is_working())
	check_contains(_text("Why"), "Guard: Unaware")
	await _press(KEY_F3)
	check(not overlay.is_showing() and not _is_working())
	check_equal(get_tree().get_node_count(), nodes)


func test_it_shows_which_rays_are_blocked_and_by_what():
	add_guard()
	add_player()
	add_box(Vector3(0, 0.7, -7), Vector3(2, 1.4, 0.4), "[b]Crate")
	overlay.open = true
	await one_look()
	await _until_text("Why", "head clear, chest and feet behind [b]Crate")
	check("behind [b]Crate" in _labels())
	check(_has_line_to(Vector3(0, 1.62, -8), CLEAR))
	check(_has_line_to(Vector3(0, 1.17, -8), BLOCKED))
	check(not _has_line_to(Vector3(0, 1.17, -8), CLEAR))


func test_it_shows_a_noise_that_nobody_hears_but_none_from_before_it_opened():
	add_guard()
	await ticks(2)
	StealthServer.make_noise_at(null, Vector3(50, 0, 0), 3.0, &"early")
	await ticks(2)
	overlay.open = true
	await ticks(2)
	StealthServer.make_noise_at(null, Vector3(50, 0, 0), 5.0, &"stone")
	await ticks(3)
	check("stone 5 m" in _labels() and "early 3 m" not in _labels())
	check(_has_line_to(Vector3(55, 0.05, 0), NOISE))
	await seconds(1.5)
	check("stone 5 m" not in _labels())


func test_it_shows_the_last_known_position_and_the_search_plan():
	add_floor(Vector3.ZERO, 40)
	var guard = add_guard()
	var player = add_player(Vector3(0, 0, -4))
	guard.body.add_child(StealthMover.new())
	add_box(Vector3(3, 1, -4), Vector3(0.4, 2, 3))
	var cover = StealthCover.new()
	cover.position = Vector3(4, 0, -4)
	add_child(cover)
	await until_state(guard, ALERT, 5)
	player.position.z = 500
	await until_state(guard, SEARCHING, 6)
	overlay.open = true
	await ticks(3)
	await until(func(): return "spot 1" in _labels(), 5)
	check(Array(_labels()).any(func(it): return it.begins_with("last known, ")))
	check_contains(_text("Log"), "Alert -> Searching")


func test_it_shows_what_a_guard_waits_for_and_why_it_gave_up():
	add_floor()
	var guard = add_guard()
	guard.body.add_child(StealthMover.new())
	var door = StealthDoor.new()
	door.position.z = -3
	door.wait_time = 1
	add_child(door, true)
	guard.brain.go_to(Vector3(0, 0, -6))
	overlay.open = true
	await ticks(3)
	await until(func(): return "waiting at StealthDoor" in _labels(), 4)
	await until(func(): return "StealthDoor did not open" in _labels(), 2)


func test_it_follows_the_nearest_guard_while_guards_and_itself_are_freed():
	var guards = [add_guard(Vector3(40, 0, 0)), add_guard(Vector3(80, 0, 0))]
	guards[1].brain.log_event("[color=red]far away")
	add_player(Vector3(35, 0, 5))
	overlay.open = true
	await one_look()
	check_contains(_text("Why"), "Guard: ")
	guards[0].body.free()
	await ticks(2)
	check_contains(_text("Log"), "EVENT: [color=red]far away")
	guards[1].body.free()
	await ticks(2)
	check_contains(_text("Why"), "No guard")
	remove_child(overlay)
	add_child(overlay)
	await ticks(2)
	check_contains(_text("Why"), "No guard")
	overlay.free()
	await ticks(2)


func test_it_opens_in_a_paused_game_and_saves_a_log_on_request():
	add_guard().brain.log_event("sneezed")
	get_tree().paused = true
	await _press(KEY_F3)
	check_equal(_text("Saved"), "")
	_part("Save").pressed.emit()
	var path = _text("Saved").trim_prefix("Saved to ")
	check_contains(FileAccess.get_file_as_string(path), "EVENT: sneezed")
	DirAccess.remove_absolute(path)


func _press(keycode):
	await ticks(2)
	var key = InputEventKey.new()
	key.keycode = keycode
	key.pressed = true
	get_viewport().push_input(key)
	await ticks(3)


func _is_working():
	var nodes = overlay.find_children("*", "", true, false) + [overlay]
	return nodes.any(func(it): return it.is_processing() or it.is_physics_processing())


func _part(title):
	return overlay.find_child(title, true, false)


func _text(title):
	return _part(title).get_parsed_text()


func _until_text(title, words):
	await until(func(): return words in _text(title), 1)


func _labels():
	return _part("WaryLabels").get_texts()


func _has_line_to(point, colour):
	var lines = _part("Shapes").mesh.surface_get_arrays(0)
	for index in lines[Mesh.ARRAY_VERTEX].size():
		var ink = lines[Mesh.ARRAY_COLOR][index]
		var gap = Vector3(ink.r - colour.r, ink.g - colour.g, ink.b - colour.b).length()
		if gap < 0.02 and lines[Mesh.ARRAY_VERTEX][index].distance_to(point) < 0.02:
			return true
	return false
