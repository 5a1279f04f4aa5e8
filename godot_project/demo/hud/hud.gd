class_name Hud
extends CanvasLayer
## The light gem, objective, prompts and subtitles, and the menu for pausing and endings.

const KEYBOARD_CONTROLS: String = (
	"WASD  Move\nShift  Run\nC  Crouch\nE  Interact\n" + "Hold click or Q  Throw\nEsc  Pause"
)
const GAMEPAD_CONTROLS: String = (
	"Left stick  Move\nLT  Run\nB  Crouch\nA  Interact\n"
	+ "Hold RT, right stick  Throw\nStart  Pause"
)
const RECORDING: String = "user://last_play.waryrec"

@export var thief: Thief
## Every StealthCues below this node has its subtitles shown.
@export var enemies: Node
## With one, an ending offers to say why the thief was seen.
@export var recorder: StealthRecorder
@export_file("*.tscn") var other_scene: String
@export var other_scene_label: String

var _action: String = ""
var _uses_gamepad: bool = false
var _has_ended: bool = false

@onready var light_gem: LightGem = %LightGem
@onready var _objective: Label = %Objective
@onready var _tip: Label = %Tip
@onready var _indicator: StealthIndicator = %StealthIndicator
@onready var _goal_marker: GoalMarker = %GoalMarker
@onready var _controls: Label = %Controls
@onready var _prompt: Label = %Prompt
@onready var _subtitle: Label = %Subtitle
@onready var _subtitle_timer: Timer = %SubtitleTimer
@onready var _menu: Control = %Menu
@onready var _title: Label = %Title
@onready var _detail: Label = %Detail
@onready var _reasons: Label = %Reasons
@onready var _why: Button = %Why
@onready var _resume: Button = %Resume
@onready var _restart: Button = %Restart
@onready var _hints: CheckButton = %Hints
@onready var _other_scene: Button = %OtherScene
@onready var _win_sting: AudioStreamPlayer = $WinSting
@onready var _lose_sting: AudioStreamPlayer = $LoseSting


func _ready() -> void:
	_other_scene.text = other_scene_label
	_refresh_labels()
	_hints.set_pressed_no_signal(StealthServer.are_hints_visible())
	_indicator.target = thief
	for cues: StealthCues in enemies.find_children("*", "StealthCues"):
		cues.subtitle_shown.connect(show_subtitle)


func _process(_delta: float) -> void:
	light_gem.set_level(thief.target.get_light_level())
	# The camera leads the thief, so the ring of arcs follows him instead of the screen's middle.
	var chest: Vector3 = thief.get_global_transform_interpolated().origin + Vector3.UP
	var on_screen: Vector2 = get_viewport().get_camera_3d().unproject_position(chest)
	_indicator.position = on_screen - _indicator.size / 2.0


func _input(event: InputEvent) -> void:
	var from_gamepad: bool = event is InputEventJoypadButton or event is InputEventJoypadMotion
	if event.is_pressed() and from_gamepad != _uses_gamepad:
		_uses_gamepad = from_gamepad
		_refresh_labels()
	if event.is_action_pressed(&"pause") and not _has_ended:
		set_paused(not _menu.visible)
		get_viewport().set_input_as_handled()


func set_objective(text: String, goal: Node3D = null) -> void:
	_objective.text = text
	if recorder:
		recorder.mark(text)
	_goal_marker.goal = goal


func set_tip(text: String) -> void:
	_tip.text = text


func set_prompt(action: String) -> void:
	_action = action
	_refresh_labels()


func show_subtitle(text: String, seconds: float) -> void:
	_subtitle.text = text
	_subtitle.show()
	_subtitle_timer.start(seconds)


func set_hints_shown(shown: bool) -> void:
	StealthServer.set_hints_visible(shown)


func set_paused(paused: bool) -> void:
	get_tree().paused = paused
	_menu.visible = paused
	if paused:
		(_restart if _has_ended else _resume).grab_focus()


## Pauses the game for good, and offers a restart.
func show_ending(won: bool, title: String, detail: String) -> void:
	if _has_ended:
		return
	_has_ended = true
	_title.text = title
	_title.modulate = Color("9cf0b4") if won else Color("ff6b5e")
	_detail.text = detail
	_resume.hide()
	_why.visible = recorder != null and not _explain().is_empty()
	set_prompt("")
	(_win_sting if won else _lose_sting).play()
	set_paused(true)


## Also saves the play, for the editor's Playtests panel.
func show_reasons() -> void:
	_reasons.text = _explain()
	if recorder.save(RECORDING) == OK:
		_reasons.text += "\n\nTo replay it, open this in the editor's Playtests panel:\n"
		_reasons.text += ProjectSettings.globalize_path(RECORDING)
	_reasons.show()
	_why.hide()
	_restart.grab_focus()


# What roused the guard who began the last hunt, and what made him sure.
func _explain() -> String:
	var roused: Dictionary[String, String] = {}
	var hunters: Dictionary[String, bool] = {}
	var story: String = ""
	for change: Dictionary in recorder.get_playtest().changes:
		var guard: String = change.guard
		var time: float = change.time
		var when: String = "%d:%02d" % [floori(time / 60.0), int(time) % 60]
		var line: String = "%s  %s, %s: %s" % [when, guard.get_file(), change.to, change.why]
		if change.to == "alert":
			if hunters.is_empty():
				story = (str(roused.get(guard, "")) + "\n\n" + line).strip_edges()
			hunters[guard] = true
		elif change.from == "unaware":
			roused[guard] = line
		elif change.to == "unaware":
			roused.erase(guard)
			hunters.erase(guard)
	return story


func _refresh_labels() -> void:
	_controls.text = GAMEPAD_CONTROLS if _uses_gamepad else KEYBOARD_CONTROLS
	_prompt.text = "[%s]  %s" % ["A" if _uses_gamepad else "E", _action]
	_prompt.visible = not _action.is_empty()


func _on_restart_pressed() -> void:
	get_tree().paused = false
	get_tree().reload_current_scene()


func _on_other_scene_pressed() -> void:
	get_tree().paused = false
	get_tree().change_scene_to_file(other_scene)


func _on_quit_pressed() -> void:
	get_tree().quit()
