extends "res://support/test_case.gd"
## The heist, played through the thief's controls.

const UNAWARE = StealthBrain.UNAWARE
const SUSPICIOUS = StealthBrain.SUSPICIOUS
const ALERT = StealthBrain.ALERT
const SEARCHING = StealthBrain.SEARCHING
const POSES = ["relaxed", "wary", "combat", "searching"]

var heist: Heist
var burglar: Burglar
## [guard's name, new state, reason] for each transition.
var changes = []
var endings = []
var stuck = []


func test_a_ghost_gets_the_ruby_out_unnoticed():
	_start()
	_save_time()
	await burglar.steal_the_ruby()
	check_equal(burglar.problem, "")
	check_equal([endings, changes, stuck, heist.alarms], [[true], [], [], 0])


func test_a_bruiser_takes_three_guards_down_and_nobody_finds_them():
	_start()
	_save_time()
	await burglar.steal_by_takedowns()
	check_equal([burglar.problem, endings, stuck, heist.alarms], ["", [true], [], 0])
	var down = heist.brains.filter(func(it): return it.is_knocked_out())
	check_equal(down.map(func(it): return it.get_parent().visible), [true, true, false])


func test_a_blunderer_is_spotted_and_hunted_and_escapes():
	_start()
	var guard = _guard("CourtyardGuard")
	var shown = []
	guard.brain.state_changed.connect(_record_cues.bind(guard, shown))
	await burglar.blunder_and_hide()
	check_equal(_states_of(guard).slice(-5), [SUSPICIOUS, ALERT, SEARCHING, SUSPICIOUS, UNAWARE])
	await burglar.wait(0.5)
	check_equal(shown, _states_of(guard).map(func(it): return [POSES[it], it == SEARCHING]))
	check_equal([burglar.problem, endings, heist.alarms, stuck], ["", [], 1, []])


func test_a_thief_who_stands_his_ground_is_caught():
	_start(["Sentry"])
	await burglar.go(1.2, 3.0, Pilot.Pace.WALK)
	await burglar.wait(20.0)
	check_equal(endings, [false])
	var why = heist.hud.get_node("%Why")
	check(why.visible)
	why.pressed.emit()
	check_contains(heist.hud.get_node("%Reasons").text, "Sentry, alert: looked at Thief. Seen: ")
	check("from Light;" not in heist.hud.get_node("%Reasons").text)


func test_the_ghost_route_to_the_ruby_can_be_walked_with_the_thiefs_controls():
	_start()
	_save_time()
	await ticks(20)
	var thief = heist.thief
	var speeds = {walk_speed = thief.sneak_speed * 0.9, crouch_speed = thief.crouch_speed * 0.9}
	var route = StealthLab.find_ghost_route(thief, Vector3(-1.1, 0, -12.8), speeds)
	check(route.found, route.summary)
	await burglar.follow(route)
	check_equal([burglar.problem, changes], ["", []])
	check_near(thief.position, Vector3(-1.1, 0, -12.8), 0.5)


func test_a_switch_darkens_the_thief_and_shortens_sight():
	_start(["Sentry"])
	var sensor = _guard("Sentry").sensor
	await burglar.go(-15.0, 10.9, Pilot.Pace.RUN)
	await burglar.go(-15.0, -4.5, Pilot.Pace.RUN)
	await burglar.go(-13.0, -7.9)
	await burglar.wait(1.0)
	var lit_range = sensor.get_detection_range(heist.thief)
	check_between(heist.hud.light_gem.get_level(), 0.7, 1.0)
	burglar.use("Flip the light switch")
	await burglar.wait(1.0)
	check_between(heist.hud.light_gem.get_level(), 0.0, 0.4)
	check_between(sensor.get_detection_range(heist.thief), 1.5, lit_range * 0.75)
	check_equal(burglar.problem, "")


func test_a_stone_draws_the_sentry_from_his_post_without_giving_the_thief_away():
	_start(["Sentry"])
	var sentry = _guard("Sentry")
	var post = sentry.position
	var spot = Vector3(8.0, 0.0, 5.5)
	await burglar.go(3.5, 11.2)
	check(heist.thief.throw_stone(spot))
	await until(func(): return sentry.position.distance_to(spot) < 1.5, 15.0)
	check_equal(changes, [["Sentry", SUSPICIOUS, "noise"]])
	check_equal(sentry.brain.get_target(), null)
	await burglar.go(-7.0, 16.0)
	await until(func(): return sentry.position.distance_to(post) < 0.6, 45.0)


func test_a_guard_taken_down_is_silent_and_his_body_raises_the_alarm():
	_start(["Sentry", "CourtyardGuard"])
	var sentry = _guard("Sentry")
	# The other guard is let in afterwards, so that he does not witness it.
	var finder = _guard("CourtyardGuard")
	finder.process_mode = Node.PROCESS_MODE_DISABLED
	for point in [Vector2(-15.5, 11.0), Vector2(-9.8, 0.0), Vector2(0.4, -1.5)]:
		await burglar.go(point.x, point.y)
	await burglar.take_down(sentry)
	await burglar.go(-9.8, -0.8)
	check_equal([burglar.problem, sentry.figure.get_pose()], ["", &"down"])
	check(not sentry.get_node("Hum").playing)
	finder.process_mode = Node.PROCESS_MODE_INHERIT
	await until(func(): return finder.brain.state == ALERT, 30.0)
	check_equal(changes[-1], ["CourtyardGuard", ALERT, "evidence"])
	check(not finder.back.enabled, "an Alert guard cannot be taken down")
	check_equal(sentry.figure.get_pose(), &"down")


