extends SceneTree
## Writes the public API, as JSON, to the file that is named after `--`.

const PublicApi: GDScript = preload("public_api.gd")


func _initialize() -> void:
	var settings: Array = ProjectSettings.get_property_list().filter(_is_ours).map(_setting)
	var api: Dictionary = {
		"classes": PublicApi.classes().map(_class),
		"settings": settings,
		"scenes": DirAccess.get_files_at("res://addons/wary/scenes"),
	}
	api.scenes = Array(api.scenes).filter(func(file: String) -> bool: return file.ends_with("tscn"))
	var file: FileAccess = FileAccess.open(OS.get_cmdline_user_args()[0], FileAccess.WRITE)
	file.store_string(JSON.stringify(api))
	file.close()
	quit()


func _is_ours(setting: Dictionary) -> bool:
	return setting.name.begins_with("wary/")


func _setting(setting: Dictionary) -> Dictionary:
	return _value("setting", setting, _literal(ProjectSettings.property_get_revert(setting.name)))


func _class(type: String) -> Dictionary:
	var members: Array[Dictionary] = []
	for property: Dictionary in PublicApi.properties(type):
		var is_saved: bool = PublicApi.is_saved(property) and ClassDB.can_instantiate(type)
		var default: String = (
			_literal(PublicApi.default_of(type, property.name)) if is_saved else ""
		)
		members.append(_value("property", property, default))
	for method: Dictionary in ClassDB.class_get_method_list(type, true):
		var prefix: String = "static " if method.flags & METHOD_FLAG_STATIC else ""
		var signature: String = "%s%s -> %s" % [prefix, _call(method), _type(method.return)]
		members.append({"kind": "method", "name": method.name, "signature": signature})
	for declared: Dictionary in ClassDB.class_get_signal_list(type, true):
		members.append({"kind": "signal", "name": declared.name, "signature": _call(declared)})
	for constant: String in ClassDB.class_get_integer_constant_list(type, true):
		var value: int = ClassDB.class_get_integer_constant(type, constant)
		members.append(
			{"kind": "constant", "name": constant, "signature": "%s = %d" % [constant, value]}
		)
	return {
		"name": type,
		"base": ClassDB.get_parent_class(type),
		"is_singleton": Engine.has_singleton(type),
		"members": members,
	}


func _value(kind: String, info: Dictionary, default: String) -> Dictionary:
	var signature: String = "%s: %s" % [info.name, _type(info)]
	var unit: String = (
		info.hint_string.get_slice("suffix:", 1) if "suffix:" in info.hint_string else ""
	)
	return {
		"kind": kind,
		"name": info.name,
		"signature": signature + (" = " + default if default else ""),
		"unit": unit.get_slice(",", 0),
	}


func _call(method: Dictionary) -> String:
	var arguments: PackedStringArray = []
	var required: int = method.args.size() - method.default_args.size()
	for index: int in method.args.size():
		var text: String = (
			"%s: %s" % [method.args[index].name, _type(method.args[index], "Variant")]
		)
		if index >= required:
			text += " = " + _literal(method.default_args[index - required])
		arguments.append(text)
	return "%s(%s)" % [method.name, ", ".join(arguments)]


func _type(info: Dictionary, if_nil: String = "void") -> String:
	if info.type == TYPE_NIL:
		return "Variant" if info.usage & PROPERTY_USAGE_NIL_IS_VARIANT else if_nil
	if info.type == TYPE_OBJECT and info.class_name:
		return info.class_name
	if info.type == TYPE_ARRAY and info.hint_string:
		# An exported array's hint is "type:" or "type/hint:class". Any other's is a name.
		var element: String = info.hint_string.split(":")[-1]
		return "Array[%s]" % (element if element else type_string(info.hint_string.to_int()))
	return type_string(info.type)


# Rounded, since engine versions print single-precision numbers to different lengths.
func _literal(value: Variant) -> String:
	if value is float:
		return String.num(value, 5)
	if value is Array and value.is_empty():
		return "[]"
	if value is Color:
		return 'Color("%s")' % value.to_html()
	return var_to_str(value).c_escape().replace('\\"', '"')
