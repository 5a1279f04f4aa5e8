extends SceneTree
## Plays the heist by script and prints every change of state: `cargo xtask demo --headless`.

const STATES: Array[String] = ["Unaware", "Suspicious", "Alert", "Searching"]

var _has_won: bool = false


func _initialize() -> void:
	await physics_frame
	var heist: Heist = (load("res://demo/heist/heist.tscn") as PackedScene).instantiate()
	root.add_child(heist)
	heist.ended.connect(func(won: bool) -> void: _has_won = won)
	for brain: StealthBrain in heist.brains:
		brain.state_changed.connect(_print_transition.bind(brain))

	var burglar: Burglar = Burglar.new(heist)
	_say("The thief strolls in at the front gate.")
	await burglar.blunder_and_hide()
	if not paused:
		_say("All is calm. He tries the garden instead.")
		await burglar.steal_the_ruby()
	if _has_won:
		_say("He gets away with the ruby.")
	else:
		push_error("The thief %s." % (burglar.problem if burglar.problem else "was caught"))
	await process_frame
	heist.free()
	quit(0 if _has_won else 1)


func _print_transition(from: int, to: int, reason: StringName, brain: StealthBrain) -> void:
	_say("%-15s %10s -> %-10s (%s)" % [brain.get_parent().name, STATES[from], STATES[to], reason])


func _say(text: String) -> void:
	print(
		"%6.1f s  %s" % [float(Engine.get_physics_frames()) / Engine.physics_ticks_per_second, text]
	)
