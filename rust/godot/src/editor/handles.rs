//! Turns the drag of a handle into a change that can be undone.

use godot::classes::EditorInterface;
use godot::prelude::*;
use wary_core::drawing::Setting;

use super::common::is_editable;
use super::subjects::brain_of;

/// The node that has the property, unless a change to it would be lost.
pub fn holder_of(node: Gd<Node>, setting: Setting) -> Option<Gd<Node>> {
    let holder = if let Setting::Brain(_) = setting { brain_of(&node)?.node() } else { node };
    Some(holder).filter(is_editable)
}

pub fn drag(holder: &mut Node, setting: Setting, number: f64) {
    let mut value = number.to_variant();
    if let Setting::ZoneSize(axis) = setting {
        let old = holder.get(setting.property());
        value = if let Ok(size) = old.try_to::<Vector2>() {
            // A flat drawing has no second axis.
            let mut size = size.to_array();
            size[axis / 2] = number as f32;
            Vector2::from_array(size).to_variant()
        } else {
            let mut size = old.try_to::<Vector3>().unwrap_or_default().to_array();
            size[axis] = number as f32;
            Vector3::from_array(size).to_variant()
        };
    }
    holder.set(setting.property(), &value);
}

/// Ends a drag that began at the value `restore`.
pub fn commit(holder: &mut Gd<Node>, setting: Setting, restore: &Variant, cancel: bool) {
    let (property, value) = (setting.property(), holder.get(setting.property()));
    if cancel {
        holder.set(property, restore);
    } else if value != *restore
        && let Some(mut history) = EditorInterface::singleton().get_editor_undo_redo()
    {
        history.create_action(&format!("Change {}", GString::from(property).capitalize()));
        history.add_do_property(&*holder, property, &value);
        history.add_undo_property(&*holder, property, restore);
        history.commit_action();
    }
}
