extends Node3D
## E takes the guard down, if it is within reach and cannot see the player.

const REACH: float = 1.5

@onready var _player: Node3D = $Player
@onready var _guard: Node3D = $Guard


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and (event as InputEventKey).physical_keycode == KEY_E:
		_try_takedown()


func _try_takedown() -> void:
	var sensor: PerceptionSensor = $Guard/PerceptionSensor
	var is_near: bool = _player.global_position.distance_to(_guard.global_position) < REACH
	if is_near and not sensor.can_see(_player):
		$Guard/StealthBrain.knock_out()
		$Guard/CollisionShape3D.set_deferred(&"disabled", true)
		$Guard/Figure.travel(&"down")
