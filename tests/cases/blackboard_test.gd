extends "res://support/level_case.gd"
## What guards and factions know, by name.


func test_a_guards_board_follows_what_it_knows():
	var guard = add_guard()
	var board = guard.brain.get_blackboard()
	check_equal([board.state, board.target, board.has_value("destination")], [UNAWARE, null, false])
	var player = add_player(Vector3(0, 0, -5))
	player.target.crouching = true
	player.target.light_override = 0.5
	await one_look()
	check_near(board.detection_range, 7.2, 0.01)
	var factors = Vector3(board.light_factor, board.posture_factor, board.gait_factor)
	check_near(factors, Vector3(0.8, 0.5, 1), 0.001)
	await until_state(guard, ALERT, 4)
	check_equal([board.state, board.awareness, board.target], [ALERT, 100.0, player])
	check(board.sees_target)
	check_near(board.last_known_position, player.position, 0.01)
	check_near(board.destination, player.position, 0.01)
	player.free()
	await one_look()
	check_equal([board.target, board.sees_target], [null, false])


func test_a_game_keeps_its_own_values_but_cannot_change_warys():
	var guard = add_guard()
	var board = guard.brain.get_blackboard()
	board["ammo"] = 3
	check_equal(guard.brain.get_blackboard().get_value("ammo"), 3)
	check(not add_guard().brain.get_blackboard().has_value("ammo"))
	expect_error("'state' is kept by Wary")
	board.state = ALERT
	check_equal([board.to_dictionary().state, board.to_dictionary().ammo], [UNAWARE, 3])
	board.erase_value("ammo")
	check(not board.has_value("ammo"))
	guard.body.free()
	check_equal(board.state, null)


func test_a_faction_shares_one_board():
	var guards = [add_guard(), add_guard(Vector3(50, 0, 0)), add_guard(Vector3(-50, 0, 0))]
	guards[2].sensor.faction = &"wolves"
	var boards = guards.map(func(it): return it.brain.get_faction_blackboard())
	boards[0].set_value("alarm", true)
	check_equal([boards[1].get_value("alarm"), boards[2].get_value("alarm")], [true, null])
	var player = add_player()
	await until_state(guards[0], ALERT, 3)
	var shared = boards[1]
	check_equal(
		[shared.state, shared.target, shared.guard_count, shared.alert_count], [ALERT, player, 2, 1]
	)
	check_near(shared.last_known_position, player.position, 0.01)
	check_equal([boards[2].state, boards[2].awareness], [UNAWARE, 0.0])
	guards[0].brain.enabled = false
	check_equal([shared.state, shared.target, shared.guard_count], [UNAWARE, null, 1])
	shared.clear()
	check(not boards[0].has_value("alarm"))
