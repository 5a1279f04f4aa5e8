extends "res://support/playtest_case.gd"
## Prints what a recording costs. Twenty guards patrol one yard, all within reach of the player.


func test_ten_minutes_of_twenty_guards_take_under_two_megabytes():
	var rng = RandomNumberGenerator.new()
	rng.seed = 1
	var rows = rock(40, 40)
	carve(rows, Rect2i(1, 1, 38, 38))
	for block in 16:
		carve(rows, Rect2i(block % 4 * 9 + 5, floori(block / 4.0) * 9 + 5, 3, 3), "#")
	await lay_out(rows)
	var spot = func(): return Vector2(rng.randi_range(0, 3) * 9 + 2.5, rng.randf_range(2, 38))
	for count in 20:
		post_guard(spot.call(), Vector2.UP, [spot.call(), spot.call(), spot.call()])
	enter_player(spot.call())
	player.collision_layer = 0
	var recorder = add_recorder()
	recorder.length = 0
	var idle = add_recorder()
	idle.recording = false
	var goal = spot.call()
	var spent = [0.0, 0.0]
	for tick in 36000:
		# A second recorder works in every other second, so the difference is the cost of one.
		if tick % 60 == 0:
			idle.recording = not idle.recording
		if player.position == place(goal):
			goal = spot.call()
			target.concealed = rng.randf() < 0.7
		player.position = player.position.move_toward(place(goal), 1.5 * TICK)
		await ticks(1)
		spent[int(idle.recording)] += Performance.get_custom_monitor("Wary/Tick (ms)") / 18000
		if tick in [3599, 35999]:
			_measure(recorder)
	print(
		(
			"a tick: %.3f ms with one recorder, %.3f ms more for another"
			% [spent[0], spent[1] - spent[0]]
		)
	)
	check_between(FileAccess.get_file_as_bytes(file).size(), 1e5, 2e6)


func _measure(recorder):
	var times = [
		func(): recorder.save(file),
		func(): StealthLab.playtest(file),
		func(): StealthLab.what_if(file, {}),
	]
	times = times.map(_milliseconds)
	var figures = [
		StealthLab.playtest(file).seconds, FileAccess.get_file_as_bytes(file).size() / 1e6
	]
	print(
		"%.0f s: %.2f MB, saved in %.0f ms, read in %.0f ms, what-if in %.0f ms" % (figures + times)
	)
	print("gaps with unchanged numbers: %s" % [StealthLab.what_if(file, {}).gaps])


func _milliseconds(job):
	var start = Time.get_ticks_usec()
	job.call()
	return (Time.get_ticks_usec() - start) / 1e3
