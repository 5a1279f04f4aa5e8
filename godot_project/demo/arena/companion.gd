extends CharacterBody3D
## Trails the thief and crouches when he does: a second target for enemies to choose.

signal crouch_changed(crouching: bool)

@export var leader: Thief
## Metres that she keeps from him.
@export var gap: float = 2.2

@onready var _agent: NavigationAgent3D = $NavigationAgent3D
@onready var _collider: CollisionShape3D = $CollisionShape3D
@onready var _figure: Figure = $Figure


func _ready() -> void:
	leader.crouch_changed.connect(_on_leader_crouch_changed)


func _physics_process(delta: float) -> void:
	var wish: Vector3 = Vector3.ZERO
	var behind: float = global_position.distance_to(leader.global_position) - gap
	if behind > 0.05:
		if _agent.target_position.distance_to(leader.global_position) > 0.5:
			_agent.target_position = leader.global_position
		var step: Vector3 = (_agent.get_next_path_position() - global_position).slide(Vector3.UP)
		var top_speed: float = leader.crouch_speed if leader.crouching else leader.run_speed
		wish = step.normalized() * minf(behind * 3.0, top_speed)
	if not wish.is_zero_approx():
		rotation.y = lerp_angle(rotation.y, atan2(-wish.x, -wish.z), 1.0 - exp(-10.0 * delta))
	velocity = Vector3(wish.x, velocity.y, wish.z) + get_gravity() * delta
	move_and_slide()


func _on_leader_crouch_changed(crouching: bool) -> void:
	var capsule: CapsuleShape3D = _collider.shape
	capsule.height = Thief.CROUCHED_HEIGHT if crouching else Thief.STANDING_HEIGHT
	_collider.position.y = capsule.height / 2.0
	_figure.travel(&"crouch" if crouching else &"stand")
	crouch_changed.emit(crouching)
