//! Checking what games pass in, and saying what is wrong with it.

use std::fmt::Display;

use glam::Vec3;
use godot::prelude::*;

use super::convert::{Vector, alive};

/// A node as an error names it.
pub fn describe(node: &Node) -> String {
    let place = if node.is_inside_tree() && godot::init::is_main_thread() {
        node.get_path().to_string()
    } else {
        node.get_name().to_string()
    };
    if place.is_empty() {
        node.get_class().to_string()
    } else {
        format!("{} '{place}'", node.get_class())
    }
}

pub fn complain(node: &Node, problem: impl Display) {
    godot_error!("{}: {problem}.", describe(node));
}

/// A node that a game has passed.
///
/// Methods take a `Variant` because it is the only form in which a freed node can be passed safely.
/// Null and freed nodes are ordinary, and give `Ok(None)`.
pub fn node(value: &Variant, method: &str) -> Result<Option<Gd<Node>>, String> {
    let object = match value.get_type() {
        VariantType::NIL => None,
        VariantType::OBJECT => value.object_id_unchecked().and_then(alive::<Object>),
        _ => return Err(format!("{method}() was given {value}: pass a node")),
    };
    let cast = |object: Gd<Object>| {
        object
            .try_cast()
            .map_err(|it| format!("{method}() was given a {}: pass a node", it.get_class()))
    };
    object.map(cast).transpose()
}

pub fn point(point: impl Vector, method: &str) -> Result<Vec3, String> {
    let problem = || format!("{method}() was given the point {point}: pass finite coordinates");
    Some(point.metres()).filter(|it| it.is_finite()).ok_or_else(problem)
}

/// The value, or else one error from `node`.
pub fn accepted<T>(node: &Node, checked: Result<T, impl Display>) -> Option<T> {
    checked.map_err(|problem| complain(node, problem)).ok()
}

/// The value, or else one error from a class that is not a node.
pub fn reported<T>(class: &str, checked: Result<T, impl Display>) -> Option<T> {
    checked.map_err(|problem| godot_error!("{class}: {problem}.")).ok()
}
