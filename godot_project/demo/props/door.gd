class_name Door
extends StealthDoor
## Swings away from whoever opens it, which an animation alone could not do.
##
## When the thief uses it, guards may hear it, and will wonder why it has been left open.

const SWING: float = deg_to_rad(100.0)
const SWING_SPEED: float = 4.5
## The share of its noise that it makes when the thief crouches.
const EASED: float = 0.25

var _open_angle: float = SWING

@onready var _leaf: AnimatableBody3D = $Leaf
@onready var _handle: Interactable = $Handle
@onready var _sound: AudioStreamPlayer3D = $Sound


func _physics_process(delta: float) -> void:
	var angle: float = _open_angle if open else 0.0
	_leaf.rotation.y = move_toward(_leaf.rotation.y, angle, SWING_SPEED * delta)


func toggle(by: Node3D) -> void:
	open = not open
	_handle.prompt = "Close the door" if open else "Open the door"
	_sound.play()
	if by is Thief:
		var share: float = EASED if (by as Thief).crouching else 1.0
		StealthServer.make_noise(self, StealthServer.get_noise_radius(&"door") * share, &"door")
	if open:
		_open_angle = SWING if to_local(by.global_position).z > 0.0 else -SWING
