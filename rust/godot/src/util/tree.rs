//! Walking the scene tree, and telling the editor about a node.

use godot::classes::Engine;
use godot::prelude::*;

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

pub fn child_of<T: Inherits<Node>>(parent: &Gd<Node>) -> Option<Gd<T>> {
    parent.get_children().iter_shared().find_map(|child| child.try_cast().ok())
}

/// Whether `node` has an older sibling of its own class.
pub fn is_spare<T: Inherits<Node>>(node: &Gd<T>) -> bool {
    let parent = node.upcast_ref::<Node>().get_parent();
    parent.as_ref().and_then(child_of::<T>).is_some_and(|first| first != *node)
}

/// The nearest ancestor that has a `T` as a child.
pub fn owner_of<T: Inherits<Node>>(node: &Node) -> Option<Gd<Node>> {
    ancestors(node).find(|it| child_of::<T>(it).is_some())
}

/// The nodes of a class at any depth below `top`, in tree order.
pub fn below(top: &Node, class: &str) -> Vec<Gd<Node>> {
    top.find_children_ex("*").type_(class).owned(false).done().iter_shared().collect()
}

/// The nearest ancestor that has an `AwarenessComponent` as a child. It works in the editor too.
pub fn guard_above(node: &Node) -> Option<Gd<Node>> {
    ancestors(node).find(|it| {
        it.get_children().iter_shared().any(|child| child.is_class("AwarenessComponent"))
    })
}

/// The nodes of a class below `guard`, less those of any guard inside it.
pub fn parts_of(guard: &Gd<Node>, class: &str) -> Vec<Gd<Node>> {
    let mut parts = below(guard, class);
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
    let found = may_read(node).then(checks).into_iter().flatten().filter(|(is_wrong, _)| *is_wrong);
    found.map(|(_, text)| GString::from(text)).collect()
}
