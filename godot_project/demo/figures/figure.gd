@tool
class_name Figure
extends Node3D
## A jointed figure that walks and runs at whatever speed it is moved.
##
## Each pose is a state of the AnimationTree. Animations leave Head alone, so a sensor under it
## never bobs; turn Head and the face follows.

## Anything faster is a teleport.
const MAX_SPEED: float = 30.0
## Strides a second that each metre a second adds.
const PACE_PER_SPEED: float = 0.24
const IDLE_PACE: float = 0.6

## The material that [member tint] colours. Keep it local to the scene.
@export var coat: StandardMaterial3D
@export var tint: Color = Color.WHITE:
	set(value):
		tint = value
		if is_node_ready():
			coat.albedo_color = tint

## Metres a second along the floor, smoothed.
var speed: float = 0.0

var _last_position: Vector3
var _animated_speed: float = INF
## The two parameters of each pose that moves.
var _gaits: Array[StringName] = []
var _paces: Array[StringName] = []

@onready var _tree: AnimationTree = $AnimationTree
@onready var _head: Node3D = $Head
@onready var _face: Node3D = %Face


func _ready() -> void:
	coat.albedo_color = tint
	set_physics_process(not Engine.is_editor_hint())
	_last_position = global_position
	for property: Dictionary in _tree.get_property_list():
		var path: String = property.name
		if path.ends_with("/gait/blend_position"):
			_gaits.append(path)
			_paces.append(path.replace("/gait/blend_position", "/pace/scale"))


func _physics_process(delta: float) -> void:
	var measured: float = (global_position - _last_position).slide(Vector3.UP).length() / delta
	_last_position = global_position
	if measured < MAX_SPEED:
		speed = lerpf(speed, measured, 1.0 - exp(-12.0 * delta))
	if absf(speed - _animated_speed) > 0.02:
		_animated_speed = speed
		for index: int in _gaits.size():
			_tree.set(_gaits[index], speed)
			_tree.set(_paces[index], IDLE_PACE + speed * PACE_PER_SPEED)
	_face.rotation.y = _head.rotation.y


func travel(pose: StringName) -> void:
	_playback().travel(pose)


func get_pose() -> StringName:
	return _playback().get_current_node()


func _playback() -> AnimationNodeStateMachinePlayback:
	return _tree.get(&"parameters/playback")
