extends "res://support/level_case.gd"
## Nodes that come, go and move at any moment.


func test_a_seen_target_that_is_freed_is_lost_once():
	var guard = add_guard()
	var player = add_player()
	await until_state(guard, ALERT, 4)
	player.free()
	check_equal(guard.sensor.get_visible_targets(), [])
	check_equal(guard.brain.get_target(), null)
	await one_look()
	check_equal([guard.brain.state, guard.reasons()[-1]], [UNAWARE, "calm"])
	check_equal(guard.values_of("target_lost"), [null])
	check_equal(guard.values_of("target_forgotten"), [null])
	check_equal(guard.count("target_changed"), 2)


func test_a_target_that_is_freed_inside_a_handler_is_lost_once():
	var guard = add_guard()
	var witness = add_guard(Vector3(1, 0, 0))
	guard.sensor.target_seen.connect(func(target): target.free())
	witness.sensor.sense_interval = 0
	add_player()
	await seconds(0.5)
	for each in [guard, witness]:
		check_equal([each.count("target_seen"), each.count("target_lost")], [1, 1])
		check_equal(each.sensor.get_visible_targets(), [])


func test_nodes_may_be_added_in_any_order_at_any_time():
	add_player()
	for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]]:
		var guard = Guard.new()
		var parts = [guard.sensor, guard.awareness, guard.brain]
		parts.map(guard.body.remove_child)
		add_child(guard.body)
		for index in order:
			guard.body.add_child(parts[index])
			await ticks(3)
		await until_state(guard, ALERT, 3)
		guard.body.free()


func test_a_part_can_be_replaced():
	var guard = add_guard()
	add_player()
	await seconds(0.2)
	guard.awareness.free()
	await seconds(3)
	check_equal(guard.brain.state, UNAWARE)
	guard.body.add_child(AwarenessComponent.new())
	await until_state(guard, ALERT, 3)


func test_reparenting_the_guard_or_the_player_changes_nothing():
	var guard = add_guard()
	var player = add_player()
	await until_state(guard, ALERT, 4)
	var lift = Node3D.new()
	add_child(lift)
	guard.records.clear()
	guard.body.reparent(lift)
	check(guard.sensor.can_see(player))
	player.reparent(lift)
	await seconds(1)
	check_equal(guard.records.filter(func(it): return it[0] not in ["called_allies", "stuck"]), [])
	check_equal([guard.brain.state, guard.awareness.awareness], [ALERT, 100.0])


func test_a_pooled_guard_rests_and_can_be_reset_and_reused():
	var guard = add_guard()
	var player = add_player()
	await until_state(guard, ALERT, 4)
	remove_child(guard.body)
	await seconds(10)
	check_equal(guard.values_of("target_lost"), [player])
	check_equal(guard.brain.state, ALERT, "no time passes out of the tree")
	guard.brain.reset()
	guard.body.position = Vector3(0, 0, -5.5)
	add_child(guard.body)
	check_between(await until_state(guard, ALERT, 3), 1.5, 1.5 + LOOK + 2 * TICK)


func test_a_pooled_player_is_lost_and_found():
	var guard = add_guard()
	var player = add_player()
	await one_look()
	remove_child(player)
	await one_look()
	check_contains(guard.sensor.explain(player), "not in the level")
	add_child(player)
	await one_look()
	check_equal(
		[guard.values_of("target_seen"), guard.values_of("target_lost")],
		[[player, player], [player]]
	)


func test_pause_and_process_modes_stop_time():
	var paused = add_guard()
	var always = add_guard(Vector3(50, 0, 0))
	always.body.process_mode = Node.PROCESS_MODE_ALWAYS
	paused.body.process_mode = Node.PROCESS_MODE_PAUSABLE
	add_player()
	add_player(Vector3(50, 0, -8))
	await seconds(0.5)
	var meter = paused.awareness.awareness
	get_tree().paused = true
	await seconds(3)
	check_equal([paused.awareness.awareness, paused.count("target_lost")], [meter, 0])
	check_equal(always.brain.state, ALERT)
	get_tree().paused = false
	paused.body.process_mode = Node.PROCESS_MODE_DISABLED
	await seconds(3)
	check_equal(paused.awareness.awareness, meter)
	paused.body.process_mode = Node.PROCESS_MODE_INHERIT
	await until_state(paused, ALERT, 2)


