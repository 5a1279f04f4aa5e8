extends CharacterBody3D
## The walking rival: plain_sensor.gd, a NavigationAgent3D with avoidance, and move_and_slide().

const Sensor = preload("res://bench/plain_sensor.gd")

var _agent: NavigationAgent3D = NavigationAgent3D.new()
var _stops: Array
var _speed: float = 1.5


func start(stops: Array, targets: Array, index: int) -> void:
	_stops = stops
	var eyes: Sensor = Sensor.new()
	eyes.targets.assign(targets)
	eyes.ticks_waited = index % Sensor.TICKS_BETWEEN_LOOKS
	eyes.position.y = 1.6
	_agent.avoidance_enabled = true
	_agent.radius = 0.4
	_agent.neighbor_distance = 4.0
	_agent.max_neighbors = 6
	_agent.max_speed = 4.0
	_agent.velocity_computed.connect(_walk)
	[eyes, _agent].map(add_child)
	set_physics_process(true)


func report_damage(attacker: Node3D) -> void:
	_stops = []
	_speed = 4.0
	_agent.target_position = attacker.global_position


func _physics_process(_delta: float) -> void:
	if _stops and _agent.is_navigation_finished():
		_stops.append(_stops.pop_front())
		_agent.target_position = _stops[0]
	var way: Vector3 = _agent.get_next_path_position() - global_position
	_agent.velocity = Vector3(way.x, 0, way.z).normalized() * _speed


func _walk(safe: Vector3) -> void:
	var fall: float = 0.0 if is_on_floor() else velocity.y - 9.8 * get_physics_process_delta_time()
	velocity = Vector3(safe.x, fall, safe.z)
	move_and_slide()
	if not safe.is_zero_approx():
		rotation.y = rotate_toward(rotation.y, atan2(-safe.x, -safe.z), 0.1)
