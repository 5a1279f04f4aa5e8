@tool
extends "res://editor/support/editor_case.gd"
## The preset buttons at the top of the inspector.

const Guard = preload("res://support/guard.gd")
const Level = preload("res://editor/support/level.gd")

var guard


func test_a_preset_is_applied_to_the_whole_guard_and_undone_at_once():
	await _open("StealthBrain")
	var sensor = guard.get_node("PerceptionSensor")
	sensor.sight_range = 21
	sensor.faction = &"bandits"
	var before = StealthProfile.capture(guard).to_ron()
	await _apply("Horde")
	check_equal(sensor.instant_range, 1.5)
	check_equal(sensor.faction, &"bandits")
	check_equal(guard.get_node("StealthBrain").idle_behavior, StealthBrain.IDLE_WANDER)
	check_equal(history().get_history_count(), 1)
	await screenshot("presets")
	await undo()
	check_equal(StealthProfile.capture(guard).to_ron(), before)
	await redo()
	check_equal(sensor.instant_range, 1.5)


func test_a_saved_preset_keeps_its_notes_and_can_be_applied_again():
	await _open("PerceptionSensor")
	_write("res://sentry.ron", '(notes: "for the roofs")')
	guard.get_node("PerceptionSensor").sight_range = 21
	_button("Save").pressed.emit()
	await choose_file("res://sentry.ron")
	check_contains(FileAccess.get_file_as_string("res://sentry.ron"), "for the roofs")
	await _apply("Guard")
	check_equal(guard.get_node("PerceptionSensor").sight_range, 18)
	await _apply("From File...")
	await choose_file("res://sentry.ron")
	check_equal(guard.get_node("PerceptionSensor").sight_range, 21)


func test_a_faulty_file_changes_nothing():
	await _open("AwarenessComponent")
	var path = "user://faulty.ron"
	_write(path, "(sensor: (sight_range: 5, sight_angel: 3))")
	expect_error("sight_angel")
	await _apply("From File...")
	await choose_file(path)
	check_equal(guard.get_node("PerceptionSensor").sight_range, 18)
	check(not history().has_undo())


func test_a_change_that_would_not_be_saved_is_refused():
	var head = Node3D.new()
	head.add_child(PerceptionSensor.new(), true)
	var top = Node3D.new()
	top.add_child(load(save_as_scene(head)).instantiate())
	top.add_child(AwarenessComponent.new(), true)
	guard = await edit(top)
	await select(guard.get_node("AwarenessComponent"))
	expect_error("Editable Children")
	await _apply("Horde")
	check_equal(guard.get_node("AwarenessComponent").fill_time, 1.5)
	check(not history().has_undo())


func _open(part):
	guard = (await edit(Level.build())).get_node("Guard")
	await select(guard.get_node(part))


func _button(title):
	return find_in_editor("", "WaryPresets", EditorInterface.get_inspector()).get_node(title)


func _apply(title):
	var menu = _button("Apply").get_popup()
	var titles = range(menu.item_count).map(menu.get_item_text)
	menu.index_pressed.emit(titles.find(title))
	await frames()


func _write(path, text):
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