func test_a_time_scale_of_zero_stops_time():
	var guard = add_guard()
	add_player()
	await seconds(0.5)
	Engine.time_scale = 0
	await ticks(2)
	var meter = guard.awareness.awareness
	await ticks(200)
	check_equal(guard.awareness.awareness, meter)


func test_two_worlds_share_nothing():
	var other = SubViewport.new()
	other.own_world_3d = true
	add_child(other)
	var here = add_guard()
	var there = add_guard(Vector3.ZERO, null, other)
	var player = add_player(Vector3(0, 0, -8), other)
	add_wall()
	StealthServer.make_noise(player, 40)
	await until_state(there, ALERT, 3)
	await ticks(2)
	check_equal(here.records, [], "no sight, noise or call crosses over")
	check_contains(here.sensor.explain(player), "another world")
	there.body.reparent(self)
	player.reparent(self)
	other.free()
	await one_look()
	check_contains(there.sensor.explain(player), "behind Wall")


func test_a_level_ten_kilometres_from_the_origin():
	var level = Node3D.new()
	level.position = Vector3(10000, 0, -10000)
	add_child(level)
	add_box(Vector3(0, -0.5, 0), Vector3(100, 1, 100), "Floor", null, level)
	var guard = add_guard(Vector3.ZERO, null, level)
	var player = add_player(Vector3(0, 0, -20), level)
	player.target.gait = StealthTarget.GAIT_AUTO
	player.drift.z = 1.5
	await until_state(guard, ALERT, 6)
	check_between(-player.position.z, 13.24 - 1.5 * (LOOK + TICK), 13.25)


func test_a_transform_that_is_not_a_number_sees_nothing_and_is_not_seen():
	var guard = add_guard(Vector3.ZERO, Node3D.new())
	var ghost = Node3D.new()
	ghost.add_child(StealthTarget.new())
	add_child(ghost)
	ghost.position.z = -5
	for node in [ghost, guard.body]:
		await one_look()
		check(guard.sensor.can_see(ghost))
		var sound = node.position
		node.position.x = NAN
		StealthServer.make_noise_at(null, Vector3.ZERO, 10)
		await seconds(3)
		check(not guard.sensor.can_see(ghost))
		check_contains(guard.sensor.explain(ghost), "not usable")
		check(
			(
				guard.brain.get_look_position().is_finite()
				and guard.brain.get_destination().is_finite()
			)
		)
		check_between(guard.awareness.awareness, 0, 100)
		node.position = sound


func test_tiny_and_flattened_nodes_do_no_harm():
	var guard = add_guard(Vector3.ZERO, Node3D.new())
	guard.body.scale = Vector3.ONE * 0.01
	guard.body.add_child(StealthMover.new())
	var zone = StealthLightZone.new()
	zone.transform = Transform3D(Basis.from_scale(Vector3.ZERO))
	add_child(zone)
	var player = add_player(Vector3(2, 0, 0))
	player.target.light_override = -1
	await seconds(1.5)
	check_near(-guard.body.basis.z, Vector3(0.01, 0, 0), 0.0005, "it turns, and keeps its size")
	check_near(player.target.get_light_level(), 0.49, 0.01)


func test_an_open_overlay_survives_having_its_layer_freed():
	add_guard()
	var overlay = StealthOverlay.new()
	overlay.allow_in_release = true
	overlay.open = true
	add_child(overlay)
	await ticks(3)
	overlay.find_children("*", "CanvasLayer", true, false)[0].free()
	await ticks(3)
	check_equal(overlay.find_children("*", "CanvasLayer", true, false).size(), 1)


func test_a_script_on_a_node_may_have_its_own_callbacks():
	var script = GDScript.new()
	script.source_code = "extends StealthBrain\nfunc _enter_tree() -> void: pass\n"
	script.source_code += "func _ready() -> void: log_event('ready')"
	script.reload()
	var guard = Guard.new()
	guard.brain.set_script(script)
	add_child(guard.body)
	add_player()
	await until_state(guard, ALERT, 3)
	check_contains(guard.log_text(), "EVENT: ready")


func test_a_guard_can_be_built_on_another_thread():
	var thread = Thread.new()
	thread.start(func(): return Guard.new())
	var guard = thread.wait_to_finish()
	add_child(guard.body)
	add_player()
	await until_state(guard, ALERT, 3)
