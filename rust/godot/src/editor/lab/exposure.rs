//! The Calibrate button of a `StealthExposure`.

use godot::classes::EditorInterface;
use godot::prelude::*;
use wary_core::tuning::widen;

use super::heat_level::HeatLevel;
use crate::scenery::StealthExposure;

/// Does the work if the button has been pressed, as one step that can be undone. `owner` holds the rays meanwhile.
pub fn calibrate_if_asked(mut exposure: Gd<StealthExposure>, owner: &mut Gd<Node>) -> Option<()> {
    std::mem::take(&mut exposure.bind_mut().wants_calibration).then_some(())?;
    let editor = EditorInterface::singleton();
    let scale =
        HeatLevel::new(&editor.get_edited_scene_root()?, owner, false)?.calibrate(&exposure)?;
    let mut history = editor.get_editor_undo_redo()?;
    history.create_action("Calibrate Exposure");
    for (property, luminance) in
        [("dark_luminance", scale.dark), ("bright_luminance", scale.bright)]
    {
        history.add_do_property(&exposure, property, &widen(luminance).to_variant());
        history.add_undo_property(&exposure, property, &exposure.get(property));
    }
    history.commit_action();
    Some(())
}
