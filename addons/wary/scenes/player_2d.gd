extends CharacterBody2D
## A stand-in player for trying out a 2D level, from above or from the side.
##
## WASD, the arrows or the left stick move. Hold Shift or A to run, and C or B to crouch.
## From the side, Space or X jumps.

const Controls: GDScript = preload("controls.gd")
## The share of its height that it keeps when it crouches.
const CROUCHED: float = 0.55

@export_range(0.0, 10.0, 0.1, "suffix:m/s") var crouch_speed: float = 1.2
@export_range(0.0, 10.0, 0.1, "suffix:m/s") var walk_speed: float = 2.2
@export_range(0.0, 10.0, 0.1, "suffix:m/s") var run_speed: float = 5.0
@export_range(0.0, 10.0, 0.1, "suffix:m") var jump_height: float = 2.4

@onready var _target: StealthTarget2D = $StealthTarget2D
@onready var _collider: CollisionShape2D = $CollisionShape2D
@onready var _model: Node2D = $Model


func _physics_process(delta: float) -> void:
	var metre: float = ProjectSettings.get_setting("wary/2d/pixels_per_meter")
	_target.crouching = Controls.is_crouching()
	var speed: float = run_speed if Controls.is_running() else walk_speed
	var wish: Vector2 = Controls.direction() * (crouch_speed if _target.crouching else speed)
	if motion_mode == MOTION_MODE_FLOATING:
		_go_from_above(wish * metre, delta)
	else:
		_go_from_the_side(wish.x * metre, jump_height * metre, delta)
	move_and_slide()


func _go_from_above(wish: Vector2, delta: float) -> void:
	velocity = wish * Vector2(1.0, ProjectSettings.get_setting("wary/2d/vertical_scale"))
	_model.scale = Vector2.ONE * (0.75 if _target.crouching else 1.0)
	if not wish.is_zero_approx():
		_model.rotation = lerp_angle(_model.rotation, velocity.angle(), 12.0 * delta)


func _go_from_the_side(wish: float, jump: float, delta: float) -> void:
	velocity = Vector2(wish, velocity.y) + get_gravity() * delta
	if is_on_floor() and Controls.is_jumping():
		velocity.y = -sqrt(2.0 * get_gravity().y * jump)
	var height: float = CROUCHED if _target.crouching else 1.0
	if not is_equal_approx(height, _model.scale.y):
		_collider.position.y *= height / _model.scale.y
		_collider.shape.set(&"height", -2.0 * _collider.position.y)
	_model.scale = Vector2(signf(wish) if wish else _model.scale.x, height)
