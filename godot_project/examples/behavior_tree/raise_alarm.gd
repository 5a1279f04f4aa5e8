extends "task.gd"
## An action that borrows the guard from its StealthMover, runs to the alarm and hands it back.

const SPEED: float = 4.5
const REACH: float = 1.2

@export var guard: CharacterBody3D
@export var mover: StealthMover
@export var alarm: Node3D
@export var beacon: Node3D

var _faction_board: StealthBlackboard


# A faction's own values outlast the scene.
func _exit_tree() -> void:
	if _faction_board:
		_faction_board.erase_value(&"alarm_raised")


func tick(brain: StealthBrain) -> Status:
	var way: Vector3 = (alarm.global_position - guard.global_position).slide(Vector3.UP)
	mover.enabled = way.length() < REACH
	if not mover.enabled:
		guard.look_at(guard.global_position + way)
		guard.velocity = way.normalized() * SPEED
		guard.move_and_slide()
		return Status.RUNNING
	_faction_board = brain.get_faction_blackboard()
	_faction_board.set_value(&"alarm_raised", true)
	brain.log_decision("Raised the alarm")
	beacon.show()
	return Status.SUCCESS
