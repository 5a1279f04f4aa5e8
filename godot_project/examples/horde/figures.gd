extends MultiMeshInstance3D
## Draws the whole horde at once, since a thousand skeletons would cost far more than their AI.

const SKIN: Color = Color(0.55, 0.72, 0.42)
const RAGS: Color = Color(0.42, 0.36, 0.3)
## The radians that its legs swing through in one metre.
const CADENCE: float = 3.6

@export var horde: Node3D

var _bodies: Array[CharacterBody3D] = []
var _phases: PackedFloat32Array = []


func _physics_process(delta: float) -> void:
	for index: int in _bodies.size():
		var body: CharacterBody3D = _bodies[index]
		var speed: float = body.velocity.length()
		_phases[index] = fmod(_phases[index] + speed * delta * CADENCE, TAU)
		multimesh.set_instance_transform(index, body.global_transform)
		var shade: float = 0.7 + index % 11 * 0.05
		multimesh.set_instance_custom_data(index, Color(_phases[index], minf(speed, 1.0), shade))


## Makes a figure for each of the horde's children.
func build() -> void:
	_bodies.assign(horde.get_children())
	_phases = PackedFloat32Array(range(_bodies.size()))
	var tool: SurfaceTool = SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	_add_limb(tool, Vector3(0, 1.62, -0.1), Vector3(0.3, 0.32, 0.3), SKIN, 0.0)
	_add_limb(tool, Vector3(0, 1.15, 0), Vector3(0.48, 0.62, 0.28), RAGS, 0.0)
	for side: float in [-1.0, 1.0]:
		_add_limb(tool, Vector3(side * 0.3, 1.36, -0.25), Vector3(0.13, 0.13, 0.62), SKIN, 0.0)
		_add_limb(tool, Vector3(side * 0.13, 0.42, 0), Vector3(0.19, 0.84, 0.2), RAGS * 0.6, side)
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.use_colors = true
	multimesh.use_custom_data = true
	multimesh.mesh = tool.commit()
	multimesh.instance_count = _bodies.size()
	for index: int in _bodies.size():
		multimesh.set_instance_color(index, Color.WHITE)


## The shader reads how far, and which way, a limb will `swing` from its UV.
func _add_limb(tool: SurfaceTool, at: Vector3, size: Vector3, color: Color, swing: float) -> void:
	var box: Array = BoxMesh.new().get_mesh_arrays()
	for corner: int in box[Mesh.ARRAY_INDEX]:
		tool.set_color(color)
		tool.set_uv(Vector2(swing, 0))
		tool.set_normal(box[Mesh.ARRAY_NORMAL][corner])
		tool.add_vertex(at + box[Mesh.ARRAY_VERTEX][corner] * size)
