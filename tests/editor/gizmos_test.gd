@tool
extends "res://editor/support/editor_case.gd"
## What the 3D editor draws, and its handles.

const Level = preload("res://editor/support/level.gd")
const EYE = Vector3(0, 1.6, 0)
const GREEN = Color("5fe87a")
const YELLOW = Color("ffdf40")
const ORANGE = Color("ff9430")
const VIOLET = Color("c79bff")

var level
var sensor


func test_a_sensor_is_quiet_until_its_guard_is_selected():
	await _open()
	check_near(_reach(sensor, GREEN), 18, 0.01)
	check(not _has_label("sight 18 m"))
	await select(level.get_node("Guard"))
	await _until_labelled(["sight 18 m", "still 10.8 m", "crouched 9 m", "dark 10.8 m"])
	await _until_labelled(["running 27 m", "close 3 m", "call 15 m", "hears walking 6 m"])
	check_near(_reach(sensor, GREEN), 27, 0.05)
	await look(Vector3(24, 20, 10), Vector3(0, 0, -8))
	await screenshot("guard_selected")
	await select(level)
	await until(func(): return not _has_label("sight 18 m"), 3)


func test_a_door_and_a_waypoint_say_what_they_are():
	await _open()
	var door = StealthDoor.new()
	var waypoint = StealthWaypoint.new()
	door.position = Vector3(6, 0, 4)
	waypoint.position = Vector3(9, 0, 4)
	waypoint.activity = &"sit"
	for node in [door, waypoint]:
		level.add_child(node, true)
		node.owner = level
	await select(door)
	await _until_labelled(["door (closed)", "sit 2–5 s"])
	await look(Vector3(9, 3, 9), Vector3(7, 1, 4))
	await screenshot("door_and_waypoint")
	door.locked = true
	await _until_labelled(["door (locked)"])


func test_a_veteran_shows_its_blind_spot_and_the_corners_of_its_eyes():
	await _open()
	StealthProfile.preset("veteran").apply_to(level.get_node("Guard"))
	sensor.disguise_range = 2
	await select(sensor)
	await _until_labelled(["close 3 m", "behind 0.6 m", "movement 9.36 m", "disguise 2 m"])
	await look(Vector3(3, 17, 6), Vector3(0, 0, -2))
	await screenshot("veteran")


func test_soft_cover_and_a_surface_say_what_they_do():
	await _open()
	var nodes = [StealthSoftCover.new(), StealthSurface.new()]
	for node in nodes:
		node.position = Vector3(8, 1.5, 4)
		level.add_child(node, true)
		node.owner = level
	nodes[1].muffling = 0.9
	await select(nodes[1])
	await _until_labelled(["steps × 1, lets 0.9 through"])
	await select(nodes[0])
	await _until_labelled(["sight reaches 1 m in"])
	await look(Vector3(12, 6, 12), Vector3(8, 1, 4))
	await screenshot("soft_cover")


func test_calibrating_an_exposure_is_one_undo_step():
	await _open()
	var exposure = StealthExposure.new()
	var lamp = OmniLight3D.new()
	lamp.position = Vector3(0, 2, -3)
	lamp.light_energy = 16
	for node in [exposure, lamp]:
		level.add_child(node, true)
		node.owner = level
	await select(exposure)
	exposure.calibrate()
	await until(func(): return exposure.bright_luminance > 0.5, 5)
	await undo()
	check_equal([exposure.dark_luminance, exposure.bright_luminance], [0.01, 0.25])


func test_a_sensor_follows_the_inspector_and_ignores_scale():
	await _open()
	await select(sensor)
	sensor.sight_range = 10
	sensor.instant_range = 1.5
	sensor.hearing_radius = 4
	level.get_node("Guard/StealthBrain").alert_radius = 20
	await _until_labelled(["sight 10 m", "instant 1.5 m", "hearing 4 m", "call 20 m"])
	await _until_labelled(["hears walking 10 m"])
	check_near(_reach(sensor, ORANGE), 1.5, 0.01)
	check_near(_reach(sensor, YELLOW), 10, 0.01)
	check_near(_reach(sensor, VIOLET), 20, 0.1)
	sensor.scale = Vector3(2, 3, -4)
	await until(func(): return absf(_reach(sensor, GREEN) - 15) < 0.01, 3)


