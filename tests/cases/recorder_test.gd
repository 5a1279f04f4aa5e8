extends "res://support/seeded_playtests.gd"

const FOLDER = "user://autosaves_%d"
const OPEN = Vector2i(40, 9)


func test_what_if_agrees_with_real_plays():
	for play_seed in [1, 5]:
		await check_what_if(play_seed, 15)
	check(compared > 4)


func test_it_holds_each_change_with_its_reason_and_the_notes():
	var recorder = await _approach()
	recorder.mark("[b]unfair\nreally")
	var saved = record(recorder.saved)
	check_equal([recorder.save(file), saved.size()], [OK, 1])
	var playtest = StealthLab.playtest(file)
	check_equal(playtest.changes, recorder.get_playtest().changes)
	check_equal(playtest.changes.map(func(it): return it.reason), guards[0].reasons())
	check_equal(playtest.changes[1].guard, str(guards[0].body.get_path()))
	check_contains(playtest.changes[1].why, "Seen: ")
	check_equal(playtest.marks[0].text, "[b]unfair really")
	check_equal(playtest.guards[0].detections, 1)


func test_for_a_guard_that_cannot_move_what_if_is_exact_to_the_end():
	(await _approach()).save(file)
	var trial = StealthLab.what_if(file, {sight_range = 9})
	check_equal(trial.same_until, null)
	var real = (await _approach(9)).get_playtest().changes
	for at in 2:
		check_near(trial.changes[at].would_be, real[at].time, 0.05)
		check(trial.changes[at].would_be > trial.changes[at].was + 3)
	var blind = StealthLab.what_if(file, {sight_enabled = false, hearing_enabled = false})
	check_equal(blind.changes.map(func(it): return it.would_be), [null, null])


func test_what_if_takes_up_again_when_all_is_calm():
	await _open_yard()
	post_guard(Vector2(2, 4), Vector2.RIGHT)
	enter_player(Vector2(38, 4))
	target.footsteps_enabled = false
	var recorder = add_recorder()
	for encounter in 2:
		player.position = place(Vector2(7, 4))
		await until_state(guards[0], SUSPICIOUS, 5)
		player.position = place(Vector2(38, 4))
		await until_state(guards[0], UNAWARE, 20)
		await seconds(3)
	recorder.save(file)
	var trial = StealthLab.what_if(file, {suspicious_threshold = 15})
	check_equal(trial.gaps.size(), 2)
	check_equal(trial.same_until, trial.changes[0].would_be)
	check_equal(trial.changes.map(func(it): return it.to), ["suspicious", "suspicious"])
	check(trial.changes.all(func(it): return it.exact and it.would_be < it.was))


func test_a_number_that_it_cannot_answer_for_is_refused_by_name():
	(await _approach()).save(file)
	check(StealthLab.what_if(file, {sight_range = 27}).has("changes"))
	check(StealthLab.what_if(file, "veteran").has("changes"))
	for numbers in [{sight_range = 28}, {wall_muffling = 1}, {sense_interval = 0.5}]:
		expect_error("cannot answer for %s of Guard" % numbers.keys()[0])
		check_equal(StealthLab.what_if(file, numbers), {})
	expect_error('the nearest valid name is "fill_time"')
	StealthLab.what_if(file, {filltime = 1})
	expect_error('the nearest valid name is "Guard"')
	StealthLab.what_if(file, "veteran", "Gaurd")


func test_it_keeps_the_latest_stretch_and_waits_while_it_is_off_or_paused():
	await _open_yard()
	var recorder = add_recorder()
	recorder.length = 2
	recorder.mark("dropped")
	await seconds(3)
	recorder.mark("kept")
	await seconds(0.5)
	recorder.recording = false
	await seconds(1)
	recorder.recording = true
	get_tree().paused = true
	await seconds(1)
	var playtest = recorder.get_playtest()
	check_near(playtest.seconds, 2, TICK)
	check_equal(playtest.marks.size(), 1)
	check_near(playtest.marks[0].time, 1.5, 2 * TICK)
	expect_error("length cannot be -1")
	recorder.length = -1


