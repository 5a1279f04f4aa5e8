extends CharacterBody3D
## A 1.8 m target that drifts at `drift` metres a second, through anything.

var target := StealthTarget.new()
var collider := CollisionShape3D.new()
var drift := Vector3.ZERO


func _init():
	name = "Player"
	collider.shape = CapsuleShape3D.new()
	collider.shape.radius = 0.35
	collider.shape.height = 1.8
	collider.position.y = 0.9
	add_child(collider)
	target.light_override = 1.0
	target.footsteps_enabled = false
	target.gait = StealthTarget.GAIT_WALK
	add_child(target, true)


func _physics_process(delta):
	if drift != Vector3.ZERO:
		position += drift * delta
