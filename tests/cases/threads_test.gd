extends "res://support/walking_case.gd"
## From another thread, a change is passed on to the main one, and a question gets one error.

const PublicApi = preload("res://api/public_api.gd")
const NODES = [
	"StealthAlarm",
	"StealthCone",
	"StealthCover",
	"StealthCues",
	"StealthDoor",
	"StealthEvidence",
	"StealthExposure",
	"StealthIndicator",
	"StealthLightProbe",
	"StealthLightZone",
	"StealthMeter",
	"StealthOverlay",
	"StealthRelation",
	"StealthRoute",
	"StealthSoftCover",
	"StealthSurface",
	"StealthWaypoint",
	"StealthSkyLight",
]
## The methods that need the running game or the tree, other than by a property's own accessor.
const QUESTIONS = """
	can_see get_visible_targets get_detection_range explain get_setup_warnings
	get_awareness set_awareness get_awareness_of has_last_known_position get_last_known_position
	get_target_path set_target_path get_state set_state get_state_reason set_state_reason get_pose
	StealthBrain.get_target has_destination get_destination get_look_position is_running
	StealthBrain.get_faction get_faction_blackboard get_decision_log explain_state
	get_velocity get_remaining_path get_desired_velocity get_desired_facing get_facing
	get_remark set_remark is_cautious set_cautious is_knocked_out set_knocked_out is_asleep
	has_order StealthBrain.get_activity StealthBrain.set_activity of
	set_turn_node StealthTarget.get_light_level get_current_gait StealthEvidence.get_light_level
	is_found_by get_points measure_sky has_animation_for has_shown_node_for
	save_state load_state to_dictionary capture apply_to StealthServer.get_relation
"""


func test_every_method_works_or_gives_one_error_that_names_the_main_thread():
	var guard = add_walker()
	var player = add_player()
	guard.brain.route = add_route([Vector3.ONE])
	var objects = guard.body.get_children().slice(1) + [player.target, StealthServer]
	objects += [guard.brain.get_blackboard(), StealthProfile.preset("guard")]
	for type in NODES:
		objects.append(ClassDB.instantiate(type))
		guard.body.add_child(objects[-1])
	objects[-1].position.y = 100
	await _call_everything(objects, guard.body)


func test_so_does_every_method_in_2d():
	var body = Node2D.new()
	add_child(body)
	for type in PublicApi.classes():
		if type.ends_with("2D") and ClassDB.is_parent_class(type, "Node"):
			body.add_child(ClassDB.instantiate(type))
	await _call_everything(body.get_children(), body)


func _call_everything(objects, body):
	var questions = QUESTIONS.replace("\n", " ").replace("\t", "").split(" ")
	await one_look()
	for object in objects:
		for method in ClassDB.class_get_method_list(object.get_class(), true):
			var title = "%s.%s" % [object.get_class().trim_suffix("2D"), method.name]
			if method.name in questions or title in questions:
				expect_error("main thread")
			elif title == "StealthServer.set_relation":
				expect_error("two different factions")
			elif title == "StealthExposure.calibrate":
				expect_warning("no floor was found")
			var arguments = _arguments_for(object, method, body)
			await _on_a_thread(object.callv.bind(method.name, arguments))
	await one_look()


func test_changes_from_a_thread_take_effect():
	var guards = [add_guard(), add_guard(Vector3(50, 0, 0)), add_guard(Vector3(100, 0, 0))]
	var player = add_player(Vector3(0, 0, -30))
	await one_look()
	await _on_a_thread(
		func():
			guards[0].sensor.sight_range = 40
			guards[1].brain.report_damage(player)
			StealthServer.make_noise_at(null, Vector3(100, 0, 5), 10)
	)
	await one_look()
	check(guards[0].sensor.can_see(player))
	check_equal([guards[1].brain.get_target(), guards[2].reasons()], [player, ["noise"]])


func test_a_save_or_a_load_on_a_thread_is_refused_whole():
	var guard = add_guard()
	var calm = StealthServer.save_state()
	guard.brain.report_damage(null)
	expect_error("main thread")
	check_equal(await _on_a_thread(StealthServer.save_state), PackedByteArray())
	expect_error("main thread")
	check_equal(await _on_a_thread(StealthServer.load_state.bind(calm)), ERR_UNAVAILABLE)
	check_equal(guard.brain.state, ALERT)


func test_the_ready_made_enemy_works_in_a_sub_thread_group():
	add_ground()
	add_child(Camera3D.new())
	var player = add_player()
	var group = Node3D.new()
	group.process_thread_group = PROCESS_THREAD_GROUP_SUB_THREAD
	add_child(group)
	var enemy = load("res://addons/wary/scenes/enemy.tscn").instantiate()
	var cone = StealthCone.new()
	var overlay = StealthOverlay.new()
	overlay.open = true
	overlay.allow_in_release = true
	[cone, overlay].map(enemy.add_child)
	group.add_child(enemy)
	await until(func(): return enemy.position.distance_to(player.position) < 2, 6)
	check(cone.is_showing() and enemy.get_node("StealthMeter").is_showing())


func _on_a_thread(act):
	var thread = Thread.new()
	thread.start(act)
	var result = thread.wait_to_finish()
	await ticks(1)
	return result


func _arguments_for(object, method, body):
	var getter = "get" + method.name.trim_prefix("set")
	if method.name.begins_with("set_") and method.args.size() == 1:
		for property in object.get_property_list():
			if "get_" + property.name == getter:
				return [object.get(property.name)]
	var words = {
		"cue": &"huh",
		"kind": &"walk",
		"pose": &"wary",
		"name": "guard",
		"text": "()",
		"radius": 5.0,
		"visible": true
	}
	var argument_for = func(argument):
		if argument.type == TYPE_NIL:
			return body
		return words.get(argument.name, type_convert(0, argument.type))
	return method.args.map(argument_for)
