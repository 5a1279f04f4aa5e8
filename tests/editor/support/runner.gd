@tool
extends "res://runner.gd"
## Runs each `*_test.gd` of tests/editor once the editor has opened a copy of the demo.
##
## Use `cargo xtask test --only editor [FILTER]`.

const WINDOW_SIZE: Vector2i = Vector2i(1600, 900)


func run_in_editor() -> void:
	await process_frame
	var files: EditorFileSystem = EditorInterface.get_resource_filesystem()
	await files.sources_changed
	while files.is_scanning():
		await process_frame
	# Only screenshots are drawn, since drawing in software would slow every frame.
	RenderingServer.render_loop_enabled = false
	root.size = WINDOW_SIZE
	var settings: EditorSettings = EditorInterface.get_editor_settings()
	settings.set_setting("interface/editor/unfocused_low_processor_mode_sleep_usec", 6900)
	settings.set_setting("network/debug/remote_host", "127.0.0.1")
	settings.set_setting("network/debug/remote_port", _free_port())
	settings.set_setting("run/auto_save/save_before_running", false)
	settings.set_setting("run/window_placement/game_embed_mode", -1)
	for frame: int in 5:
		await process_frame
	await _initialize()


func _check_physics_engine(_wanted: String) -> void:
	pass


func _run_test(script: GDScript, method: String) -> void:
	await super(script, method)
	EditorInterface.stop_playing_scene()
	EditorInterface.get_selection().clear()
	await process_frame


# So that no game of the tests can reach another editor on this machine.
func _free_port() -> int:
	var server: TCPServer = TCPServer.new()
	server.listen(0, "127.0.0.1")
	return server.get_local_port()
