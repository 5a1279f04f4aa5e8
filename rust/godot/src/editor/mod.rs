//! Wary in the editor: gizmos, presets in the inspector, and a tab in the debugger.
//!
//! Signals are connected to methods here, never to closures, of which the bindings warn whenever
//! the editor closes.

mod debugger;
mod debugger_tab;
mod gizmo;
mod inspector;
mod presets;
mod remote_guard;
mod saved_log;
mod subjects;
mod watcher;

use godot::classes::editor_file_dialog::{Access, FileMode};
use godot::classes::{EditorFileDialog, EditorInterface, EditorPlugin, IEditorPlugin};
use godot::prelude::*;

use self::debugger::StealthDebuggerPlugin;
use self::gizmo::StealthGizmoPlugin;
use self::inspector::StealthInspectorPlugin;
use self::watcher::StealthSceneWatcher;

#[derive(GodotClass)]
#[class(tool, internal, init, base = EditorPlugin)]
struct StealthEditorPlugin {
    base: Base<EditorPlugin>,
    parts: Option<Parts>,
}

struct Parts {
    gizmos: Gd<StealthGizmoPlugin>,
    inspector: Gd<StealthInspectorPlugin>,
    debugger: Gd<StealthDebuggerPlugin>,
    watcher: Gd<StealthSceneWatcher>,
}

#[godot_api]
impl IEditorPlugin for StealthEditorPlugin {
    fn enter_tree(&mut self) {
        let (survey, debugger) =
            (subjects::SharedSurvey::default(), StealthDebuggerPlugin::new_gd());
        let parts = Parts {
            gizmos: StealthGizmoPlugin::create(survey.clone()),
            inspector: StealthInspectorPlugin::create(debugger.clone()),
            watcher: StealthSceneWatcher::create(survey),
            debugger,
        };
        self.base_mut().add_node_3d_gizmo_plugin(&parts.gizmos);
        self.base_mut().add_inspector_plugin(&parts.inspector);
        self.base_mut().add_debugger_plugin(&parts.debugger);
        self.base_mut().add_child(&parts.watcher);
        self.parts = Some(parts);
    }

    fn exit_tree(&mut self) {
        if let Some(mut parts) = self.parts.take() {
            self.base_mut().remove_node_3d_gizmo_plugin(&parts.gizmos);
            self.base_mut().remove_inspector_plugin(&parts.inspector);
            self.base_mut().remove_debugger_plugin(&parts.debugger);
            parts.watcher.queue_free();
        }
    }
}

/// A length in pixels, at the editor's display scale.
pub fn scaled(pixels: f32) -> f32 {
    pixels * EditorInterface::singleton().get_editor_scale()
}

/// Whether a change to `node` would be saved with the scene that is being edited.
fn is_editable(node: &Gd<Node>) -> bool {
    EditorInterface::singleton().get_edited_scene_root().is_some_and(|root| {
        let mut owners = std::iter::successors(node.get_owner(), |owner| owner.get_owner());
        *node == root
            || node.get_owner().is_some()
                && root.is_ancestor_of(node)
                && owners.all(|owner| owner == root || root.is_editable_instance(&owner))
    })
}

struct FileRequest<'a> {
    title: &'a str,
    mode: FileMode,
    access: Access,
    filter: &'a str,
    suggestion: &'a str,
}

impl FileRequest<'_> {
    /// Opens a dialog that calls `then` with the path, and frees itself. It belongs to the editor's
    /// window, since the inspector frees its controls whenever it is rebuilt.
    fn ask(&self, then: &Callable) {
        let Some(mut editor) = EditorInterface::singleton().get_base_control() else { return };
        let mut dialog = EditorFileDialog::new_alloc();
        dialog.set_name("WaryFileDialog");
        // By name, since these moved to another class in Godot 4.6.
        dialog.set("file_mode", &self.mode.to_variant());
        dialog.set("access", &self.access.to_variant());
        dialog.set("filters", &PackedStringArray::from([self.filter.into()]).to_variant());
        dialog.set("current_file", &self.suggestion.to_variant());
        dialog.set_title(self.title);
        let free = dialog.callable("queue_free");
        dialog.connect("file_selected", then);
        dialog.connect("file_selected", &free.unbind(1));
        dialog.connect("canceled", &free);
        editor.add_child(&dialog);
        dialog.call("popup_file_dialog", &[]);
    }
}
