extends "res://support/walking_case.gd"
## A guard whose parts are replaced stays one guard.

const WAYS = ["free", "queue_free", "remove_child"]


func test_a_new_part_of_any_kind_takes_over_from_the_old_one():
	add_ground()
	var player = add_player()
	for type in ["PerceptionSensor", "AwarenessComponent", "StealthBrain", "StealthMover"]:
		for way in WAYS:
			for is_added_first in [false, true]:
				var body = add_walker().body
				await ticks(3)
				var old = _part(body, type)
				var new = ClassDB.instantiate(type)
				new.set("position", Vector3.UP * 1.6)
				if is_added_first:
					body.add_child(new)
					await ticks(3)
				_take_away(old, way)
				if not is_added_first:
					body.add_child(new)
				await until(func(): return body.position.distance_to(player.position) < 2, 6)
				check_equal(_part(body, "StealthBrain").state, ALERT, "%s, %s" % [type, way])
				body.free()
				if is_instance_valid(old):
					old.free()


func test_a_guard_has_the_faction_of_its_first_sensor_in_the_tree():
	var guard = add_guard()
	await ticks(1)
	var other = PerceptionSensor.new()
	other.faction = &"police"
	guard.body.add_child(other)
	check_equal(guard.brain.get_faction(), &"enemies")
	guard.body.remove_child(other)
	guard.body.get_child(0).add_sibling(other)
	guard.body.move_child(other, 0)
	check_equal(guard.brain.get_faction(), &"police")
	check_equal(guard.brain.get_faction_blackboard().guard_count, 1)


func test_a_guard_that_loses_its_sensor_keeps_its_faction():
	for way in WAYS:
		var guards = [add_guard(), add_guard(Vector3(3, 0, 0)), add_guard(Vector3(6, 0, 0))]
		guards[0].sensor.faction = &"police"
		guards[1].sensor.faction = &"police"
		await ticks(1)
		_take_away(guards[0].sensor, way)
		await ticks(2)
		guards[0].brain.report_damage(null)
		await ticks(2)
		check_equal(guards[0].brain.get_faction(), &"police", way)
		check_equal([guards[1].brain.state, guards[2].brain.state], [SUSPICIOUS, UNAWARE], way)
		if is_instance_valid(guards[0].sensor):
			guards[0].sensor.free()
		guards.map(func(guard): guard.body.free())


func test_a_target_whose_collider_is_replaced_has_the_new_height():
	var guard = add_guard()
	add_box(Vector3(0, 0.6, -7), Vector3(4, 1.2, 0.2))
	var player = add_player()
	await one_look()
	check(guard.sensor.can_see(player))
	var low = CollisionShape3D.new()
	low.shape = SphereShape3D.new()
	low.position.y = 0.5
	player.collider.free()
	player.add_child(low)
	await one_look()
	check(not guard.sensor.can_see(player))


func _part(body, type):
	return body.find_children("*", type, false, false)[-1]


func _take_away(part, way):
	if way == "remove_child":
		part.get_parent().remove_child(part)
	elif way == "free":
		part.free()
	else:
		part.queue_free()
