//! Recordings in the editor: a panel that plays them over their level, tries other numbers, and looks for ghost routes.

mod format;
mod ghost_page;
mod panel;
mod screen;
mod timeline;
mod what_if_page;

use godot::classes::{Control, EditorPlugin, IEditorPlugin, ResourceLoader};
use godot::prelude::*;

use format::{StealthRecordingFile, StealthRecordingLoader};
use panel::StealthPlaytestPanel;

#[derive(GodotClass)]
#[class(tool, internal, init, base = EditorPlugin)]
struct StealthPlaytestPlugin {
    base: Base<EditorPlugin>,
    parts: Option<(Gd<StealthPlaytestPanel>, Gd<StealthRecordingLoader>)>,
    /// The inspector goes on pointing at it after a new scene has cleared its history.
    inspected: Option<Gd<Resource>>,
}

#[godot_api]
impl IEditorPlugin for StealthPlaytestPlugin {
    fn enter_tree(&mut self) {
        let (mut panel, loader) =
            (StealthPlaytestPanel::create(), StealthRecordingLoader::new_gd());
        panel.connect("redraw_wanted", &self.base().callable("update_overlays"));
        ResourceLoader::singleton().add_resource_format_loader(&loader);
        self.base_mut().add_control_to_bottom_panel(&panel, "Playtests");
        self.base_mut().set_force_draw_over_forwarding_enabled();
        self.parts = Some((panel, loader));
    }

    fn exit_tree(&mut self) {
        if let Some((panel, loader)) = self.parts.take() {
            ResourceLoader::singleton().remove_resource_format_loader(&loader);
            self.base_mut().remove_control_from_bottom_panel(&panel);
            panel.free();
        }
    }

    fn handles(&self, object: Gd<Object>) -> bool {
        object.try_cast::<StealthRecordingFile>().is_ok()
    }

    fn edit(&mut self, object: Option<Gd<Object>>) {
        let file = object.and_then(|it| it.try_cast::<Resource>().ok());
        if let Some((file, (mut panel, _))) = file.zip(self.parts.clone()) {
            self.inspected = Some(file.clone());
            // Opening a scene has the editor edit something else, which it cannot do from in here.
            panel.call_deferred("open", &[PackedStringArray::from([file.get_path()]).to_variant()]);
            self.base_mut().call_deferred("make_bottom_panel_item_visible", &[panel.to_variant()]);
        }
    }

    fn forward_3d_force_draw_over_viewport(&mut self, canvas: Option<Gd<Control>>) {
        self.paint(canvas);
    }

    fn forward_canvas_force_draw_over_viewport(&mut self, canvas: Option<Gd<Control>>) {
        self.paint(canvas);
    }
}

impl StealthPlaytestPlugin {
    fn paint(&mut self, canvas: Option<Gd<Control>>) {
        if let Some((canvas, (panel, _))) = canvas.zip(self.parts.as_mut()) {
            panel.bind_mut().paint(canvas);
        }
    }
}
