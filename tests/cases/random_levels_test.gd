extends "res://support/errands_case.gd"
## A few of the random levels, one in each form. `cargo xtask levels` walks 200.


func test_every_leg_is_on_time():
	# In 174, the walk to one ladder takes another.
	for level_seed in [0, 1, 174, 3]:
		await walk_level(level_seed)
	check_legs(1)


func test_a_crowd_takes_the_same_stairs_ladders_and_doors():
	mode = StealthMover.MODE_CROWD
	# In 16 the mesh is level across a step, and in 27 a colleague stands in a narrow doorway.
	for level_seed in [5, 16, 27, 174]:
		await walk_level(level_seed)
	check_legs(1)
