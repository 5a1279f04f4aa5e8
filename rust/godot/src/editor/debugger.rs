//! Gives each debugging session a Wary tab, and hands it the game's messages.

use godot::classes::{Control, EditorDebuggerPlugin, IEditorDebuggerPlugin};
use godot::prelude::*;
use wary_core::drawing::Report;

use super::debugger_tab::StealthDebuggerTab;
use crate::debugging::reporter::{HELLO, INSPECTED, PREFIX, REPORT};
use crate::util::{alive, ancestors};

#[derive(GodotClass)]
#[class(tool, internal, init, base = EditorDebuggerPlugin)]
pub struct StealthDebuggerPlugin {
    base: Base<EditorDebuggerPlugin>,
    /// By the id of their session.
    tabs: Vec<(i32, InstanceId)>,
}

#[godot_api]
impl IEditorDebuggerPlugin for StealthDebuggerPlugin {
    fn setup_session(&mut self, id: i32) {
        let Some(mut session) = self.base().get_session(id) else { return };
        let tab = StealthDebuggerTab::create(&mut session);
        session.add_session_tab(&tab);
        self.tabs.push((id, tab.instance_id()));
    }

    fn has_capture(&self, prefix: GString) -> bool {
        prefix == PREFIX
    }

    fn capture(&mut self, message: GString, data: VarArray, session: i32) -> bool {
        let tab = self.tabs.iter().find(|(id, _)| *id == session);
        let Some(mut tab) = tab.and_then(|(_, tab)| alive::<StealthDebuggerTab>(*tab)) else {
            return false;
        };
        let text = |index| data.get(index).and_then(|it| it.try_to::<String>().ok());
        match (&*message.to_string(), text(0).and_then(|it| Report::from_text(&it)), text(1)) {
            (HELLO, ..) => tab.bind_mut().greet(),
            (REPORT, Some(report), _) => tab.bind_mut().show_report(report),
            (INSPECTED, Some(Report { chosen: Some(guard), .. }), Some(path)) => {
                tab.bind_mut().show_inspected(&path, &guard);
            }
            _ => return false,
        }
        true
    }
}

impl StealthDebuggerPlugin {
    /// That of the session whose tree the Remote dock shows.
    pub fn current_tab(&self) -> Option<Gd<StealthDebuggerTab>> {
        let tabs = self.tabs.iter().filter_map(|(_, tab)| alive::<StealthDebuggerTab>(*tab));
        tabs.min_by_key(|tab| {
            let session = ancestors(tab).find(|it| it.is_class("ScriptEditorDebugger"));
            !session.and_then(|it| it.try_cast::<Control>().ok()).is_some_and(|it| it.is_visible())
        })
    }
}
