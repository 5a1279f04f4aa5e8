class_name Thrower
extends Node3D
## Throws a stone from its own position. The preview and the flight share one arc, so the stone
## lands on the marker.

signal landed(point: Vector3)

const WORLD_LAYER: int = 1
const GRAVITY: Vector3 = Vector3(0.0, -16.0, 0.0)
## Seconds between two points of an arc.
const STEP: float = 0.04
const MAX_POINTS: int = 48

@export var max_distance: float = 12.0

var _flight: PackedVector3Array = []
var _flight_time: float = 0.0

@onready var _dots: MultiMeshInstance3D = $Dots
@onready var _marker: Node3D = $Marker
@onready var _stone: Node3D = $Stone
@onready var _throw_sound: AudioStreamPlayer3D = $ThrowSound
@onready var _land_sound: AudioStreamPlayer3D = $Stone/LandSound


func _ready() -> void:
	_dots.multimesh.instance_count = MAX_POINTS


func _physics_process(delta: float) -> void:
	if _flight.is_empty():
		return
	_flight_time += delta
	var index: int = int(_flight_time / STEP)
	if index < _flight.size() - 1:
		var weight: float = _flight_time / STEP - index
		_stone.global_position = _flight[index].lerp(_flight[index + 1], weight)
		return
	_stone.global_position = _flight[-1]
	_flight.clear()
	_land_sound.play()
	landed.emit(_stone.global_position)


func preview(shown: bool, at: Vector3) -> void:
	_dots.visible = shown
	_marker.visible = shown
	if not shown:
		return
	var arc: PackedVector3Array = _trace(at)
	_dots.multimesh.visible_instance_count = arc.size()
	for index: int in arc.size():
		_dots.multimesh.set_instance_transform(index, Transform3D(Basis.IDENTITY, arc[index]))
	_marker.global_position = arc[-1]


func throw(at: Vector3) -> bool:
	if not _flight.is_empty() or not at.is_finite():
		return false
	_flight = _trace(at)
	_flight_time = 0.0
	_stone.global_position = global_position
	_stone.reset_physics_interpolation()
	_stone.show()
	_throw_sound.play()
	return true


func _trace(at: Vector3) -> PackedVector3Array:
	var offset: Vector3 = (at - global_position).limit_length(max_distance)
	var duration: float = 0.45 + offset.length() * 0.06
	var launch: Vector3 = offset / duration - GRAVITY * duration / 2.0
	var arc: PackedVector3Array = [global_position]
	for index: int in range(1, MAX_POINTS):
		var time: float = index * STEP
		var next: Vector3 = global_position + launch * time + GRAVITY * time * time / 2.0
		var hit: Dictionary = get_world_3d().direct_space_state.intersect_ray(
			PhysicsRayQueryParameters3D.create(arc[-1], next, WORLD_LAYER)
		)
		if hit:
			# Just off the surface, so that the noise is made on this side of a wall.
			arc.append(hit.position + hit.normal * 0.08)
			break
		arc.append(next)
	return arc
