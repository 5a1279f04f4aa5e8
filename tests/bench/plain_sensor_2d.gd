extends Node2D
## The rival in 2D: plain_sensor.gd, with rays to a target's centre and its two sides.

const TICKS_BETWEEN_LOOKS: int = 6
const SIGHT_RANGE: float = 18.0 * 32
const CONE: float = cos(PI / 4)
const SIDES: Array[float] = [0.0, -10.0, 10.0]

var targets: Array[Node2D] = []
var ticks_waited: int = 0
var in_sight: int = 0
var _meters: PackedFloat32Array = []
var _ray: PhysicsRayQueryParameters2D = PhysicsRayQueryParameters2D.new()


func _ready() -> void:
	_meters.resize(targets.size())
	_ray.collision_mask = 1


func _physics_process(delta: float) -> void:
	ticks_waited += 1
	if ticks_waited < TICKS_BETWEEN_LOOKS:
		return
	ticks_waited = 0
	in_sight = 0
	var eyes: Vector2 = global_position
	var ahead: Vector2 = global_transform.x
	for index: int in targets.size():
		var centre: Vector2 = targets[index].global_position
		var offset: Vector2 = centre - eyes
		var distance: float = offset.length()
		var points_a_second: float = -12.5
		if distance <= SIGHT_RANGE and offset.dot(ahead) >= distance * CONE:
			var space: PhysicsDirectSpaceState2D = get_world_2d().direct_space_state
			var across: Vector2 = offset.orthogonal() / distance
			var clear_rays: int = 0
			_ray.from = eyes
			for side: float in SIDES:
				_ray.to = centre + across * side
				clear_rays += int(space.intersect_ray(_ray).is_empty())
			if clear_rays > 0:
				in_sight += 1
				points_a_second = lerpf(66, 25, distance / SIGHT_RANGE) * clear_rays / 3
		var gain: float = points_a_second * delta * TICKS_BETWEEN_LOOKS
		_meters[index] = clampf(_meters[index] + gain, 0, 100)
