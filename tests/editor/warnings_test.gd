@tool
extends "res://editor/support/editor_case.gd"
## Each warning appears in the Scene dock when its fault does, and goes when it is mended.

const Level = preload("res://editor/support/level.gd")

var level
var guard


func test_a_brain_without_awareness():
	await _open()
	var awareness = guard.get_node("AwarenessComponent")
	await _check(
		"StealthBrain",
		"Add an AwarenessComponent",
		guard.remove_child.bind(awareness),
		guard.add_child.bind(awareness)
	)


func test_awareness_without_a_sensor():
	await _open()
	var head = Level.add(guard, Node3D.new(), "Head")
	var sensor = guard.get_node("PerceptionSensor")
	await _check(
		"AwarenessComponent",
		"Add a PerceptionSensor",
		guard.remove_child.bind(sensor),
		head.add_child.bind(sensor)
	)


func test_an_empty_mask():
	await _open()
	await _check_value("PerceptionSensor", "Tick the layers", "PerceptionSensor", "sight_mask", 0)


func test_a_sensor_at_floor_level():
	await _open()
	var fix = "Move it up to the eyes"
	await _check_value("PerceptionSensor", fix, "PerceptionSensor", "position", Vector3.ZERO)
	var collider = guard.get_child(0).name
	await _check_value("PerceptionSensor", fix, collider, "position", Vector3.UP * 2.5)


func test_thresholds_out_of_order():
	await _open()
	await _check_value("AwarenessComponent", "Lower it", "AwarenessComponent", "calm_threshold", 50)


func test_a_route_without_points():
	await _open()
	var route = level.get_node("Route")
	await _check(
		"Route",
		"Add a Marker3D",
		func(): route.get_children().map(func(it): it.free()),
		func(): route.add_child(Marker3D.new())
	)


func test_a_pose_missing_from_the_animation_tree():
	await _open()
	var states = AnimationNodeStateMachine.new()
	for pose in ["relaxed", "wary", "combat", "searching"]:
		states.add_node(pose, AnimationNodeAnimation.new())
	var tree = AnimationTree.new()
	tree.active = false
	tree.tree_root = states
	guard.add_child(tree)
	Level.add(guard, StealthCues.new(), "Cues").owner = level
	await _check(
		"Cues",
		'no state "combat"',
		states.rename_node.bind("combat", "fight"),
		states.rename_node.bind("fight", "combat")
	)


func _open():
	level = await edit(Level.build())
	guard = level.get_node("Guard")


func _check(title, words, spoil, mend):
	await until(func(): return _row(title) != null, 3)
	check_equal(_warning_of(title), "")
	spoil.call()
	await until(func(): return words in _warning_of(title), 3)
	# No hand is quicker than this, and a busy editor gets round to a node only a few times a second.
	await seconds(1.0)
	mend.call()
	await until(func(): return _warning_of(title) == "", 3)


func _check_value(title, words, part, property, value):
	var node = guard.get_node(NodePath(part))
	var usual = node.get(property)
	await _check(title, words, node.set.bind(property, value), node.set.bind(property, usual))


func _row(title):
	var dock = find_in_editor("SceneTreeDock")
	var editors = dock.find_children("*", "SceneTreeEditor", true, false)
	var editor = editors.filter(func(it): return it.get_window() == get_tree().root)[0]
	var row = find_in_editor("Tree", "*", editor).get_root()
	while row and row.get_text(0) != title:
		row = row.get_next_in_tree()
	return row


func _warning_of(title):
	var row = _row(title)
	for index in row.get_button_count(0):
		var tooltip = row.get_button_tooltip_text(0, index)
		if tooltip.begins_with("Node configuration warning"):
			return RegEx.create_from_string(r"\s+").sub(tooltip, " ", true)
	return ""
