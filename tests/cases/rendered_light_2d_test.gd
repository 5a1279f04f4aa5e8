extends "res://support/flat_case.gd"
## 2D light, against what the renderer drew.
##
## With a screen, as under `cargo xtask light`, many more scenes are photographed afresh.

const CanvasScene = preload("res://support/canvas_scene.gd")
## What `photograph()` gave for the first seeds, in Godot 4.6.3.
const PHOTOGRAPHS = preload("res://fixtures/canvas_light.json")


func test_random_scenes_are_lit_as_they_are_drawn():
	var has_screen = DisplayServer.get_name() != "headless"
	var errors = []
	for scene_seed in 60 if has_screen else PHOTOGRAPHS.data.size():
		var scene = CanvasScene.new(scene_seed)
		add_child(scene)
		var points = await scene.photograph(100) if has_screen else PHOTOGRAPHS.data[scene_seed]
		var measured = await scene.measure(points)
		for index in points.size():
			errors.append(absf(measured[index] - points[index][2]))
			if errors[-1] > 0.03:
				print(
					"Scene %d at %s: measured %.3f" % [scene_seed, points[index], measured[index]]
				)
		scene.free()
	var misses = errors.filter(func(it): return it > 0.03).size()
	print("%d of %d points are out by more than 0.03" % [misses, errors.size()])
	# A sliver of light or shadow can pass between the pixels that are checked for edges.
	check(misses <= errors.size() / 500)


func test_a_target_is_lit_as_its_sprite_is_and_follows_a_lamp_that_changes():
	add("CanvasModulate", {color = Color(0.1, 0.1, 0.1)})
	var texture = GradientTexture1D.new()
	texture.gradient = Gradient.new()
	texture.gradient.colors = [Color.WHITE, Color.WHITE]
	var lamp = add("PointLight2D", {name = "Lamp", texture = texture, scale = Vector2(1, 99)})
	lamp.energy = 0.35
	var guard = add_guard(at(-5, 0))
	var player = add_player(Vector2.ZERO)
	var sprite = add("Sprite2D", {}, add("Node2D", {}, player))
	target_of(player).light_override = -1
	await seconds(1)
	check_contains(guard.sensor.explain(player), "light level 0.5, mostly from Lamp")
	for change in [
		[sprite, "light_mask", 2], [lamp, "range_item_cull_mask", 2], [lamp, "visible", false]
	]:
		change[0].set(change[1], change[2])
		await seconds(1.5)
		check_near(
			target_of(player).get_light_level(), 0.5 * int(change[1].begins_with("range")), 0.01
		)


func test_a_texture_with_no_pixels_gets_one_warning():
	expect_warning("its texture has no pixels here")
	add("CanvasModulate", {color = Color.BLACK})
	var blank = PlaceholderTexture2D.new()
	blank.size = Vector2(100, 100)
	add("PointLight2D", {texture = blank})
	var probe = add("StealthLightProbe2D", {position = Vector2(25, 0)})
	await one_look()
	check_near(probe.get_luminance(), 0.5, 0.01)
