extends Hud
## The heist's own display, following a thief in 2D.

@export var thief_2d: Thief2D


func _process(_delta: float) -> void:
	light_gem.set_level(thief_2d.target.get_light_level())
	_indicator.position = thief_2d.get_global_transform_with_canvas().origin - _indicator.size / 2.0
	set_prompt("" if _has_ended else thief_2d.action)
