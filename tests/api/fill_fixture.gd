extends SceneTree
## Gives each tunable that is still at its default in the fixture scene another value.

const PublicApi: GDScript = preload("public_api.gd")
const FIXTURE: String = "res://fixtures/every_tunable.tscn"
## Stand-ins for classes that cannot be made.
const CONCRETE: Dictionary = {"AudioStream": "AudioStreamWAV", "Node": "AudioStreamPlayer"}

var _scene: Node


func _initialize() -> void:
	_scene = load(FIXTURE).instantiate()
	var tunables: Dictionary = PublicApi.tunables()
	var has_grown: bool = false
	for type: String in tunables:
		var node: Node = _node(type, type)
		for property: Dictionary in tunables[type]:
			if node.get(property.name) == PublicApi.default_of(type, property.name):
				node.set(property.name, _other(node.get(property.name), property))
				has_grown = true
	if has_grown:
		var packed: PackedScene = PackedScene.new()
		packed.pack(_scene)
		ResourceSaver.save(packed, FIXTURE)
	_scene.free()
	quit()


func _node(title: String, type: String) -> Node:
	if not _scene.has_node(title):
		var node: Node = ClassDB.instantiate(type)
		node.name = title
		_scene.add_child(node)
		node.owner = _scene
	return _scene.get_node(title)


func _other(value: Variant, property: Dictionary) -> Variant:
	match property.type:
		TYPE_BOOL:
			value = not value
		TYPE_INT:
			value = (
				value - 1
				if value > 1 or property.hint == PROPERTY_HINT_ENUM and value
				else value + 1
			)
		TYPE_FLOAT:
			value = snappedf(value * 0.75, 0.0001) if value > 0.0 else 0.5
		TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH:
			value = "other_" + property.name
		TYPE_VECTOR2, TYPE_VECTOR3:
			value = value * 1.5
		TYPE_COLOR:
			value = Color(0.25, 0.5, 0.75)
		TYPE_PACKED_STRING_ARRAY:
			value = PackedStringArray([property.name])
		TYPE_ARRAY:
			var type: String = value.get_typed_class_name()
			value = value.duplicate()
			value.append(_object(type) if type else type_convert("..", value.get_typed_builtin()))
		TYPE_OBJECT:
			var is_sprite: bool = property.name == "facing_sprite"
			value = _object("Sprite2D" if is_sprite else property.hint_string.get_slice(",", 0))
		_:
			push_error("Teach fill_fixture.gd another value for %s." % property.name)
	return value


func _object(wanted: String) -> Object:
	var type: String = CONCRETE.get(wanted, wanted)
	if ClassDB.is_parent_class(type, "Node"):
		return _node("Some" + type, type)
	return ClassDB.instantiate(type)
