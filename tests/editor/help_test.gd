@tool
extends "res://editor/support/editor_case.gd"
## Reads the editor's own F1 page of every class that the addon registers.

const Canary = preload("res://editor/support/undocumented.gd")
const MANIFEST = "res://addons/wary/wary.gdextension"
const NO_DESCRIPTION = "There is currently no description"
## What should have become a link or a span of code. `Array[Node]` is a type.
const MARKUP = r"`|\[/?(code|method|member|signal|constant)\b.*?\]|(?<!Array)\[[A-Z]\w+\]"


func test_every_class_and_member_has_help_and_every_class_an_icon():
	var manifest = ConfigFile.new()
	manifest.load(MANIFEST)
	var public = []
	for type in ClassDB.get_class_list():
		if ClassDB.class_get_api_type(type) != ClassDB.API_EXTENSION:
			continue
		# Internal classes have no page. Any other has one, documented or not.
		var page = await _page_of(type)
		if page:
			public.append(type)
			check_equal(_faults(page, _members_of(type)), [], type)
			var icon = MANIFEST.get_base_dir().path_join(manifest.get_value("icons", type, ""))
			check(ResourceLoader.exists(icon, "Texture2D"), "%s has an icon" % type)
	for type in ["PerceptionSensor", "StealthBrain", "StealthProfile", "StealthOverlay"]:
		check(type in public, type)
	check("StealthLogView" not in public)
	await _page_of("StealthBrain")
	await screenshot("help")


func test_what_is_undocumented_is_found():
	var members = ["silent_signal", "described_signal", "SILENT_CONSTANT", "silent_property"]
	EditorInterface.get_script_editor().update_docs_from_script(Canary)
	var page = await _page_of("UndocumentedCanary")
	var faults = "\n".join(_faults(page, members + ["silent_method", "unlisted"]))
	for fault in ["the class", "silent_signal", "SILENT_CONSTANT", "silent_property"]:
		check_contains(faults, fault)
	for fault in ["silent_method", "unlisted", "[StealthNothing]"]:
		check_contains(faults, fault)
	check("described_signal" not in faults)


func _page_of(type):
	EditorInterface.get_script_editor().goto_help("class_name:" + type)
	await frames(1)
	var help = find_in_editor("EditorHelp", type, EditorInterface.get_script_editor())
	return find_in_editor("RichTextLabel", "*", help).get_parsed_text() if help else ""


func _members_of(type):
	var described = ClassDB.class_get_method_list(type, true)
	described += ClassDB.class_get_signal_list(type, true)
	described += ClassDB.class_get_property_list(type, true).filter(func(it): return it.type)
	var constants = Array(ClassDB.class_get_integer_constant_list(type, true))
	return described.map(func(it): return it.name) + constants


## A page is an introduction and then entries: a bullet, a heading and an indented description.
func _faults(page, members):
	var entries = Array(page.replace("\u00a0", " ").split("●"))
	var introduction = entries.pop_front()
	var faults = []
	var summary = introduction.get_slice("\nProperties", 0).get_slice("\nMethods", 0)
	if NO_DESCRIPTION in summary or not _has_description(summary):
		faults.append("the class has no description")
	var headings = entries.map(func(it): return it.get_slice("\n", 0))
	for index in entries.size():
		if NO_DESCRIPTION in entries[index] or not _has_description(entries[index]):
			faults.append("%s has no description" % headings[index].strip_edges())
	for member in members:
		var mention = RegEx.create_from_string(member + r"(\(| \[| =|set_|get_|is_|$)")
		if not headings.any(func(it): return mention.search(it) != null):
			faults.append("%s is not on the page" % member)
	for markup in RegEx.create_from_string(MARKUP).search_all(page):
		faults.append("%s is shown as it was typed" % markup.get_string())
	return faults


func _has_description(entry):
	return RegEx.create_from_string(r"\n\t+\S").search(entry) != null
