extends Node2D
## A thrown stone, whose clatter is a noise of nobody's.

const FLIGHT: float = 0.5
const HEIGHT: float = 36.0

@onready var _sprite: Sprite2D = $Sprite2D
@onready var _clatter: AudioStreamPlayer2D = $Clatter


func fly_to(landing: Vector2) -> void:
	var flight: Tween = create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	flight.tween_property(self, ^"global_position", landing, FLIGHT)
	flight.parallel().tween_method(_rise, 0.0, PI, FLIGHT)
	flight.tween_callback(StealthServer.make_noise_of_kind.bind(self, &"stone"))
	flight.tween_callback(_clatter.play)
	flight.tween_callback(queue_free).set_delay(6.0)


func _rise(phase: float) -> void:
	_sprite.position.y = -HEIGHT * sin(phase)
