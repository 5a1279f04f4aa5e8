extends "res://support/level_case.gd"
## Every signal, with a handler that does the worst that a game could.

const PARTS = ["PerceptionSensor", "AwarenessComponent", "StealthBrain", "StealthEvidence"]
const SCENERY = ["StealthCover", "StealthAlarm"]
## Godot's own complaint about a part that is freed by a handler of its signal. Scenery gets none.
const FREED_WHILE_EMITTING = "was freed or unreferenced while a signal is being emitted"

var level
var guard
var player
var evidence


func test_a_handler_frees_the_emitter():
	await _with_every_signal(_free_even_if_locked, true)


func test_a_handler_frees_the_emitters_parent():
	await _with_every_signal(func(emitter): emitter.get_parent().free(), true)


func test_a_handler_frees_the_whole_level():
	await _with_every_signal(func(_emitter): level.free(), true)


func test_a_handler_frees_the_target():
	await _with_every_signal(func(_emitter): player.free())


func test_a_handler_queues_everything_for_freeing():
	await _with_every_signal(func(_emitter): level.queue_free())


func test_a_handler_changes_the_scene():
	var next = PackedScene.new()
	var root = Node3D.new()
	next.pack(root)
	root.free()
	await _with_every_signal(func(_emitter): get_tree().change_scene_to_packed(next))


func test_a_handler_calls_back_in():
	await _with_every_signal(_call_everything)


func test_a_handler_that_is_connected_inside_a_signal_gets_those_that_follow():
	_build()
	var told = []
	for connection in guard.brain.destination_changed.get_connections():
		guard.brain.destination_changed.disconnect(connection.callable)
	guard.brain.became_alert.connect(func(): guard.brain.destination_changed.connect(told.append))
	guard.brain.strike_range = 1
	await until_state(guard, ALERT, 1)
	if check_equal(told.size(), 1):
		check_near(told[0], player.position, 0.001)


func test_the_meter_is_told_before_every_change_of_state_that_it_causes():
	var causes = {
		"sight": [func(): player.position.z = -8, [30, 100]],
		"noise": [func(): StealthServer.make_noise_at(null, Vector3.BACK, 10), [30]],
		"order": [func(): guard.brain.investigate(Vector3.BACK), [30]],
		"damage": [func(): guard.brain.report_damage(player), [100]],
		"call": [func(): add_guard(Vector3.BACK * 9).brain.report_damage(null), [30]],
	}
	player = add_player()
	for cause in causes:
		guard = add_guard()
		player.position.z = 100
		var meters = []
		guard.brain.state_changed.connect(
			func(_from, _to, _why): meters.append(floori(guard.values_of("awareness_changed")[-1]))
		)
		await ticks(1)
		causes[cause][0].call()
		await until(func(): return meters.size() == causes[cause][1].size(), 4)
		guard.brain.reset()
		await ticks(1)
		check_equal(meters, causes[cause][1] + [0], cause)
		guard.body.free()


## A debug engine refuses free() on any node that is emitting, but not on its parent.
func _free_even_if_locked(node):
	if OS.is_debug_build():
		var holder = Node.new()
		node.get_parent().remove_child(node)
		holder.add_child(node)
		node = holder
	node.free()


func _call_everything(_emitter):
	var saved = StealthServer.save_state()
	guard.sensor.explain(player)
	guard.sensor.get_visible_targets()
	guard.sensor.sight_range += 1
	guard.awareness.get_awareness_of(player)
	guard.brain.get_blackboard().to_dictionary()
	guard.brain.get_faction_blackboard().to_dictionary()
	guard.brain.get_decision_log()
	guard.brain.get_look_position()
	guard.brain.log_event("in a handler")
	guard.brain.report_damage(player)
	guard.brain.knock_out()
	guard.brain.reset()
	guard.brain.investigate(Vector3.ONE)
	StealthServer.make_noise(player, 40)
	StealthProfile.preset("horde").apply_to(guard.body)
	StealthServer.load_state(saved)
	evidence.active = false
	guard.body.reparent(level)
	add_guard(Vector3.ONE, null, level)


func _with_every_signal(handler, frees_emitter = false):
	for type in PARTS + SCENERY:
		for declared in ClassDB.class_get_signal_list(type, true):
			_build()
			var emitter = level.find_children("*", type, true, false)[0]
			var calls = []
			var once = func():
				calls.append(true)
				handler.call(emitter)
			if frees_emitter and type in PARTS:
				expect_error(FREED_WHILE_EMITTING)
			emitter.connect(
				declared.name,
				once.unbind(declared.args.size()) if declared.args else once,
				CONNECT_ONE_SHOT
			)
			await _provoke_everything(calls)
			check_equal(calls.size(), 1, declared.name)
			await seconds(0.3)
			get_tree().unload_current_scene()
			await ticks(1)


## A second guard is left to have its own signals delivered after the handler.
func _build():
	level = Node3D.new()
	get_tree().root.add_child(level)
	get_tree().current_scene = level
	guard = add_guard(Vector3.ZERO, null, level)
	for each in [guard, add_guard(Vector3(1, 0, 0), null, level)]:
		each.sensor.sense_interval = 0
		each.awareness.fill_time = 0.1
		each.awareness.distance_delay = 0
		each.awareness.memory_time = 0.2
		each.brain.strike_range = 5
		each.brain.lose_sight_time = 0.1
		each.brain.calm_time = 0.1
		each.brain.search_time = Vector2(2.2, 2.2)
		each.brain.suspicious_hold = Vector2(0.1, 0.1)
		each.brain.alert_radius = 0.5
	guard.brain.caution_time = 1
	for type in SCENERY:
		level.add_child(ClassDB.instantiate(type))
	guard.brain.route = add_route([])
	guard.brain.route.reparent(level)
	guard.brain.route.add_child(StealthWaypoint.new())
	guard.brain.route.get_child(0).activity = &"sit"
	guard.brain.route.get_child(0).pause = Vector2(60, 60)
	player = add_player(Vector3(0, 0, -4.5), level)
	var corpse = Node3D.new()
	level.add_child(corpse)
	evidence = StealthEvidence.new()
	evidence.position.z = 50
	corpse.add_child(evidence)


func _provoke_everything(calls):
	var script = {
		1: func(): StealthServer.make_noise(player, 10),
		20: func(): player.position.z = 50,
		195: func(): guard.brain.go_to(Vector3.ZERO),
		200: func(): evidence.position.z = -5,
		210: func(): guard.brain.asleep = true,
		215: func(): guard.brain.report_damage(null),
		340: func(): guard.brain.knock_out(),
		350: func(): guard.brain.revive(),
		351: func(): guard.brain.target_reaction = StealthBrain.TARGET_FLEE,
		352: func(): guard.brain.report_damage(null),
		360: func(): guard.brain.target_reaction = StealthBrain.TARGET_CHASE,
		361: func(): guard.brain.stuck_time = 0.25,
		362: func(): player.position.z = -9,
	}
	for tick in 620:
		if not calls.is_empty():
			return
		if tick in script:
			script[tick].call()
		await ticks(1)
