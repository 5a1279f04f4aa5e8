extends "task.gd"
## The root, which runs the tree on every physics tick.

@export var guard_brain: StealthBrain


func _physics_process(_delta: float) -> void:
	tick(guard_brain)
