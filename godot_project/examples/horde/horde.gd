extends Node3D
## Spawns a horde from one scene and one preset, and lures it with a noise.

const SPACING: float = 1.3
const ROWS: int = 6

@export var walker: PackedScene
@export_range(1, 48) var count: int = 24


func _ready() -> void:
	var profile: StealthProfile = StealthProfile.preset("horde")
	for index: int in count:
		var enemy: Node3D = walker.instantiate()
		profile.apply_to(enemy)
		# A profile only fills in the properties, so any of them can be changed afterwards.
		enemy.get_node(^"PerceptionSensor").sight_range = 6.0
		enemy.get_node(^"StealthBrain").wander_radius = 3.0
		enemy.position = Vector3(floorf(index / float(ROWS)), 0.0, index % ROWS) * SPACING
		enemy.rotation.y = index
		$Horde.add_child(enemy, true)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_accept"):
		StealthServer.make_noise($Lure, 30.0)
