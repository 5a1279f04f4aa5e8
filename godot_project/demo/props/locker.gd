class_name Locker
extends StaticBody3D
## Somewhere to hide. The door stops no rays while the thief is inside, so that a guard who
## watched him climb in can still find him. A search that comes this way opens it.

const REACH: float = 2.0

var _thief: Thief
var _body: Body

@onready var _handle: Interactable = $Handle
@onready var _door_shape: CollisionShape3D = $DoorShape
@onready var _eyes: Node3D = $Eyes
@onready var _step: Marker3D = $Step
@onready var _sound: AudioStreamPlayer3D = $Sound


func toggle(thief: Thief) -> void:
	if thief.body:
		_body = thief.body
		thief.body = null
		_body.move_to(global_position, true)
	elif thief.is_hidden:
		thief.come_out(_step.global_position)
	else:
		thief.hide_at(global_position)
	_thief = thief if thief.is_hidden else null
	_door_shape.set_deferred(&"disabled", thief.is_hidden)
	_eyes.visible = thief.is_hidden
	_handle.prompt = "Step out" if thief.is_hidden else "Hide"
	_handle.enabled = _body == null
	_sound.play()


## A guard who sees the thief inside comes as near as it can, and then opens the door.
func open_for(guard: Node3D) -> void:
	if _thief and guard.global_position.distance_to(_step.global_position) < REACH:
		search()


## Turns out whoever or whatever is inside.
func search() -> void:
	_sound.play()
	if _thief:
		toggle(_thief)
	elif _body:
		_body.move_to(_step.global_position, false)
		_body = null
		_handle.enabled = true
