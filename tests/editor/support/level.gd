@tool
extends RefCounted
## Builds a small level with one of everything that has a gizmo.

const Guard = preload("res://support/guard.gd")


## The guard stands at the origin facing -Z, and the player 8 m in front of it.
static func build():
	var level = Node3D.new()
	add_box(level, "Floor", Vector3(0, -0.5, 0), Vector3(80, 1, 80))
	var guard = Guard.new()
	level.add_child(guard.body)
	guard.brain.route = add(level, StealthRoute.new(), "Route")
	for point in [Vector3(4, 0, 4), Vector3(10, 0, 4), Vector3(10, 0, -4)]:
		add(guard.brain.route, Marker3D.new(), "Point", point)
	var player = add(level, CharacterBody3D.new(), "Player", Vector3(0, 0, -8))
	var collider = add(player, CollisionShape3D.new(), "Collider", Vector3.UP)
	collider.shape = CapsuleShape3D.new()
	add(player, StealthTarget.new(), "StealthTarget")
	add(level, StealthCover.new(), "Cover", Vector3(-6, 0, 4))
	add(level, StealthLightZone.new(), "Zone", Vector3(-12, 1.5, 4))
	add(level, StealthLightProbe.new(), "Probe", Vector3(16, 1, 8))
	var lamp = add(level, OmniLight3D.new(), "Lamp", Vector3(16, 3, 8))
	lamp.light_energy = 8
	lamp.shadow_enabled = true
	var night = add(level, WorldEnvironment.new(), "Night")
	night.environment = Environment.new()
	night.environment.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
	return level


static func add(parent, node, title, at = Vector3.ZERO):
	node.name = title
	if node is Node3D:
		node.position = at
	parent.add_child(node, true)
	return node


static func add_box(parent, title, at, size):
	var body = add(parent, StaticBody3D.new(), title, at)
	var collider = add(body, CollisionShape3D.new(), "Collider")
	collider.shape = BoxShape3D.new()
	collider.shape.size = size
	return body
