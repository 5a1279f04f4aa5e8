extends SceneTree
## Runs each `test_*` method of each `*_test.gd` script in a folder.
##
## Use `cargo xtask test --only engine [FILTER]`. A script cannot see the engine's own errors, so
## xtask judges those from this script's output, by the lines that start with "[test]".

const TestCase: GDScript = preload("res://support/test_case.gd")

## Ends a test that waits for something that never comes: half an hour at 60 frames a second.
const FRAME_LIMIT: int = 108_000
const TICKS_TO_EMPTY_A_MAP: int = 6

var _passed: int = 0
var _failed: int = 0


func _initialize() -> void:
	await physics_frame
	_check_physics_engine(_option("physics", ""))
	if ProjectSettings.get_setting("navigation/world/map_use_async_iterations"):
		physics_frame.connect(_wait_for_the_worker)
	var filter: String = _option("filter", "")
	for path: String in _find_scripts(_option("folder", "res://cases")):
		await _run_script(path, filter)
	print("[test] finished")
	print("%d passed, %d failed" % [_passed, _failed])
	quit(1 if _failed > 0 else 0)


# Godot builds a map on a worker thread, one stage in each tick if the ticks leave it the time.
# With one worker, tasks end in order, so a map takes the same ticks however busy the machine is.
func _wait_for_the_worker() -> void:
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(get_frame, true))


# A map that is built on a thread keeps a freed mesh for a while, which the next test would walk on.
func _wait_for_empty_maps() -> void:
	if physics_frame.is_connected(_wait_for_the_worker):
		for tick: int in TICKS_TO_EMPTY_A_MAP:
			await physics_frame


func _option(option: String, default: String) -> String:
	var prefix: String = "--%s=" % option
	for argument: String in OS.get_cmdline_user_args():
		if argument.begins_with(prefix):
			return argument.trim_prefix(prefix)
	return default


# Godot silently falls back to its default when it does not know an engine's name.
func _check_physics_engine(wanted: String) -> void:
	var actual: String = root.world_3d.direct_space_state.get_class()
	if not actual.begins_with(wanted.replace(" ", "").trim_suffix("3D")):
		_fail("asked for %s, but the physics space is a %s" % [wanted, actual])


func _find_scripts(folder: String) -> PackedStringArray:
	var paths: PackedStringArray = []
	for file: String in DirAccess.get_files_at(folder):
		if file.ends_with("_test.gd"):
			paths.append(folder.path_join(file))
	for subfolder: String in DirAccess.get_directories_at(folder):
		paths.append_array(_find_scripts(folder.path_join(subfolder)))
	return paths


func _run_script(path: String, filter: String) -> void:
	var script: GDScript = load(path)
	if script == null or not script.can_instantiate():
		_fail("%s does not load" % path)
		return
	if not _extends_test_case(script):
		_fail('%s must extend "%s"' % [path, TestCase.resource_path])
		return
	var methods: PackedStringArray = []
	for method: Dictionary in script.get_script_method_list():
		if method.name.begins_with("test_") and method.name not in methods:
			methods.append(method.name)
	if methods.is_empty():
		_fail("%s has no test_* method" % path)
	for method: String in methods:
		var title: String = "%s::%s" % [path.get_file().get_basename(), method]
		if not _matches(title, _option("only", "*")):
			continue
		if filter.is_empty() or filter in title:
			print("[test] begin ", title)
			await _run_test(script, method)
			print("[test] end")


func _matches(title: String, patterns: String) -> bool:
	return Array(patterns.split(",")).any(title.match)


func _extends_test_case(script: Script) -> bool:
	return script != null and (script == TestCase or _extends_test_case(script.get_base_script()))


func _run_test(script: GDScript, method: String) -> void:
	var time_scale: float = Engine.time_scale
	var tick_rate: int = Engine.physics_ticks_per_second
	var steps_per_frame: int = Engine.max_physics_steps_per_frame

	var test: Node3D = script.new()
	# Kept apart from the node, which the test may free.
	var record: RefCounted = test.test_record
	root.add_child(test)
	test.run_as_test(method)
	var last_frame: int = Engine.get_process_frames() + _option("frames", str(FRAME_LIMIT)).to_int()
	while is_instance_valid(test) and not record.is_over:
		if Engine.get_process_frames() > last_frame:
			break
		await process_frame

	# Freed from an idle frame, as queue_free() would be.
	await process_frame
	if is_instance_valid(test):
		test.free()
	unload_current_scene()
	Engine.time_scale = time_scale
	Engine.physics_ticks_per_second = tick_rate
	Engine.max_physics_steps_per_frame = steps_per_frame
	paused = false
	# Errors from deferred calls and from the clean-up belong to this test.
	await process_frame
	await physics_frame
	await _wait_for_empty_maps()

	if not record.is_over:
		_fail("%s: %s was freed or never finished" % [script.resource_path, method])
	elif record.checks == 0:
		_fail("%s: %s made no check" % [script.resource_path, method])
	elif record.failures > 0:
		_failed += 1
	else:
		_passed += 1


func _fail(message: String) -> void:
	_failed += 1
	print("[test] failure ", message)
