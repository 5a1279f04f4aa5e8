extends "res://support/level_case.gd"
## The meter, the indicator, the cone and the ready-made scenes.

const SCENES = "res://addons/wary/scenes/%s.tscn"


func test_the_meter_follows_the_guard():
	var guard = add_guard()
	var meter = _add(StealthMeter, guard.body)
	await one_look()
	check(not meter.is_showing())
	var player = add_player()
	await seconds(0.4)
	check(meter.is_showing())
	check_near(meter.get_fill(), guard.awareness.awareness / 100.0, 0.01)
	for state in [SUSPICIOUS, ALERT, SEARCHING]:
		await until_state(guard, state, 10.0)
		await ticks(1)
		check_equal(meter.get_shown_state(), state)
		player.target.enabled = state == SUSPICIOUS
	guard.brain.enabled = false
	await ticks(2)
	check(not meter.is_showing())


func test_arcs_point_from_the_camera_to_those_who_notice_this_player():
	var guard = add_guard()
	add_guard(Vector3(60, 0, 0))
	var player = add_player()
	var indicator = _add(StealthIndicator, player)
	var other_indicator = _add(StealthIndicator, add_player(Vector3(0, 0, 40)))
	var camera = _add(Camera3D, self)
	await until_state(guard, SUSPICIOUS, 3.0)
	for row in [[0, 0, PI], [90, 0, -PI / 2], [180, -90, 0.0], [-90, -45, PI / 2]]:
		camera.rotation_degrees = Vector3(row[1], row[0], 0)
		await ticks(2)
		var arcs = indicator.get_arcs()
		check_equal(arcs.map(func(it): return [it.guard, it.state]), [[guard.body, SUSPICIOUS]])
		check_near(angle_difference(arcs[0].angle, row[2]), 0.0, 0.01)
	check_equal(other_indicator.get_arcs(), [])


func test_the_cone_has_the_range_for_the_player_as_it_is_now():
	var cone = _add(StealthCone, add_guard().body)
	var player = add_player(Vector3(0, 0, 40))
	for row in [[1.0, false, 18.0], [1.0, true, 9.0], [0.0, true, 5.4]]:
		player.target.light_override = row[0]
		player.target.crouching = row[1]
		await seconds(0.5)
		check_near(cone.get_shown_range(), row[2], 0.02)
		check(cone.covers(Vector3(0, 0, 0.2 - row[2])) and not cone.covers(Vector3(0, 0, -row[2])))
	check(cone.covers(Vector3(0, 0, 2.5)) and not cone.covers(Vector3(0, 0, 3.1)), "close range")


func test_the_cone_covers_just_where_the_player_would_be_seen():
	add_floor()
	add_box(Vector3(-3, 2, -5), Vector3(3, 4, 0.4))
	add_box(Vector3(1.2, 0.55, -3), Vector3(1.4, 1.1, 1.0), "Crate")
	var player = add_player()
	var sensor = PerceptionSensor.new()
	sensor.sense_interval = 0.0
	add_child(sensor)
	var cone = _add(StealthCone, sensor)
	# A guard's eyes, then a narrow camera that looks down from a wall.
	for row in [[1.6, 0, 90, false], [1.6, 0, 90, true], [4.0, -35, 30, false]]:
		sensor.position.y = row[0]
		sensor.rotation_degrees.x = row[1]
		sensor.sight_angle_vertical = row[2]
		player.target.crouching = row[3]
		var seen = 0
		var wrong = []
		for index in 13 * 13:
			var spot = Vector3(index % 13 - 6.13, 0, 2.9 - floori(index / 13.0))
			player.position = Vector3(0, 0, 50)
			await ticks(2)
			player.position = spot
			await ticks(2)
			var is_seen = sensor.can_see(player)
			seen += int(is_seen)
			if cone.covers(spot) != is_seen:
				wrong.append([spot, is_seen])
		check_between(seen, 10, 120)
		check(wrong.size() <= 2, "only spots on an edge may differ: %s" % [wrong])


func test_the_cone_keeps_up_with_a_door_and_a_turn():
	var guard = add_guard()
	var cone = _add(StealthCone, guard.body)
	var door = add_wall()
	await ticks(4)
	check(cone.covers(Vector3(0, 0, -3.5)) and not cone.covers(Vector3(0, 0, -8)))
	door.free()
	await until(func(): return cone.covers(Vector3(0, 0, -8)), 0.4)
	guard.body.rotation.y = PI
	await ticks(3)
	check(cone.covers(Vector3(0, 0, 17)) and not cone.covers(Vector3(0, 0, -8)))
	guard.sensor.enabled = false
	await ticks(2)
	check(not cone.is_showing())


