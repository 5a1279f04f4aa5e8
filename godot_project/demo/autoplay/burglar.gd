class_name Burglar
extends Pilot
## Three ways through the heist. He waits for what he sees the guards do, as a player would.

var _heist: Heist


func _init(heist: Heist) -> void:
	super(heist.thief)
	_heist = heist


## Strolls in at the front gate, is spotted, runs, and lies low until the hunt is over.
func blunder_and_hide() -> void:
	await go(-2.0, 15.2)
	await _until_heading("Courtyard", 3)
	await wait(4.0)
	await go(1.8, 10.8, Pace.WALK)
	await until(_heist.is_anyone.bind(StealthBrain.ALERT), "get spotted")
	await go(-0.5, 15.2, Pace.RUN)
	await go(-15.0, 15.2, Pace.RUN)
	await go(-15.6, 13.0, Pace.RUN)
	await go(-12.2, 7.4, Pace.RUN)
	await go(-9.9, 11.0)
	await until(_is_all_calm, "outlast the hunt")


## Through the garden, up for the key, down to the vault and back to the cart, unnoticed.
func steal_the_ruby() -> void:
	await go(-15.5, 10.9)
	await _until_heading("Garden", 7)
	await go(-12.6, 9.5)
	await _darken_the_landing()
	await _take_the_key()
	await _until_heading("Balcony", 1)
	await go(-15.3, -10.0)
	await _until_heading("Garden", 6)
	await _until_heading("House", 1)
	await _take_the_ruby()
	await go(-7.9, -14.2)
	use("Hide")

	await _until_heading("House", 6)
	await _until_heading("House", 1)
	use("Step out")
	await go(-14.9, -6.8)
	await _until_heading("Garden", 6)
	await _until_heading("Garden", 7)
	await go(-12.4, 1.0)
	await go(-9.8, 1.0)
	await _until_heading("Garden", 3)
	await go(-12.4, 7.0)
	await go(-8.6, 16.9)


## The same way, leaving nobody on his feet who could be in it.
func steal_by_takedowns() -> void:
	await go(-15.5, 10.9)
	await _until_heading("Garden", 7)
	await _until_heading("Garden", 2)
	await go(-12.6, 9.0)
	await take_down(_guard("Garden"))
	use("Drag the body")
	await go(-18.0, 8.5)
	use("Drop the body")

	await go(-14.9, 0.0)
	await _until_heading("House", 1)
	await _darken_the_landing()
	await go(-11.2, -20.8)
	await _until_heading("Balcony", 2)
	await _until_heading("Balcony", 1)
	await take_down(_guard("Balcony"))
	use("Drag the body")
	await go(-13.5, -21.3)
	use("Hide the body")
	await _take_the_key()

	await go(-14.9, -6.8)
	await _until_heading("House", 3)
	await until(func() -> bool: return _guard("House").position.z < -6.0, "see him walk off")
	await go(-12.6, -4.8)
	await take_down(_guard("House"))
	await _take_the_ruby()
	await go(-14.9, -6.8)
	await go(-15.5, 10.9)
	await go(-8.6, 16.9)


func _darken_the_landing() -> void:
	await go(-15.3, -10.0)
	await _until_heading("Balcony", 1)
	await go(-15.0, -22.1)
	use("Flip the light switch")


func _take_the_key() -> void:
	await go(-6.1, -21.0)
	use("Open the door")
	await wait(0.5)
	await go(-2.5, -20.3)
	await go(1.8, -20.8)
	use("Take the key")
	await go(-2.5, -20.3)
	await go(-6.1, -21.0)
	use("Close the door")
	await go(-11.2, -20.8)


func _take_the_ruby() -> void:
	await go(-6.1, -14.8)
	use("Flip the light switch")
	await go(-5.8, -12.0)
	await _until_camera_turns_east()
	await go(-1.1, -12.8)
	use("Take the ruby")


func _guard(route: String) -> Guard:
	return _heist.get_node("Guards/%sGuard" % route)


func _is_all_calm() -> bool:
	return _heist.brains.all(
		func(brain: StealthBrain) -> bool: return brain.state == StealthBrain.UNAWARE
	)


func _until_heading(route: String, waypoint: int) -> void:
	var guard: Guard = _guard(route)
	var marker: Node3D = guard.route.get_child(waypoint - 1)
	var is_heading: Callable = func() -> bool:
		return guard.brain.get_destination().distance_to(marker.global_position) < 0.1
	await until(is_heading, "see %s make for %s" % [guard.name, marker.name])


func _until_camera_turns_east() -> void:
	var head: Node3D = _heist.get_node(^"Guards/VaultCamera/Figure/Head")
	await until(func() -> bool: return head.global_basis.z.x > 0.0, "see the camera turn west")
	await until(func() -> bool: return head.global_basis.z.x < 0.0, "see the camera turn east")
