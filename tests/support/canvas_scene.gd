extends SubViewport
## A seeded 2D scene of lamps, tints, occluders and tiles, over a white sprite.

const Tiles = preload("res://support/tiles.gd")
const SIDE = 320

var _random = RandomNumberGenerator.new()
var _sheet = Polygon2D.new()


func _init(scene_seed):
	_random.seed = scene_seed
	size = Vector2i(SIDE, SIDE)
	render_target_update_mode = UPDATE_ALWAYS
	_sheet.polygon = [Vector2.ZERO, Vector2(SIDE, 0), Vector2(SIDE, SIDE), Vector2(0, SIDE)]
	_sheet.light_mask = _pick([1, 1, 2, 3])
	_sheet.z_index = _pick([0, 0, 5])
	add_child(_sheet)
	var tint = CanvasModulate.new()
	tint.color = Color(_colour().darkened(0.7), 1)
	add_child(tint)
	if _random.randf() < 0.4:
		_add_light(DirectionalLight2D.new()).energy /= 3
	for lamp in 4:
		_add_lamp()
	for occluder in 4:
		_add_occluder()
	_add_tiles()


## What Wary measures at each point.
func measure(points):
	var probes = []
	for point in points:
		probes.append(StealthLightProbe2D.new())
		probes[-1].position = Vector2(point[0], point[1]) + Vector2.ONE / 2
		probes[-1].light_mask = _sheet.light_mask
		probes[-1].z_index = _sheet.z_index
		add_child(probes[-1])
	for tick in 3:
		await get_tree().physics_frame
	return probes.map(func(it): return it.get_luminance())


## The x, y and luminance of `count` pixels that are not on an edge of light or shadow.
func photograph(count):
	for frame in 4:
		await RenderingServer.frame_post_draw
	var image = get_texture().get_image()
	var read = func(pixel):
		var colour = image.get_pixelv(pixel)
		return 0.2126 * colour.r + 0.7152 * colour.g + 0.0722 * colour.b
	var points = []
	while points.size() < count:
		var pixel = Vector2i(_place().clampf(4, SIDE - 5))
		var around = range(9).map(func(it): return pixel + Vector2i(it % 3 - 1, it / 3 - 1) * 3)
		var values = around.map(read)
		if values.max() - values.min() < 0.06:
			points.append([pixel.x, pixel.y, snappedf(values[4], 0.001)])
	return points


func _add_light(light):
	light.color = _colour()
	light.energy = _random.randf_range(0.3, 1.5)
	light.rotation = _random.randf() * TAU
	light.blend_mode = _pick([0, 0, 0, Light2D.BLEND_MODE_SUB, Light2D.BLEND_MODE_MIX])
	light.shadow_enabled = _random.randf() < 0.7
	light.shadow_color = _pick([Color(0, 0, 0, 0), Color(0, 0, 0, 0), _colour()])
	light.shadow_item_cull_mask = _pick([1, 3, 3])
	light.range_item_cull_mask = _pick([1, 3, 3])
	light.range_z_max = _pick([1024, 1024, 2])
	add_child(light)
	return light


func _add_lamp():
	var lamp = _add_light(PointLight2D.new())
	lamp.position = _place()
	lamp.scale = Vector2(_pick([1, 1, -1]), _random.randf_range(0.7, 1.4))
	lamp.offset = _pick([Vector2.ZERO, Vector2(70, 0)])
	lamp.texture_scale = _random.randf_range(2, 5)
	if _random.randf() < 0.3:
		var image = Image.create_empty(2, 2, false, Image.FORMAT_RGBA8)
		for pixel in 4:
			image.set_pixel(pixel % 2, pixel / 2, _colour())
		image.resize(64, 48)
		lamp.texture = ImageTexture.create_from_image(image)
		return
	var texture = GradientTexture2D.new()
	texture.gradient = Gradient.new()
	texture.gradient.colors = [Color.WHITE, _pick([Color.BLACK, Color.TRANSPARENT])]
	texture.fill = _random.randi() % 3
	texture.repeat = _pick([0, 0, GradientTexture2D.REPEAT_MIRROR])
	texture.fill_from = Vector2(0.5, 0.5)
	texture.fill_to = Vector2(1, 0.5)
	lamp.texture = texture


func _add_occluder():
	var node = LightOccluder2D.new()
	node.transform = Transform2D(_random.randf() * TAU, _place())
	node.occluder_light_mask = _pick([1, 1, 2])
	node.occluder = OccluderPolygon2D.new()
	node.occluder.polygon = [Vector2(-25, -10), Vector2(25, -10), Vector2(10, 20)]
	node.occluder.closed = _random.randf() < 0.7
	node.occluder.cull_mode = _random.randi() % 3
	add_child(node)


func _add_tiles():
	var layer = Tiles.paint([], Vector2i(20, 20))
	layer.position = Vector2(7, -3)
	for tile in 8:
		var flips = _random.randi() % 8 * TileSetAtlasSource.TRANSFORM_FLIP_H
		layer.set_cell(Vector2i(_place() / 20), 0, Vector2i(_pick([1, 3]), 0), flips)
	add_child(layer)


func _place():
	return Vector2(_random.randf(), _random.randf()) * SIDE


func _colour():
	return Color(_random.randf(), _random.randf(), _random.randf(), _random.randf_range(0.5, 1))


func _pick(choices):
	return choices[_random.randi() % choices.size()]
