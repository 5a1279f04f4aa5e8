class_name Bell
extends StealthAlarm
## An alarm that the servant runs to, unless the thief has cut its rope.

const SWINGS: int = 3

@onready var _swing: Node3D = $Swing
@onready var _rope: Node3D = $Rope
@onready var _handle: Interactable = $Handle
@onready var _sound: AudioStreamPlayer3D = $Sound


func ring() -> void:
	_sound.play()
	var tween: Tween = create_tween().set_loops(SWINGS).set_trans(Tween.TRANS_SINE)
	for angle: float in [0.6, -0.6, 0.0]:
		tween.tween_property(_swing, ^"rotation:z", angle, 0.36)


func cut() -> void:
	enabled = false
	_handle.enabled = false
	_rope.hide()
