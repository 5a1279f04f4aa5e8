extends CharacterBody3D
## Plays a pose and a line for each of the brain's signals, which are connected in the Signals dock.
##
## A StealthCues node does the same with no script.

## What it says for each cue.
@export var lines: Dictionary[StringName, String]
@export var recordings: Dictionary[StringName, AudioStream]

@onready
var _poses: AnimationNodeStateMachinePlayback = $Figure/AnimationTree.get(&"parameters/playback")


# The state machine has a state named for each pose: relaxed, wary, combat and searching.
func _on_pose_changed(pose: StringName) -> void:
	_poses.travel(pose)


func _on_barked(cue: StringName) -> void:
	$Voice.stream = recordings.get(cue)
	$Voice.play()
	$Speech.text = lines.get(cue, "")
	$Speech.show()
	$Speech/Timer.start()
