extends SceneTree
## Plays the heist by script and prints every change of state: `cargo xtask demo --headless`.

const STATES: Array[String] = ["Unaware", "Suspicious", "Alert", "Searching"]


func _initialize() -> void:
	await physics_frame
	var heist: Heist = (load("res://demo/heist/heist.tscn") as PackedScene).instantiate()
	root.add_child(heist)
	for brain: StealthBrain in heist.brains:
		brain.state_changed.connect(_print_transition.bind(brain))

	var burglar: Burglar = Burglar.new(heist)
	_say("The thief strolls in at the front gate.")
	await burglar.blunder_and_hide()
	var problem: String = "was caught" if heist.is_over else burglar.problem
	if problem:
		push_error("The thief %s." % problem)
	else:
		_say("He has escaped, and every guard is back at work.")
	await process_frame
	heist.free()
	quit(1 if problem else 0)


func _print_transition(from: int, to: int, reason: StringName, brain: StealthBrain) -> void:
	_say("%-15s %10s -> %-10s (%s)" % [brain.get_parent().name, STATES[from], STATES[to], reason])


func _say(text: String) -> void:
	print(
		"%6.1f s  %s" % [float(Engine.get_physics_frames()) / Engine.physics_ticks_per_second, text]
	)