func test_it_changes_no_outcome():
	var with_recorder = (await _play(3, 10, {})).changes
	var ends = guards.map(func(it): return it.body.position)
	records = false
	check_equal((await _play(3, 10, {})).changes, with_recorder)
	check_equal(guards.map(func(it): return it.body.position), ends)
	check(with_recorder.size() > 0)


func test_it_saves_after_each_detection_and_keeps_twenty():
	var folder = FOLDER % OS.get_process_id()
	var recorder = await _approach()
	recorder.autosave_folder = folder
	var saved = record(recorder.saved)
	guards[0].brain.reset()
	await until(func(): return saved.size() == 1, 8)
	recorder.save(folder + "/detection_of_mine.waryrec")
	for detection in 21:
		guards[0].brain.reset()
		await until_state(guards[0], ALERT, 5)
		# It does not wait if its level ends.
		recorder.reparent(self if detection % 2 == 0 else level)
	await ticks(2)
	var names = DirAccess.get_files_at(folder)
	check_equal([saved.size(), names.size()], [23, 21])
	check("detection_of_mine.waryrec" in names and saved[-1][0].get_file() in names)
	for it in names:
		DirAccess.remove_absolute(folder.path_join(it))
	DirAccess.remove_absolute(folder)


func test_a_save_that_fails_leaves_the_last_one_whole():
	var recorder = await _approach()
	recorder.save(file)
	var before = FileAccess.get_file_as_bytes(file)
	await seconds(0.5)
	DirAccess.make_dir_absolute(file + ".part")
	for path in [file, "user://no/such/folder.waryrec", ""]:
		expect_error("cannot save")
		check(recorder.save(path) != OK)
	DirAccess.remove_absolute(file + ".part")
	check_equal(FileAccess.get_file_as_bytes(file), before)
	FileAccess.open(file, FileAccess.WRITE).store_buffer(before.slice(0, -9))
	expect_error("cut short or damaged")
	check_equal(StealthLab.playtest(file), {})


func test_guards_and_players_may_come_and_go():
	var recorder = await _approach()
	guards[0].sensor.free()
	await ticks(3)
	player.free()
	post_guard(Vector2(9, 2), Vector2.LEFT).brain.knock_out()
	await ticks(10)
	guards[0].body.free()
	await ticks(10)
	recorder.saved.connect(func(_path): recorder.queue_free())
	check_equal(recorder.save(file), OK)
	var out = StealthLab.playtest(file).guards.map(func(it): return it.seconds.knocked_out)
	check_near(Vector2(out[0], out[1]), Vector2(0, 20 * TICK), 2 * TICK)
	check_equal(StealthLab.what_if(file, {}).gaps, [])


func test_one_that_outlasts_its_level_notes_a_restart_and_starts_afresh_in_another():
	var recorder = StealthRecorder.new()
	add_child(recorder)
	var held = []
	for scene in ["res://first.tscn", "res://first.tscn", "res://second.tscn"]:
		await _open_yard()
		var root = Node3D.new()
		root.scene_file_path = scene
		level.add_child(root)
		add_guard(Vector3.ZERO, null, root)
		await ticks(5)
		held.append(recorder.get_playtest())
	check_equal(held.map(func(it): return it.marks.size()), [0, 1, 0])
	check_equal(held[2].files[0].scene, "res://second.tscn")
	check_near(held[2].seconds, 5 * TICK, TICK)


func _open_yard():
	await lay_out(range(OPEN.y).map(func(_row): return ".".repeat(OPEN.x)))


## A player walks up to a guard that has no mover.
func _approach(sight_range = 18):
	await _open_yard()
	post_guard(Vector2(2, 4), Vector2.RIGHT, [], true).sensor.sight_range = sight_range
	enter_player(Vector2(21, 4))
	var recorder = add_recorder()
	await stroll(Vector2(5, 4))
	return recorder
