class_name Guard
extends CharacterBody3D
## An enemy's body, which the thief can take down from behind.

signal taken_down

## These two go to the brain, so that a level can set them without opening the guard.
@export var route: StealthRoute
@export var random_seed: int = 0

var is_down: bool = false

@onready var figure: Figure = $Figure
@onready var back: Interactable = $Back
@onready var sensor: PerceptionSensor = $Figure/Head/PerceptionSensor
@onready var brain: StealthBrain = $StealthBrain
@onready var _mover: StealthMover = $StealthMover
@onready var _cues: StealthCues = $StealthCues
@onready var _collider: CollisionShape3D = $CollisionShape3D
@onready var _thud: AudioStreamPlayer3D = $Thud


func _ready() -> void:
	brain.route = route
	brain.random_seed = random_seed


## Leaves a body on the floor that blocks nobody.
func take_down() -> void:
	if is_down:
		return
	is_down = true
	velocity = Vector3.ZERO
	back.enabled = false
	_collider.set_deferred(&"disabled", true)
	_thud.play()
	sensor.enabled = false
	brain.enabled = false
	_mover.enabled = false
	_cues.enabled = false
	figure.travel(&"down")
	taken_down.emit()


func _on_state_changed(_from: int, to: int, _reason: StringName) -> void:
	back.enabled = to != StealthBrain.ALERT and not is_down
