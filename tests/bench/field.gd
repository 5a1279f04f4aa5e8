extends Node3D
## 500 boxes on 200 m square, four targets that run in circles, and guards that turn to and fro.
##
## Spread guards stand anywhere. Crowded ones ring the middle, with every target in range.

const PlainSensor = preload("res://bench/plain_sensor.gd")
const SIDE = 200.0

var targets: Array[Node3D] = []
var guards: Array[Node3D] = []
var sensors: Array[Node3D] = []
var footprints: Array[Rect2] = []
var _facings: PackedFloat32Array = []
var _crowded: bool
var _has_bodies: bool
var _clock: float = 0.0
var _random = RandomNumberGenerator.new()


## `contender` is "nothing", "plain_10hz" or "wary". The rival's rays leave out bodies' layer.
func _init(contender, crowded, guard_count, has_bodies = false):
	_crowded = crowded
	_has_bodies = has_bodies
	_random.seed = 1
	_add_box(AABB(Vector3(-SIDE / 2, -1, -SIDE / 2), Vector3(SIDE, 1, SIDE)))
	while footprints.size() < 500:
		var size = Vector3(
			_random.randf_range(1, 5), _random.randf_range(1, 3), _random.randf_range(1, 5)
		)
		var middle = _within(SIDE / 2)
		if middle.length() > 7:
			var corner = middle - Vector3(size.x, 0, size.z) / 2
			footprints.append(Rect2(corner.x, corner.z, size.x, size.z))
			_add_box(AABB(corner, size))
	for index in 4:
		_add_target(contender)
	for index in guard_count:
		_add_guard(contender)
	_physics_process(0.0)


func _physics_process(delta: float) -> void:
	_clock += delta
	for index: int in targets.size():
		var radius: float = 3.0 if _crowded else 20.0 + 15.0 * index
		var angle: float = index * TAU / 4 + _clock * 4.0 / radius
		targets[index].position = Vector3(cos(angle), 0, sin(angle)) * radius
	for index: int in guards.size():
		guards[index].rotation.y = _facings[index] + sin(_clock + index) * PI / 6


## How many pairs of guard and target are in sight, to show that the work was done.
func count_sightings():
	var count = 0
	for sensor in sensors:
		count += (
			sensor.get_visible_targets().size() if sensor is PerceptionSensor else sensor.in_sight
		)
	return count


func free_spot(reach, least = 0.0):
	while true:
		var spot = _within(reach)
		var is_taken = func(footprint):
			return footprint.grow(0.4).has_point(Vector2(spot.x, spot.z))
		var in_ring = least == 0.0 or spot.length() >= least and spot.length() <= reach
		if in_ring and not footprints.any(is_taken):
			return spot


func _within(reach):
	return Vector3(_random.randf_range(-reach, reach), 0, _random.randf_range(-reach, reach))


func _add_guard(contender):
	var guard = _new_character(4) if _has_bodies else Node3D.new()
	guard.position = free_spot(14, 4) if _crowded else free_spot(SIDE / 2)
	_facings.append(
		atan2(guard.position.x, guard.position.z) if _crowded else _random.randf() * TAU
	)
	guard.rotation.y = _facings[-1]
	var eyes = PerceptionSensor.new() if contender == "wary" else Node3D.new()
	eyes.position.y = 1.6
	guard.add_child(eyes)
	if contender == "wary":
		guard.add_child(AwarenessComponent.new())
		guard.add_child(StealthBrain.new())
	elif contender == "plain_10hz":
		eyes.set_script(PlainSensor)
		eyes.targets = targets
		eyes.ticks_waited = guards.size() % PlainSensor.TICKS_BETWEEN_LOOKS
	if contender != "nothing":
		sensors.append(eyes)
	guards.append(guard)
	add_child(guard)


func _new_character(layer):
	var character = CharacterBody3D.new()
	character.collision_layer = layer
	var collider = CollisionShape3D.new()
	collider.shape = CapsuleShape3D.new()
	collider.shape.radius = 0.35
	collider.shape.height = 1.8
	collider.position.y = 0.9
	character.add_child(collider)
	return character


func _add_target(contender):
	var target = _new_character(2)
	if contender == "wary":
		target.add_child(StealthTarget.new())
	targets.append(target)
	add_child(target)


func _add_box(bounds):
	var box = StaticBody3D.new()
	box.position = bounds.get_center()
	var collider = CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = bounds.size
	box.add_child(collider)
	add_child(box)
