extends CharacterBody3D
## A guard with no StealthMover. The brain says where to go and look, and this script does it.

@export var walk_speed: float = 1.5
@export var run_speed: float = 4.0
## Metres a second, each second. A low value makes it skid.
@export var acceleration: float = 8.0

@onready var _brain: StealthBrain = $StealthBrain
@onready var _agent: NavigationAgent3D = $NavigationAgent3D


func _physics_process(delta: float) -> void:
	var on_floor: Vector3 = velocity.slide(Vector3.UP)
	on_floor = on_floor.move_toward(_wanted_velocity(), acceleration * delta)
	velocity = on_floor + Vector3.UP * velocity.y + get_gravity() * delta
	move_and_slide()

	var ahead: Vector3 = _brain.get_look_position() - global_position
	rotation.y = rotate_toward(rotation.y, atan2(-ahead.x, -ahead.z), TAU * delta)


func _wanted_velocity() -> Vector3:
	if not _brain.has_destination():
		return Vector3.ZERO
	# Setting the target asks for a new path, so do it only when the destination has moved.
	if _agent.target_position != _brain.get_destination():
		_agent.target_position = _brain.get_destination()
	var step: Vector3 = (_agent.get_next_path_position() - global_position).slide(Vector3.UP)
	return step.normalized() * (run_speed if _brain.is_running() else walk_speed)
