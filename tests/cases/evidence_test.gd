extends "res://support/level_case.gd"
## Bodies and open doors.


func test_only_a_body_in_view_is_found():
	add_floor()
	var guard = add_guard()
	add_box(Vector3(-4, 2, -5), Vector3(4, 4, 0.4))
	for unseen in [Vector3(0, 0, 6), Vector3(-6, 0, -8), Vector3(0, 0, -18.5)]:
		_add_evidence(unseen)
	await seconds(1)
	check_equal(guard.states(), [])
	var in_view = _add_evidence(Vector3(3, 0, -10))
	await one_look()
	check_equal(guard.values_of("evidence_seen"), [in_view])
	check_equal([guard.reasons(), guard.words_of("barked")], [["evidence"], ["evidence"]])
	check_equal(guard.brain.state, ALERT)
	check_equal(guard.brain.get_destination(), in_view.position)


func test_darkness_hides_a_body_as_it_does_a_walking_target():
	var guard = add_guard()
	var body = _add_evidence(Vector3(0, 1.6, -11))
	body.light_override = 0.0
	await one_look()
	check_equal(guard.states(), [])
	body.position.z = -10.7
	await one_look()
	check_equal(guard.states(), [ALERT])


func test_finding_a_body_reveals_nothing_about_the_player():
	var guard = add_guard()
	var player = add_player(Vector3(0, 0, 20))
	_add_evidence(Vector3(0, 0, -8))
	await until_state(guard, SEARCHING, 5)
	check_equal([guard.brain.get_target(), guard.awareness.get_awareness_of(player)], [null, 0.0])
	player.position.z = -17
	await seconds(1)
	check_equal(guard.brain.state, SEARCHING, "the player fills the meter as usual")


func test_a_body_left_in_view_causes_one_escalation():
	var guard = add_guard()
	_add_evidence(Vector3(0, 0, -8))
	await seconds(120)
	check_equal(guard.states(), [ALERT, SEARCHING, SUSPICIOUS, UNAWARE])


func test_it_alarms_each_faction_once_until_it_is_rearmed():
	var guards = [add_guard(), add_guard(Vector3(2, 0, 0)), add_guard(Vector3(4, 0, 0))]
	guards[2].sensor.faction = &"police"
	var body = _add_evidence(Vector3(2, 0, -8))
	var finders = []
	body.found.connect(func(faction): finders.append(String(faction)))
	await seconds(1)
	finders.sort()
	check_equal(finders, ["enemies", "police"])
	# Either of the two allies may look first.
	var allies = guards[0].reasons() + guards[1].reasons()
	allies.sort()
	check_equal([allies, guards[2].reasons()], [["call", "evidence"], ["evidence"]])
	check(body.is_found_by(&"police"))
	body.active = false
	body.active = true
	await seconds(1)
	check_equal(finders.size(), 4)


func test_an_open_door_can_cause_only_suspicion():
	var guard = add_guard()
	var door = add_box(Vector3(0, 1, -8), Vector3(1, 2, 0.3), "Door", AnimatableBody3D.new())
	var evidence = _add_evidence(Vector3.ZERO, door)
	evidence.causes_alert = false
	evidence.active = false
	await seconds(1)
	check_equal(guard.states(), [])
	evidence.active = true
	await until(guard.brain.has_destination, 4)
	check_equal([guard.states(), guard.reasons()], [[SUSPICIOUS], ["evidence"]])


func test_a_guard_does_not_find_its_own_body():
	var guard = add_guard()
	var corpse = _add_evidence(Vector3(0, 0.3, 0), guard.body)
	await seconds(0.5)
	check_equal(guard.states(), [])
	var colleague = add_guard(Vector3(0, 0, 8))
	await one_look()
	check_equal(colleague.values_of("evidence_seen"), [corpse])


func test_the_walls_beside_it_in_the_tree_still_hide_it():
	var guard = add_guard()
	var props = Node3D.new()
	add_child(props)
	add_box(Vector3(0, 2, -4), Vector3(10, 4, 0.4), "Wall", null, props)
	_add_evidence(Vector3(0, 0, -8), props)
	await seconds(0.5)
	check_equal(guard.states(), [])


func test_a_lone_sensor_reports_its_sibling_unless_a_door_hides_it():
	var room = Node3D.new()
	add_child(room)
	for parent in [self, room]:
		var seen = []
		var sensor = _add_lone_sensor(parent)
		sensor.evidence_seen.connect(seen.append)
		var door = add_box(
			Vector3(0, 2, -4), Vector3(4, 4, 0.2), "Door", AnimatableBody3D.new(), parent
		)
		var body = _add_evidence(Vector3(0, 0, -8), parent)
		await seconds(0.5)
		check_equal(seen, [])
		door.free()
		await seconds(0.5)
		check_equal(seen, [body])
		sensor.free()
		body.free()


func test_a_lone_sensor_does_not_report_the_character_that_it_is_on():
	var enemy = add_player(Vector3.ZERO)
	_add_lone_sensor(enemy)
	var own = _add_evidence(Vector3(0, 0.3, 0), enemy)
	await seconds(0.5)
	check(not own.is_found_by(&"enemies"))


func test_what_has_no_brain_to_alarm_leaves_the_alarm_for_a_guard_even_across_a_save():
	_add_lone_sensor(self)
	var guard = add_guard(Vector3(1, 0, 0))
	guard.brain.enabled = false
	var body = _add_evidence(Vector3(0, 0, -8))
	var finders = []
	body.found.connect(finders.append)
	await seconds(0.5)
	check_equal(finders, [&"enemies"])
	StealthServer.load_state(StealthServer.save_state())
	guard.brain.enabled = true
	await until_state(guard, ALERT, 0.3)
	var second = add_guard(Vector3(-1, 0, 0))
	await seconds(0.5)
	check_equal([finders.size(), second.count("evidence_seen")], [1, 0])


func _add_lone_sensor(parent):
	var sensor = PerceptionSensor.new()
	sensor.position.y = 1.6
	parent.add_child(sensor)
	return sensor


func _add_evidence(at, parent = self):
	var evidence = StealthEvidence.new()
	evidence.position = at
	evidence.light_override = 1.0
	parent.add_child(evidence)
	return evidence
