class_name Door
extends Node3D
## Swings away from whoever opens it. Guards let themselves through and shut it behind them.
##
## When the thief uses it, guards may hear it, and will wonder why it has been left open.

signal opened(by: Node3D)
signal closed(by: Node3D)

const SWING: float = deg_to_rad(100.0)
const SWING_SPEED: float = 4.5

var is_open: bool = false

var _angle: float = 0.0
var _opened_by_guard: bool = false

@onready var _leaf: AnimatableBody3D = $Leaf
@onready var _doorway: Area3D = $Doorway
@onready var _handle: Interactable = $Handle
@onready var _evidence: StealthEvidence = $StealthEvidence
@onready var _sound: AudioStreamPlayer3D = $Sound


func _physics_process(delta: float) -> void:
	_leaf.rotation.y = move_toward(_leaf.rotation.y, _angle, SWING_SPEED * delta)
	var guards: Array[Node3D] = _doorway.get_overlapping_bodies()
	if not is_open and not guards.is_empty():
		toggle(guards[0])
	elif is_open and _opened_by_guard and guards.is_empty():
		toggle(self)


func toggle(by: Node3D) -> void:
	is_open = not is_open
	_opened_by_guard = is_open and by is Guard
	_handle.prompt = "Close the door" if is_open else "Open the door"
	_sound.play()
	_evidence.active = is_open and by is Thief
	if by is Thief:
		StealthServer.make_noise_of_kind(self, &"door")
	if is_open:
		_angle = SWING if to_local(by.global_position).z > 0.0 else -SWING
		opened.emit(by)
	else:
		_angle = 0.0
		closed.emit(by)
