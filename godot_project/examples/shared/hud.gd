extends CanvasLayer
## Says what an example is about, and shows one guard's state.

const STATE_NAMES: Dictionary[int, String] = {
	StealthBrain.UNAWARE: "Unaware",
	StealthBrain.SUSPICIOUS: "Suspicious",
	StealthBrain.ALERT: "Alert",
	StealthBrain.SEARCHING: "Searching",
}

@export var title: String
@export_multiline var about: String
@export var brain: StealthBrain


func _ready() -> void:
	%Title.text = title
	%About.text = about
	%Status.visible = brain != null


func _process(_delta: float) -> void:
	if brain:
		%State.text = STATE_NAMES[brain.state]
		%Awareness.value = brain.get_blackboard().get_value(&"awareness")
