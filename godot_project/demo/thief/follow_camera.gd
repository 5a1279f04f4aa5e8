extends Camera3D
## Looks down on its target from a fixed direction, so that up on the stick is always north.

@export var target: Node3D
@export var distance: float = 22.0
## Metres north of the target that the view is centred on.
@export var lead: float = 2.0
## Where the centre of the view may go, as world X and Z.
@export var bounds: Rect2 = Rect2(-100.0, -100.0, 200.0, 200.0)


func _ready() -> void:
	global_position = _goal()
	reset_physics_interpolation()


func _physics_process(delta: float) -> void:
	global_position = global_position.lerp(_goal(), 1.0 - exp(-5.0 * delta))


func _goal() -> Vector3:
	var at: Vector3 = target.global_position
	var centre: Vector2 = Vector2(at.x, at.z - lead).clamp(bounds.position, bounds.end)
	return Vector3(centre.x, at.y, centre.y) + global_basis.z * distance
