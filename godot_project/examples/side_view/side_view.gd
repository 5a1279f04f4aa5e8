extends Node2D
## A platformer sets wary/2d/view in its project settings. This project has both views.

const VIEW: String = "wary/2d/view"


func _enter_tree() -> void:
	ProjectSettings.set_setting(VIEW, 1)


func _exit_tree() -> void:
	ProjectSettings.set_setting(VIEW, 0)


func _process(_delta: float) -> void:
	for walker: CharacterBody2D in [$Guard, $Player]:
		var sprite: Sprite2D = walker.find_child("Sprite2D")
		var step: int = Figure2D.STEPS[posmod(floori(walker.position.x / 11.0), 4)]
		sprite.frame_coords.x = step if absf(walker.velocity.x) > 1.0 else 0