func test_dragging_a_range_is_one_undoable_action():
	await _open()
	await select(sensor)
	await _drag(sensor, "sight_range", EYE + Vector3.FORWARD * 12)
	check_near(sensor.sight_range, 12, 0.2)
	check_equal(history().get_history_count(), 1)
	await undo()
	check_equal(sensor.sight_range, 18)
	await _until_labelled(["sight 18 m"])
	await redo()
	check_near(sensor.sight_range, 12, 0.2)


func test_angles_factors_calls_and_zones_can_be_dragged():
	await _open()
	await select(sensor)
	var brain = level.get_node("Guard/StealthBrain")
	await _drag(sensor, "sight_angle", EYE + Vector3.FORWARD.rotated(Vector3.UP, -PI / 3) * 15)
	check_near(sensor.sight_angle, 120, 1.5)
	await _drag(sensor, "range_crouched", EYE.lerp(_handle(sensor, "range_crouched"), 1.5))
	check_near(sensor.range_crouched, 0.75, 0.02)
	await _drag(sensor, "alert_radius", _handle(sensor, "alert_radius") * 0.6)
	check_near(brain.alert_radius, 9, 0.2)
	var zone = level.get_node("Zone")
	await select(zone)
	await _drag(zone, "size", zone.position + Vector3.RIGHT * 5)
	check_near(zone.size, Vector3(10, 3, 4), 0.4)
	for action in 4:
		await undo()
	check_equal([sensor.sight_angle, sensor.range_crouched], [90.0, 0.5])
	check_equal([brain.alert_radius, zone.size], [15.0, Vector3(4, 3, 4)])


func test_a_right_click_cancels_a_drag():
	await _open()
	await select(sensor)
	await _drag(sensor, "sight_range", EYE + Vector3.FORWARD * 12, true)
	check_equal(sensor.sight_range, 18)
	check(not history().has_undo())


func test_a_target_shows_its_sight_points_and_noises():
	await _open()
	await select(level.get_node("Player"))
	await _until_labelled(["head", "chest", "feet", "walk 6 m", "run 14 m", "gunshot 40 m"])
	var target = level.get_node("Player/StealthTarget")
	check_near(_reach(target, YELLOW), 40, 0.01)
	check_near(_reach(target, Color.WHITE), 2 * 0.9, 0.1, "the head of a 2 m collider")
	await screenshot("target")
	target.crouching = true
	await until(func(): return _reach(target, Color.WHITE) < 1, 3)


func test_a_route_is_numbered_and_follows_its_markers():
	await _open()
	var route = level.get_node("Route")
	await select(route.get_child(1))
	await _until_labelled(["1", "2", "3"])
	await look(Vector3(2, 16, 22), Vector3(2, 0, 2))
	await screenshot("route")
	route.get_child(1).position = Vector3(30, 0, 0)
	await until(func(): return _reach(route) > 30, 3)
	route.get_child(1).free()
	await until(func(): return _reach(route) < 12, 3)
	await select(level.get_node("Cover"))
	await _until_labelled(["cover"])


func test_a_probe_reads_lamps_shadows_and_zones():
	await _open()
	await _until_labelled(["light 1 (Lamp)"])
	var shade = Level.add_box(level, "Shade", Vector3(16, 2, 8), Vector3(3, 0.2, 3))
	await _until_labelled(["light 0"])
	shade.free()
	level.get_node("Zone").level = 0.25
	level.get_node("Zone").position = Vector3(16, 1, 8)
	await _until_labelled(["light 0.25 (Zone)"])


