extends "res://support/level_case.gd"
## StealthLab, and whether its predictions come true.

const POSES = ["relaxed", "wary", "combat", "searching"]
const CUES = ["all_clear", "huh", "giving_up", "spotted", "evidence", "hurt", "lost_them"]
const RANDOM_VALUES = {
	"sensor/sight_range": [6.0, 30.0],
	"sensor/close_range": [2.0, 4.0],
	"sensor/sense_interval": [0.0, 0.25],
	"sensor/range_in_dark": [0.2, 1.0],
	"sensor/range_in_light": [0.8, 1.3],
	"sensor/range_crouched": [0.3, 1.0],
	"sensor/range_running": [1.0, 1.8],
	"awareness/fill_time": [0.2, 2.5],
	"awareness/distance_delay": [0.0, 3.0],
	"awareness/darkness_delay": [0.0, 1.5],
	"awareness/running_fill": [1.0, 2.5],
	"awareness/suspicious_threshold": [15.0, 70.0],
}
## The lab's answers are rounded to the centimetre.
const ROUNDING = 0.01


func test_the_running_game_does_as_predicted_for_20_random_profiles():
	var random = RandomNumberGenerator.new()
	random.seed = 6
	var presets = StealthProfile.get_preset_names()
	for index in 20:
		var profile = StealthProfile.preset(presets[index % presets.size()])
		for property in RANDOM_VALUES:
			profile.set(
				property, random.randf_range(RANDOM_VALUES[property][0], RANDOM_VALUES[property][1])
			)
		await _check_predictions(profile)


func test_a_guard_with_every_cue_passes_all_eight_checks():
	var guard = _add_readable_guard()
	var audit = StealthLab.audit(guard.body)
	check(audit.passed)
	check_equal(_named(audit, "passed").size(), 8, str(audit))


func test_each_check_of_the_scene_can_fail():
	var guard = _add_readable_guard()
	var cues = guard.body.get_node("StealthCues")
	cues.pose_searching = "wary"
	check_equal(_named(StealthLab.audit(guard.body), "failed"), ["poses"])
	cues.bark_giving_up = [] as Array[AudioStream]
	$StealthOverlay.free()
	var audit = StealthLab.audit(guard.body)
	check_equal(_named(audit, "failed"), ["poses", "signals", "calming", "sound"])
	check_contains(audit.checks[2].fix, "giving_up")
	check(not audit.passed)


func test_a_hidden_meter_is_no_signal():
	var guard = _add_readable_guard()
	guard.body.get_node("StealthCues").bark_hurt = [] as Array[AudioStream]
	check(StealthLab.audit(guard.body).passed)
	guard.body.get_node("StealthMeter").hide()
	check_equal(_named(StealthLab.audit(guard.body), "failed"), ["signals"])


func test_what_needs_a_scene_or_a_level_is_not_checked_without_one():
	var unchecked = _named(StealthLab.audit("guard"), "not_checked")
	check_equal(unchecked, ["poses", "signals", "calming", "sound"])
	var body = _add_readable_guard().body
	remove_child(body)
	check_equal(_named(StealthLab.audit(body), "not_checked"), ["sound"])
	body.free()


func test_exemptions_come_from_an_exact_preset_or_from_the_profile_named():
	var guard = _add_readable_guard()
	StealthProfile.preset("horde").apply_to(guard.body)
	check_equal(_named(StealthLab.audit(guard.body), "exempt"), ["freezing", "fill"])
	guard.sensor.sight_range = 12
	check_equal(_named(StealthLab.audit(guard.body), "failed"), ["freezing", "fill"])
	check(StealthLab.audit(guard.body, "horde").passed)


func test_a_guard_that_cannot_move_finds_nobody():
	var guard = add_guard()
	check(StealthLab.escape(guard.body).overall.found > 0)
	var mover = StealthMover.new()
	mover.walk_speed = 0
	mover.run_speed = 0
	guard.body.add_child(mover)
	check_equal(StealthLab.escape(guard.body).overall.found, 0)


func test_documents_are_written_for_files_and_guards():
	var captain = "res://cases/profiles/captain.ron"
	check_contains(StealthLab.table(captain), "| sight_range | 21 m |")
	check_contains(StealthLab.chart(load(captain)), "captain: the meter")
	check_contains(StealthLab.compare(add_guard().body, captain), "| 18 m | 21 m |")


func test_a_bad_subject_gets_one_error_and_fails_the_audit():
	for error in [
		'"guard"', "no guard", "pass a node", "found no sensor", "cannot read", "no profile"
	]:
		expect_error(error)
	check_equal(StealthLab.detection("gaurd").size(), 0)
	check_equal(StealthLab.audit(null).passed, false)
	check_equal(StealthLab.escape(4), {})
	check_equal(StealthLab.table(add_player()), "")
	check_equal(StealthLab.audit("guard", "res://missing.ron").passed, false)
	check_equal(StealthLab.compare("guard", "res://missing.tres"), "")


## All eight approaches at once, each in a world of its own.
func _check_predictions(profile):
	var lanes = StealthLab.detection(profile).map(_add_lane.bind(profile))
	check_equal(lanes.size(), 8)
	var is_over = func(lane): return lane.has("alert_at") or lane.player.position.z > 0
	await until(func(): return lanes.all(is_over), 60)
	# Looks fall on ticks.
	var look = maxf(ceilf(profile.get("sensor/sense_interval") / TICK), 1) * TICK
	for lane in lanes:
		var lateness = lane.player.drift.z * (look + TICK)
		for key in ["suspicious_at", "alert_at"]:
			var predicted = lane.row[key] if lane.row[key] != null else 0.0
			var about = "%s of %s in %s" % [key, lane.row, profile.to_ron()]
			var actual = lane.get(key, 0.0)
			check_between(actual, predicted - lateness - ROUNDING, predicted + ROUNDING, about)
		lane.viewport.free()


func _add_lane(row, profile):
	var viewport = SubViewport.new()
	viewport.own_world_3d = true
	add_child(viewport)
	var guard = add_guard(Vector3.ZERO, null, viewport)
	profile.apply_to(guard.body)
	var player = add_player(Vector3(0, 0, -row.range - 1), viewport)
	player.drift.z = 4.0 if row.gait == "running" else 1.5
	player.target.gait = StealthTarget.GAIT_AUTO
	player.target.crouching = row.posture == "crouched"
	player.target.light_override = 1.0 if row.light == "bright" else 0.0
	var lane = {"row": row, "player": player, "viewport": viewport}
	var note = func(_from, to, _reason):
		lane.get_or_add("suspicious_at", maxf(-player.position.z, 0))
		if to == ALERT:
			lane.get_or_add("alert_at", maxf(-player.position.z, 0))
	guard.brain.state_changed.connect(note)
	return lane


func _add_readable_guard():
	var guard = add_guard()
	var tree = AnimationTree.new()
	tree.active = false
	tree.tree_root = AnimationNodeStateMachine.new()
	for pose in POSES:
		tree.tree_root.add_node(pose, AnimationNodeAnimation.new())
	var cues = StealthCues.new()
	for cue in CUES:
		cues.set("bark_" + cue, [AudioStreamWAV.new()] as Array[AudioStream])
	for node in [tree, cues, StealthMeter.new()]:
		guard.body.add_child(node, true)
	add_child(StealthOverlay.new(), true)
	return guard


func _named(audit, status):
	return audit.checks.filter(func(it): return it.status == status).map(func(it): return it.name)
