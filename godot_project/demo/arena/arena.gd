class_name Arena
extends Node3D
## A graveyard in which to meet the other kinds of enemy.

@onready var thief: Thief = $Thief
@onready var companion: CharacterBody3D = $Companion
@onready var hud: Hud = $Hud


func _ready() -> void:
	hud.set_objective("Cross the graveyard to the north gate", $Exit)


func catch_thief() -> void:
	hud.show_ending(false, "Overrun", "A stone draws the horde away.")


func _on_exit_body_entered(body: Node3D) -> void:
	if body == thief:
		hud.show_ending(true, "Out alive", "The dead can keep their graveyard.")
