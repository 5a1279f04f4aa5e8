extends "res://support/flat_case.gd"
## Follows docs/tutorial-2d.md, and checks that the level does what the page says.

const SCENES = "res://addons/wary/scenes/"

var enemy
var player
var brain


func test_the_guard_patrols_past_the_hidden_player_and_catches_one_in_the_open():
	_follow_the_steps()
	var caught = record(brain.strike_ready)
	await until(func(): return enemy.position.x < -180, 15)
	await until(func(): return enemy.position.x > -60, 15)
	check_equal(brain.explain_state(), "", "its state has never changed")
	player.position = Vector2(120, -60)
	await until(func(): return player in caught, 8)


func test_the_guard_searches_behind_the_wall():
	_follow_the_steps()
	await seconds(1)
	player.position = Vector2(-20, 40)
	await until(func(): return brain.state == ALERT, 6)
	player.position = Vector2(0, 160)
	await until(func(): return brain.state == SEARCHING, 4.5)
	await until(func(): return brain.state == ALERT, 30)


func _follow_the_steps():
	var mesh = NavigationPolygon.new()
	mesh.add_outline(
		[Vector2(-600, -400), Vector2(600, -400), Vector2(600, 400), Vector2(-600, 400)]
	)
	mesh.agent_radius = 16
	var region = add("NavigationRegion2D", {navigation_polygon = mesh})
	add_shape(add("StaticBody2D", {position = Vector2(0, 100)}, region), Vector2(256, 32))
	region.bake_navigation_polygon(false)

	enemy = load(SCENES + "enemy_2d.tscn").instantiate()
	player = load(SCENES + "player_2d.tscn").instantiate()
	enemy.position = Vector2(200, -60)
	player.position = Vector2(0, 160)
	StealthProfile.preset("veteran").apply_to(enemy)
	enemy.get_node("PerceptionSensor2D").sight_range = 10
	brain = enemy.get_node("StealthBrain2D")
	brain.random_seed = 1
	brain.route = add("StealthRoute2D")
	for x in [-200, 200]:
		add("Marker2D", {position = Vector2(x, -60)}, brain.route)
	[enemy, player].map(level.add_child)
