@tool
extends "res://editor/support/editor_case.gd"
## Wary does nothing to a scene that is being edited.

const HEIST = "res://demo/heist/heist.tscn"
const Guard = preload("res://support/guard.gd")


func test_no_guard_thinks_while_editing():
	var level = Node3D.new()
	level.add_child(Guard.new().body)
	var player = Node3D.new()
	player.name = "Player"
	player.position.z = -2
	player.add_child(StealthTarget.new(), true)
	level.add_child(player)
	level = await edit(level)
	var brain = level.get_node("Guard/StealthBrain")
	await seconds(0.5)
	check_equal(brain.state, StealthBrain.UNAWARE)
	check_equal(brain.get_decision_log().size(), 0)
	check_equal(level.get_node("Guard/AwarenessComponent").awareness, 0)
	check(not level.get_node("Guard/PerceptionSensor").can_see(level.get_node("Player")))


func test_opening_and_saving_the_demo_changes_nothing():
	var before = _stored_values(HEIST)
	var level = await open_scene(HEIST)
	for node in level.find_children("*", "PerceptionSensor").slice(0, 2):
		await select(node)
	await seconds(0.3)
	check(not history().has_undo())
	EditorInterface.save_scene_as(HEIST, false)
	var after = _stored_values(HEIST)
	check(before.size() > 100)
	for key in before.merged(after):
		check_equal(after.get(key), before.get(key), key)


# By value, since the editor lays a file out in its own way and each version differently.
func _stored_values(path):
	var top = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE).instantiate()
	var values = {}
	for node in top.find_children("*") + [top]:
		var place = String(top.get_path_to(node))
		values[place] = node.get_class()
		for property in node.get_property_list():
			if property.usage & PROPERTY_USAGE_STORAGE:
				var value = node.get(property.name)
				values[place + ":" + property.name] = _shown(value)
	top.free()
	return values


func _shown(value):
	if value is Object:
		return value.get_class()
	if value is Array:
		return value.map(_shown)
	if value is Dictionary:
		return value.values().map(_shown)
	if value is Transform3D:
		return [value.basis.x, value.basis.y, value.basis.z, value.origin].map(_shown)
	return str(value.snappedf(0.001) + Vector3.ZERO) if value is Vector3 else str(value)
