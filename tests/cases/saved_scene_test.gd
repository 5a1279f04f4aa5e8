extends "res://support/test_case.gd"
## A scene saved by an earlier version must open with nothing lost. `cargo xtask api` adds to it.

const PublicApi = preload("res://api/public_api.gd")
const FIXTURE = "res://fixtures/every_tunable.tscn"


func test_every_saved_value_arrives():
	var state = load(FIXTURE).get_state()
	var scene = load(FIXTURE).instantiate()
	for index in state.get_node_count():
		var node = scene.get_node(state.get_node_path(index))
		check_equal(node.get_class(), state.get_node_type(index))
		for slot in state.get_node_property_count(index):
			var property = state.get_node_property_name(index, slot)
			var saved = state.get_node_property_value(index, slot)
			var loaded = node.get(property)
			var label = "%s.%s" % [node.name, property]
			if saved is float:
				check_near(loaded, saved, 1e-5, label)
			else:
				check_equal(node.get_path_to(loaded) if loaded is Node else loaded, saved, label)
	scene.free()


func test_no_tunable_is_left_at_its_default():
	var scene = load(FIXTURE).instantiate()
	var tunables = PublicApi.tunables()
	for type in tunables:
		if not check(scene.has_node(type), "%s is missing: run cargo xtask api" % type):
			continue
		for property in tunables[type]:
			var value = scene.get_node(type).get(property.name)
			var advice = "%s.%s is missing: run cargo xtask api" % [type, property.name]
			check(value != PublicApi.default_of(type, property.name), advice)
	scene.free()
