class_name Heist
extends Node3D
## The rules of the heist: take the key, then the ruby, then reach the cart.

signal ended(won: bool)

## What to do about the most dangerous state that any guard is in, most dangerous first.
const TIPS: Dictionary[int, String] = {
	StealthBrain.ALERT: "Run! You are faster. Get out of sight, then go quiet.",
	StealthBrain.SEARCHING: "They follow the way you ran, and open lockers. Double back.",
	StealthBrain.SUSPICIOUS: "They are not sure yet. Crouch, freeze or get behind something.",
}
## Shown in turn while all is calm.
const CALM_TIPS: Array[String] = [
	"Their cones shrink when you crouch, stand still or keep to the dark.",
	"Crouch, and your steps and doors are quiet, and hedges and crates hide you.",
	"Throw a stone, and whoever is nearest will go and look. A third puts them on edge.",
	"Creep up behind a guard to take him down. Drag him into a locker or a dark corner.",
	"The servant upstairs runs for the bell if he sees you. Its rope can be cut.",
	"Wall switches put out the lamps. The vault's is in the study, to its west.",
]
const TIP_SECONDS: float = 10.0

var brains: Array[StealthBrain] = []
## How many times the house has gone from calm to a hunt.
var alarms: int = 0
var has_loot: bool = false
var is_over: bool = false

var _seconds: float = 0.0
var _is_hunt_on: bool = false

@onready var thief: Thief = $Thief
@onready var hud: Hud = $Hud
@onready var _loot: Loot = $Interactive/Loot
@onready var _exit: Area3D = $Exit
@onready var _beacon: Node3D = $Exit/Beacon


func _ready() -> void:
	_loot.is_locked = true
	hud.set_objective("Take the key from the captain's room, upstairs", $Interactive/Key)
	brains.assign($Guards.find_children("*", "StealthBrain"))
	for brain: StealthBrain in brains:
		if brain.get_parent() is Guard:
			brain.strike_ready.connect(catch_thief.unbind(1))
			for locker: Locker in find_children("*", "Locker"):
				brain.target_unreachable.connect(locker.open_for.bind(brain.get_parent()).unbind(1))


func _physics_process(delta: float) -> void:
	_seconds += delta
	hud.set_tip(_choose_tip())
	var is_hunt_on: bool = is_anyone(StealthBrain.ALERT) or is_anyone(StealthBrain.SEARCHING)
	if is_hunt_on and not _is_hunt_on:
		alarms += 1
	_is_hunt_on = is_hunt_on
	if has_loot and _exit.overlaps_body(thief):
		if alarms == 0 and _count_down() > 0:
			_end(true, "Lights out", "The ruby is yours. Could you touch nobody?")
		elif alarms == 0:
			_end(true, "Like a ghost", "The ruby is yours, and nobody raised the alarm.")
		else:
			_end(true, "Got away", "The ruby is yours. Could you do it with no alarm?")


## Whether any guard or camera is in this state.
func is_anyone(state: int) -> bool:
	return brains.any(func(it: StealthBrain) -> bool: return it.state == state)


func catch_thief() -> void:
	_end(false, "Caught", "Keep to the shadows, and freeze when they notice you.")


func _choose_tip() -> String:
	for state: int in TIPS:
		if is_anyone(state):
			return TIPS[state]
	return CALM_TIPS[floori(_seconds / TIP_SECONDS) % CALM_TIPS.size()]


func _on_key_taken() -> void:
	_loot.is_locked = false
	hud.set_objective("Steal the ruby from the vault", _loot)


func _on_loot_taken() -> void:
	has_loot = true
	_beacon.show()
	hud.set_objective("Get back to the cart", _exit)


func _count_down() -> int:
	return brains.filter(func(it: StealthBrain) -> bool: return it.is_knocked_out()).size()


func _end(won: bool, title: String, verdict: String) -> void:
	if is_over:
		return
	is_over = true
	var down: int = _count_down()
	var time: String = "%d:%02d" % [floori(_seconds / 60.0), int(_seconds) % 60]
	var score: String = "Time %s    Alarms %d    Guards taken down %d" % [time, alarms, down]
	hud.show_ending(won, title, verdict + "\n" + score)
	ended.emit(won)
