extends "res://support/errands_case.gd"
## The long run of random levels, for `cargo xtask levels`.


func test_guards_are_on_time_in_200_levels():
	for level_seed in 200:
		await walk_level(level_seed)
	check_legs(0.99)


func test_a_crowd_is_on_time_in_them_too():
	mode = StealthMover.MODE_CROWD
	await test_guards_are_on_time_in_200_levels()
