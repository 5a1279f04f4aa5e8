extends "res://support/test_case.gd"
## A test case with builders for the scenes that most tests need.
##
## Unless a test says otherwise, a guard stands at the origin facing -Z with its eyes at 1.6 m,
## and a player is 1.8 m tall, fully lit, silent, and counts as walking.

const Guard = preload("res://support/guard.gd")
const Player = preload("res://support/player.gd")
const UNAWARE = StealthBrain.UNAWARE
const SUSPICIOUS = StealthBrain.SUSPICIOUS
const ALERT = StealthBrain.ALERT
const SEARCHING = StealthBrain.SEARCHING
const TICK = 1.0 / 60.0
const LOOK = 0.1


## `body` is a CharacterBody3D with a capsule unless another node is given.
func add_guard(at = Vector3.ZERO, body = null, parent = self):
	var guard = Guard.new(body)
	guard.body.position = at
	parent.add_child(guard.body, true)
	# Nothing else holds it, and its records must last as long as its nodes.
	guard.body.set_meta("guard", guard)
	return guard


func add_player(at = Vector3(0, 0, -8), parent = self):
	var player = Player.new()
	player.position = at
	parent.add_child(player, true)
	return player


## A crowd's worth of idle sensors, which must change nothing.
func add_bystanders(parent = self):
	var sensors = range(65).map(func(_index): return PerceptionSensor.new())
	for sensor in sensors:
		sensor.enabled = false
		parent.add_child(sensor, true)
	return sensors


## `at` is the middle of the box.
func add_box(at, size, box_name = "Wall", body = null, parent = self):
	body = body if body else StaticBody3D.new()
	body.name = box_name
	body.position = at
	var collider = CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = size
	body.add_child(collider)
	parent.add_child(body, true)
	return body


## Across the guard's view, `z` along it.
func add_wall(z = -4.0, width = 10.0):
	return add_box(Vector3(0, 2, z), Vector3(width, 4, 0.4))


func add_floor(at = Vector3.ZERO, size = 200.0):
	return add_box(at + Vector3(0, -0.5, 0), Vector3(size, 1, size), "Floor")


## Bakes a navigation mesh from the static bodies that are in the test now.
func add_navigation(agent_radius = 0.5):
	var mesh = NavigationMesh.new()
	mesh.agent_radius = agent_radius
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	var geometry = NavigationMeshSourceGeometryData3D.new()
	NavigationServer3D.parse_source_geometry_data(mesh, geometry, self)
	NavigationServer3D.bake_from_source_geometry_data(mesh, geometry)
	var region = NavigationRegion3D.new()
	region.navigation_mesh = mesh
	add_child(region)
	return region


func add_route(points):
	var route = StealthRoute.new()
	for point in points:
		var marker = Marker3D.new()
		marker.position = point
		route.add_child(marker)
	add_child(route)
	return route


## Long enough for every sensor to have looked, and for its signals to have arrived.
func one_look():
	await seconds(LOOK + 2 * TICK)


func sees(guard, player):
	await one_look()
	return guard.sensor.can_see(player)


## Points a second from an empty meter, with no delay for distance.
func fill_rate(guard):
	guard.awareness.distance_delay = 0
	await seconds(0.25)
	var before = guard.awareness.awareness
	await seconds(0.5)
	return (guard.awareness.awareness - before) / 0.5


func until_state(guard, state, limit_seconds):
	return await until(func(): return guard.brain.state == state, limit_seconds)
