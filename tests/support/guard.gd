extends RefCounted
## A whole guard, built as a user would build one, which records every signal of its three nodes.

var body
var sensor
var awareness
var brain
## [name, arguments, physics tick] for each signal, in order.
var records = []


func _init(given_body = null):
	body = given_body
	if not body:
		body = CharacterBody3D.new()
		var collider = CollisionShape3D.new()
		collider.shape = CapsuleShape3D.new()
		collider.shape.radius = 0.35
		collider.shape.height = 1.8
		collider.position.y = 0.9
		body.add_child(collider)
	body.name = "Guard"
	var twin = "2D" if body is Node2D else ""
	sensor = ClassDB.instantiate("PerceptionSensor" + twin)
	awareness = ClassDB.instantiate("AwarenessComponent" + twin)
	brain = ClassDB.instantiate("StealthBrain" + twin)
	if not twin:
		sensor.position.y = 1.6
	for node in [sensor, awareness, brain]:
		body.add_child(node, true)
		for declared in ClassDB.class_get_signal_list(node.get_class(), true):
			var recorder = [_record_0, _record_1, null, _record_3][declared.args.size()]
			node.connect(declared.name, recorder.bind(declared.name))


func count(signal_name):
	return arguments_of(signal_name).size()


func arguments_of(signal_name):
	return records.filter(func(it): return it[0] == signal_name).map(func(it): return it[1])


## The first argument of each emission.
func values_of(signal_name):
	return arguments_of(signal_name).map(func(it): return it[0])


func states():
	return arguments_of("state_changed").map(func(it): return it[1])


func reasons():
	return arguments_of("state_changed").map(func(it): return String(it[2]))


func words_of(signal_name):
	return values_of(signal_name).map(func(it): return String(it))


func log_text():
	return "\n".join(brain.get_decision_log())


func _record_0(signal_name):
	records.append([signal_name, [], Engine.get_physics_frames()])


func _record_1(value, signal_name):
	records.append([signal_name, [value], Engine.get_physics_frames()])


func _record_3(first, second, third, signal_name):
	records.append([signal_name, [first, second, third], Engine.get_physics_frames()])
