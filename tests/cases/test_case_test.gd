extends "res://support/test_case.gd"
## The timing and isolation that every other test relies on.


class TickCounter:
	extends Node
	var count = 0
	var elapsed = 0.0

	func _physics_process(delta):
		count += 1
		elapsed += delta


func _counter():
	var counter = TickCounter.new()
	add_child(counter)
	return counter


func test_ticks_waits_for_exactly_that_many():
	var counter = _counter()
	await ticks(3)
	check_equal(counter.count, 3)


func test_seconds_are_game_seconds():
	var counter = _counter()
	await seconds(0.5)
	check_equal(counter.count, 30)
	Engine.time_scale = 4.0
	Engine.physics_ticks_per_second = 120
	await seconds(2.0)
	check_near(counter.elapsed, 2.5, 0.04)


func test_until_returns_the_time_taken():
	var counter = _counter()
	check_near(await until(func(): return counter.count == 90, 1.5), 1.5, 0.001)


func test_ticks_come_while_paused():
	var counter = _counter()
	get_tree().paused = true
	await ticks(5)
	check_equal(counter.count, 0)


func test_earlier_tests_leave_nothing_behind():
	check_equal(Engine.time_scale, 1)
	check_equal(Engine.physics_ticks_per_second, 60)
	check(not get_tree().paused)
	check_equal(get_tree().root.get_children(), [self])


func test_declared_errors_and_warnings_pass():
	expect_error("first\nsecond")
	expect_warning("careful")
	push_error("first\nsecond")
	push_warning("be careful")
