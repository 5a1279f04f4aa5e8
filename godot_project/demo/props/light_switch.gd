class_name LightSwitch
extends Node3D
## Flips its lamps. Two switches may share a lamp.

signal flipped

@export var lamps: Array[Lamp] = []

@onready var _lever: Node3D = $Lever
@onready var _sound: AudioStreamPlayer3D = $Sound


func flip() -> void:
	for lamp: Lamp in lamps:
		lamp.lit = not lamp.lit
	_lever.rotation.x = -_lever.rotation.x
	_sound.play()
	flipped.emit()
