class_name Loot
extends Node3D
## Something to steal.

signal taken

## While it is, the thief can only rattle its case.
var is_locked: bool = false:
	set(value):
		is_locked = value
		_handle.prompt = "Locked. The captain has the key" if is_locked else _prompt

@onready var _jewel: Node3D = $Jewel
@onready var _handle: Interactable = $Handle
@onready var _sound: AudioStreamPlayer = $Sound
@onready var _prompt: String = _handle.prompt


func _physics_process(delta: float) -> void:
	_jewel.rotate_y(delta)


func take() -> void:
	if is_locked:
		return
	_jewel.hide()
	_handle.enabled = false
	_sound.play()
	taken.emit()
