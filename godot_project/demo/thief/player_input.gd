extends Node
## Turns the keyboard, mouse and gamepad into the parent thief's fields.

## Metres ahead that a throw lands when nothing aims it.
const DEFAULT_THROW: float = 8.0
const LONGEST_THROW: float = 12.0

var _aims_with_mouse: bool = false
var _mouse: Vector2

@onready var _thief: Thief = get_parent()


func _physics_process(_delta: float) -> void:
	_thief.move_input = Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down")
	_thief.running = Input.is_action_pressed(&"run")
	if _thief.aiming:
		_thief.aim_point = _find_aim_point()
		if not Input.is_action_pressed(&"throw"):
			_thief.aiming = false
			_thief.throw_stone(_thief.aim_point)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouse:
		_mouse = (event as InputEventMouse).position
	if event.is_action_pressed(&"crouch"):
		_thief.crouching = not _thief.crouching
	elif event.is_action_pressed(&"interact"):
		_thief.interact()
	elif event.is_action_pressed(&"throw"):
		_aims_with_mouse = event is InputEventMouseButton
		_thief.aim_point = _find_aim_point()
		_thief.aiming = true


func _find_aim_point() -> Vector3:
	var feet: Vector3 = _thief.global_position
	if _aims_with_mouse:
		var camera: Camera3D = get_viewport().get_camera_3d()
		var point: Variant = Plane(Vector3.UP, feet).intersects_ray(
			camera.project_ray_origin(_mouse), camera.project_ray_normal(_mouse)
		)
		if point != null:
			return point
	var stick: Vector2 = Input.get_vector(&"aim_left", &"aim_right", &"aim_up", &"aim_down")
	if stick != Vector2.ZERO:
		return feet + Vector3(stick.x, 0.0, stick.y) * LONGEST_THROW
	if _thief.move_input != Vector2.ZERO:
		return feet + Vector3(_thief.move_input.x, 0.0, _thief.move_input.y) * DEFAULT_THROW
	return feet - _thief.figure.global_basis.z * DEFAULT_THROW
