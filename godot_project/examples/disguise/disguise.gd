extends Node3D
## E puts the guards' uniform on the player, and takes it off again.

@onready var _target: StealthTarget = $Player/StealthTarget
@onready var _coat: MeshInstance3D = $Player/Model/Body


func _unhandled_key_input(event: InputEvent) -> void:
	var key: InputEventKey = event
	if key.pressed and not key.echo and key.physical_keycode == KEY_E:
		var puts_on: bool = _target.disguise.is_empty()
		_target.disguise = &"enemies" if puts_on else &""
		_coat.material_override = preload("res://demo/materials/carpet.tres") if puts_on else null
