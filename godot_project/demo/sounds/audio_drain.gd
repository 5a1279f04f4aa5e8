extends Node
## Godot reports a leak if it quits before its audio thread has let go of the sounds that were
## playing. As a scene's first child this node is freed after every player, and waits for that.

const WAIT_MSEC: int = 150


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		OS.delay_msec(WAIT_MSEC)
