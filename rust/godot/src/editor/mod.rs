//! Wary in the editor: gizmos, presets in the inspector, the lab, a tab in the debugger, and a check of exports.
//!
//! Signals are connected to methods here, never to closures, of which the bindings warn whenever
//! the editor closes.

mod canvas;
mod common;
mod debugger;
mod debugger_tab;
mod export;
pub mod first_import;
mod gizmo;
mod handles;
mod inspector;
mod lab;
mod pixels;
mod playtests;
mod presets;
mod remote_guard;
mod saved_log;
mod subjects;
mod watcher;

use godot::classes::{EditorPlugin, IEditorPlugin};
use godot::prelude::*;

use self::debugger::StealthDebuggerPlugin;
use self::export::StealthExportPlugin;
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
    export: Gd<StealthExportPlugin>,
    watcher: Gd<StealthSceneWatcher>,
}

#[godot_api]
impl IEditorPlugin for StealthEditorPlugin {
    fn enter_tree(&mut self) {
        let (reader, debugger) = (subjects::shared_reader(), StealthDebuggerPlugin::new_gd());
        let parts = Parts {
            gizmos: StealthGizmoPlugin::create(reader.clone()),
            inspector: StealthInspectorPlugin::create(debugger.clone()),
            watcher: StealthSceneWatcher::create(reader),
            export: StealthExportPlugin::new_gd(),
            debugger,
        };
        self.base_mut().add_node_3d_gizmo_plugin(&parts.gizmos);
        self.base_mut().add_inspector_plugin(&parts.inspector);
        self.base_mut().add_debugger_plugin(&parts.debugger);
        self.base_mut().add_export_plugin(&parts.export);
        self.base_mut().add_child(&parts.watcher);
        self.parts = Some(parts);
    }

    fn exit_tree(&mut self) {
        if let Some(mut parts) = self.parts.take() {
            self.base_mut().remove_node_3d_gizmo_plugin(&parts.gizmos);
            self.base_mut().remove_inspector_plugin(&parts.inspector);
            self.base_mut().remove_debugger_plugin(&parts.debugger);
            self.base_mut().remove_export_plugin(&parts.export);
            parts.watcher.queue_free();
        }
    }
}