func test_the_camera_notices_the_open_door_and_sounds_the_alarm_but_catches_nobody():
	_start(["VaultCamera"])
	await burglar.go(0.0, -8.0, Pilot.Pace.RUN)
	burglar.use("Open the door")
	await burglar.go(3.0, -6.0)
	await until(func(): return ["VaultCamera", SUSPICIOUS, "evidence"] in changes, 15.0)
	await burglar.go(-0.8, -14.6, Pilot.Pace.WALK)
	await burglar.go(-1.2, -11.0, Pilot.Pace.WALK)
	await until(heist.is_anyone.bind(ALERT), 20.0)
	await ticks(2)
	check(_guard("VaultCamera").get_node("Voice").playing)
	check_equal([burglar.problem, endings], ["", []])


func test_a_guard_lets_himself_into_the_library_and_shuts_the_door():
	_start(["HouseGuard"])
	var door = heist.get_node("Interactive/LibraryDoor")
	await until(func(): return door.open, 30.0)
	await until(func(): return _guard("HouseGuard").position.x < -11.0, 20.0)
	check_equal([door.open, changes, stuck], [false, [], []])


func test_the_ruby_stays_in_its_case_without_the_key():
	_start(["Captain"])
	heist.thief.position = Vector3(-1.1, 0.0, -12.8)
	await ticks(3)
	burglar.use("Locked. The captain has the key")
	check_equal([burglar.problem, heist.has_loot], ["", false])


func test_the_captain_sleeps_through_a_creeping_thief_and_wakes_to_a_running_one():
	_start(["Captain"])
	var brain = _guard("Captain").brain
	heist.thief.position = Vector3(3.5, Pilot.UPSTAIRS, -20.3)
	await burglar.go(-2.5, -20.3)
	check(brain.asleep)
	await burglar.go(3.5, -20.3, Pilot.Pace.RUN)
	check_equal([burglar.problem, brain.asleep], ["", false])


func test_the_servant_rings_the_nearest_bell_that_has_its_rope():
	for is_cut in [false, true]:
		_start(["Servant", "YardGuard"])
		var rung = []
		for bell in heist.find_children("*", "StealthAlarm"):
			bell.raised.connect(func(_by): rung.append(String(bell.name)))
		heist.thief.position = Vector3(-2.5, Pilot.UPSTAIRS, -17.6)
		await ticks(3)
		if is_cut:
			burglar.use("Cut the bell rope")
		heist.thief.position = Vector3(12.5, Pilot.UPSTAIRS, -22.5)
		await until(func(): return rung, 60.0)
		check_equal([burglar.problem, rung], ["", ["PorchBell" if is_cut else "Bell"]])
		await until(func(): return _guard("YardGuard").brain.state != UNAWARE, 2.0)
		heist.free()


func test_a_search_turns_the_thief_out_of_the_locker_that_he_ran_to():
	check_equal(await _hide_until_turned_out(false), StealthBrain.SEARCHING)


func test_a_guard_who_sees_him_in_the_locker_opens_it():
	check_equal(await _hide_until_turned_out(true), StealthBrain.ALERT)


func test_nothing_is_set_up_wrongly_and_the_menu_hides_the_hints():
	_start()
	for node in heist.find_children("*"):
		if node.has_method("get_setup_warnings"):
			check_equal(Array(node.get_setup_warnings()), [], str(node.get_path()))
	var cone = _guard("Sentry").get_node("StealthCone")
	StealthServer.set_hints_visible(true)
	await ticks(5)
	check(cone.is_showing())
	heist.hud.set_paused(true)
	heist.hud.get_node("%Hints").toggled.emit(false)
	await ticks(2)
	check(not cone.is_showing())


## Returns the state of the guard who does it.
func _hide_until_turned_out(can_see):
	_start(["HouseGuard"])
	var guard = _guard("HouseGuard")
	guard.find_children("*", "PerceptionSensor")[0].sight_enabled = can_see
	heist.thief.position = Vector3(-11.0, 0.0, -12.0)
	await ticks(3)
	guard.brain.report_damage(heist.thief)
	await burglar.go(-7.9, -14.2)
	burglar.use("Hide")
	check(heist.thief.is_hidden)
	await until(func(): return not heist.thief.is_hidden, 60.0)
	check_equal(burglar.problem, "")
	return guard.brain.state


## Keeps only the guards that are named, if any are.
func _start(guards = []):
	# Nobody is watching, and it saves time.
	StealthServer.set_hints_visible(false)
	heist = load("res://demo/heist/heist.tscn").instantiate()
	for guard in heist.get_node("Guards").get_children():
		if guards and String(guard.name) not in guards:
			guard.free()
	add_child(heist)
	burglar = Burglar.new(heist)
	heist.ended.connect(func(won): endings.append(won))
	for brain in heist.brains:
		var who = String(brain.get_parent().name)
		brain.state_changed.connect(func(_from, to, why): changes.append([who, to, String(why)]))
		brain.stuck.connect(func(): stuck.append(who))


## Much of a long play's time would go on animations and a recording that it never reads.
func _save_time():
	heist.get_node("StealthRecorder").recording = false
	for tree in heist.find_children("*", "AnimationTree"):
		tree.active = false


func _guard(guard_name):
	return heist.get_node("Guards/" + guard_name)


func _states_of(guard):
	return changes.filter(func(it): return it[0] == guard.name).map(func(it): return it[1])


func _record_cues(_from, _to, _reason, guard, shown):
	await ticks(3)
	shown.append([String(guard.figure.get_pose()), guard.figure.get_node("%Torch").visible])
