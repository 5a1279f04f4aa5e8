class_name Loot
extends Node3D
## Something to steal.

signal taken

@onready var _jewel: Node3D = $Jewel
@onready var _handle: Interactable = $Handle
@onready var _sound: AudioStreamPlayer = $Sound


func _physics_process(delta: float) -> void:
	_jewel.rotate_y(delta)


func take() -> void:
	_jewel.hide()
	_handle.enabled = false
	_sound.play()
	taken.emit()
