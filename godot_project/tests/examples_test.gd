extends "res://support/test_case.gd"
## Plays each scene of examples/ far enough to show the idea that it is about.


func test_every_example_is_tested_here_and_is_set_up_without_warnings():
	for folder in DirAccess.get_directories_at("res://examples"):
		if folder == "shared":
			continue
		check(get_script().source_code.contains('_open("%s")' % folder), folder)
		var scene = _open(folder)
		await seconds(0.2)
		for node in scene.find_children("*", "", true, false):
			if node.has_method("get_setup_warnings"):
				check_equal(node.get_setup_warnings(), PackedStringArray(), str(node.get_path()))
		scene.free()


func test_the_first_guard_misses_a_player_who_crouches_behind_the_crate_until_they_stand():
	var scene = _open("first_guard")
	var shown = scene.get_node("Hud/%State")
	await seconds(2)
	check_equal(shown.text, "Unaware")
	_hold(KEY_C, true)
	await ticks(3)
	scene.get_node("Player").position = Vector3(-2.05, 0, 0)
	await seconds(4)
	check_equal(scene.get_node("Guard/AwarenessComponent").awareness, 0)
	_hold(KEY_C, false)
	scene.get_node("Player").position = Vector3(0, 0, 1.5)
	await until(func(): return shown.text == "Suspicious", 5)
	await until(func(): return shown.text == "Alert", 5)
	check_equal(scene.get_node("Hud/%Awareness").value, 100)


func test_the_side_view_guard_takes_the_ladder_and_the_drop_and_flips_to_chase():
	var scene = _open("side_view")
	var brain = scene.get_node("Guard/StealthBrain2D")
	var heights = []
	brain.waypoint_reached.connect(func(_at): heights.append(roundi(brain.get_parent().position.y)))
	await until(func(): return heights.size() == 3, 60)
	check_equal([heights, brain.state], [[320, 160, 320], StealthBrain.UNAWARE])
	scene.get_node("Player").position = Vector2(700, 320)
	StealthServer.make_noise(scene.get_node("Player"), 10)
	await until(func(): return brain.state == StealthBrain.ALERT, 6)
	check(not scene.get_node("Guard/Sprite2D").flip_h)


func test_the_camera_sweeps_and_then_calls_the_guard_without_moving():
	var scene = _open("security_camera")
	var camera = scene.get_node("Camera")
	var mounted = camera.transform
	await until(func(): return absf(camera.get_node("Figure/Head").rotation_degrees.y) > 30, 5)
	check_equal(_brain(scene).state, StealthBrain.UNAWARE)
	scene.get_node("Player").position = Vector3(-3, 0, -3)
	await until(func(): return camera.get_node("StealthBrain").state == StealthBrain.ALERT, 15)
	await until(func(): return scene.get_node("Guard").position.x < 3, 20)
	check_equal(camera.transform, mounted)


func test_own_movement_patrols_round_the_crates_and_gives_chase():
	var scene = _open("own_movement")
	var guard = scene.get_node("Guard")
	await until(func(): return guard.position.distance_to(Vector3(-2, 0, -3)) < 0.7, 15)
	check_equal(_brain(scene).state, StealthBrain.UNAWARE)
	var player = scene.get_node("Player")
	player.position = Vector3(-9, 0, -3)
	_brain(scene).report_damage(player)
	await until(func(): return guard.velocity.length() > 3.9, 2)
	await until(func(): return guard.position.distance_to(player.position) < 2, 5)


func test_signals_drive_the_animation_tree_and_the_voice():
	var scene = _open("animation_and_barks")
	var guard = scene.get_node("Guard")
	scene.get_node("Player").position = Vector3(0.5, 0, -1)
	for step in [["wary", "Huh?", "huh"], ["combat", "Stop! Thief!", "spotted"]]:
		await until(func(): return guard.get_node("Figure").get_pose() == step[0], 5)
		check_equal(guard.get_node("Speech").text, step[1])
		check_contains(guard.get_node("Voice").stream.resource_path, step[2])
	await until(func(): return not guard.get_node("Speech").visible, 3)


func test_the_tree_raises_the_alarm_once_the_guard_is_alert_and_then_hands_it_back():
	var scene = _open("behavior_tree")
	var beacon = scene.get_node("Alarm/Beacon")
	var board = _brain(scene).get_faction_blackboard()
	await seconds(2)
	check_near(scene.get_node("Guard").position, Vector3(3, 0, 0), 0.1)
	scene.get_node("Player").position = Vector3(-1, 0, 0)
	await until(func(): return beacon.visible, 10)
	check_near(scene.get_node("Guard").position, scene.get_node("Alarm").position, 1.3)
	check_contains("\n".join(_brain(scene).get_decision_log()), "Raised the alarm")
	check_equal(board.get_value("alarm_raised"), true)
	await until(func(): return scene.get_node("Guard").position.x < 3, 10)
	scene.free()
	check(not board.has_value("alarm_raised"))


