@tool
extends "res://editor/support/editor_case.gd"
## The debugger's Wary tab and the remote inspector, with a real game on the other end.

const Game = preload("res://editor/support/game.gd")
## Starting a game on a busy machine takes a while.
const PATIENCE = 45
const IDLE = ["Run a scene to see its guards.", "The game has stopped."]


## Reaches the editor's sessions, to give the game orders.
class Link:
	extends EditorDebuggerPlugin

	func active_session():
		return get_sessions().find_custom(func(session): return session.is_active())

	func order(method):
		for session in get_sessions():
			if session.is_active():
				session.send_message("test:call", [method])


var plugin := EditorPlugin.new()
var link := Link.new()
var scene
var tab


func _enter_tree():
	add_child(plugin)
	plugin.add_debugger_plugin(link)
	var game = Node3D.new()
	game.name = "Game"
	game.set_script(Game)
	scene = save_as_scene(game)
	tab = _tabs()[0]


func _exit_tree():
	plugin.hide_bottom_panel()
	plugin.remove_debugger_plugin(link)


func test_the_tab_explains_a_guard_and_survives_its_death_and_a_restart():
	await _play()
	await _until_text("Log", "Suspicious -> Alert")
	check_equal(_column(0), ["Guard", "[b]Sleeper"])
	check_equal([_column(1), _column(2)], [["Alert", "Unaware"], ["100", "0"]])
	check_contains(_text("Why"), "Player  Seen: 4.0 m away")
	check_contains(_text("Why"), "Last change  Suspicious -> Alert")
	check_contains(_text("Blackboard"), "[i]grim")
	var samples = Array(_part("Timeline").get_samples())
	check_equal([samples[0].z, samples[-1].z], [0.0, 2.0])
	check(samples.any(func(it): return it.z == StealthBrain.SUSPICIOUS and it.y < 100))
	await screenshot("debugger_tab")
	await _check_filter_and_save()

	_part("Guards").get_root().get_child(1).select(0)
	await _until_text("Log", "EVENT: [color=red]dozing[/color]")
	link.order("free_sleeper")
	await until(func(): return _part("Status").text == "The chosen guard has gone.", PATIENCE)
	check_equal(_column(0), ["Guard"])
	check_equal(_game_errors(), [])
	await _stop()
	check_contains(_text("Log"), "dozing")

	await _play()
	await until(func(): return _column(0).size() == 2, PATIENCE)
	await _until_text("Why", "[b]Sleeper: Unaware")


func test_a_closed_tab_is_sent_nothing_but_the_remote_inspector_is_live():
	await _play()
	await until(func(): return _column(0).size() == 2, PATIENCE)
	_part("Guards").get_root().get_child(0).select(0)
	await _until_text("Why", "Guard: ")
	tab.get_parent().current_tab = 0
	await seconds(0.7)
	link.order("speak")

	var inspector = EditorInterface.get_inspector()
	await _select_remote("Guard")
	await until(func(): return "EVENT: spoke" in _text("Log", inspector), PATIENCE)
	var first = _text("Log", inspector)
	await until(func(): return _text("Log", inspector) != first, PATIENCE)
	check(_part("WaryRemoteGuard", inspector).visible)
	check("spoke" not in _text("Log"))
	await screenshot("remote_inspector")

	await _select_remote("Player")
	await until(func(): return _text("Log", inspector) == "", PATIENCE)
	await seconds(0.5)
	check(not _part("WaryRemoteGuard", inspector).visible)


func test_two_games_have_a_tab_each():
	await _play()
	await until(func(): return _column(0).size() == 2, PATIENCE)
	link.order("free_sleeper")
	await until(func(): return _column(0).size() == 1, PATIENCE)
	var first = tab
	var project = ProjectSettings.globalize_path("res://")
	var arguments = ["--headless", "--path", project, "--remote-debug", _debugger_address(), scene]
	var second = OS.create_process(OS.get_executable_path(), arguments)
	await until(func(): return _tabs().size() == 2, PATIENCE)
	tab = _tabs()[-1]
	_bring_up(tab)
	await until(func(): return _column(0).size() == 2, PATIENCE)
	OS.kill(second)
	await until(func(): return _part("Status").text == "The game has stopped.", PATIENCE)
	tab = first
	check_equal([_column(0), _part("Status").text == "The game has stopped."], [["Guard"], false])


