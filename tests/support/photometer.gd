extends SubViewport
## Photographs a small white card at the origin. It needs a screen and the Forward+ renderer.

var _card := MeshInstance3D.new()


func _init():
	size = Vector2i(8, 8)
	use_hdr_2d = true
	render_target_update_mode = UPDATE_ALWAYS
	var white = StandardMaterial3D.new()
	white.diffuse_mode = BaseMaterial3D.DIFFUSE_LAMBERT
	white.specular_mode = BaseMaterial3D.SPECULAR_DISABLED
	white.metallic_specular = 0
	_card.mesh = QuadMesh.new()
	_card.mesh.size = Vector2.ONE * 0.02
	_card.material_override = white
	_card.gi_mode = GeometryInstance3D.GI_MODE_DYNAMIC
	_card.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	var camera = Camera3D.new()
	camera.position.z = 0.1
	camera.fov = 2
	camera.far = 20
	_card.add_child(camera)
	add_child(_card)


## The Rec. 709 luminance of the card when it faces along `normal`.
func read(normal):
	_card.basis = Basis(Quaternion(Vector3.BACK, normal))
	# The sky's light is filtered over several frames.
	for frame in 12:
		await RenderingServer.frame_post_draw
	var pixel = get_texture().get_image().get_pixel(4, 4)
	return 0.2126 * pixel.r + 0.7152 * pixel.g + 0.0722 * pixel.b
