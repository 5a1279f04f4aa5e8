//! The inspector's live view of a guard that is selected in the remote tree.

use godot::classes::{RichTextLabel, VBoxContainer};
use godot::prelude::*;
use wary_core::drawing::Detail;

use super::common::scaled;
use super::saved_log::log_view;
use crate::debugging::controls::text_box;
use crate::debugging::facts::show_why;
use crate::debugging::log_view::StealthLogView;

#[derive(GodotClass)]
#[class(tool, internal, no_init, base = VBoxContainer)]
pub struct StealthRemoteGuard {
    base: Base<VBoxContainer>,
    /// Of the selected node, in the game.
    pub path: String,
    why: Gd<RichTextLabel>,
    log: Gd<StealthLogView>,
}

impl StealthRemoteGuard {
    /// It stays hidden unless the game answers that the node is a guard.
    pub fn create(path: String) -> Gd<Self> {
        let (mut why, mut log) = (text_box("Why"), log_view());
        why.set_custom_minimum_size(Vector2::new(0.0, scaled(170.0)));
        log.set_custom_minimum_size(Vector2::new(0.0, scaled(320.0)));
        let mut view =
            Gd::from_init_fn(|base| Self { base, path, why: why.clone(), log: log.clone() });
        view.set_name("WaryRemoteGuard");
        view.add_child(&why);
        view.add_child(&log);
        view.hide();
        view
    }

    pub fn is_on_screen(&self) -> bool {
        self.base().get_parent_control().is_some_and(|parent| parent.is_visible_in_tree())
    }

    pub fn follow(&mut self, guard: &Detail) {
        self.base_mut().show();
        show_why(&mut self.why, guard);
        self.log.bind_mut().follow(guard);
    }
}
