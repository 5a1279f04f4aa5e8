extends "res://support/flat_case.gd"
## What a 2D game has around its guards: hints, cues, replicas, tools and warnings.

const PublicApi = preload("res://api/public_api.gd")
const SCENES = "res://addons/wary/scenes/"


func test_twins_have_the_same_defaults():
	var differing = []
	for twin in PublicApi.classes().filter(func(it): return it.ends_with("2D")):
		var names = PublicApi.properties(twin).map(func(it): return it.name)
		for property in PublicApi.properties(twin.trim_suffix("2D")).filter(PublicApi.is_saved):
			if property.name in names and property.type != TYPE_VECTOR3:
				var values = [twin, twin.trim_suffix("2D")].map(
					PublicApi.default_of.bind(property.name)
				)
				if values[0] != values[1]:
					differing.append(property.name)
	check_equal(differing, ["dark_luminance", "bright_luminance"])


func test_the_ready_made_enemies_hunt_the_ready_made_players():
	for kind in ["", "_side"]:
		set_2d("view", int(kind == "_side"))
		add_wall(-20, 0.5 if kind == "" else 0.0, 40, 1)
		var enemy = load(SCENES + "enemy%s_2d.tscn" % kind).instantiate()
		var player = load(SCENES + "player%s_2d.tscn" % kind).instantiate()
		player.position = at(7, 0)
		[enemy, player].map(level.add_child)
		var struck = record(enemy.get_node("StealthBrain2D").strike_ready)
		await until(func(): return player in struck, 8)
		check(enemy.get_node("StealthMeter2D").is_showing())
		var arc = player.get_node("Hud/StealthIndicator").get_arcs()[0]
		check_near(arc.angle, -PI / 2, 0.05)
		check_equal(arc.guard, enemy)
		level.get_children().map(func(it): it.free())


func test_the_kit_makes_a_guard_of_a_sprite_that_never_rotates():
	var body = new_body(Vector2.ZERO)
	body.add_child(load(SCENES + "enemy_kit_2d.tscn").instantiate())
	level.add_child(body)
	StealthBrain2D.of(body).go_to(at(0, 4))
	await until(func(): return body.position.y > at(0, 3).y, 5)
	check_near(body.get_node("EnemyKit/PerceptionSensor2D").get_facing(), Vector2.DOWN, 0.01)
	check_equal(body.rotation, 0)


func test_a_cone_is_cut_by_walls_and_by_low_cover_for_one_who_crouches():
	for view in 2:
		set_2d("view", view)
		var guard = add_guard()
		guard.sensor.position = Vector2.ZERO
		guard.sensor.low_cover_mask = 2
		var cone = add("StealthCone2D", {draw_distance = 0}, guard.body)
		var player = add_player(at(-20, 0))
		add_wall(3, 1, 1, 3)
		add_wall(3, -3, 1, 2).collision_layer = 2
		var points = [at(7, 0), at(7, 4), at(7, -4), at(17, 0), at(19, 0), at(-2, 0), at(-4, 0)]
		await seconds(0.6)
		check_equal(points.map(cone.covers), [true, false, true, true, false, true, false])
		target_of(player).crouching = true
		await seconds(0.6)
		check_equal(points.map(cone.covers), [true, false, false, false, false, true, false])
		level.get_children().map(func(it): it.free())


func test_points_and_nodes_come_back_as_2d_ones():
	var guard = add_guard()
	var player = add_player(at(5, 1))
	await until_state(guard, ALERT, 3)
	await seconds(1.5)
	for board in [guard.brain.get_blackboard(), guard.brain.get_faction_blackboard()]:
		check_equal([board.last_known_position, board.target], [player.position, player])
	check_equal(guard.values_of("called_allies")[0], player.position)
	check_equal(guard.sensor.get_visible_targets(), [player])
	check_equal(guard.brain.get_look_position(), player.position)


func test_a_bark_comes_from_the_guard():
	var guard = add_guard(at(3, 4))
	var cues = add("StealthCues", {subtitle_huh = ["Huh?"]}, guard.body)
	var take = AudioStreamWAV.new()
	take.data = PackedByteArray([0, 0, 0, 0])
	cues.bark_huh.append(take)
	var subtitles = record(cues.subtitle_shown)
	StealthServer.make_noise_at_2d(null, at(5, 4), 5)
	await seconds(0.5)
	check_equal(subtitles, ["Huh?"])
	var voice = cues.get_child(0, true)
	check_equal([voice.get_class(), voice.global_position], ["AudioStreamPlayer2D", at(3, 4)])
	voice.stop()
	await seconds(0.2)


