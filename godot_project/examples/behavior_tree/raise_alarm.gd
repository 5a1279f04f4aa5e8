extends "task.gd"
## An action that sends the guard running to the alarm. Its own chase goes on afterwards.

const REACH: float = 1.2

@export var guard: Node3D
@export var alarm: Node3D
@export var beacon: Node3D

var _faction_board: StealthBlackboard


# A faction's own values outlast the scene.
func _exit_tree() -> void:
	if _faction_board:
		_faction_board.erase_value(&"alarm_raised")


func tick(brain: StealthBrain) -> Status:
	if (alarm.global_position - guard.global_position).slide(Vector3.UP).length() > REACH:
		brain.go_to(alarm.global_position, true)
		return Status.RUNNING
	brain.cancel_order()
	_faction_board = brain.get_faction_blackboard()
	_faction_board.set_value(&"alarm_raised", true)
	brain.log_decision("Raised the alarm")
	beacon.show()
	return Status.SUCCESS
