class_name Interactable
extends Node3D
## A place where the thief can press Interact.

signal used(thief: Thief)

const GROUP: StringName = &"interactables"

@export var prompt: String = "Use"
@export var enabled: bool = true
## Metres along the floor.
@export var reach: float = 1.6
## Only usable from the +Z side: behind a guard, or in front of a wall switch.
@export var one_sided: bool = false


func _ready() -> void:
	add_to_group(GROUP)


func use(thief: Thief) -> void:
	used.emit(thief)


func is_in_reach(point: Vector3) -> bool:
	var offset: Vector3 = (point - global_position).slide(Vector3.UP)
	if one_sided and offset.dot(global_basis.z) < 0.0:
		return false
	return enabled and offset.length() <= reach
