extends NavigationRegion3D
## Bakes at the start, so that you can move the crates below this node and simply press play.


func _ready() -> void:
	bake_navigation_mesh(false)
