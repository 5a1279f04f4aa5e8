extends "res://support/level_case.gd"
## Properties, and what happens to bad input.

const CLASSES = [
	"PerceptionSensor",
	"AwarenessComponent",
	"StealthBrain",
	"StealthTarget",
	"StealthEvidence",
	"StealthLightZone",
	"StealthSoftCover",
	"StealthSurface",
	"StealthExposure",
	"StealthRelation",
	"StealthAlarm",
]


func test_every_number_refuses_nan_infinity_and_negatives_and_keeps_its_value():
	for type in CLASSES:
		var node = ClassDB.instantiate(type)
		node.name = "Tuned"
		for property in _exported(type):
			var before = node.get(property.name)
			for bad in _bad_values(property):
				expect_error("%s 'Tuned': %s cannot be" % [type, property.name])
				node.set(property.name, bad)
				check_equal(node.get(property.name), before, property.name)
		node.free()


func test_an_error_names_the_node_and_the_fix():
	var guard = add_guard()
	expect_error("Guard/PerceptionSensor': sight_angle cannot be 400: use a number from 0 to 360°.")
	guard.sensor.sight_angle = 400
	expect_error(
		"search_time cannot be (9, 3): use two numbers from 0 to 1000000 s, the smaller first"
	)
	guard.brain.search_time = Vector2(9, 3)


func test_every_number_has_limits_in_the_inspector_and_reads_back_as_it_was_set():
	for type in CLASSES:
		var node = ClassDB.instantiate(type)
		for property in _exported(type).filter(func(it): return it.type == TYPE_FLOAT):
			check_equal(property.hint, PROPERTY_HINT_RANGE, property.name)
			node.set(property.name, 0.3)
			check_equal(node.get(property.name), 0.3, property.name)
		node.free()


func test_a_change_takes_effect_in_a_running_game():
	var guard = add_guard()
	add_player(Vector3(0, 0, -25))
	await seconds(0.5)
	guard.sensor.sight_range = 30
	guard.awareness.fill_time = 0
	guard.awareness.distance_delay = 0
	await one_look()
	check_equal(guard.states(), [ALERT])


func test_a_saved_scene_keeps_tuning_but_not_state():
	var guard = add_guard()
	guard.sensor.sight_range = 21
	guard.brain.search_time = Vector2(5, 6)
	guard.brain.report_damage(null)
	for child in guard.body.get_children():
		child.owner = guard.body
	guard.body.remove_meta("guard")
	var scene = PackedScene.new()
	scene.pack(guard.body)
	var copy = scene.instantiate()
	add_child(copy)
	check_equal(copy.get_node("PerceptionSensor").sight_range, 21.0)
	check_equal(copy.get_node("StealthBrain").search_time, Vector2(5, 6))
	check_equal(copy.get_node("StealthBrain").state, UNAWARE)


func test_null_freed_and_ordinary_nodes_are_simply_not_targets():
	var guard = add_guard()
	var freed = add_player()
	await one_look()
	freed.free()
	for stranger in [null, freed, self]:
		check(not guard.sensor.can_see(stranger))
		check_equal(guard.sensor.get_detection_range(stranger), 0.0)
		check_equal(guard.awareness.get_awareness_of(stranger), 0.0)
		check_contains(guard.sensor.explain(stranger), "no StealthTarget")
		guard.brain.report_damage_dealt(stranger)


func test_a_wrong_argument_gets_one_error_and_changes_nothing():
	var guard = add_guard()
	expect_error("investigate() was given the point")
	guard.brain.investigate(Vector3(NAN, 0, 0))
	expect_error("report_damage() was given 12: pass a node")
	guard.brain.report_damage(12)
	expect_error("can_see() was given a RefCounted: pass a node")
	guard.sensor.can_see(RefCounted.new())
	await ticks(2)
	check_equal(guard.states(), [])


func test_nodes_that_have_never_been_in_the_tree_answer_quietly():
	var guard = Guard.new()
	check_equal([guard.brain.state, guard.awareness.awareness], [UNAWARE, 0.0])
	check_equal(guard.sensor.get_visible_targets(), [])
	check(not guard.brain.has_destination())
	guard.brain.reset()
	expect_error("report_damage() needs a running guard")
	guard.brain.report_damage(null)
	guard.body.free()


func test_a_value_within_rounding_of_a_limit_is_that_limit():
	var guard = add_guard()
	var target = add_player().target
	var nodes = [StealthMover.new(), StealthLightZone.new(), StealthSkyLight.new()]
	nodes.map(guard.body.add_child)
	for case in [
		[guard.sensor, "sight_angle", 360.00003, 360.0],
		[guard.sensor, "sight_angle", 360.0036, 360.0],
		[guard.sensor, "wall_muffling", -1e-8, 0.0],
		[guard.brain, "search_time", Vector2(20.000002, 20), Vector2(20, 20)],
		[guard.brain, "waypoint_pause", Vector2(-1e-7, 1), Vector2(0, 1)],
		[target, "light_override", -1e-8, 0.0],
		[target, "light_override", -1.0, -1.0],
		[nodes[0], "walk_speed", -1e-7, 0.0],
		[nodes[1], "level", 1.0000001, 1.0],
		[nodes[1], "size", Vector3(1, -1e-7, 1), Vector3(1, 0, 1)],
		[nodes[2], "color", Color(1, -1e-8, 1), Color(1, 0, 1)],
	]:
		case[0].set(case[1], case[2])
		check_equal(case[0].get(case[1]), case[3], case[1])
	expect_error("sight_angle cannot be 360.1")
	guard.sensor.sight_angle = 360.1


func _exported(type):
	var properties = ClassDB.class_get_property_list(type, true)
	return properties.filter(func(it): return it.usage & PROPERTY_USAGE_STORAGE)


func _bad_values(property):
	match property.type:
		TYPE_FLOAT:
			var takes_negatives = property.name in ["light_override", "muffling"]
			return [NAN, INF, -INF, 1e30] + ([] if takes_negatives else [-1.0])
		TYPE_INT:
			return [-1]
		TYPE_VECTOR2:
			return [Vector2(NAN, 1), Vector2(1, INF), Vector2(-1, 2)]
		TYPE_VECTOR3:
			return [Vector3(NAN, 1, 1), Vector3(1, INF, 1), Vector3(1, 1, -1)]
	return []