func test_the_horde_pours_through_the_building_to_the_lure():
	var scene = _open("horde")
	var horde = scene.get_node("Horde").get_children()
	check_equal([horde.size(), scene.get_node("Figures").multimesh.instance_count], [1000, 1000])
	# A debug build is slow with them all.
	scene.get_node("Figures").free()
	horde.slice(150).map(func(walker): walker.free())
	horde.resize(150)
	var has_come = func(walker): return walker.global_position.x > 17
	await until(func(): return horde.filter(has_come).size() >= 140, 40)
	check_contains(scene.get_node("Hud/Cost").text, "1000 enemies")


func test_every_patrol_of_the_house_makes_its_rounds():
	var scene = _open("house")
	scene.get_node("Player").free()
	var events = []
	for guard in ["Guard", "SecondGuard", "Drone"]:
		var brain = scene.get_node(guard + "/StealthBrain")
		brain.waypoint_reached.connect(func(marker): events.append(marker))
		brain.stuck.connect(func(): events.append("stuck"))
		scene.get_node(guard + "/StealthMover").link_finished.connect(events.append.bind(guard))
	for door in scene.find_children("*", "StealthDoor"):
		door.close_requested.connect(func(_guard): events.append(door))
	var wanted = scene.find_children("*", "Marker3D") + scene.find_children("*", "StealthDoor")
	wanted += ["Guard", "SecondGuard"]
	await until(func(): return wanted.all(func(it): return it in events), 100)
	check(not "stuck" in events)


func test_a_crouching_player_creeps_up_for_a_takedown():
	var scene = _open("takedown")
	_hold(KEY_C, true)
	_hold(KEY_D, true)
	_tap(KEY_E)
	check(not _brain(scene).is_knocked_out(), "it is out of reach")
	await until(func(): return scene.get_node("Player").position.x > -1, 10)
	_hold(KEY_D, false)
	_hold(KEY_C, false)
	check_equal(scene.get_node("Guard/AwarenessComponent").awareness, 0)
	_tap(KEY_E)
	await until(func(): return scene.get_node("Guard/Figure").get_pose() == &"down", 2)
	check(_brain(scene).is_knocked_out())


func test_the_grass_hides_a_crouch_and_the_smoke_hides_until_it_drifts_off():
	var scene = _open("smoke_and_grass")
	var player = scene.get_node("Player")
	var sensor = scene.get_node("Guard/PerceptionSensor")
	player.get_node("StealthTarget").gait = StealthTarget.GAIT_WALK
	_hold(KEY_C, true)
	await ticks(3)
	player.position = Vector3(-4, 0, 4.5)
	await seconds(0.5)
	check_contains(sensor.explain(player), "head, chest and feet behind Grass")
	_hold(KEY_C, false)
	await until(func(): return sensor.can_see(player), 0.3)
	player.position = Vector3(-3, 0, -4)
	await seconds(0.5)
	check_contains(sensor.explain(player), "head, chest and feet behind Smoke")
	await until(func(): return sensor.can_see(player), 12)


func test_steps_are_heard_from_far_off_on_metal_and_not_from_near_by_on_carpet():
	for case in [[Vector3(-11, 0.05, -1), 3.0, false], [Vector3(-7, 0.05, 3.5), -2.0, true]]:
		var scene = _open("floors")
		scene.get_node("Player").position = case[0]
		_hold(KEY_D, true)
		await until(func(): return scene.get_node("Player").position.x > case[1], 10)
		_hold(KEY_D, false)
		check_equal(_brain(scene).state == StealthBrain.SUSPICIOUS, case[2])
		scene.free()


func test_the_uniform_fools_the_guard_only_if_it_is_put_on_behind_the_wall():
	for case in [
		[Vector3(-9, 0, 3), StealthBrain.UNAWARE], [Vector3(-2, 0, 0), StealthBrain.ALERT]
	]:
		var scene = _open("disguise")
		scene.get_node("Player").position = case[0]
		await seconds(0.2)
		_tap(KEY_E)
		await seconds(0.2)
		scene.get_node("Player").position = Vector3(0, 0, 0)
		await seconds(4)
		check_equal(_brain(scene).state, case[1])
		scene.free()


func _tap(key):
	_hold(key, true)
	_hold(key, false)


func _open(example):
	var scene = load("res://examples/%s/%s.tscn" % [example, example]).instantiate()
	for brain in scene.find_children("StealthBrain*"):
		brain.random_seed = 1
	add_child(scene)
	return scene


func _brain(scene):
	return scene.get_node("Guard/StealthBrain")


func _hold(key, pressed):
	var event = InputEventKey.new()
	event.physical_keycode = key
	event.pressed = pressed
	Input.parse_input_event(event)
	Input.flush_buffered_events()
