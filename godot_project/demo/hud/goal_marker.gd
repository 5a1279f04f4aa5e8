class_name GoalMarker
extends Control
## A diamond over the objective, which waits at the edge of the screen while that is out of view.

const COLOUR: Color = Color("ffdc7a")
const MARGIN: Vector2 = Vector2(30.0, 30.0)
const HEIGHT: float = 2.8

var goal: Node3D


func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	var camera: Camera3D = get_viewport().get_camera_3d()
	if not is_instance_valid(goal) or camera == null:
		return
	var point: Vector3 = goal.global_position + Vector3.UP * HEIGHT
	var at: Vector2 = camera.unproject_position(point)
	if camera.is_position_behind(point):
		at = size - at
	draw_set_transform(at.clamp(MARGIN, size - MARGIN), PI / 4.0)
	draw_rect(Rect2(-8.0, -8.0, 16.0, 16.0), COLOUR, false, 2.0, true)
	draw_rect(Rect2(-3.0, -3.0, 6.0, 6.0), COLOUR)