func test_every_guard_of_the_demo_has_a_gizmo_and_only_the_selected_one_has_labels():
	level = await open_scene("res://demo/heist/heist.tscn")
	var sensors = level.find_children("*", "PerceptionSensor")
	check(sensors.size() >= 4)
	await select(level)
	await until(func(): return not _has_label(_width_of(sensors[0])), 3)
	for each in sensors:
		var usual = each.sight_range * each.range_in_light
		await until(func(): return absf(_reach(each, GREEN) - usual) < 0.01, 3)
	await select(sensors[0].owner)
	await _until_labelled([_width_of(sensors[0])])
	check_equal(viewport_3d().get_node("WaryLabels").get_texts().count(_width_of(sensors[0])), 1)
	check(_gizmo(sensors[0]).get_handle_positions("sight_range").is_empty(), "it is an instance")


func test_the_demos_guard_can_be_tuned_by_dragging():
	level = await open_scene("res://demo/heist/guard.tscn")
	sensor = level.find_child("PerceptionSensor")
	var usual = sensor.sight_range
	await look(Vector3(6, 36, 8), Vector3.ZERO)
	await select(sensor)
	await _until_labelled([_width_of(sensor)])
	var eye = sensor.global_position
	await _drag(sensor, "sight_range", eye.lerp(_handle(sensor, "sight_range"), 0.75))
	check_near(sensor.sight_range, usual * 0.75, 0.3)
	await undo()
	check_equal(sensor.sight_range, usual)


func _open():
	ProjectSettings.set_setting("wary/noise/walk", 6.0)
	ProjectSettings.set_setting("wary/noise/run", 14.0)
	level = await edit(Level.build())
	sensor = level.get_node("Guard/PerceptionSensor")
	await look(Vector3(6, 36, 8), Vector3(0, 0, -6))


func _gizmo(node):
	return node.get_gizmos().filter(func(it): return it.has_method("get_handle_positions"))[0]


## The distance from a node to the furthest line that its gizmo has, of one colour or of any.
func _reach(node, colour = null):
	var lines = _gizmo(node).get_mesh().surface_get_arrays(0)
	var furthest = 0.0
	for index in lines[Mesh.ARRAY_VERTEX].size():
		var ink = lines[Mesh.ARRAY_COLOR][index]
		if colour == null or _rgb(ink).distance_to(_rgb(colour)) < 0.02:
			var offset = node.global_basis * lines[Mesh.ARRAY_VERTEX][index]
			furthest = maxf(furthest, offset.length())
	return furthest


func _width_of(node):
	return "%d° wide" % node.sight_angle


func _rgb(colour):
	return Vector3(colour.r, colour.g, colour.b)


func _has_label(text):
	return text in viewport_3d().get_node("WaryLabels").get_texts()


func _until_labelled(texts):
	await until(func(): return texts.all(_has_label), 3)
	for text in texts:
		check(
			_has_label(text), "%s in %s" % [text, viewport_3d().get_node("WaryLabels").get_texts()]
		)


func _handle(node, property):
	return _gizmo(node).get_handle_positions(property)[0]


## With the mouse, through the editor's own picking.
func _drag(node, property, to, cancel = false):
	await until(func(): return _gizmo(node).get_handle_positions(property).size() > 0, 3)
	var start = _on_screen(_handle(node, property))
	var end = _on_screen(to)
	await _move(start, 0)
	await _click(start, MOUSE_BUTTON_LEFT, true)
	await _move(start.lerp(end, 0.5), MOUSE_BUTTON_MASK_LEFT)
	await _move(end, MOUSE_BUTTON_MASK_LEFT)
	if cancel:
		check_near(node.get(property), 12, 0.2, "while dragging")
		await _click(end, MOUSE_BUTTON_RIGHT, true)
		await _click(end, MOUSE_BUTTON_RIGHT, false)
	await _click(end, MOUSE_BUTTON_LEFT, false)


func _on_screen(point):
	var viewport = viewport_3d()
	return (
		viewport.get_parent().global_position + viewport.get_camera_3d().unproject_position(point)
	)


func _move(to, buttons):
	var motion = InputEventMouseMotion.new()
	motion.button_mask = buttons
	await _send(motion, to)


func _click(at, button, pressed):
	var click = InputEventMouseButton.new()
	click.button_index = button
	click.pressed = pressed
	await _send(click, at)


func _send(event, at):
	event.position = at
	event.global_position = at
	get_tree().root.push_input(event)
	await frames(2)
