extends "res://support/level_case.gd"
## Poses, barks, loops and props.

const POSES = ["relaxed", "wary", "combat", "searching"]
const CUES = ["all_clear", "huh", "giving_up", "spotted", "evidence", "hurt", "lost_them"]

var heard = []


func test_the_tree_and_the_audio_player_follow_every_transition():
	var guard = add_guard()
	var tree = _add_tree(guard, _machine(POSES))
	var voice = AudioStreamPlayer3D.new()
	var hum = AudioStreamPlayer.new()
	var torch = Node3D.new()
	for node in [voice, hum, torch]:
		guard.body.add_child(node, true)
	var cues = _add_cues(guard)
	cues.bark_player = voice
	cues.loop_player = hum
	cues.loop_unaware = _sound()
	cues.shown_searching = [cues.get_path_to(torch)] as Array[NodePath]
	await ticks(3)
	check_equal(_pose(tree), "relaxed")
	check(hum.playing and not voice.playing and not torch.visible)

	var player = add_player()
	var steps = [
		[SUSPICIOUS, "huh"],
		[ALERT, "spotted"],
		[SEARCHING, "lost_them"],
		[SUSPICIOUS, "giving_up"],
		[UNAWARE, "all_clear"],
	]
	for step in steps:
		await until_state(guard, step[0], 40.0)
		await ticks(2)
		check_equal(_pose(tree), POSES[step[0]])
		check(voice.playing and voice.stream in cues.get("bark_" + step[1]), step[1])
		check_equal(hum.playing, step[0] == UNAWARE)
		check_equal(torch.visible, step[0] == SEARCHING)
		player.target.enabled = step[1] == "huh"
	check_equal(_heard_cues(), steps.map(func(it): return it[1]))


func test_an_activity_takes_the_place_of_the_pose_if_the_tree_has_it():
	for activity in ["sit", "juggle"]:
		var guard = add_guard()
		var tree = _add_tree(guard, _machine(POSES + ["sit"]))
		_add_cues(guard)
		guard.brain.route = add_route([])
		guard.brain.route.add_child(StealthWaypoint.new())
		guard.brain.route.get_child(0).activity = activity
		await ticks(5)
		check_equal(_pose(tree), "sit" if activity == "sit" else "relaxed")
		guard.brain.investigate(Vector3.ONE)
		await ticks(5)
		check_equal(_pose(tree), "wary")


func test_a_mapped_pose_is_found_in_a_nested_machine():
	var guard = add_guard()
	var outer = _machine(["relaxed"])
	outer.add_node("Armed", _machine(["Aim", "Fight"]))
	var blend = AnimationNodeBlendTree.new()
	blend.add_node("Moods", outer)
	blend.connect_node("output", 0, "Moods")
	var tree = _add_tree(guard, blend)
	var cues = _add_cues(guard)
	cues.pose_combat = "Fight"
	await ticks(3)
	guard.brain.report_damage(null)
	await ticks(5)
	check_equal(tree["parameters/Moods/playback"].get_current_node(), "Armed")
	check_equal(tree["parameters/Moods/Armed/playback"].get_current_node(), "Fight")


func test_added_late_it_shows_the_pose_and_plays_no_old_bark():
	var guard = add_guard()
	var tree = _add_tree(guard, _machine(POSES))
	guard.brain.report_damage(null)
	await ticks(3)
	_add_cues(guard)
	await ticks(3)
	check_equal(_pose(tree), "combat")
	check_equal(heard, [])
	tree.free()
	tree = _add_tree(guard, _machine(POSES))
	await until(func(): return _pose(tree) == "combat", 1.5)


func test_no_take_is_played_twice_running():
	var cues = _add_cues(add_guard())
	for turn in 60:
		cues.bark("huh")
		await ticks(1)
	check_equal(heard.size(), 60)
	for turn in 59:
		check(heard[turn][2] != heard[turn + 1][2])
	for take in cues.bark_huh:
		check(heard.any(func(it): return it[2] == take))


