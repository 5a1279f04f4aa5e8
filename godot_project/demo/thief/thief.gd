class_name Thief
extends CharacterBody3D
## The player. PlayerInput fills in the plain fields below; disable it and a script can play.

signal crouch_changed(crouching: bool)
signal hidden_changed(is_hidden: bool)
## A thrown stone has hit something.
signal landed(point: Vector3)
## What Interact would do now, or an empty string.
signal prompt_changed(prompt: String)

const STANDING_HEIGHT: float = 1.8
const CROUCHED_HEIGHT: float = 1.0
const ACCELERATION: float = 28.0
const STRIDE: float = 0.6
const GESTURE_TIME: float = 0.3

@export var sneak_speed: float = 2.5
@export var crouch_speed: float = 1.7
@export var run_speed: float = 4.8

## Where to go, as world X and Z, up to length 1.
var move_input: Vector2 = Vector2.ZERO
## Running stands him up.
var running: bool = false
var crouching: bool = false:
	set = _set_crouching
## Shows the arc of a throw at [member aim_point].
var aiming: bool = false
var aim_point: Vector3 = Vector3.ZERO
var is_hidden: bool = false
## What he is dragging, which keeps him to a creep.
var body: Body

var _prompt: String = ""
var _gesture_left: float = 0.0
var _walked: float = 0.0

@onready var figure: Figure = $Figure
@onready var target: StealthTarget = $StealthTarget
@onready var _collider: CollisionShape3D = $CollisionShape3D
@onready var _thrower: Thrower = $Thrower
@onready var _footsteps: AudioStreamPlayer3D = $Footsteps


func _physics_process(delta: float) -> void:
	if not is_hidden:
		_move(delta)
		_animate(delta)
	if body:
		body.trail(global_position)
	_thrower.preview(aiming and not is_hidden, aim_point)
	var prompt: String = get_prompt()
	if prompt != _prompt:
		_prompt = prompt
		prompt_changed.emit(prompt)


## What Interact would do now, or an empty string.
func get_prompt() -> String:
	var nearest: Interactable = get_interactable()
	if body:
		return "Hide the body" if nearest else "Drop the body"
	return nearest.prompt if nearest else ""


## Uses the nearest thing in reach. Returns false if there is none.
func interact() -> bool:
	var nearest: Interactable = get_interactable()
	if nearest:
		_gesture_towards(nearest.global_position)
		nearest.use(self)
	elif body:
		body.drop()
		body = null
		return true
	return nearest != null


## Returns false while he is hidden or his last stone is still in the air.
func throw_stone(at: Vector3) -> bool:
	if is_hidden or not _thrower.throw(at):
		return false
	_gesture_towards(at)
	return true


func get_interactable() -> Interactable:
	var nearest: Interactable = null
	var shortest: float = INF
	for candidate: Interactable in get_tree().get_nodes_in_group(Interactable.GROUP):
		if (is_hidden or body) and candidate.owner is not Locker:
			continue
		var distance: float = global_position.distance_to(candidate.global_position)
		if distance < shortest and candidate.is_in_reach(global_position) and _can_touch(candidate):
			nearest = candidate
			shortest = distance
	return nearest


func hide_at(point: Vector3) -> void:
	_set_hidden(true, point)


func come_out(point: Vector3) -> void:
	_set_hidden(false, point)


func _move(delta: float) -> void:
	var speed: float = crouch_speed if crouching or body else sneak_speed
	if running and not body and move_input != Vector2.ZERO:
		crouching = false
		speed = run_speed
	var wish: Vector2 = move_input.limit_length() * speed
	var flat: Vector2 = Vector2(velocity.x, velocity.z).move_toward(wish, ACCELERATION * delta)
	velocity = Vector3(flat.x, velocity.y, flat.y) + get_gravity() * delta
	move_and_slide()


func _animate(delta: float) -> void:
	var facing: Vector3 = Vector3(move_input.x, 0.0, move_input.y)
	if aiming:
		facing = aim_point - global_position
	_gesture_left -= delta
	if _gesture_left <= 0.0:
		_face(facing, 1.0 - exp(-14.0 * delta))
		figure.travel(&"crouch" if crouching else &"stand")
	_walked += figure.speed * delta
	if _walked > STRIDE + figure.speed * 0.17:
		_walked = 0.0
		_footsteps.volume_db = -26.0 if crouching else figure.speed * 4.0 - 24.0
		_footsteps.play()


func _face(direction: Vector3, weight: float) -> void:
	if not direction.slide(Vector3.UP).is_zero_approx():
		var yaw: float = atan2(-direction.x, -direction.z)
		figure.global_rotation.y = lerp_angle(figure.global_rotation.y, yaw, weight)


func _gesture_towards(point: Vector3) -> void:
	_face(point - global_position, 1.0)
	_gesture_left = GESTURE_TIME
	figure.travel(&"crouch_reach" if crouching else &"reach")


func _can_touch(thing: Interactable) -> bool:
	var query: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(
		global_position + Vector3.UP * 1.3, thing.global_position, Thrower.WORLD_LAYER
	)
	var blocker: Node = get_world_3d().direct_space_state.intersect_ray(query).get("collider")
	return blocker == null or blocker == thing.owner or blocker.owner == thing.owner


func _set_crouching(value: bool) -> void:
	if value == crouching:
		return
	crouching = value
	if not is_node_ready():
		await ready
	var capsule: CapsuleShape3D = _collider.shape
	capsule.height = CROUCHED_HEIGHT if crouching else STANDING_HEIGHT
	_collider.position.y = capsule.height / 2.0
	crouch_changed.emit(crouching)


func _set_hidden(value: bool, point: Vector3) -> void:
	is_hidden = value
	figure.visible = not is_hidden
	velocity = Vector3.ZERO
	global_position = point
	reset_physics_interpolation()
	hidden_changed.emit(is_hidden)


func _on_stone_landed(point: Vector3) -> void:
	# With no source it is nobody's noise, which draws guards without giving him away.
	StealthServer.make_noise_at(null, point, StealthServer.get_noise_radius(&"stone"), &"stone")
	landed.emit(point)
