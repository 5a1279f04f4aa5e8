extends "res://support/level_case.gd"
## StealthProfile, and profiles as files.

const CAPTAIN = "res://cases/profiles/captain.ron"
## Long enough for a file to be read twice.
const RELOAD = 0.6

# The runs on each physics engine share `user://`.
var folder = DirAccess.create_temp("wary_%d_" % OS.get_process_id())


func test_presets_are_copies_named_in_any_case():
	var names = [
		"guard", "horde", "ambusher", "screamer", "stalker", "camera", "veteran", "civilian"
	]
	check_equal(Array(StealthProfile.get_preset_names()), names)
	var horde = StealthProfile.preset("HORDE")
	check_equal(horde.get("sensor/instant_range"), 1.5)
	check_equal(horde.get_exemptions().keys(), ["freezing", "fill"])
	horde.notes = "Mine"
	check_contains(horde.to_ron(), 'notes: "Mine"')
	check_contains(StealthProfile.preset("horde").notes, "Wanders")
	expect_error('the nearest valid name is "horde"')
	check_equal(StealthProfile.preset("hoard"), null)


func test_it_is_applied_to_every_sensor_and_captured_again():
	var guard = add_guard()
	var second = PerceptionSensor.new()
	guard.body.add_child(second)
	guard.sensor.faction = &"watch"
	guard.sensor.close_range = 9
	var text = "(sensor: (sight_range: 21), awareness: (fill_time: 1.2), brain: (startles: true))"
	StealthProfile.from_ron(text).apply_to(guard.body)
	check_equal([guard.sensor.sight_range, second.sight_range], [21.0, 21.0])
	check_equal([guard.sensor.faction, guard.sensor.close_range], [&"watch", 3.0])
	check_equal([guard.awareness.fill_time, guard.brain.startles], [1.2, true])
	var captured = StealthProfile.capture(guard.body)
	check_equal(captured.get("sensor/faction"), "watch")
	captured.set("sensor/faction", "enemies")
	check_equal(captured.to_ron(), StealthProfile.from_ron(text).to_ron())


func test_bad_arguments_get_one_error_and_change_nothing():
	expect_error("line 2: 1,2 has a decimal comma")
	check_equal(StealthProfile.from_ron("(\nawareness: (fill_time: 1,2))"), null)
	var profile = StealthProfile.preset("camera")
	expect_error("found no sensor")
	check_equal(StealthProfile.capture(add_player()), null)
	expect_error("was given no guard")
	profile.apply_to(null)
	expect_error("sight_range cannot be -1")
	profile.set("sensor/sight_range", -1)
	expect_error('the nearest valid name is "sight_range"')
	profile.set("sensor/sight_rnage", 1)
	expect_error("closing bracket")
	profile.ron = "(sensor: (sight_range: 2)"
	check_equal(profile.to_ron(), StealthProfile.preset("camera").to_ron())


func test_a_ron_file_loads_as_a_resource():
	var captain = load(CAPTAIN)
	check(captain is StealthProfile)
	check_equal(captain.notes, "24 m made the roofs useless")
	check_equal(captain.get("brain/search_time"), Vector2(15, 20))
	check_equal(captain.get("brain/idle_behavior"), StealthBrain.IDLE_WANDER)
	check_equal(captain.duplicate().to_ron(), captain.to_ron())


func test_it_loads_on_a_background_thread():
	ResourceLoader.load_threaded_request(CAPTAIN, "", true, ResourceLoader.CACHE_MODE_IGNORE)
	while (
		ResourceLoader.load_threaded_get_status(CAPTAIN) == ResourceLoader.THREAD_LOAD_IN_PROGRESS
	):
		OS.delay_msec(1)
	# Godot can leak its token for a load that is collected before the worker has let go of it.
	OS.delay_msec(200)
	check_equal(ResourceLoader.load_threaded_get(CAPTAIN).get("sensor/sight_range"), 21)


func test_a_resource_saved_by_the_first_release_still_loads():
	var saved = load("res://fixtures/profiles/saved_by_0_1.tres")
	check_equal([saved.notes, saved.get("sensor/sight_range")], ["Saved in a resource", 12.5])
	check_equal(saved.get_exemptions(), {"calls": "It works alone"})


func test_it_is_saved_in_each_format():
	var profile = StealthProfile.preset("screamer")
	profile.set("brain/search_time", Vector2(1.1, 2))
	for file in ["a.ron", "a.tres", "a.res"]:
		check_equal(ResourceSaver.save(profile, _path(file)), OK)
		check_equal(load(_path(file)).to_ron(), profile.to_ron())
	check_equal(FileAccess.get_file_as_string(_path("a.ron")), profile.to_ron())


func test_saving_an_unchanged_file_keeps_its_comments():
	var path = _write("// Mine\n()".to_utf8_buffer())
	check_equal(ResourceSaver.save(load(path)), OK)
	check_contains(FileAccess.get_file_as_string(path), "// Mine")


func test_a_file_from_notepad_reads_the_same():
	var bytes = PackedByteArray([0xFF, 0xFE]) + '(\r\n\tnotes: "é"\r\n)'.to_utf16_buffer()
	check_equal(load(_write(bytes)).notes, "é")


func test_an_edit_reaches_the_guards_that_follow_the_file_in_a_debug_build():
	var path = _write("(sensor: (sight_range: 10))".to_utf8_buffer())
	var guards = [add_guard(), add_guard(), add_guard()]
	for guard in guards:
		load(path).apply_to(guard.body)
	guards[0].sensor.close_range = 1
	StealthProfile.preset("guard").apply_to(guards[1].body)
	guards[2].body.free()
	await seconds(RELOAD)
	_write("(sensor: (sight_range: 12))".to_utf8_buffer())
	await seconds(RELOAD)
	check_equal(guards[0].sensor.sight_range, 12 if OS.is_debug_build() else 10)
	check_equal(guards[0].sensor.close_range, 1, "the game's own value")
	check_equal(guards[1].sensor.sight_range, 18, "it has another profile now")


func test_a_bad_edit_gets_one_error_and_changes_nothing():
	var profile = load(_write("(sensor: (sight_range: 10))".to_utf8_buffer()))
	var guard = add_guard()
	var changes = []
	profile.apply_to(guard.body)
	profile.changed.connect(func(): changes.append(guard.sensor.sight_range))
	if OS.is_debug_build():
		expect_error("mine.ron, line 2")
	_write("(sensor: (sight_range: 5,\nclose: 1))".to_utf8_buffer())
	await seconds(3 * RELOAD)
	check_equal([guard.sensor.sight_range, profile.get("sensor/sight_range")], [10.0, 10.0])
	_write("(sensor: (sight_range: 5))".to_utf8_buffer())
	await seconds(RELOAD)
	check_equal(changes, [5.0] if OS.is_debug_build() else [])
	check_equal(profile.get("sensor/sight_range"), guard.sensor.sight_range)


func _path(file):
	return folder.get_current_dir().path_join(file)


func _write(bytes):
	FileAccess.open(_path("mine.ron"), FileAccess.WRITE).store_buffer(bytes)
	return _path("mine.ron")
