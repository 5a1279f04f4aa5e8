class_name Heist
extends Node3D
## The rules of the heist: take the ruby, then reach the cart.

signal ended(won: bool)

var has_loot: bool = false
var is_over: bool = false

var _seconds: float = 0.0

@onready var thief: Thief = $Thief
@onready var hud: Hud = $Hud
@onready var _exit: Area3D = $Exit
@onready var _beacon: Node3D = $Exit/Beacon


func _ready() -> void:
	hud.set_objective("Steal the ruby from the vault", $Interactive/Loot)


func _physics_process(delta: float) -> void:
	_seconds += delta
	if has_loot and _exit.overlaps_body(thief):
		_end(true, "Clean away", "The ruby is yours.")


func catch_thief() -> void:
	_end(false, "Caught", "Keep to the shadows, and freeze when they notice you.")


func _on_loot_taken() -> void:
	has_loot = true
	_beacon.show()
	hud.set_objective("Get back to the cart", _exit)


func _end(won: bool, title: String, verdict: String) -> void:
	if is_over:
		return
	is_over = true
	var down: int = 0
	for guard: Node in $Guards.get_children():
		if guard is Guard and (guard as Guard).is_down:
			down += 1
	var time: String = "%d:%02d" % [floori(_seconds / 60.0), int(_seconds) % 60]
	hud.show_ending(won, title, "%s\nTime %s    Guards taken down %d" % [verdict, time, down])
	ended.emit(won)
