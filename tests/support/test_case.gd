extends Node3D
## The base of every test script.
##
## Each `test_*` method runs on a fresh instance, which is in the tree and is freed afterwards with
## its children. It starts just before a physics tick and may await. A failed check returns false
## and lets the test go on.


## What the runner reads when the test is over.
class Record:
	var checks: int = 0
	var failures: int = 0
	var is_over: bool = false


var test_record: Record = Record.new()


## Called by the runner.
func run_as_test(method: String) -> void:
	var record: Record = test_record
	await call(method)
	record.is_over = true


func check(condition: bool, message: String = "") -> bool:
	return _judge(condition, "the condition is false", message)


## Values of different types are unequal, except int with float and String with StringName.
func check_equal(actual: Variant, expected: Variant, message: String = "") -> bool:
	if _comparable_type(actual) == _comparable_type(expected) and actual == expected:
		return _judge(true, "", message)
	return _judge(false, "expected %s, got %s" % [_show(expected), _show(actual)], message)


## Compares two numbers, or two vectors by their distance. NaN is near nothing.
func check_near(actual: Variant, expected: Variant, tolerance: float, message: String = "") -> bool:
	var gap: float = NAN
	if typeof(actual) == typeof(expected) and typeof(actual) in [TYPE_VECTOR2, TYPE_VECTOR3]:
		gap = actual.distance_to(expected)
	elif _comparable_type(actual) == TYPE_FLOAT and _comparable_type(expected) == TYPE_FLOAT:
		gap = absf(actual - expected)
	var problem: String = "expected %s +/- %s, got %s" % [expected, tolerance, _show(actual)]
	return _judge(gap <= tolerance, problem, message)


## Both ends are included.
func check_between(actual: float, low: float, high: float, message: String = "") -> bool:
	var problem: String = "expected %s to %s, got %s" % [low, high, actual]
	return _judge(low <= actual and actual <= high, problem, message)


func check_contains(text: String, part: String) -> bool:
	return _judge(part in text, "expected %s in %s" % [_show(part), _show(text)], "")


## Declares that exactly one engine error containing this text is printed during this test.
## Call it twice to expect two.
func expect_error(substring: String) -> void:
	_expect("error", substring)


## As [method expect_error], for a warning.
func expect_warning(substring: String) -> void:
	_expect("warning", substring)


## Waits for this many physics ticks, which come even while the tree is paused.
func ticks(count: int) -> void:
	for tick: int in count:
		await _next_tick()


## Waits for this much game time, to the nearest tick. It passes even while the tree is paused.
func seconds(duration: float) -> void:
	var elapsed: float = 0.0
	while elapsed + _tick_length() / 2.0 < duration:
		elapsed += await _next_tick()


## Waits for a condition and returns the game seconds that it took. Fails the test at the limit.
func until(condition: Callable, limit_seconds: float) -> float:
	# The stack no longer holds the caller after an await.
	var place: String = _caller()
	var elapsed: float = 0.0
	test_record.checks += 1
	while not condition.call():
		if not elapsed + _tick_length() / 2.0 < limit_seconds:
			_report_failure(place, "still false after %s game seconds" % limit_seconds)
			break
		elapsed += await _next_tick()
	return elapsed


func _next_tick() -> float:
	var length: float = _tick_length()
	await (Engine.get_main_loop() as SceneTree).physics_frame
	return length


func _tick_length() -> float:
	return Engine.time_scale / Engine.physics_ticks_per_second


func _expect(kind: String, substring: String) -> void:
	test_record.checks += 1
	print("[test] expect %s %s" % [kind, JSON.stringify([_caller(), substring])])


func _judge(passed: bool, problem: String, message: String) -> bool:
	test_record.checks += 1
	if not passed:
		_report_failure(_caller(), problem if message.is_empty() else message + ": " + problem)
	return passed


func _report_failure(place: String, text: String) -> void:
	test_record.failures += 1
	print("[test] failure %s: %s" % [place, text.replace("\n", "\\n")])


# Godot 4.4 has a stack only under a debugger, so there the place is just the file.
func _caller() -> String:
	var stack: Array = get_stack()
	var places: PackedStringArray = []
	for frame: Dictionary in stack:
		if frame.source != stack[0].source:
			places.append("%s:%d" % [frame.source, frame.line])
		elif places:
			break
	return " from ".join(places) if places else get_script().resource_path


func _comparable_type(value: Variant) -> int:
	match typeof(value):
		TYPE_INT:
			return TYPE_FLOAT
		TYPE_STRING_NAME:
			return TYPE_STRING
		TYPE_NIL:
			return TYPE_OBJECT
	return typeof(value)


func _show(value: Variant) -> String:
	return JSON.stringify(value) if _comparable_type(value) == TYPE_STRING else str(value)
