class_name Figure2D
extends Sprite2D
## A four-way sprite. Its rows face down, up and right, and each has a stance and two steps.

const STEPS: Array[int] = [1, 0, 2, 0]
const PIXELS_PER_STEP: float = 11.0

var _walked: float = 0.0


func pose(facing: Vector2, moved: Vector2) -> void:
	_walked += moved.length()
	var step: int = STEPS[floori(_walked / PIXELS_PER_STEP) % STEPS.size()]
	var is_sideways: bool = absf(facing.x) > absf(facing.y) * 0.9
	var row: int = 2 if is_sideways else int(facing.y < 0.0)
	frame_coords = Vector2i(step if moved.length() > 0.05 else 0, row)
	flip_h = is_sideways and facing.x < 0.0
