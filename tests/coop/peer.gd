extends SceneTree
## One of three processes: a server, a client who is there from the start, and one who joins late.
##
## `cargo xtask test --only coop` starts each when the server asks for it. They talk over ENet on
## loopback, through the synchronizer that the addon ships.

const Guard = preload("res://support/guard.gd")
const Player = preload("res://support/player.gd")
const SYNC = preload("res://addons/wary/scenes/multiplayer_sync.tscn")
const LOOPBACK = "127.0.0.1"

var guard = Guard.new()
var player = Player.new()
var peer = ENetMultiplayerPeer.new()


func _initialize():
	Engine.max_fps = 60
	await process_frame
	var arguments = OS.get_cmdline_user_args()
	peer.set_bind_ip(LOOPBACK)
	if arguments[0] == "server":
		peer.create_server(0)
	else:
		peer.create_client(LOOPBACK, int(arguments[1]))
	get_multiplayer().multiplayer_peer = peer
	guard.body.add_child(SYNC.instantiate())
	guard.brain.lose_sight_time = 0.5
	guard.brain.search_time = Vector2(0.5, 0.5)
	guard.brain.suspicious_hold = Vector2(0.5, 0.5)
	guard.brain.calm_time = 0.5
	guard.awareness.drain_ratio = 2
	# On the clients it stays in plain view all along, which their guards must not act on.
	player.position.z = 40 if arguments[0] == "server" else -2
	root.add_child(guard.body)
	root.add_child(player)
	await call("_be_" + arguments[0])
	print("[passed]")
	quit()


func _be_server():
	await _admit("early")
	player.position.z = -2
	await guard.brain.became_alert
	await _admit("late")
	player.position.z = 40
	await guard.brain.became_searching
	await create_timer(0.25).timeout
	guard.brain.report_damage(player)
	await guard.brain.became_unaware
	while not get_multiplayer().get_peers().is_empty():
		await process_frame
	_expect(
		guard.reasons(),
		["sight", "detected", "lost_sight", "damage", "lost_sight", "search_over", "calm"]
	)


func _be_early():
	await get_multiplayer().connected_to_server
	await guard.brain.became_alert
	await create_timer(0.2).timeout
	_expect([guard.brain.get_target(), guard.awareness.get_awareness_of(player)], [player, 100.0])
	guard.brain.reset()
	guard.brain.investigate(Vector3.ONE)
	StealthServer.make_noise(player, 40)
	await _leave_when_calm()
	_expect(
		guard.reasons(),
		["sight", "detected", "lost_sight", "damage", "lost_sight", "search_over", "calm"]
	)
	_expect(
		guard.words_of("barked"),
		["huh", "spotted", "lost_them", "hurt", "lost_them", "giving_up", "all_clear"]
	)
	_expect(guard.values_of("target_detected")[0], player)
	_expect([guard.count("target_seen"), guard.count("noise_heard")], [0, 0])


func _be_late():
	await _leave_when_calm()
	_expect(
		guard.words_of("pose_changed"),
		["combat", "searching", "combat", "searching", "wary", "relaxed"]
	)
	_expect(guard.words_of("barked"), ["lost_them", "hurt", "lost_them", "giving_up", "all_clear"])
	_expect(guard.values_of("awareness_changed")[0], 100.0)


func _admit(role):
	print("[start] %s %d" % [role, peer.host.get_local_port()])
	await get_multiplayer().peer_connected
	await create_timer(1).timeout


func _leave_when_calm():
	await guard.brain.became_unaware
	await create_timer(0.5 if OS.get_cmdline_user_args()[0] == "late" else 0.1).timeout
	_expect(guard.awareness.awareness < 10, true)
	peer.disconnect_peer(1)
	await create_timer(0.2).timeout


func _expect(actual, expected):
	if actual != expected:
		push_error("expected %s, got %s" % [expected, actual])
