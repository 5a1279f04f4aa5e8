//! A decision log in the editor, which is saved wherever the user says.

use godot::classes::editor_file_dialog::{Access, FileMode};
use godot::prelude::*;

use super::common::FileRequest;
use crate::debugging::log_view::StealthLogView;

pub fn log_view() -> Gd<StealthLogView> {
    let (mut log, saver) =
        (StealthLogView::create(wary_core::log::CAPACITY), StealthLogSaver::new_alloc());
    log.add_child(&saver);
    log.connect("save_pressed", &saver.callable("ask"));
    log
}

#[derive(GodotClass)]
#[class(tool, internal, init, base = Node)]
struct StealthLogSaver {
    base: Base<Node>,
}

#[godot_api]
impl StealthLogSaver {
    #[func]
    fn ask(&self) {
        let request = FileRequest {
            title: "Save the Decision Log",
            mode: FileMode::SAVE_FILE,
            access: Access::FILESYSTEM,
            filter: "*.txt;Text",
            suggestion: "decision_log.txt",
        };
        if let Some(log) = self.base().get_parent() {
            request.ask(&log.callable("save_to"));
        }
    }
}