func test_of_ten_guards_only_the_nearest_speaks_and_a_distant_one_is_not_silenced():
	var camera = Camera3D.new()
	add_child(camera)
	camera.position.x = 12
	var crowd = range(10).map(func(x): return _add_cues(add_guard(Vector3(x, 0, 0))))
	var distant = _add_cues(add_guard(Vector3(-40, 0, 0)))
	await ticks(2)
	StealthServer.make_noise_at(null, Vector3(0, 0, 5), 60.0)
	await seconds(0.5)
	check_equal(heard.map(func(it): return it[0]), [crowd[9], distant])


func test_an_urgent_bark_is_never_swallowed_by_a_calmer_one():
	var first = _add_cues(add_guard())
	var second = _add_cues(add_guard(Vector3(2, 0, 0)))
	first.bark("huh")
	await ticks(2)
	second.bark("spotted")
	second.bark("huh")
	await ticks(2)
	first.bark("huh")
	second.bark("lost_them")
	await ticks(2)
	check_equal(_heard_cues(), ["huh", "spotted"], "its own calmer bark waits")
	await seconds(1.0)
	check_equal(_heard_cues(), ["huh", "spotted", "lost_them"])


func test_a_guard_with_no_take_silences_nobody():
	var mute = StealthCues.new()
	add_guard().body.add_child(mute)
	var cues = _add_cues(add_guard(Vector3(2, 0, 0)))
	mute.bark("spotted")
	cues.bark("huh")
	await ticks(2)
	check_equal(_heard_cues(), ["huh"])


func test_subtitles_match_their_takes_and_share_a_label():
	var label = Label.new()
	add_child(label)
	var near = _add_cues(add_guard())
	var far = _add_cues(add_guard(Vector3(30, 0, 0)))
	var lines = []
	near.subtitle_spotted = ["One", "Two", "Three"]
	near.subtitle_shown.connect(func(text, _seconds): lines.append(text))
	far.subtitle_huh = ["Huh?"]
	near.subtitle_label = label
	far.subtitle_label = label
	far.bark("huh")
	await seconds(2.0)
	check_equal(label.text, "Huh?")
	near.bark("spotted")
	await seconds(1.0)
	var expected = near.subtitle_spotted[near.bark_spotted.find(heard[1][2])]
	far.bark("huh")
	await ticks(2)
	check_equal([label.text, lines], [expected, [expected]])
	await seconds(2.0)
	check_equal(label.text, "")


func test_its_own_players_follow_the_guard_and_stop_when_it_is_switched_off():
	var guard = add_guard()
	var cues = _add_cues(guard)
	cues.loop_unaware = _sound()
	cues.bark("huh")
	await ticks(2)
	guard.body.position.x = 7
	await ticks(2)
	var players = cues.get_children(true)
	check_equal(
		players.map(func(it): return [it.playing, it.position.x]), [[true, 7.0], [true, 7.0]]
	)
	cues.enabled = false
	guard.brain.report_damage(null)
	await ticks(3)
	check_equal(players.map(func(it): return it.playing), [false, false])
	check_equal(heard.size(), 1)


func test_a_loop_that_runs_out_starts_again():
	var cues = _add_cues(add_guard())
	cues.loop_unaware = _sound()
	await ticks(2)
	var player = cues.get_child(0, true)
	player.stop()
	await until(func(): return player.playing, 0.2)


func test_it_says_what_it_has_and_lacks():
	var guard = add_guard()
	_add_tree(guard, _machine(["relaxed", "wary", "combat"]))
	var cues = _add_cues(guard)
	cues.bark_hurt = [null] as Array[AudioStream]
	cues.shown_alert = [^".."] as Array[NodePath]
	cues.loop_alert = _sound()
	check_equal(POSES.map(cues.has_animation_for), [true, true, true, false])
	check_equal(["huh", "hurt"].map(cues.has_audio_for), [true, false])
	check_equal([ALERT, SEARCHING].map(cues.has_shown_node_for), [true, false])
	check_equal([ALERT, SEARCHING].map(cues.has_loop_for), [true, false])
	check_equal(cues.get_setup_warnings().size(), 1)
	check_contains(cues.get_setup_warnings()[0], 'no state "searching"')
	cues.pose_searching = "wary"
	check_equal(cues.get_setup_warnings().size(), 0)
	cues.shown_alert = [^"Lantern"] as Array[NodePath]
	check_contains(cues.get_setup_warnings()[0], "Lantern")


