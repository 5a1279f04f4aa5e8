@tool
extends "res://support/test_case.gd"
## The base of every test in tests/editor. Such a script starts with `@tool`.
##
## All the tests share one editor, open on a copy of the demo that they may change and save. Time is
## real time here. With WARY_SCREENSHOTS set to a folder, the editor has a window and `screenshot()`
## saves pictures there.

static var _scenes_made: int = 0


func frames(count = 3):
	for frame in count:
		await get_tree().process_frame


## Opens a scene in the 3D editor, and returns its root.
func open_scene(path):
	EditorInterface.open_scene_from_path(path)
	await frames()
	EditorInterface.set_main_screen_editor("3D")
	await frames()
	return EditorInterface.get_edited_scene_root()


## Saves nodes built in code as a new scene, frees them, and returns the scene's path.
func save_as_scene(top):
	if not top.name:
		top.name = "Level"
	for node in top.find_children("*", "", true, false):
		if not node.owner:
			node.owner = top
	var scene = PackedScene.new()
	scene.pack(top)
	top.free()
	_scenes_made += 1
	var path = "res://level_%d.tscn" % _scenes_made
	ResourceSaver.save(scene, path)
	return path


## Opens nodes built in code as a new scene, and returns the root of the editor's copy.
func edit(top):
	return await open_scene(save_as_scene(top))


## Selects a node as a click in the scene tree would.
func select(node):
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	EditorInterface.edit_node(node)
	await frames()


## The edited scene's undo history.
func history():
	var manager = EditorInterface.get_editor_undo_redo()
	var id = manager.get_object_history_id(EditorInterface.get_edited_scene_root())
	return manager.get_history_undo_redo(id)


## Presses the editor's own shortcut, which keeps its record of the histories in step.
func undo():
	await _press_z(false)


func redo():
	await _press_z(true)


## The first of the editor's own nodes with this class and name, or null.
func find_in_editor(type, pattern = "*", below = EditorInterface.get_base_control()):
	var found = below.find_children(pattern, type, true, false)
	return found[0] if found else null


func takes_screenshots():
	return OS.get_environment("WARY_SCREENSHOTS") != ""


## Saves the editor's window, or one control of it, if pictures are wanted.
func screenshot(title, control = null):
	if not takes_screenshots():
		return
	for pass_number in 2:
		await frames()
		RenderingServer.force_draw()
	var image = get_tree().root.get_texture().get_image()
	if control:
		image = image.get_region(control.get_global_rect())
	image.save_png(OS.get_environment("WARY_SCREENSHOTS").path_join(title + ".png"))


## The 3D editor's first viewport.
func viewport_3d():
	return EditorInterface.get_editor_viewport_3d(0)


func look(from, at):
	viewport_3d().get_camera_3d().look_at_from_position(from, at)
	await frames()


## Answers the file dialog that Wary has opened.
func choose_file(path):
	await frames()
	var dialog = find_in_editor("EditorFileDialog", "WaryFileDialog")
	dialog.hide()
	dialog.file_selected.emit(path)
	await frames()


func _press_z(with_shift):
	for pressed in [true, false]:
		var key = InputEventKey.new()
		key.keycode = KEY_Z
		key.command_or_control_autoremap = true
		key.shift_pressed = with_shift
		key.pressed = pressed
		get_tree().root.push_input(key)
	await frames()
