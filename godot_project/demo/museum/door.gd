extends StealthDoor2D
## A door that answers its own signals.

@onready var _leaf: StaticBody2D = $Leaf
@onready var _sprite: Sprite2D = $Leaf/Sprite2D
@onready var _creak: AudioStreamPlayer2D = $Creak


func _ready() -> void:
	open_requested.connect(func(_guard: Node2D) -> void: open = true)
	close_requested.connect(func(_guard: Node2D) -> void: open = false)
	open_changed.connect(_show)
	# One that is gone through up the screen is seen from the front.
	if absf(global_transform.x.y) > 0.5:
		_sprite.global_rotation = 0.0
		_sprite.frame = 5


func action_for(_thief: Node2D) -> String:
	return "Close" if open else "Open"


func use(thief: Node2D) -> void:
	open = not open
	var is_quiet: bool = (thief as Thief2D).target.crouching
	var radius: float = StealthServer.get_noise_radius(&"door") * (0.25 if is_quiet else 1.0)
	StealthServer.make_noise(self, radius, &"door")


func _show(is_open: bool) -> void:
	_leaf.collision_layer = 0 if is_open else 1
	_leaf.visible = not is_open
	_creak.play()
