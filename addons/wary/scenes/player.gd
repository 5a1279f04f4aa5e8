extends CharacterBody3D
## A stand-in player for trying out a level. It needs no input actions of its own.
##
## WASD, the arrows or the left stick move. Hold Shift or A to run, and C or B to crouch.

const Controls: GDScript = preload("controls.gd")
const STANDING_HEIGHT: float = 1.8
const CROUCHED_HEIGHT: float = 1.0

@export_range(0.0, 10.0, 0.1, "suffix:m/s") var crouch_speed: float = 1.2
@export_range(0.0, 10.0, 0.1, "suffix:m/s") var walk_speed: float = 2.2
@export_range(0.0, 10.0, 0.1, "suffix:m/s") var run_speed: float = 5.0

@onready var _target: StealthTarget = $StealthTarget
@onready var _collider: CollisionShape3D = $CollisionShape3D
@onready var _model: Node3D = $Model


func _physics_process(delta: float) -> void:
	var crouching: bool = Controls.is_crouching()
	if crouching != _target.crouching:
		_crouch(crouching)
	var speed: float = run_speed if Controls.is_running() else walk_speed
	var input: Vector2 = Controls.direction()
	var wish: Vector3 = Vector3(input.x, 0.0, input.y) * (crouch_speed if crouching else speed)
	if not wish.is_zero_approx():
		_model.rotation.y = lerp_angle(_model.rotation.y, atan2(-wish.x, -wish.z), 12.0 * delta)
	velocity = (global_basis * wish).slide(Vector3.UP) + Vector3.UP * velocity.y
	velocity += get_gravity() * delta
	move_and_slide()


func _crouch(crouching: bool) -> void:
	var height: float = CROUCHED_HEIGHT if crouching else STANDING_HEIGHT
	_target.crouching = crouching
	_collider.shape.set(&"height", height)
	_collider.position.y = height / 2.0
	_model.scale.y = height / STANDING_HEIGHT