func test_bad_input_gets_one_error_and_changes_nothing():
	var cues = _add_cues(add_guard())
	for problem in ['no cue "boo"', 'no pose "odd"', "no state 9", "chorus_time", "bark_player"]:
		expect_error(problem)
	cues.bark("boo")
	check(not cues.has_animation_for("odd") and not cues.has_shown_node_for(9))
	cues.chorus_time = NAN
	cues.bark_player = self
	check_equal([cues.chorus_time, cues.bark_player], [1.5, null])


func test_anything_may_be_freed_from_any_handler():
	for moment in ["state_changed", "barked", "visibility_changed", "bark_played", "child"]:
		for victim in ["guard", "brain", "cues", "tree", "label"]:
			var guard = add_guard()
			var tree = _add_tree(guard, _machine(POSES))
			var cues = _add_cues(guard)
			var lamp = Node3D.new()
			var label = Label.new()
			add_child(lamp)
			add_child(label)
			cues.subtitle_label = label
			cues.subtitle_hurt = ["Ow"]
			cues.shown_alert = [lamp.get_path()] as Array[NodePath]
			await ticks(2)
			var nodes = {guard = guard.body, brain = guard.brain, cues = cues, tree = tree}
			var node = nodes.get(victim, label)
			var id = node.get_instance_id()
			var end = func(_a = 0, _b = 0, _c = 0): _end(id, moment, victim)
			match moment:
				"visibility_changed":
					lamp.connect(moment, end)
				"bark_played":
					cues.connect(moment, end)
				"child":
					cues.child_entered_tree.connect(end)
				_:
					guard.brain.connect(moment, end)
			guard.brain.report_damage(null)
			await ticks(4)
			check(not is_instance_id_valid(id), "%s at %s" % [victim, moment])
			for child in get_children():
				child.free()


# Godot itself forbids freeing a node during its own signal.
func test_it_speaks_remarks_and_lies_down_in_silence_when_knocked_out():
	var guard = add_guard()
	var tree = _add_tree(guard, _machine(["relaxed", "wary", "combat", "searching", "knocked_out"]))
	var cues = _add_cues(guard)
	cues.bark_coming = [_sound()] as Array[AudioStream]
	cues.loop_unaware = _sound()
	await ticks(3)
	StealthServer.raise_alarm(&"enemies", Vector3.BACK, 5)
	await ticks(3)
	guard.brain.knock_out()
	await seconds(0.5)
	check_equal([_heard_cues(), _pose(tree)], [["coming"], &"knocked_out"])
	check(cues.get_children(true).all(func(player): return not player.playing))


func _end(id, moment, victim):
	var emitter = "brain" if moment in ["state_changed", "barked"] else "cues"
	if moment != "visibility_changed" and victim in ["guard", emitter]:
		instance_from_id(id).queue_free()
	elif is_instance_id_valid(id):
		instance_from_id(id).free()


# The audio thread lets go of sounds in real time. Quitting before it does is reported as a leak.
func _notification(what):
	if what == NOTIFICATION_PREDELETE:
		for child in get_children():
			child.free()
		OS.delay_msec(120)


func _add_cues(guard):
	var cues = StealthCues.new()
	for cue in CUES:
		cues.set("bark_" + cue, [_sound(), _sound(), _sound()] as Array[AudioStream])
	cues.bark_played.connect(func(cue, stream): heard.append([cues, String(cue), stream]))
	guard.body.add_child(cues)
	return cues


func _heard_cues():
	return heard.map(func(it): return it[1])


## One second of silence.
func _sound():
	var sound = AudioStreamWAV.new()
	var data = PackedByteArray()
	data.resize(8000)
	sound.mix_rate = 8000
	sound.data = data
	return sound


func _machine(states):
	var machine = AnimationNodeStateMachine.new()
	for state in states:
		var node = AnimationNodeAnimation.new()
		node.animation = "still"
		machine.add_node(state, node)
	return machine


func _add_tree(guard, root):
	var library = AnimationLibrary.new()
	library.add_animation("still", Animation.new())
	var tree = AnimationTree.new()
	tree.add_animation_library("", library)
	tree.tree_root = root
	guard.body.add_child(tree)
	return tree


func _pose(tree):
	return tree["parameters/playback"].get_current_node()
