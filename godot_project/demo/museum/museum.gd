class_name Museum
extends Node2D
## The rules of the heist in 2D: take the ruby, and get back to the road.

signal ended(won: bool)

const NEAR: float = 36.0

var alarms: int = 0
var has_ruby: bool = false

@onready var thief: Thief2D = $Thief
@onready var _hud: Hud = $Hud
@onready var _ruby: Sprite2D = $Plinth/Ruby
@onready var _exit: Marker2D = $Exit


func _ready() -> void:
	_hud.set_objective("Steal the ruby from the east room")
	_hud.set_tip("Crouch behind crates, lie low in long grass and put out the lamps.")
	for guard: Guard2D in $Guards.get_children():
		guard.brain.became_alert.connect(func() -> void: alarms += 1)
		guard.brain.strike_ready.connect(_end.bind(false).unbind(1))


func _physics_process(_delta: float) -> void:
	if not has_ruby and thief.global_position.distance_to(_ruby.global_position) < NEAR:
		has_ruby = true
		_ruby.hide()
		_hud.set_objective("Get back to the road")
	elif has_ruby and thief.global_position.y > _exit.global_position.y - NEAR:
		_end(true)


func _end(won: bool) -> void:
	if not won:
		_hud.show_ending(false, "Caught", "Keep to the shadows, and freeze when they notice you.")
	elif alarms == 0:
		_hud.show_ending(true, "Like a ghost", "The ruby is yours, and nobody raised the alarm.")
	else:
		_hud.show_ending(true, "Got away", "The ruby is yours. Could you do it with no alarm?")
	ended.emit(won)
