extends CharacterBody2D
## plain_walker.gd in 2D.

const Sensor = preload("res://bench/plain_sensor_2d.gd")
const METRE: float = 32.0

var _agent: NavigationAgent2D = NavigationAgent2D.new()
var _stops: Array
var _speed: float = 1.5 * METRE


func start(stops: Array, targets: Array, index: int) -> void:
	_stops = stops
	var eyes: Sensor = Sensor.new()
	eyes.targets.assign(targets)
	eyes.ticks_waited = index % Sensor.TICKS_BETWEEN_LOOKS
	_agent.avoidance_enabled = true
	_agent.radius = 0.4 * METRE
	_agent.neighbor_distance = 4.0 * METRE
	_agent.max_neighbors = 6
	_agent.max_speed = 4.0 * METRE
	_agent.velocity_computed.connect(_walk)
	[eyes, _agent].map(add_child)
	set_physics_process(true)


func report_damage(attacker: Node2D) -> void:
	_stops = []
	_speed = 4.0 * METRE
	_agent.target_position = attacker.global_position


func _physics_process(_delta: float) -> void:
	if _stops and _agent.is_navigation_finished():
		_stops.append(_stops.pop_front())
		_agent.target_position = _stops[0]
	_agent.velocity = global_position.direction_to(_agent.get_next_path_position()) * _speed


func _walk(safe: Vector2) -> void:
	velocity = safe
	move_and_slide()
	if not safe.is_zero_approx():
		rotation = rotate_toward(rotation, safe.angle(), 0.1)
