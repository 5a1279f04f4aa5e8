class_name Monster
extends Guard
## An enemy that takes its whole character from one of Wary's presets.

@export_enum("horde", "ambusher", "screamer", "stalker") var preset: String = "horde"
## Replaces the preset's, so that nothing sees the thief from off the screen.
@export_range(0.0, 30.0, 0.5, "suffix:m") var sight_range: float = 11.0
## Replaces the preset's, so that the thief can creep up from behind.
@export_range(0.0, 5.0, 0.1, "suffix:m") var close_range: float = 1.5


func _ready() -> void:
	StealthProfile.preset(preset).apply_to(self)
	super()
	sensor.sight_range = sight_range
	sensor.close_range = close_range
