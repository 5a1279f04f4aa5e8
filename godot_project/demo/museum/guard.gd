class_name Guard2D
extends CharacterBody2D
## A veteran whose sprite follows its sensor, and who can be taken down from behind.

@export var route: StealthRoute2D

@onready var brain: StealthBrain2D = $StealthBrain2D
@onready var sensor: PerceptionSensor2D = $PerceptionSensor2D
@onready var _mover: StealthMover2D = $StealthMover2D
@onready var _figure: Figure2D = $Figure
@onready var _torch: PointLight2D = $Torch
@onready var _thud: AudioStreamPlayer2D = $Thud


func _ready() -> void:
	brain.route = route
	add_to_group(&"usable")


func _physics_process(delta: float) -> void:
	_figure.pose(sensor.get_facing(), _mover.get_velocity() * delta)
	_torch.rotation = sensor.get_facing().angle()


func action_for(thief: Node2D) -> String:
	var is_behind: bool = sensor.get_facing().dot(thief.global_position - global_position) < 0.0
	var is_open: bool = brain.state != StealthBrain2D.ALERT and not brain.is_knocked_out()
	return "Take down" if is_behind and is_open else ""


func use(_thief: Node2D) -> void:
	brain.knock_out()
	collision_layer = 0
	_thud.play()
	var fall: Tween = create_tween().set_parallel()
	fall.tween_property(_figure, ^"rotation", PI / 2.0, 0.2)
	fall.tween_property(_figure, ^"position:x", -16.0, 0.2)
