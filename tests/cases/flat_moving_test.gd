extends "res://support/flat_case.gd"
## Walking in 2D, from above and from the side.

const MAZE = [
	"###########",
	"#...#.....#",
	"#...#.###.#",
	"#.###.#...#",
	"#.....#...#",
	"###########",
]
const CORRIDOR = ["##########", "#........#", "#........#", "##########"]


func test_any_body_takes_corridors_one_tile_wide_without_touching_a_wall():
	add_tiles(MAZE)
	for type in ["CharacterBody2D", "RigidBody2D", "Area2D", "Node2D"]:
		var guard = add_walker(at(3.5, 1.5), [at(7.5, 4.5)], type)
		guard.body.set("lock_rotation", true)
		guard.sensor.facing_mode = PerceptionSensor2D.FACING_MOVEMENT
		var blocked = record(mover_of(guard).blocked)
		check_between(await until_at(guard, at(7.5, 4.5), 20), 9, 15, type)
		check_equal([blocked, guard.body.rotation], [[], 0.0], type)
		guard.body.free()


func test_it_goes_round_walls_that_are_painted_over_the_floor_and_through_one_that_is_rubbed_out():
	add_tiles(MAZE.map(func(row): return row.replace("#", ".")))
	var walls = add_tiles(MAZE.map(func(row): return row.replace(".", " ")))
	var guard = add_walker(at(3.5, 1.5), [at(5.5, 1.5), at(3.5, 1.5)])
	check_between(await until_at(guard, at(5.5, 1.5), 15), 6, 12)
	walls.erase_cell(Vector2i(4, 1))
	check_between(await until_at(guard, at(3.5, 1.5), 15), 0.5, 4)


func test_an_oblong_body_goes_round_a_fence_and_a_loose_table():
	add_tiles([".........", ".........", ".........", ".........", "........."])
	var fence = add_tiles(["", "", "   ---"])
	for thing in ["fence", "table"]:
		var guard = add_walker(at(4.5, 0.5))
		guard.body.get_child(0).shape.size = at(0.6, 0.35)
		guard.sensor.facing_mode = PerceptionSensor2D.FACING_MOVEMENT
		guard.brain.go_to(at(4.5, 4.5))
		check_between(await until_at(guard, at(4.5, 4.5), 9), 2.5, 8, thing)
		guard.body.free()
		fence.clear()
		add_wall(3.5, 2, 2, 0.8)
		await seconds(0.6)


func test_a_save_keeps_the_way_that_it_faces_and_its_log_gives_pixels():
	var guard = add_walker()
	guard.sensor.facing_mode = PerceptionSensor2D.FACING_MOVEMENT
	guard.brain.go_to(at(0, -9))
	await seconds(2.5)
	check_contains("\n".join(guard.brain.get_decision_log()), "told to go to (0, -288)")
	var saved = StealthServer.save_state()
	guard.sensor.facing = Vector2.RIGHT
	StealthServer.load_state(saved)
	check_near(guard.sensor.get_facing(), Vector2.UP, 0.01)


func test_a_collider_at_the_feet_of_a_sprite_is_what_follows_the_path():
	add_tiles(MAZE)
	var guard = add_walker(at(3.5, 0.5))
	guard.body.get_child(0).position = at(0, 1)
	guard.sensor.facing_mode = PerceptionSensor2D.FACING_MANUAL
	var finished = record(guard.brain.order_finished)
	guard.body.reparent(add("Node2D"))
	guard.brain.go_to(at(7.5, 4.5), true)
	await until(func(): return finished == [true], 8)
	check_near(guard.body.position, at(7.5, 3.5), 20)


func test_on_an_isometric_floor_it_is_slower_up_the_screen():
	set_2d("vertical_scale", 0.5)
	var layer = Tiles.paint(MAZE, Vector2i(64, 32), TileSet.TILE_SHAPE_ISOMETRIC)
	level.add_child(layer)
	var goal = layer.map_to_local(Vector2i(7, 4))
	var guard = add_walker(layer.map_to_local(Vector2i(3, 1)), [goal])
	guard.sensor.facing_mode = PerceptionSensor2D.FACING_MOVEMENT
	await seconds(5)
	check_near(metres(mover_of(guard).get_velocity()).length(), 1.5, 0.05)
	await until_at(guard, goal, 18)


func test_two_pass_in_a_corridor():
	add_tiles(CORRIDOR)
	var ends = [at(1.5, 2), at(8.5, 2)]
	var guards = [add_walker(ends[0], [ends[1]]), add_walker(ends[1], [ends[0]])]
	await until_at(guards[0], ends[1], 9)
	await until_at(guards[1], ends[0], 3)


