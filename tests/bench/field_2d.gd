extends Node2D
## field.gd seen from above: the same boxes, targets and guards, at 32 pixels a metre.

const Field = preload("res://bench/field.gd")
const PlainSensor = preload("res://bench/plain_sensor_2d.gd")
const METRE = 32.0

var targets: Array[Node2D] = []
var guards: Array[Node2D] = []
var sensors: Array[Node2D] = []
var _facings: PackedFloat32Array = []
var _crowded: bool
var _clock: float = 0.0


func _init(contender, crowded, guard_count):
	_crowded = crowded
	var plan = Field.new("nothing", crowded, guard_count)
	for footprint in plan.footprints:
		var shape = RectangleShape2D.new()
		shape.size = footprint.size * METRE
		_add_body(StaticBody2D.new(), shape).position = footprint.get_center() * METRE
	for target in plan.targets:
		var shape = CircleShape2D.new()
		shape.radius = 0.35 * METRE
		targets.append(_add_body(CharacterBody2D.new(), shape))
		targets[-1].collision_layer = 2
		if contender == "wary":
			targets[-1].add_child(StealthTarget2D.new())
	for guard in plan.guards:
		_facings.append(-guard.rotation.y - PI / 2)
		_add_guard(contender, Vector2(guard.position.x, guard.position.z) * METRE)
	plan.free()
	_physics_process(0.0)


func _physics_process(delta: float) -> void:
	_clock += delta
	for index: int in targets.size():
		var radius: float = 3.0 if _crowded else 20.0 + 15.0 * index
		var angle: float = index * TAU / 4 + _clock * 4.0 / radius
		targets[index].position = Vector2.from_angle(angle) * radius * METRE
	for index: int in guards.size():
		guards[index].rotation = _facings[index] - sin(_clock + index) * PI / 6


func count_sightings():
	var count = 0
	for sensor in sensors:
		var is_wary = sensor is PerceptionSensor2D
		count += sensor.get_visible_targets().size() if is_wary else sensor.in_sight
	return count


func _add_guard(contender, at):
	var guard = Node2D.new()
	var eyes = PerceptionSensor2D.new() if contender == "wary" else Node2D.new()
	guard.position = at
	guard.add_child(eyes)
	if contender == "wary":
		guard.add_child(AwarenessComponent2D.new())
		guard.add_child(StealthBrain2D.new())
	elif contender == "plain_10hz":
		eyes.set_script(PlainSensor)
		eyes.targets = targets
		eyes.ticks_waited = guards.size() % PlainSensor.TICKS_BETWEEN_LOOKS
	if contender != "nothing":
		sensors.append(eyes)
	guards.append(guard)
	add_child(guard)


func _add_body(body, shape):
	var collider = CollisionShape2D.new()
	collider.shape = shape
	body.add_child(collider)
	add_child(body)
	return body
