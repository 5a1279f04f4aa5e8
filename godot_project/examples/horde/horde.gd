extends Node3D
## Spawns a horde from one scene and one preset, calls it through a building, and shows the cost.

const SPACING: float = 0.8
const ROWS: int = 47
const TICK_MONITOR: StringName = &"Wary/Tick (ms)"

@export var walker: PackedScene
@export_range(1, 1200) var count: int = 1000

var _calls: int = 0
var _milliseconds: float = 0.0


func _ready() -> void:
	var profile: StealthProfile = StealthProfile.preset("horde")
	for index: int in count:
		var enemy: Node3D = walker.instantiate()
		profile.apply_to(enemy)
		# A profile only fills in the properties, so any of them can be changed afterwards.
		enemy.get_node(^"PerceptionSensor").sight_range = 8.0
		enemy.get_node(^"StealthBrain").wander_radius = 3.0
		enemy.get_node(^"StealthMover").run_speed = 3.2 + index % 7 * 0.2
		enemy.name = "Walker%d" % index
		enemy.position = Vector3(floorf(index / float(ROWS)), 0.0, index % ROWS) * SPACING
		enemy.rotation.y = index
		$Horde.add_child(enemy)
	$Figures.build()


func _physics_process(_delta: float) -> void:
	if Performance.has_custom_monitor(TICK_MONITOR):
		_milliseconds = lerpf(_milliseconds, Performance.get_custom_monitor(TICK_MONITOR), 0.03)
	$Hud/Cost.text = "%d enemies think and walk in %.1f ms a tick" % [count, _milliseconds]


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_accept"):
		call_horde()


func call_horde() -> void:
	var lure: Node3D = $Building/Lures.get_child(_calls % 2)
	StealthServer.raise_alarm(&"enemies", lure.global_position, 100.0)
	_calls += 1
