@tool
extends "res://editor/support/editor_case.gd"
## The copy of the addon under test has a library for this machine alone.

const WEB_LIBRARY = "res://addons/wary/bin/web/wary.wasm"


func test_an_export_with_no_library_names_what_is_missing():
	var android = {"architectures/arm64-v8a": true, "architectures/x86": true}
	var cases = [
		["Android", android, "android.arm64 or android.x86_32,"],
		["Web", {"variant/thread_support": true}, "web.threads.wasm32,"],
		["IOS", {}, "ios.arm64,"],
	]
	expect_warning('No "x86_32" library found')
	for case in cases:
		expect_error("Wary has no library for " + case[2])
		check_contains(_complaints(case[0], case[1]), "This copy has " + OS.get_name().to_lower())


func test_the_check_can_be_turned_off():
	check_equal(_complaints("Web", {"wary/check_library": false}), "")


func test_the_web_needs_support_for_extensions():
	DirAccess.make_dir_recursive_absolute(WEB_LIBRARY.get_base_dir())
	FileAccess.open(WEB_LIBRARY, FileAccess.WRITE).close()
	expect_error("Turn on Variant > Extensions Support")
	check_contains(_complaints("Web", {}), "Extensions Support")
	check_equal(_complaints("Web", {"variant/extensions_support": true}), "")
	expect_error("Wary has no library for web.threads.wasm32")
	check_contains(_complaints("Web", {"variant/thread_support": true}), "Switch Variant > Thread")
	DirAccess.remove_absolute(WEB_LIBRARY)


## What Wary says in the messages of an export with these options.
func _complaints(platform_name, options):
	var platform = ClassDB.instantiate("EditorExportPlatform" + platform_name)
	var preset = platform.create_preset()
	for option in options:
		preset.set(option, options[option])
	platform.export_pack(preset, false, "user://export_test.pck")
	var said = ""
	for index in platform.get_message_count():
		if platform.get_message_category(index) == "Wary":
			said += platform.get_message_text(index)
	return said