func test_it_opens_a_door_and_closes_it_in_both_views():
	for view in 2:
		set_2d("view", view)
		add_tiles(CORRIDOR)
		var y = 3 if view else 2
		var leaf = add_wall(4.9, 1, 0.2, 2)
		var door = add("StealthDoor2D", {position = at(5, 1.7 if view else 2.0), width = 2})
		door.rotation = view * PI / 2
		door.open_requested.connect(func(_guard): door.open = true)
		door.close_requested.connect(func(_guard): door.open = false)
		door.open_changed.connect(func(open): leaf.collision_layer = int(not open))
		var changes = record(door.open_changed)
		var guard = add_walker(at(2, y), [at(8, y)])
		await until_at(guard, at(8, y), 9)
		await until(func(): return changes == [true, false], 2)
		level.get_children().map(func(it): it.free())


func test_a_search_on_tiles_finds_one_who_hid_round_the_corner_and_plays_on_after_a_load():
	add_tiles(MAZE)
	var guard = add_walker(at(1.5, 4.5))
	StealthProfile.preset("veteran").apply_to(guard.body)
	var player = add_player(at(5.5, 4.5))
	await until_state(guard, ALERT, 3)
	player.position = at(7.5, 4.5)
	await until_state(guard, SEARCHING, 6)
	await seconds(1)
	var saved = [StealthServer.save_state(), guard.body.transform]
	await seconds(2)
	var unsaved = guard.body.position
	guard.body.transform = saved[1]
	check_equal(StealthServer.load_state(saved[0]), OK)
	await seconds(2)
	check_near(guard.body.position, unsaved, 8)
	await until_state(guard, ALERT, 25)


func test_a_shift_of_origin_moves_what_it_remembers():
	var guard = add_guard()
	guard.brain.report_damage(add_player(at(-30, 0)))
	await one_look()
	level.position += at(0, 100)
	StealthServer.shift_origin_2d(at(0, 100))
	check_near(guard.awareness.get_last_known_position(), at(-30, 100), 0.1)


func test_from_the_side_it_takes_a_step_and_a_slope_and_stops_at_a_wall_and_a_ledge():
	set_2d("view", 1)
	add_tiles(["           #", "           #", "       /####", "############"])
	add_wall(3, 2.6, 2, 0.4)
	for type in ["CharacterBody2D", "RigidBody2D", "Node2D"]:
		var guard = add_walker(at(1, 3), [], type)
		guard.body.set("lock_rotation", true)
		guard.sensor.facing_mode = PerceptionSensor2D.FACING_MANUAL
		var finished = record(guard.brain.order_finished)
		for leg in [[at(20, 2), at(10.3, 2)], [at(-9, 3), at(0.6, 3)]]:
			finished.clear()
			guard.brain.go_to(leg[0])
			check_between(await until(func(): return finished == [false], 12), 5, 9, type)
			check_near(guard.body.position, leg[1], 10, type)
		check_equal(guard.count("stuck"), 0, type)
		guard.body.free()


func test_from_the_side_it_flips_whatever_its_sensor_reads_and_never_walks_backwards():
	set_2d("view", 1)
	add_wall(-20, 0, 40, 1)
	for flipped in ["body", "sprite", "visuals"]:
		var guard = add_walker(Vector2.ZERO, [at(-3, 0), at(3, 0)])
		var visuals = add("Node2D", {}, guard.body)
		var sprite = add("Sprite2D", {}, visuals)
		if flipped == "sprite":
			guard.sensor.facing_mode = PerceptionSensor2D.FACING_SPRITE
			guard.sensor.facing_sprite = sprite
		elif flipped == "visuals":
			guard.sensor.reparent(visuals)
			mover_of(guard).turn_node = visuals
		var backwards = 0.0
		for tick in 420:
			await ticks(1)
			var step = mover_of(guard).get_velocity().x / 60
			backwards += maxf(0, -step * guard.sensor.get_facing().x)
			if tick == 60:
				var flips = [guard.body.transform.x.x < 0, sprite.flip_h, visuals.scale.x < 0]
				check_equal(
					flips, ["body", "sprite", "visuals"].map(func(it): return it == flipped)
				)
				check_near(sprite.global_transform.y, Vector2.DOWN, 1e-4)
		check_equal(guard.count("waypoint_reached"), 2, flipped)
		check_between(backwards, 0, 3, flipped)
		guard.body.free()


func test_from_the_side_it_climbs_a_ladder_through_a_platform_and_drops_from_it():
	set_2d("view", 1)
	add_tiles(["", "", "", "   =====", "", "", "", "############"])
	add("NavigationLink2D", {start_position = at(4, 7), end_position = at(4.2, 3)})
	var drop = {start_position = at(7.8, 3), end_position = at(9, 7), bidirectional = false}
	add("NavigationLink2D", drop)
	var guard = add_walker(at(1, 7), [at(6, 3), at(11, 7)])
	var links = record(mover_of(guard).link_reached)
	await until_at(guard, at(6, 3), 10)
	await until_at(guard, at(11, 7), 7)
	check_equal(links.map(func(it): return it.bidirectional), [true, false])


