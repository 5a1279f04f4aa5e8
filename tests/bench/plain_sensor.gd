extends Node3D
## The rival: the sensor that a good developer writes by hand. It is typed, reuses its query and
## looks ten times a second, staggered. It has a range, a cone, three rays and a meter; no brain.

const TICKS_BETWEEN_LOOKS: int = 6
const SIGHT_RANGE: float = 18.0
const CONE: float = cos(PI / 4)
const HEIGHTS: Array[float] = [1.6, 1.0, 0.2]

var targets: Array[Node3D] = []
var ticks_waited: int = 0
var in_sight: int = 0
var _meters: PackedFloat32Array = []
var _ray: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.new()


func _ready() -> void:
	_meters.resize(targets.size())
	_ray.collision_mask = 1


func _physics_process(delta: float) -> void:
	ticks_waited += 1
	if ticks_waited < TICKS_BETWEEN_LOOKS:
		return
	ticks_waited = 0
	in_sight = 0
	var eyes: Vector3 = global_position
	var ahead: Vector3 = -global_basis.z
	for index: int in targets.size():
		var feet: Vector3 = targets[index].global_position
		var to_chest: Vector3 = feet + Vector3.UP - eyes
		var distance: float = to_chest.length()
		var points_a_second: float = -12.5
		if distance <= SIGHT_RANGE and to_chest.dot(ahead) >= distance * CONE:
			var space: PhysicsDirectSpaceState3D = get_world_3d().direct_space_state
			var clear_rays: int = 0
			_ray.from = eyes
			for height: float in HEIGHTS:
				_ray.to = feet + Vector3(0, height, 0)
				clear_rays += int(space.intersect_ray(_ray).is_empty())
			if clear_rays > 0:
				in_sight += 1
				points_a_second = lerpf(66, 25, distance / SIGHT_RANGE) * clear_rays / 3
		var gain: float = points_a_second * delta * TICKS_BETWEEN_LOOKS
		_meters[index] = clampf(_meters[index] + gain, 0, 100)
