class_name Body
extends Interactable
## What is left of a guard who has been taken down. Wary finds it wherever the thief puts it.

## How far behind the thief it trails.
const LEASH: float = 0.9

@onready var guard: Guard = get_parent()


func use(thief: Thief) -> void:
	enabled = false
	thief.body = self


func trail(feet: Vector3) -> void:
	var away: Vector3 = guard.global_position - feet
	guard.global_position = feet + away.limit_length(LEASH)
	if away.slide(Vector3.UP).length() > LEASH:
		guard.global_rotation.y = lerp_angle(guard.global_rotation.y, atan2(-away.x, -away.z), 0.2)


func drop() -> void:
	enabled = true


func move_to(point: Vector3, is_hidden: bool) -> void:
	guard.global_position = point
	guard.reset_physics_interpolation()
	guard.visible = not is_hidden
	enabled = not is_hidden
