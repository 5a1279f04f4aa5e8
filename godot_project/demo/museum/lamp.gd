extends Node2D
## A lamp that can be put out. Guards need no telling, since Wary reads the light itself.

@onready var _light: PointLight2D = $Light
@onready var _click: AudioStreamPlayer2D = $Click


func _ready() -> void:
	# An explanation names the light, and "mostly from Light" would not tell a player which.
	_light.name = name + "Lamp"


func action_for(_thief: Node2D) -> String:
	return "Put out" if _light.enabled else "Light"


func use(_thief: Node2D) -> void:
	_light.enabled = not _light.enabled
	_click.play()
