//! What the editor's panels and tools all need.

use godot::classes::editor_file_dialog::{Access, FileMode};
use godot::classes::{EditorFileDialog, EditorInterface, Label};
use godot::prelude::*;

use crate::nodes::AnyAwareness;
use crate::util::{any_child_of, guard_above};

/// A length in pixels, at the editor's display scale.
pub fn scaled(pixels: f32) -> f32 {
    pixels * EditorInterface::singleton().get_editor_scale()
}

/// Whether a change to `node` would be saved with the scene that is being edited.
pub fn is_editable(node: &Gd<Node>) -> bool {
    EditorInterface::singleton().get_edited_scene_root().is_some_and(|root| {
        let mut owners = std::iter::successors(node.get_owner(), |owner| owner.get_owner());
        *node == root
            || node.get_owner().is_some()
                && root.is_ancestor_of(node)
                && owners.all(|owner| owner == root || root.is_editable_instance(&owner))
    })
}

pub struct FileRequest<'a> {
    pub title: &'a str,
    pub mode: FileMode,
    pub access: Access,
    pub filter: &'a str,
    /// A file's name, or a folder's path.
    pub suggestion: &'a str,
}

impl FileRequest<'_> {
    /// Opens a dialog that calls `then` with the path or paths, and frees itself. It belongs to the editor's
    /// window, since the inspector frees its controls whenever it is rebuilt.
    pub fn ask(&self, then: &Callable) {
        let Some(mut editor) = EditorInterface::singleton().get_base_control() else { return };
        let mut dialog = EditorFileDialog::new_alloc();
        dialog.set_name("WaryFileDialog");
        // By name, since these moved to another class in Godot 4.6.
        dialog.set("file_mode", &self.mode.to_variant());
        dialog.set("access", &self.access.to_variant());
        dialog.set("filters", &PackedStringArray::from([self.filter.into()]).to_variant());
        let suggested = if self.suggestion.contains('/') { "current_dir" } else { "current_file" };
        dialog.set(suggested, &self.suggestion.to_variant());
        dialog.set_title(self.title);
        let free = dialog.callable("queue_free");
        let signal =
            if self.mode == FileMode::OPEN_FILES { "files_selected" } else { "file_selected" };
        dialog.connect(signal, then);
        dialog.connect(signal, &free.unbind(1));
        dialog.connect("canceled", &free);
        editor.add_child(&dialog);
        dialog.call("popup_file_dialog", &[]);
    }
}

pub fn editor_colour(name: &str) -> Color {
    let theme = EditorInterface::singleton().get_editor_theme();
    theme.map_or(Color::WHITE, |theme| theme.get_color(name, "Editor"))
}

pub fn label(text: &str) -> Gd<Label> {
    let mut label = Label::new_alloc();
    label.set_text(text);
    label
}

/// The guard that `node` is, or is a part of.
pub fn guard_around(node: Gd<Node>) -> Option<Gd<Node>> {
    if any_child_of::<AnyAwareness>(&node).is_some() { Some(node) } else { guard_above(&node) }
}
