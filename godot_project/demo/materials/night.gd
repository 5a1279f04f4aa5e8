extends WorldEnvironment
## The Compatibility renderer adds shadowed lights after tone mapping, which washes the night out.
## Exposure corrects that and leaves the lights, and so what guards see, alone.

@export var compatibility_exposure: float = 1.05


func _ready() -> void:
	if RenderingServer.get_current_rendering_method() == "gl_compatibility":
		environment.tonemap_exposure = compatibility_exposure