func test_a_replica_shows_what_the_ready_made_synchroniser_sends():
	var guards = [add_guard(), add_guard(at(0, 90))]
	guards[1].body.set_multiplayer_authority(7)
	var player = add_player(at(5, 0))
	await until_state(guards[0], ALERT, 3)
	var sync = load(SCENES + "multiplayer_sync_2d.tscn").instantiate()
	for path in sync.replication_config.get_properties():
		var nodes = guards.map(func(it): return it.body.get_node(String(path.get_name(0))))
		nodes[1].set(path.get_subname(0), nodes[0].get(path.get_subname(0)))
	sync.free()
	await ticks(2)
	check_equal([guards[1].states(), guards[1].brain.get_target()], [[ALERT], player])


func test_the_overlay_and_the_lab_take_a_2d_guard():
	var guard = add_walker()
	guard.sensor.sight_range = 9
	var overlay = add("StealthOverlay", {open = true, allow_in_release = true})
	await one_look()
	var labels = overlay.find_children("WaryLabels", "", true, false)[0]
	check("Guard: Unaware 0" in labels.get_texts())
	check_between(StealthLab.detection(guard.body)[0].suspicious_at, 6, 9)


func test_a_node_in_the_wrong_dimension_is_told_its_twin_once():
	expect_warning("It is below a CharacterBody2D, where it does not work. Change its type to Ste")
	expect_warning(
		"It is below a Node3D, where it does not work. Change its type to PerceptionSensor."
	)
	for guard in 3:
		var body = new_body(at(guard, 0))
		level.add_child(body)
		var brain = add("StealthBrain", {}, body)
		check_contains(brain.get_setup_warnings()[0], "to StealthBrain2D.")
		add("PerceptionSensor2D", {}, self)
	await one_look()


func test_a_giant_is_told_a_better_scale_once():
	expect_warning("set the project setting wary/2d/pixels_per_meter to 256")
	for index in 2:
		var body = CharacterBody2D.new()
		add_shape(body, Vector2(200, 200))
		level.add_child(body)
		check_equal(add("StealthTarget2D", {}, body).get_setup_warnings().size(), 1)
	await one_look()


func test_bad_input_gets_one_error_and_the_guard_goes_on():
	var guard = add_walker(Vector2.ZERO, [at(3, 0)])
	for error in ["facing_mode", "choose a node that has flip_h", "finite direction"]:
		expect_error(error)
	guard.sensor.facing_mode = 4
	guard.sensor.facing_sprite = level
	guard.sensor.facing = Vector2.INF
	expect_error("make_noise_at_2d() was given the point")
	StealthServer.make_noise_at_2d(null, Vector2(NAN, 0), 3)
	expect_error("wary/2d/pixels_per_meter")
	set_2d("pixels_per_meter", 0)
	expect_error("use two lengths")
	add("StealthSoftCover2D", {size = Vector2(-1, 1)})
	await until(func(): return guard.body.position.x > 75, 5)


func test_a_handler_may_free_anything_and_a_flat_or_lost_node_harms_nobody():
	var layer = add_tiles(["....#", "....#"])
	var lamp = add("PointLight2D", {texture = GradientTexture2D.new(), shadow_enabled = true})
	var guards = range(3).map(func(it): return add_walker(at(0.5, 0.5 + it), [at(3, 1)], "Node2D"))
	for guard in guards:
		["StealthCone2D", "StealthMeter2D"].map(add.bind({}, guard.body))
	var player = add_player(at(2, 0.5))
	target_of(player).light_override = -1
	guards[1].body.scale = Vector2.ZERO
	guards[2].body.position = Vector2(1e30, 0)
	lamp.scale = Vector2.ZERO
	guards[0].brain.became_alert.connect(func(): [layer, lamp, player].map(func(it): it.free()))
	await until(func(): return guards[0].states() == [SUSPICIOUS, ALERT, UNAWARE], 9)
	await until_at(guards[0], at(3, 1), 5)


func test_a_side_view_is_recorded_and_ghosted():
	set_2d("view", 1)
	add_wall(-5, 0, 60, 1)
	var guard = add_walker(at(20, 0), [at(44, 0), at(14, 0)])
	guard.sensor.sight_range = 8
	var player = add_player(at(0, 0))
	var recorder = add("StealthRecorder")
	await seconds(0.5)
	check(
		guard.body in StealthLab.find_ghost_route(player, at(52, 0), {time_limit = 50}).blocked_by
	)
	var route = StealthLab.find_ghost_route(player, at(25, 0))
	check_near(route.points[-1], at(25, 0), 2)
	player.position = at(25, 0)
	await until_state(guard, ALERT, 10)
	var file = "user://side_%d.waryrec" % OS.get_process_id()
	recorder.save(file)
	var trial = StealthLab.what_if(file, {})
	check_equal(trial.changes.map(func(it): return it.would_be - it.was), [0.0, 0.0])
	DirAccess.remove_absolute(file)
