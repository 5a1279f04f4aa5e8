class_name LightGem
extends Control
## A jewel that glows as brightly as the thief is lit.

const FACETS: int = 8
const DARK: Color = Color("141b38")
const DIM: Color = Color("4f74b8")
const BRIGHT: Color = Color("ffdc7a")
const RIM: Color = Color("b99a5b")

var _level: float = 0.0


## From 0 in the dark to 1 in full light.
func set_level(level: float) -> void:
	_level = clampf(level, 0.0, 1.0)
	queue_redraw()


func get_level() -> float:
	return _level


func _draw() -> void:
	var colour: Color = DARK.lerp(DIM, smoothstep(0.1, 0.45, _level))
	colour = colour.lerp(BRIGHT, smoothstep(0.4, 0.85, _level))
	var centre: Vector2 = size / 2.0
	var radius: float = size.y * 0.36
	for ring: int in 6:
		draw_circle(centre, radius * (1.3 + ring * 0.1), Color(BRIGHT, 0.06 * _level * _level))
	draw_circle(centre, radius * 1.3, Color(DARK.darkened(0.5), 0.9), true, -1.0, true)
	var table: PackedVector2Array = []
	for facet: int in FACETS:
		var from: Vector2 = Vector2.from_angle(TAU * (facet - 0.5) / FACETS) * radius
		var to: Vector2 = from.rotated(TAU / FACETS)
		var shade: float = 0.3 + 0.25 * sin(TAU * facet / FACETS + 0.6)
		draw_colored_polygon(
			[centre + from, centre + to, centre + to * 0.55, centre + from * 0.55],
			colour.darkened(shade)
		)
		table.append(centre + from * 0.55)
	draw_colored_polygon(table, colour.lightened(0.08))
	draw_arc(centre, radius * 1.18, 0.0, TAU, 48, Color(RIM, 0.25), 3.0, true)
	if _level > 0.01:
		draw_arc(centre, radius * 1.18, PI / 2.0, PI / 2.0 + TAU * _level, 48, RIM, 3.0, true)
