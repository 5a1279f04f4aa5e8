class_name Guard
extends CharacterBody3D
## An enemy's body, which the thief can take down from behind.

signal taken_down

var is_down: bool = false

@onready var figure: Figure = $Figure
@onready var back: Interactable = $Back
@onready var _collider: CollisionShape3D = $CollisionShape3D
@onready var _thud: AudioStreamPlayer3D = $Thud


## Leaves a body on the floor that blocks nobody.
func take_down() -> void:
	if is_down:
		return
	is_down = true
	velocity = Vector3.ZERO
	back.enabled = false
	_collider.set_deferred(&"disabled", true)
	_thud.play()
	taken_down.emit()
	figure.travel(&"down")
	(figure.get_node(^"%Torch") as Node3D).hide()
