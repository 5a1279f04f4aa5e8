extends "res://support/test_case.gd"
## The heist in 2D, played through the thief's controls.

const MOVES = [&"move_left", &"move_right", &"move_up", &"move_down"]

var museum: Museum
var endings = []


func _exit_tree():
	(MOVES + [&"crouch"]).map(Input.action_release)


func test_every_guard_walks_its_whole_route_and_shuts_the_doors():
	await _start()
	var reached = {}
	var stuck = []
	for guard in museum.get_node("Guards").get_children():
		guard.brain.waypoint_reached.connect(func(stop): reached[stop] = true)
		guard.brain.stuck.connect(stuck.append.bind(guard.name))
	await until(func(): return reached.size() == 7, 90)
	check_equal([stuck, museum.alarms], [[], 0])


func test_a_thief_who_stands_in_the_lamplight_is_caught():
	await _start()
	await _go(23, 12.3)
	await until(func(): return endings == [false], 30)


func test_a_ghost_gets_the_ruby_out():
	await _start()
	Input.action_press(&"crouch")
	for leg in [[23, 17], [13, 17.6], [10, 17.4]]:
		await _go(leg[0], leg[1])
	await _until_going("Garden", Vector2.UP, 7, 7)
	await _go(8, 14)
	await _go(8.6, 9)
	await _until_going("Garden", Vector2.DOWN, 6, 11)
	await _go(9, 5)
	await _use("Open")
	await _go(11, 5)
	await _use("Close")
	await _go(16, 4)
	await _until_going("Gallery", Vector2.RIGHT, 26, 8.4)
	await _use("Open")
	await _go(18, 4)
	await _use("Close")
	await _go(27, 4)
	await _use("Open")
	await _go(29, 4)
	await _use("Close")
	await _go(31.4, 4)
	await _go(29, 4)
	await _until_going("Gallery", Vector2.RIGHT, 26, 8.4)
	await _use("Open")
	await _go(27, 4)
	await _use("Close")
	await _go(18, 4)
	await _use("Open")
	await _go(16, 4)
	await _use("Close")
	await _go(11, 5)
	await _until_going("Garden", Vector2.DOWN, 6, 11)
	await _use("Open")
	await _go(9, 5)
	await _use("Close")
	await _go(8.6, 9)
	await _until_going("Garden", Vector2.UP, 7, 6)
	for leg in [[8, 14], [10, 17.4], [13, 17.6], [23, 17], [23, 20]]:
		await _go(leg[0], leg[1])
	await ticks(20)
	check_equal([museum.has_ruby, endings, museum.alarms], [true, [true], 0])


func test_a_stone_draws_a_guard_who_is_then_taken_down_and_found():
	await _start()
	var guard = museum.get_node("Guards/Yard")
	museum.thief.position = _cell(35, 17)
	await _tap(&"throw")
	await until(func(): return guard.brain.state_reason == &"noise", 2)
	await seconds(4)
	museum.thief.position = guard.position - guard.sensor.get_facing() * 30
	await _use("Take down")
	check(guard.brain.is_knocked_out())
	museum.thief.position = _cell(2, 21)
	var finders = []
	guard.brain.body_found.connect(finders.append)
	museum.get_node("Guards/Gallery").brain.go_to(guard.position, true)
	await until(func(): return finders == [&"enemies"], 20)


func test_a_lamp_that_is_put_out_leaves_the_thief_in_the_dark():
	await _start()
	await _go(23, 17)
	await _go(24.6, 17)
	check_between(museum.thief.target.get_light_level(), 0.9, 1)
	await _use("Put out")
	await seconds(1)
	check_between(museum.thief.target.get_light_level(), 0, 0.1)


func _start():
	museum = load("res://demo/museum/museum.tscn").instantiate()
	for brain in museum.find_children("*", "StealthBrain2D"):
		brain.random_seed = 1
	add_child(museum)
	museum.ended.connect(func(won): endings.append(won))
	await ticks(2)


func _cell(x, y):
	return Vector2(x, y) * 32 + Vector2(16, 16)


func _go(x, y):
	var steer = func():
		var way = _cell(x, y) - museum.thief.position
		var push = way.normalized()
		for index in 4:
			Input.action_press(MOVES[index], maxf(0, [-push.x, push.x, -push.y, push.y][index]))
		return way.length() < 4 or not endings.is_empty()
	await until(steer, 20)
	MOVES.map(Input.action_release)


func _until_going(guard_name, way, x, y):
	var guard = museum.get_node("Guards/" + guard_name)
	var is_passing = func():
		var is_near = guard.position.distance_to(_cell(x, y)) < 40
		return is_near and guard.sensor.get_facing().dot(way) > 0.7
	await until(is_passing, 90)


func _use(action):
	await ticks(2)
	check_equal(museum.thief.action, action)
	await _tap(&"interact")


func _tap(action):
	Input.action_press(action)
	await ticks(2)
	Input.action_release(action)
	await ticks(2)
