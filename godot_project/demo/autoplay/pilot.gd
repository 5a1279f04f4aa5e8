class_name Pilot
extends RefCounted
## Plays the thief with the controls that a player has, and nothing else.

enum Pace { CREEP, WALK, RUN }

## The upper floor is this high, and north of this Z.
const UPSTAIRS: float = 2.7
const UPSTAIRS_FROM: float = -16.0
const NEAR_ENOUGH: float = 0.2
## Game seconds after which a step is given up.
const PATIENCE: float = 120.0

## The first step that could not be done, or an empty string. Later steps then do nothing.
var problem: String = ""

var _thief: Thief


func _init(thief: Thief) -> void:
	_thief = thief
	thief.get_node(^"PlayerInput").process_mode = Node.PROCESS_MODE_DISABLED


## Follows the navigation mesh to a point, given as world X and Z.
func go(x: float, z: float, pace: Pace = Pace.CREEP) -> void:
	var map: RID = _thief.get_world_3d().navigation_map
	await until(_has_mesh.bind(map), "find the navigation mesh")
	var goal: Vector3 = Vector3(x, UPSTAIRS if z < UPSTAIRS_FROM else 0.0, z)
	_thief.crouching = pace == Pace.CREEP
	_thief.running = pace == Pace.RUN
	for corner: Vector3 in NavigationServer3D.map_get_path(map, _thief.position, goal, true):
		await until(_steer_to.bind(corner), "reach %s" % corner)
	_thief.move_input = Vector2.ZERO


## Keeps to the places and times of a route from [method StealthLab.find_ghost_route].
func follow(route: Dictionary) -> void:
	var points: PackedVector3Array = route.points
	var times: PackedFloat32Array = route.times
	var time: float = 0.0
	for leg: int in range(1, points.size()):
		_thief.crouching = route.crouching[leg]
		var speed: float = _thief.crouch_speed if _thief.crouching else _thief.sneak_speed
		while time < times[leg]:
			var left: Vector3 = points[leg] - _thief.position
			var pace: Vector2 = Vector2(left.x, left.z) / maxf(times[leg] - time, 0.1)
			_thief.move_input = (pace / speed).limit_length()
			await _thief.get_tree().physics_frame
			time += _thief.get_physics_process_delta_time()
	_thief.move_input = Vector2.ZERO


## Creeps after a guard until he can be taken down, and does it.
func take_down(guard: Guard) -> void:
	_thief.crouching = true
	_thief.running = false
	var is_in_reach: Callable = func() -> bool:
		_steer_to(guard.position)
		return _thief.get_interactable() == guard.back
	await until(is_in_reach, "get behind %s" % guard.name)
	_thief.move_input = Vector2.ZERO
	use("Take down")


## Presses Interact, which must be offering this prompt.
func use(prompt: String) -> void:
	if _thief.get_prompt() == prompt:
		_thief.interact()
	elif problem.is_empty():
		problem = 'could not "%s" at %s' % [prompt, _thief.position]


func wait(seconds: float) -> void:
	var end: int = Engine.get_physics_frames() + roundi(seconds * Engine.physics_ticks_per_second)
	await until(func() -> bool: return Engine.get_physics_frames() >= end, "wait")


## Returns early once the level has ended, which pauses the tree.
func until(condition: Callable, step: String) -> void:
	var tree: SceneTree = _thief.get_tree()
	var ticks_left: int = roundi(PATIENCE * Engine.physics_ticks_per_second)
	while problem.is_empty() and not tree.paused and not condition.call():
		ticks_left -= 1
		if ticks_left == 0:
			problem = "could not %s from %s" % [step, _thief.position]
		await tree.physics_frame


func _has_mesh(map: RID) -> bool:
	return (
		NavigationServer3D.map_get_iteration_id(map) > 0
		and NavigationServer3D.map_get_closest_point_owner(map, _thief.position).is_valid()
	)


func _steer_to(point: Vector3) -> bool:
	var offset: Vector2 = Vector2(point.x - _thief.position.x, point.z - _thief.position.z)
	_thief.move_input = offset.normalized()
	return offset.length() < NEAR_ENOUGH