func test_the_demo_sends_its_guards_and_a_log():
	scene = "res://demo/heist/heist.tscn"
	await _play()
	await _until_text("Log", "DECISION: ")
	check(_column(0).size() >= 4)
	check_contains(_text("Log"), "QUESTION: Can I see")
	check_contains(_text("Why"), "Not seen: ")
	check_equal(_game_errors(), [])


func _game_errors():
	var errors = find_in_editor("Tree", "*", find_in_editor("", "Errors*", tab.get_parent()))
	var rows = errors.get_root().get_children() if errors.get_root() else []
	return rows.map(func(row): return row.get_text(1))


func _check_filter_and_save():
	check_contains(_text("Log"), "QUESTION: Can I see Player?")
	_part("Questions").button_pressed = false
	check("QUESTION" not in _text("Log") and "DECISION" in _text("Log"))
	check(not FileAccess.file_exists("user://log.txt"))
	_part("Save").pressed.emit()
	await choose_file("user://log.txt")
	var saved = FileAccess.get_file_as_string("user://log.txt")
	check("QUESTION" not in saved and "Suspicious -> Alert" in saved)
	if DisplayServer.has_feature(DisplayServer.FEATURE_CLIPBOARD):
		_part("Copy").pressed.emit()
		check_contains(DisplayServer.clipboard_get(), "Suspicious -> Alert")
	_part("Questions").button_pressed = true


func _play():
	# The editor must be done with the last game before it is given the next.
	await until(func(): return link.active_session() < 0, PATIENCE)
	await seconds(0.3)
	EditorInterface.play_custom_scene(scene)
	await until(func(): return link.active_session() >= 0, PATIENCE)
	tab = _tabs()[link.active_session()]
	# Until the game introduces itself, the tab still shows the last one.
	await until(func(): return _part("Status").text not in IDLE, PATIENCE)
	_bring_up(tab)


func _stop():
	EditorInterface.stop_playing_scene()
	await until(func(): return _part("Status").text == "The game has stopped.", PATIENCE)


func _debugger_address():
	var settings = EditorInterface.get_editor_settings()
	return "tcp://127.0.0.1:%d" % settings.get_setting("network/debug/remote_port")


func _tabs():
	return EditorInterface.get_base_control().find_children("Wary", "HSplitContainer", true, false)


func _bring_up(control):
	var debugger = find_in_editor("EditorDebuggerNode")
	if debugger.has_method("make_visible"):
		debugger.make_visible()
	else:
		plugin.make_bottom_panel_item_visible(debugger)
	while control != debugger:
		control.show()
		control = control.get_parent()


func _select_remote(title):
	var dock = find_in_editor("SceneTreeDock")
	for button in dock.find_children("*", "Button", true, false):
		if button.text == "Remote":
			button.pressed.emit()
	var tree = find_in_editor("EditorDebuggerTree")
	await until(func(): return _row(tree, title) != null, PATIENCE)
	var row = _row(tree, title)
	tree.deselect_all()
	tree.set_selected(row, 0)
	tree.multi_selected.emit(row, 0, true)


func _row(tree, title):
	var row = tree.get_root()
	while row and row.get_text(0) != title:
		row = row.get_next_in_tree()
	return row


func _part(title, below = tab):
	return find_in_editor("", title, below)


func _text(title, below = tab):
	return _part(title, below).get_parsed_text() if _part(title, below) else ""


func _until_text(title, words):
	await until(func(): return words in _text(title), PATIENCE)


func _column(index):
	return _part("Guards").get_root().get_children().map(func(row): return row.get_text(index))
