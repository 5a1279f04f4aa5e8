class_name Lamp
extends Node3D
## A lamp that a switch can put out. Its light is not baked, or its bounce would stay behind.

@export var lit: bool = true:
	set(value):
		lit = value
		if is_node_ready():
			_light.visible = lit

@onready var _light: Light3D = $Light


func _ready() -> void:
	# An explanation names the light, and "mostly from Light" would not tell a player which.
	_light.name = name + "Lamp"
	_light.visible = lit
