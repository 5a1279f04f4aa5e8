extends "res://support/test_case.gd"
## Each test here has one fault. `cargo xtask test --only runner` passes only if all of them fail.


func test_false_condition():
	check(false)


func test_unequal_values():
	check_equal(1, 2)


func test_unequal_types():
	check_equal("1", 1)


func test_far_number():
	check_near(1.0, 1.2, 0.1)


func test_far_vector():
	check_near(Vector3.ZERO, Vector3.UP, 0.9)


func test_nan():
	check_near(NAN, 0.0, INF)


func test_below_range():
	check_between(0.9, 1.0, 2.0)


func test_above_range():
	check_between(2.1, 1.0, 2.0)


func test_missing_text():
	check_contains("guard", "thief")


func test_condition_that_never_comes():
	await until(func(): return false, 0.1)


func test_no_check():
	await ticks(1)


func test_freed_before_the_end():
	check(true)
	queue_free()
	await ticks(10)


func test_script_error_after_an_await():
	check(true)
	await ticks(1)
	get_node_or_null("Nobody").queue_free()


func test_undeclared_error():
	check(true)
	push_error("surprise")


func test_undeclared_deferred_warning():
	check(true)
	(func(): push_warning("surprise")).call_deferred()


func test_missing_error():
	expect_error("never printed")


func test_repeated_error():
	expect_error("again")
	push_error("again")
	push_error("again")


func test_leak():
	# Leaks show only at exit, so this test fails by making no check.
	Node.new()
	PhysicsServer3D.box_shape_create()
