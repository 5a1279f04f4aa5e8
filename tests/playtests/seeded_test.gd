extends "res://support/seeded_playtests.gd"


func test_what_if_agrees_with_real_plays():
	for play_seed in 100:
		await check_what_if(play_seed, 30)
	print("changes of state compared: %d" % compared)


func test_a_route_is_found_where_there_is_one_and_nowhere_else():
	var found = 0
	for level_seed in 100:
		var goal = await build_corridor(level_seed, false)
		found += int(await check_ghost_route(goal, "seed %d" % level_seed))
	print("routes found in 100 levels that have one: %d" % found)
	check_between(found, 95, 100)
	for level_seed in range(100, 130):
		var goal = await build_corridor(level_seed, true)
		var route = StealthLab.find_ghost_route(player, goal)
		check(not route.found and guards[-1].body in route.blocked_by, "seed %d" % level_seed)


func test_a_route_holds_among_stairs_doors_and_ladders():
	var found = 0
	for level_seed in 40:
		var goal = await build_rooms(level_seed)
		found += int(await check_ghost_route(goal, "seed %d" % level_seed, false))
	print("routes found in 40 levels of rooms: %d" % found)
	check(found > 0)