func test_from_the_side_a_sweep_looks_both_ways_and_a_wanderer_stays_on_its_floor():
	set_2d("view", 1)
	add_wall(-3, 0, 6, 1)
	add_wall(50, 0, 8, 1)
	var sentry = add_walker()
	sentry.brain.idle_behavior = StealthBrain2D.IDLE_SWEEP
	var wanderer = add_walker(at(54, 0))
	wanderer.brain.idle_behavior = StealthBrain2D.IDLE_WANDER
	wanderer.brain.waypoint_pause = Vector2.ZERO
	var ways = {}
	var places = []
	for tick in 200:
		await ticks(6)
		ways[sentry.sensor.get_facing().round()] = true
		places.append(metres(wanderer.body.position).x)
	check_equal([ways.size(), wanderer.count("stuck")], [2, 0])
	check_between(places.max() - places.min(), 3, 7.5)
	check_near(wanderer.body.position.y, 0, 1)


func test_from_the_side_a_search_goes_along_the_floor_and_up_a_ladder():
	set_2d("view", 1)
	add_tiles(["", "", "", "         #####", "", "", "", "################"])
	add("NavigationLink2D", {start_position = at(8.4, 7), end_position = at(9.5, 3)})
	var guard = add_walker(at(1, 7))
	StealthProfile.preset("veteran").apply_to(guard.body)
	var player = add_player(at(7, 7))
	await until_state(guard, ALERT, 3)
	player.position = at(13.5, 3)
	target_of(player).crouching = true
	target_of(player).light_override = 0
	target_of(player).gait = StealthTarget2D.GAIT_STILL
	await until_state(guard, SEARCHING, 6)
	await until_state(guard, ALERT, 25)


func test_from_the_side_it_rides_a_platform_and_a_flyer_goes_over_a_wall():
	set_2d("view", 1)
	var lift = add_wall(-2, 0, 4, 1, "AnimatableBody2D")
	var rider = add_walker()
	add_wall(40, 0, 20, 1)
	add_wall(49, -4, 1, 4)
	var flyer = add_walker(at(44, -2), [at(55, 0)])
	mover_of(flyer).mode = StealthMover2D.MODE_FLY
	await seconds(0.5)
	for tick in 240:
		lift.position.x += 1
		await ticks(1)
	check_near(rider.body.position, Vector2(240, 0), 6)
	await until_at(flyer, at(55, -2), 12)


func test_from_the_side_a_sprite_that_is_mirrored_by_scale_still_faces_the_way_it_walks():
	set_2d("view", 1)
	add_wall(-20, 0, 40, 1)
	var guard = add_walker()
	var sprite = add("Sprite2D", {scale = Vector2(-1, 1)}, guard.body)
	guard.sensor.facing_mode = PerceptionSensor2D.FACING_SPRITE
	guard.sensor.facing_sprite = sprite
	check_equal(guard.sensor.get_facing(), Vector2.LEFT)
	guard.brain.go_to(at(3, 0))
	await until_at(guard, at(3, 0), 5)
	check_equal([guard.sensor.get_facing(), sprite.flip_h], [Vector2.RIGHT, true])


func test_from_the_side_two_that_share_a_layer_pass_through_each_other():
	set_2d("view", 1)
	add_wall(-20, 0, 40, 1)
	var guards = [add_walker(at(-3, 0), [at(3, 0)]), add_walker(at(3, 0), [at(-3, 0)])]
	await until_at(guards[0], at(3, 0), 6)
	await until_at(guards[1], at(-3, 0), 1)


func test_from_the_side_it_strikes_from_a_ladder_at_one_who_stands_at_the_top():
	set_2d("view", 1)
	add_tiles(["", "", "", "   =====", "", "", "", "############"])
	add("NavigationLink2D", {start_position = at(5, 7), end_position = at(5, 3)})
	var guard = add_walker(at(1, 7))
	guard.sensor.sight_angle = 360
	guard.brain.report_damage(add_player(at(5.3, 3)))
	await until(func(): return guard.count("strike_ready") > 0, 6)


func test_from_the_side_a_link_that_ends_in_the_air_is_reported():
	set_2d("view", 1)
	add_wall(-20, 0, 40, 1)
	add("NavigationLink2D", {start_position = at(2, 0), end_position = at(2, -4)})
	add_walker()
	expect_warning("there is no floor at (64, -128): move that end onto one")
	await seconds(1.5)


func test_a_crowd_keeps_off_the_walls_of_a_maze_of_tiles():
	var tiles = add_tiles(MAZE)
	var horde = range(6).map(
		func(index): return add_walker(at(1.5 + index % 3, 1.5 + index / 3), [at(8.5, 3.5)])
	)
	for guard in horde:
		mover_of(guard).mode = StealthMover2D.MODE_CROWD
		mover_of(guard).walk_speed = 4
	var is_in_wall = func(point):
		return tiles.get_cell_atlas_coords(tiles.local_to_map(point)).x == 1
	var touches = 0
	for tick in 600:
		await ticks(1)
		for guard in horde:
			for side in [at(0.15, 0), at(-0.15, 0), at(0, 0.15), at(0, -0.15)]:
				touches += int(is_in_wall.call(guard.body.position + side))
	check_equal(
		[touches, horde.filter(func(guard): return guard.body.position.x < at(6, 0).x)], [0, []]
	)
