extends RefCounted
## What a game can see of Wary.


static func classes() -> Array:
	var found: Array = Array(ClassDB.get_class_list()).filter(_is_public)
	found.sort()
	return found


static func properties(type: String) -> Array[Dictionary]:
	var all: Array[Dictionary] = ClassDB.class_get_property_list(type, true)
	return all.filter(func(property: Dictionary) -> bool: return property.type != TYPE_NIL)


## The properties that are kept in a scene, for each node class that has any.
static func tunables() -> Dictionary:
	var found: Dictionary = {}
	for type: String in classes():
		var saved: Array[Dictionary] = properties(type).filter(is_saved)
		if saved and ClassDB.is_parent_class(type, "Node"):
			found[type] = saved
	return found


static func is_saved(property: Dictionary) -> bool:
	return property.usage & PROPERTY_USAGE_STORAGE


static func default_of(type: String, property: String) -> Variant:
	var object: Object = ClassDB.instantiate(type)
	var value: Variant = object.get(property)
	if object is not RefCounted:
		object.free()
	return value


# ClassDB lists internal classes too, but a script cannot name them.
static func _is_public(type: String) -> bool:
	if ClassDB.class_get_api_type(type) != ClassDB.API_EXTENSION:
		return false
	var script: GDScript = GDScript.new()
	script.source_code = "var it: %s" % type
	Engine.print_error_messages = false
	var outcome: Error = script.reload()
	Engine.print_error_messages = true
	return outcome == OK
