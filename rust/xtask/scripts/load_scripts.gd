extends SceneTree
## Compiles each script named after `--`, so that Godot prints its errors.


func _initialize() -> void:
	var status: int = 0
	for path: String in OS.get_cmdline_user_args():
		if load("res://" + path.replace("\\", "/")) == null:
			status = 1
	quit(status)
