extends "task.gd"
## A condition that reads one of Wary's values, and one of the game's own.


func tick(brain: StealthBrain) -> Status:
	var state: int = brain.get_blackboard().get_value(&"state")
	var is_sure: bool = state in [StealthBrain.ALERT, StealthBrain.SEARCHING]
	var answer: bool = is_sure and not brain.get_faction_blackboard().has_value(&"alarm_raised")
	# This shows in the guard's decision log, among Wary's own questions.
	brain.log_question("Should I raise the alarm?", answer)
	return Status.SUCCESS if answer else Status.FAILURE
