@tool
extends EditorPlugin
## Hands the editor's tree to the runner. Starting the editor with `--script` would leak a tree.


func _enter_tree() -> void:
	get_tree().set_script(preload("runner.gd"))
	get_tree().call("run_in_editor")
