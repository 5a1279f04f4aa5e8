class_name Arena
extends Node3D
## A graveyard in which to meet the other kinds of enemy.

const TIP: String = (
	"The horde rushes to any noise. The ambusher hides and pounces. "
	+ "The screamer calls them all. The stalker sticks to its prey."
)

@onready var thief: Thief = $Thief
@onready var companion: CharacterBody3D = $Companion
@onready var hud: Hud = $Hud


func _ready() -> void:
	hud.set_objective("Cross the graveyard to the north gate", $Exit)
	hud.set_tip(TIP)
	for monster: Monster in $Enemies.get_children():
		monster.brain.strike_ready.connect(_on_strike_ready.bind(monster))


func catch_thief() -> void:
	hud.show_ending(false, "Overrun", "A stone draws the horde away.")


func _on_strike_ready(target: Node3D, monster: Monster) -> void:
	monster.brain.report_damage_dealt(target)
	if target == thief:
		catch_thief()
	else:
		hud.show_subtitle("They're on me! Keep going!", 2.0)


func _on_exit_body_entered(body: Node3D) -> void:
	if body == thief:
		hud.show_ending(true, "Out alive", "The dead can keep their graveyard.")
