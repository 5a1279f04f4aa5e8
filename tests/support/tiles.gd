extends RefCounted
## Paints a TileMapLayer from rows of text.
##
## "." is floor, "#" a wall that casts shadows, "=" a one-way platform, "/" a solid wedge,
## and "-" a fence along the top.

const LETTERS = ".#=/-"


static func paint(rows, size, shape = TileSet.TILE_SHAPE_SQUARE):
	var layer = TileMapLayer.new()
	layer.tile_set = _tile_set(size, shape)
	for y in rows.size():
		for x in rows[y].length():
			if rows[y][x] in LETTERS:
				layer.set_cell(Vector2i(x, y), 0, Vector2i(LETTERS.find(rows[y][x]), 0))
	return layer


static func _tile_set(size, shape):
	var tiles = TileSet.new()
	tiles.tile_size = size
	tiles.tile_shape = shape
	tiles.tile_layout = TileSet.TILE_LAYOUT_DIAMOND_DOWN
	tiles.add_physics_layer()
	tiles.add_navigation_layer()
	tiles.add_occlusion_layer()
	var atlas = TileSetAtlasSource.new()
	var blank = Image.create_empty(size.x * LETTERS.length(), size.y, false, Image.FORMAT_RGBA8)
	atlas.texture = ImageTexture.create_from_image(blank)
	atlas.texture_region_size = size
	tiles.add_source(atlas, 0)
	var corners = [Vector2(-1, 1), Vector2(1, -1), Vector2(1, 1), Vector2(-1, -1)]
	var whole = [corners[3], corners[1], corners[2], corners[0]]
	if shape == TileSet.TILE_SHAPE_ISOMETRIC:
		whole = [Vector2.UP, Vector2.RIGHT, Vector2.DOWN, Vector2.LEFT]
	for index in LETTERS.length():
		atlas.create_tile(Vector2i(index, 0))
		var outline = corners.slice(0, 3) if LETTERS[index] == "/" else whole
		if LETTERS[index] == "-":
			outline = [corners[3], corners[1], Vector2(1, -0.6), Vector2(-1, -0.6)]
		var points = outline.map(func(it): return it * Vector2(size) / 2)
		_fill(atlas.get_tile_data(Vector2i(index, 0), 0), LETTERS[index], points)
	return tiles


static func _fill(tile, letter, points):
	if letter == ".":
		var floor_shape = NavigationPolygon.new()
		floor_shape.vertices = points
		floor_shape.add_polygon(range(4))
		tile.set_navigation_polygon(0, floor_shape)
		return
	tile.add_collision_polygon(0)
	tile.set_collision_polygon_points(0, 0, points)
	tile.set_collision_polygon_one_way(0, 0, letter == "=")
	if letter != "=":
		var shadow = OccluderPolygon2D.new()
		shadow.polygon = points
		tile.add_occluder_polygon(0)
		tile.set_occluder_polygon(0, 0, shadow)
