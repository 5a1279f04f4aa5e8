extends "res://support/level_case.gd"
## Relations and disguises. Relations outlast a test, so each test has factions of its own.


func test_a_neutral_is_unnoticed_until_it_hurts_the_guard_and_after_a_reset():
	var guard = _add_guard_of(&"watch")
	var colleague = _add_guard_of(&"watch", Vector3(3, 0, 0))
	var player = add_player(Vector3(0, 0, -4))
	player.target.faction = &"townsfolk"
	player.target.footsteps_enabled = true
	StealthServer.set_relation(&"townsfolk", &"watch", StealthServer.RELATION_NEUTRAL)
	await seconds(1.5)
	check_equal(guard.records, [])
	check_equal(guard.sensor.explain(player), "Not seen: its faction, townsfolk, is neutral.")
	guard.brain.report_damage(player)
	check(await sees(guard, player))
	await until_state(colleague, ALERT, 4)
	guard.brain.reset()
	check(not await sees(guard, player))


func test_allies_answer_calls_and_neutrals_do_not():
	var guards = [&"navy", &"marines", &"traders"].map(_add_guard_of)
	StealthServer.set_relation(&"navy", &"marines", StealthServer.RELATION_ALLY)
	StealthServer.set_relation(&"navy", &"traders", StealthServer.RELATION_NEUTRAL)
	await one_look()
	guards[0].brain.report_damage(null)
	await one_look()
	check_equal(guards.map(func(it): return it.brain.state), [ALERT, SUSPICIOUS, UNAWARE])


func test_a_relation_node_holds_while_it_or_its_twin_is_in_the_tree():
	[&"cats", &"dogs"].map(_add_guard_of)
	var nodes = [StealthRelation.new(), StealthRelation.new()]
	check_contains(nodes[0].get_setup_warnings()[0], "two different factions")
	for node in nodes:
		node.faction = &"cats"
		node.other_faction = &"dogs"
		add_child(node)
	nodes[0].relation = StealthServer.RELATION_ALLY
	check_equal(StealthServer.get_relation(&"dogs", &"cats"), StealthServer.RELATION_ALLY)
	nodes[0].free()
	check_equal(StealthServer.get_relation(&"dogs", &"cats"), StealthServer.RELATION_NEUTRAL)
	nodes[1].free()
	check_equal(StealthServer.get_relation(&"dogs", &"cats"), StealthServer.RELATION_HOSTILE)


func test_bad_relations_and_unknown_factions_get_one_message_each():
	var guard = _add_guard_of(&"police")
	var player = add_player()
	expect_error("two different factions")
	StealthServer.set_relation(&"police", &"police", StealthServer.RELATION_HOSTILE)
	expect_error("relation cannot be 3")
	StealthServer.set_relation(&"police", &"player", 3)
	expect_warning(
		'StealthTarget\': no sensor or target has had the faction "Polise". The nearest is "police"'
	)
	player.target.disguise = &"Polise"
	await seconds(5)
	check_equal(guard.brain.state, ALERT)


func test_a_disguise_hides_looks_and_steps_and_makes_other_noises_nobodys():
	var guard = add_guard()
	var player = add_player(Vector3(0, 0, -4))
	player.target.footsteps_enabled = true
	player.target.disguise = &"enemies"
	await seconds(1.5)
	check_equal(guard.records, [])
	check_equal(guard.sensor.explain(player), "Not seen: it is disguised as one of enemies.")
	check_contains(guard.log_text(), "disguised")
	StealthServer.make_noise_of_kind(player, &"door")
	await one_look()
	check_equal(guard.values_of("noise_heard").map(func(it): return it.target), [null])
	guard.sensor.disguise_range = 5
	await one_look()
	check_contains(guard.sensor.explain(player), "it is too near for its disguise")
	await until_state(guard, ALERT, 3)
	check_equal(guard.values_of("noise_heard")[-1].target, player)
	await one_look()
	player.position.z = 100
	await until_state(guard, SEARCHING, 5)
	player.position.z = -10
	check(await sees(guard, player), "it now knows that disguise")


func test_only_those_who_saw_the_change_know_a_disguise_and_a_save_keeps_that():
	var guards = [add_guard(), add_guard(Vector3(0, 0, -40))]
	guards[0].brain.alert_radius = 0
	var player = add_player()
	await one_look()
	player.target.disguise = &"enemies"
	await one_look()
	var saved = StealthServer.save_state()
	for is_loaded in [false, true]:
		player.position.z = -8
		check(await sees(guards[0], player))
		player.position.z = -48
		check(not await sees(guards[1], player))
		guards[0].brain.reset()
		player.position.z = -8
		check(not await sees(guards[0], player))
		StealthServer.load_state(saved)


func test_swapping_one_good_disguise_for_another_in_plain_view_is_noticed():
	var guard = _add_guard_of(&"palace")
	_add_guard_of(&"cooks", Vector3(0, 0, 100))
	StealthServer.set_relation(&"palace", &"cooks", StealthServer.RELATION_NEUTRAL)
	var player = add_player()
	player.target.disguise = &"cooks"
	check(not await sees(guard, player))
	player.target.disguise = &"palace"
	check(await sees(guard, player))
	check_contains(guard.log_text(), "its disguise is known")


func test_a_save_holds_relations_and_attackers():
	var guard = _add_guard_of(&"monks")
	var player = add_player()
	StealthServer.set_relation(&"monks", &"player", StealthServer.RELATION_ALLY)
	await one_look()
	guard.brain.report_damage(player)
	var saved = StealthServer.save_state()
	guard.brain.reset()
	StealthServer.set_relation(&"monks", &"player", StealthServer.RELATION_NEUTRAL)
	StealthServer.load_state(saved)
	check_equal(StealthServer.get_relation(&"monks", &"player"), StealthServer.RELATION_ALLY)
	check(await sees(guard, player))


func _add_guard_of(faction, at = Vector3.ZERO):
	var guard = add_guard(at)
	guard.sensor.faction = faction
	return guard
