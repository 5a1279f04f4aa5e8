extends Node3D
## The game that the debugger's tests play. It obeys "test:call" messages, which name a method.

const TestGuard = preload("res://support/guard.gd")
const Player = preload("res://support/player.gd")

var guards = [TestGuard.new(), TestGuard.new()]


func _ready():
	Engine.max_fps = 60
	var player = Player.new()
	player.position.z = -4
	add_child(player)
	guards[1].body.name = "[b]Sleeper"
	guards[1].body.position.x = 100
	for guard in guards:
		add_child(guard.body)
	guards[0].brain.get_blackboard().set_value("mood", "[i]grim")
	guards[1].brain.log_event("[color=red]dozing[/color]")
	EngineDebugger.register_message_capture("test", _obey)


func _exit_tree():
	EngineDebugger.unregister_message_capture("test")


func free_sleeper():
	guards[1].body.free()


func speak():
	guards[0].brain.log_event("spoke")


func _obey(_message, data):
	call_deferred(data[0])
	return true