func test_one_switch_hides_them_all_even_while_paused_and_each_hides_alone():
	var guard = add_guard()
	var hints = _add_hints(guard.body, add_player())
	await seconds(0.5)
	get_tree().paused = true
	check_equal(_showing(hints), [true, true, true])
	StealthServer.set_hints_visible(false)
	await ticks(2)
	check_equal(_showing(hints), [false, false, false])
	check(not StealthServer.are_hints_visible())
	ProjectSettings.set_setting("wary/hints/visible", true)
	await ticks(2)
	for hidden in 3:
		hints[hidden].hide()
		check_equal(_showing(hints), range(3).map(func(it): return it != hidden))
		hints[hidden].show()


func test_they_outlive_whatever_they_show():
	for victim in ["sensor", "awareness", "brain", "player", "camera"]:
		var guard = add_guard()
		var player = add_player()
		var hints = _add_hints(guard.body, self)
		hints[1].target = player
		hints[2].target = player
		await seconds(0.3)
		var others = {player = player, camera = get_viewport().get_camera_3d()}
		(others[victim] if victim in others else guard.get(victim)).free()
		await ticks(3)
		check_equal(hints[0].is_showing(), victim not in ["awareness", "player"], victim)
		check_equal(hints[1].is_showing(), victim not in ["sensor", "awareness"], victim)
		remove_child(guard.body)
		check(not hints[0].is_showing() and not hints[1].is_showing())
		guard.body.free()
		await ticks(2)
		check_equal(hints[2].get_arcs(), [])
		for child in get_children():
			child.free()


func test_misplaced_hints_warn_and_bad_numbers_are_refused():
	for type in [StealthMeter, StealthCone, StealthCues]:
		check_contains(_add(type, self).get_setup_warnings()[0], "It has nothing to")
	var rows = [[StealthMeter, "size"], [StealthCone, "opacity"], [StealthIndicator, "radius"]]
	for row in rows:
		var hint = _add(row[0], self)
		var before = hint.get(row[1])
		expect_error(row[1])
		hint.set(row[1], -1.0)
		check_equal(hint.get(row[1]), before)
	await ticks(2)


func test_the_whole_enemy_chases_the_whole_player():
	add_floor()
	var player = _instance("player", self, Vector3(0, 0, -8))
	var enemy = _instance("enemy", self, Vector3.ZERO)
	player.get_node("StealthTarget").light_override = 1.0
	await _check_chase(enemy, enemy, player, player)
	var key = InputEventKey.new()
	key.physical_keycode = KEY_W
	for pressed in [true, false]:
		key = key.duplicate()
		key.pressed = pressed
		Input.parse_input_event(key)
		await seconds(1.0)
	check_near(player.position.z, -10.2, 0.2)


func test_the_kits_work_under_a_game_s_own_bodies():
	add_floor()
	var bodies = []
	for z in [0, -8]:
		bodies.append(
			add_box(Vector3(0, 0.9, z), Vector3(0.6, 1.8, 0.6), "Body", CharacterBody3D.new())
		)
	var enemy_kit = _instance("enemy_kit", bodies[0], Vector3(0, -0.9, 0))
	var player_kit = _instance("player_kit", bodies[1], Vector3.ZERO)
	player_kit.light_override = 1.0
	_add(Camera3D, self)
	await _check_chase(bodies[0], enemy_kit, bodies[1], player_kit)


func _check_chase(enemy, enemy_parts, player, player_parts):
	for node in find_children("*", "", true, false):
		if node.has_method("get_setup_warnings"):
			check_equal(Array(node.get_setup_warnings()), [], node.name)
	await until(func(): return enemy.position.distance_to(player.position) < 2.0, 8.0)
	check_equal(enemy_parts.get_node("StealthBrain").get_target(), player)
	check_equal(enemy_parts.get_node("StealthMeter").get_shown_state(), ALERT)
	check(enemy_parts.get_node("StealthCone").covers(player.position))
	var arcs = player_parts.get_node("StealthIndicator").get_arcs()
	check_equal(arcs.map(func(it): return it.guard), [enemy])


func _instance(scene, parent, at):
	var node = load(SCENES % scene).instantiate()
	node.position = at
	parent.add_child(node)
	return node


func _add(type, parent):
	var node = type.new()
	parent.add_child(node)
	return node


func _add_hints(guard, hud):
	_add(Camera3D, self)
	return [_add(StealthMeter, guard), _add(StealthCone, guard), _add(StealthIndicator, hud)]


func _showing(hints):
	return [hints[0].is_showing(), hints[1].is_showing(), not hints[2].get_arcs().is_empty()]
