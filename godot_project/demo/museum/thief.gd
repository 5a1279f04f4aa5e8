class_name Thief2D
extends CharacterBody2D
## The player. Whatever is in the group `usable` has `action_for` and `use`.

const Stone: PackedScene = preload("stone.tscn")
## Speeds and distances are in pixels.
const CROUCH_SPEED: float = 54.0
const WALK_SPEED: float = 84.0
const RUN_SPEED: float = 154.0
const REACH: float = 42.0
const THROW: float = 200.0

var facing: Vector2 = Vector2.UP
## What pressing `interact` would do now.
var action: String = ""

@onready var target: StealthTarget2D = $StealthTarget2D
@onready var _figure: Figure2D = $Figure


func _physics_process(delta: float) -> void:
	var wish: Vector2 = Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down")
	target.crouching = Input.is_action_pressed(&"crouch")
	var speed: float = RUN_SPEED if Input.is_action_pressed(&"run") else WALK_SPEED
	velocity = wish * (CROUCH_SPEED if target.crouching else speed)
	move_and_slide()
	facing = wish.normalized() if wish else facing
	_figure.pose(facing, get_real_velocity() * delta)
	_figure.scale.y = 0.72 if target.crouching else 1.0

	var thing: Node2D = _nearest_usable()
	action = thing.call(&"action_for", self) if thing else ""
	if thing and Input.is_action_just_pressed(&"interact"):
		thing.call(&"use", self)
	if Input.is_action_just_released(&"throw"):
		_throw()


func _nearest_usable() -> Node2D:
	var nearest: Node2D = null
	var least: float = REACH
	for thing: Node2D in get_tree().get_nodes_in_group(&"usable"):
		var gap: float = thing.global_position.distance_to(global_position)
		if gap < least and thing.call(&"action_for", self):
			nearest = thing
			least = gap
	return nearest


func _throw() -> void:
	var aim: Vector2 = Input.get_vector(&"aim_left", &"aim_right", &"aim_up", &"aim_down")
	var landing: Vector2 = global_position + (aim.normalized() if aim else facing) * THROW
	var ray: PhysicsRayQueryParameters2D = PhysicsRayQueryParameters2D.create(
		global_position, landing, 1
	)
	landing = get_world_2d().direct_space_state.intersect_ray(ray).get("position", landing)
	var stone: Node2D = Stone.instantiate()
	stone.position = position
	add_sibling(stone)
	stone.call(&"fly_to", landing.move_toward(global_position, 12.0))
