//! What Wary adds to the inspector: presets for an edited guard, pixels beside metres in 2D, and the log of a running one.

use godot::classes::{EditorInspectorPlugin, IEditorInspectorPlugin};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};

use super::debugger::StealthDebuggerPlugin;
use super::pixels::StealthPixels;
use super::presets::StealthPresets;
use super::remote_guard::StealthRemoteGuard;
use super::subjects::is_twin;
use crate::nodes::PerceptionSensor2D;
use crate::util::is_either;

const TUNED_CLASSES: [&str; 3] = ["PerceptionSensor", "AwarenessComponent", "StealthBrain"];
/// What the inspector is given for a node of the remote tree. Godot 4.5 made the name plural.
const REMOTE_CLASS: &str = "EditorDebuggerRemoteObject";

#[derive(GodotClass)]
#[class(tool, internal, no_init, base = EditorInspectorPlugin)]
pub struct StealthInspectorPlugin {
    base: Base<EditorInspectorPlugin>,
    debugger: Gd<StealthDebuggerPlugin>,
    presets: Gd<StealthPresets>,
}

#[godot_api]
impl IEditorInspectorPlugin for StealthInspectorPlugin {
    fn can_handle(&self, object: Option<Gd<Object>>) -> bool {
        object.is_some_and(|object| {
            TUNED_CLASSES.iter().any(|class| is_either(&object, class))
                || is_twin(&object)
                || object.get_class().begins_with(REMOTE_CLASS)
        })
    }

    /// Leaves out what a 2D sensor's `facing_mode` does not use.
    fn parse_property(
        &mut self,
        object: Option<Gd<Object>>,
        _type: VariantType,
        name: GString,
        _hint: PropertyHint,
        _hint_string: GString,
        _usage: PropertyUsageFlags,
        _wide: bool,
    ) -> bool {
        let sensor = object.and_then(|it| it.try_cast::<PerceptionSensor2D>().ok());
        sensor.is_some_and(|it| !it.bind().facing_uses(&name.to_string()))
    }

    fn parse_begin(&mut self, object: Option<Gd<Object>>) {
        let Some(object) = object else { return };
        match object.try_cast::<Node>() {
            Ok(part) => {
                if TUNED_CLASSES.iter().any(|class| is_either(&part, class)) {
                    let bar = self.presets.bind().bar(part.instance_id());
                    self.base_mut().add_custom_control(&bar);
                }
                if is_twin(&part) {
                    self.base_mut().add_custom_control(&StealthPixels::new_alloc());
                }
            }
            Err(remote) => {
                let path = remote.get("Node/path");
                let tab = self.debugger.bind().current_tab();
                if let (Some(mut tab), false) = (tab, path.is_nil()) {
                    let view = StealthRemoteGuard::create(path.to_string());
                    tab.bind_mut().inspector = Some(view.instance_id());
                    self.base_mut().add_custom_control(&view);
                }
            }
        }
    }
}

impl StealthInspectorPlugin {
    pub fn create(debugger: Gd<StealthDebuggerPlugin>) -> Gd<Self> {
        Gd::from_init_fn(|base| Self { base, debugger, presets: StealthPresets::new_gd() })
    }
}
