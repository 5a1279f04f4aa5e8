extends "res://support/saved_games.gd"
## Saves that version 0.1.0 made load whole, and play on as they did there.
##
## Beside its bytes, each fixture holds the bodies' transforms, the guards' facts() at that moment,
## and their changes of state in the next 40 s.


func test_mid_chase():
	await _load("chase")
	await _check_changes("chase")


func test_mid_search():
	await _load("search")
	await _check_changes("search")


func test_a_horde():
	await _load("horde")
	await _check_changes("horde")


func test_with_evidence():
	await _load("evidence")
	check_equal(corpses.map(func(it): return it.is_found_by(&"enemies")), [true, true, false])
	await _check_changes("evidence")


func test_280_sensors_with_a_bang_on_its_way():
	await _load("crowd")
	await _check_changes("crowd")


func _fixture(game):
	return load("res://fixtures/saves/format_1_%s.res" % game)


func _load(game):
	await build(game)
	var fixture = _fixture(game)
	for index in bodies().size():
		bodies()[index].transform = fixture.get_meta("bodies")[index]
	check_equal(StealthServer.load_state(fixture.get_meta("bytes")), OK)
	check_equal(StealthServer.get_skipped_on_load(), PackedStringArray())
	check_equal(facts(), fixture.get_meta("facts"))


func _check_changes(game):
	var expected = _fixture(game).get_meta("changes")
	var changes = await watch_changes(40)
	var untimed = func(list): return list.map(func(change): return change.slice(0, 2))
	for index in guards.size():
		if check_equal(untimed.call(changes[index]), untimed.call(expected[index]), str(index)):
			for at in changes[index].size():
				check_near(changes[index][at][2], expected[index][at][2], LOOK, "guard %d" % index)
				# In a new search it runs where version 0.1.0 walked.
				if changes[index][at][1] == &"wait_over":
					break
