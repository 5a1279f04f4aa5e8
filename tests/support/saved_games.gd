extends "res://support/walking_case.gd"
## The levels in which the saves of fixtures/saves were made. A level must never change, since a
## save only fits the level that made it.

var level
var guards
var player
var corpses


## Everything is named, since parts without a `save_id` go by their paths.
func build(game):
	level = Node3D.new()
	level.name = "Level"
	get_tree().root.add_child(level)
	get_tree().current_scene = level
	add_box(Vector3(0, -0.5, 0), Vector3(70, 1, 70), "Floor")
	for at in [Vector3(4, 1, -11), Vector3(-4, 1, -12), Vector3(0, 1, -17), Vector3(-7, 1, -5)]:
		add_box(at, Vector3(2, 2, 2), "Crate")
	add_navigation()
	guards = []
	corpses = []
	player = add_player(Vector3(0, 0, -8), level)
	call("_build_" + game)
	await seconds(0.3)


## What the game itself would save.
func bodies():
	return guards.map(func(guard): return guard.body) + [player]


## What a game can ask of each guard.
func facts():
	return guards.map(
		func(guard):
			var mover = guard.body.get_node_or_null("StealthMover")
			return {
				"state": guard.brain.state,
				"awareness": guard.awareness.awareness,
				"has_target": guard.brain.get_target() == player,
				"sees": guard.sensor.can_see(player),
				"last_known": guard.awareness.get_last_known_position(),
				"destination": guard.brain.get_destination(),
				"look": guard.brain.get_look_position(),
				"path": mover.get_remaining_path() if mover else PackedVector3Array(),
			}
	)


## For each guard, [state, reason, seconds from now] of each change of state in `duration`.
func watch_changes(duration):
	for guard in guards:
		guard.records.clear()
	var start = Engine.get_physics_frames()
	await seconds(duration)
	var is_change = func(record): return record[0] == "state_changed" and record[1][2] != &"load"
	var told = func(record): return [record[1][1], record[1][2], (record[2] - start) * TICK]
	return guards.map(func(guard): return guard.records.filter(is_change).map(told))


func _build_chase():
	player.target.attack_slots = 1
	_add("guard", Vector3(0, 0, 6), CharacterBody3D)
	_add("stalker", Vector3(3, 0, 7), CharacterBody3D)
	_add("ambusher", Vector3(-3, 0, 2))
	_add("screamer", Vector3(6, 0, 5))


func _build_search():
	_add("guard", Vector3.ZERO, CharacterBody3D)
	_add("guard", Vector3(3, 0, 0))
	var patroller = _add("guard", Vector3(25, 0, 25))
	patrol(patroller, [Vector3(25, 0, 25), Vector3(15, 0, 25), Vector3(15, 0, 30)], 3.0)
	patroller.brain.route.back_and_forth = true
	_add("camera", Vector3(-25, 0, 25))


func _build_horde():
	player.position.z = -200
	for index in 40:
		_add("horde", Vector3(index % 8 * 7 - 25, 0, index / 8 * 6 + 2))


func _build_evidence():
	player.position.z = -200
	_add("guard", Vector3.ZERO)
	_add("guard", Vector3(25, 0, 0))
	_add("guard", Vector3(-25, 0, 0)).sensor.faction = &"police"
	for at in [Vector3(0, 0.2, -8), Vector3(25, 0.2, -8), Vector3(-25, 0.2, 20)]:
		var corpse = StealthEvidence.new()
		corpse.name = "Corpse%d" % corpses.size()
		corpse.position = at
		corpse.causes_alert = corpses.is_empty()
		level.add_child(corpse)
		corpses.append(corpse)


func _build_crowd():
	player.position.z = -200
	for index in 280:
		var guard = add_guard(Vector3(index % 20 - 10, 0, index / 20), Node3D.new(), level)
		guard.brain.noise_reaction = StealthBrain.NOISE_WATCH
		guard.brain.random_seed = index + 1
		guards.append(guard)


func _add(preset, at, type = Node3D):
	var guard = add_guard(at, null if type == CharacterBody3D else Node3D.new(), level)
	guard.body.add_child(StealthMover.new(), true)
	StealthProfile.preset(preset).apply_to(guard.body)
	guard.brain.random_seed = guards.size() + 1
	guards.append(guard)
	return guard
