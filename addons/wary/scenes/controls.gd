extends RefCounted
## The stand-in players' keys and buttons, which need no input actions.


static func direction() -> Vector2:
	var input: Vector2 = Input.get_vector(&"ui_left", &"ui_right", &"ui_up", &"ui_down")
	return (input + Vector2(_key_axis(KEY_A, KEY_D), _key_axis(KEY_W, KEY_S))).limit_length()


static func is_running() -> bool:
	return _is_held(KEY_SHIFT, JOY_BUTTON_A)


static func is_crouching() -> bool:
	return _is_held(KEY_C, JOY_BUTTON_B)


static func is_jumping() -> bool:
	return _is_held(KEY_SPACE, JOY_BUTTON_X)


static func _key_axis(less: Key, more: Key) -> float:
	return float(Input.is_physical_key_pressed(more)) - float(Input.is_physical_key_pressed(less))


static func _is_held(key: Key, button: JoyButton) -> bool:
	return Input.is_physical_key_pressed(key) or Input.is_joy_button_pressed(0, button)
