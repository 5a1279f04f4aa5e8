//! Walking the scene tree, and telling the editor about a node.

use godot::classes::{ClassDb, Engine, Viewport};
use godot::prelude::*;

use super::convert::is_2d;
use super::either::NodeKind;
use super::spatial::Spatial;
use super::threads::may_read;

pub fn tree_root() -> Option<Gd<Node>> {
    Some(Engine::singleton().get_main_loop()?.try_cast::<SceneTree>().ok()?.get_root()?.upcast())
}

pub fn ancestors(node: &Node) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(node.get_parent(), |it| it.get_parent())
}

pub fn self_and_ancestors(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(Some(node.clone()), |it| it.get_parent())
}

pub fn is<T: Inherits<Node>>(node: &Gd<Node>) -> bool {
    node.clone().try_cast::<T>().is_ok()
}

pub fn is_a<T: NodeKind>(node: &Gd<Node>) -> bool {
    T::of(node).is_some()
}

/// Whether it is of one of Wary's classes, or of that one's 2D twin.
pub fn is_either(node: &Object, class: &str) -> bool {
    node.is_class(class) || node.is_class(&format!("{class}2D"))
}

pub fn child_of<T: Inherits<Node>>(parent: &Gd<Node>) -> Option<Gd<T>> {
    any_child_of(parent)
}

pub fn any_child_of<T: NodeKind>(parent: &Gd<Node>) -> Option<T> {
    parent.get_children().iter_shared().find_map(|child| T::of(&child))
}

/// Whether `node` has an older sibling of its own class.
pub fn is_spare<T: Inherits<Node>>(node: &Gd<T>) -> bool {
    let parent = node.upcast_ref::<Node>().get_parent();
    parent.as_ref().and_then(child_of::<T>).is_some_and(|first| first != *node)
}

/// The nearest ancestor that has a `T` as a child.
pub fn owner_of<T: NodeKind>(node: &Node) -> Option<Gd<Node>> {
    ancestors(node).find(|it| any_child_of::<T>(it).is_some())
}

/// The nodes of a class at any depth below `top`, in tree order.
pub fn below(top: &Node, class: &str) -> Vec<Gd<Node>> {
    top.find_children_ex("*").type_(class).owned(false).done().iter_shared().collect()
}

/// The same for one of Wary's classes and its 2D twin.
pub fn either_below(top: &Node, class: &str) -> Vec<Gd<Node>> {
    [below(top, class), below(top, &format!("{class}2D"))].concat()
}

/// The nearest node with a position, from `node` up to its viewport.
pub fn spatial_around(node: &Gd<Node>) -> Option<Spatial> {
    self_and_ancestors(node).take_while(|it| !is::<Viewport>(it)).find_map(|it| Spatial::of(&it))
}

/// What to tell one of Wary's 2D nodes that is below a 3D node, or the reverse.
pub fn wrong_dimension(node: &Node) -> Option<String> {
    let above = spatial_around(&node.get_parent()?).filter(|it| it.is_2d() != is_2d(node))?;
    let class = node.get_class().to_string();
    let twin = class.strip_suffix("2D").map_or(format!("{class}2D"), String::from);
    let text = format!(
        "It is below a {}, where it does not work. Change its type to {twin}.",
        above.get_class()
    );
    ClassDb::singleton().class_exists(&twin).then_some(text)
}

/// The nearest ancestor that has an `AwarenessComponent` as a child. It works in the editor too.
pub fn guard_above(node: &Node) -> Option<Gd<Node>> {
    ancestors(node).find(|it| {
        it.get_children().iter_shared().any(|child| is_either(&child, "AwarenessComponent"))
    })
}

/// The nodes of a class below `guard`, less those of any guard inside it.
pub fn parts_of(guard: &Gd<Node>, class: &str) -> Vec<Gd<Node>> {
    let mut parts = either_below(guard, class);
    parts.retain(|part| guard_above(part).is_none_or(|owner| !guard.is_ancestor_of(&owner)));
    parts
}

/// In the editor, brings a node's warnings and gizmo up to date with its properties.
pub fn show_change(node: &Gd<Node>) {
    if Engine::singleton().is_editor_hint() && node.is_inside_tree() {
        // It is deferred, since the editor reads the node back while its setter still holds it.
        node.clone().call_deferred("update_configuration_warnings", &[]);
        if node.is_class("Node3D") {
            node.clone().call_deferred("update_gizmos", &[]);
        }
    }
}

/// The texts of those `checks` that find something wrong with how `node` is set up.
pub fn warnings<const N: usize>(
    node: &Node,
    checks: impl FnOnce() -> [(bool, &'static str); N],
) -> PackedStringArray {
    if !may_read(node) {
        return PackedStringArray::new();
    } else if let Some(text) = wrong_dimension(node) {
        // Whatever else is wrong follows from this.
        return [GString::from(&text)].into();
    }
    let found = checks().into_iter().filter(|(is_wrong, _)| *is_wrong);
    found.map(|(_, text)| GString::from(text)).collect()
}
