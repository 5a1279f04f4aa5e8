class_name Guard
extends CharacterBody3D
## An enemy's body, which the thief can take down from behind.

signal taken_down

## These go to the brain, so that a level can set them without opening the guard.
@export var route: StealthRoute
@export var random_seed: int = 0
@export var asleep: bool = false

var is_down: bool = false

@onready var figure: Figure = $Figure
@onready var back: Interactable = $Back
@onready var sensor: PerceptionSensor = $Figure/Head/PerceptionSensor
@onready var brain: StealthBrain = $StealthBrain
@onready var _collider: CollisionShape3D = $CollisionShape3D
@onready var _thud: AudioStreamPlayer3D = $Thud


func _ready() -> void:
	brain.route = route
	brain.random_seed = random_seed
	brain.asleep = asleep


## Leaves a body on the floor that blocks nobody.
func take_down() -> void:
	if is_down:
		return
	is_down = true
	velocity = Vector3.ZERO
	back.enabled = false
	_collider.set_deferred(&"disabled", true)
	_thud.play()
	brain.knock_out()
	figure.travel(&"down")
	taken_down.emit()


func _on_state_changed(_from: int, to: int, _reason: StringName) -> void:
	back.enabled = to != StealthBrain.ALERT and not is_down
