//! The lab in the editor: a bottom panel, a table in the inspector, and a heat map on the floor.

mod answers;
mod baselines;
mod chart_view;
mod distances;
pub(super) mod exposure;
mod heat_level;
mod heat_tab;
mod heat_tiles;
mod panel;
pub(super) mod report_view;
pub(super) mod worker;

use godot::classes::editor_plugin::AfterGuiInput;
use godot::classes::{Camera3D, EditorPlugin, IEditorPlugin, InputEvent, InputEventMouseMotion};
use godot::prelude::*;

use self::distances::StealthLabInspector;
use self::panel::StealthLabPanel;

#[derive(GodotClass)]
#[class(tool, internal, init, base = EditorPlugin)]
struct StealthLabPlugin {
    base: Base<EditorPlugin>,
    parts: Option<(Gd<StealthLabPanel>, Gd<StealthLabInspector>)>,
}

#[godot_api]
impl IEditorPlugin for StealthLabPlugin {
    fn enter_tree(&mut self) {
        let (panel, inspector) = (StealthLabPanel::create(), StealthLabInspector::new_gd());
        self.base_mut().add_control_to_bottom_panel(&panel, "Stealth Lab");
        self.base_mut().add_inspector_plugin(&inspector);
        self.base_mut().set_input_event_forwarding_always_enabled();
        self.parts = Some((panel, inspector));
    }

    fn exit_tree(&mut self) {
        if let Some((panel, inspector)) = self.parts.take() {
            self.base_mut().remove_control_from_bottom_panel(&panel);
            self.base_mut().remove_inspector_plugin(&inspector);
            panel.free();
        }
    }

    fn forward_3d_gui_input(
        &mut self,
        camera: Option<Gd<Camera3D>>,
        event: Option<Gd<InputEvent>>,
    ) -> i32 {
        let motion = event.and_then(|event| event.try_cast::<InputEventMouseMotion>().ok());
        if let (Some((panel, _)), Some(camera), Some(motion)) = (&self.parts, camera, motion) {
            panel.bind().heat.clone().bind_mut().point_at(&camera, motion.get_position());
        }
        AfterGuiInput::PASS.ord()
    }
}
