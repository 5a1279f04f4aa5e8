//! Starts Wary in a running game, ticks it, emits its signals and shuts it down.

#[cfg(feature = "editor")]
mod ghost_run;
#[cfg(debug_assertions)]
pub mod help_export;
mod monitors;
mod signals;
mod tick;

use godot::classes::ProjectSettings;
use godot::prelude::*;

use crate::registry::inbox::{self, Change};
use crate::util::shared_callable;
use crate::{debugging, nodes, runtime};

/// Each of Wary's nodes calls this as it enters a game's tree. Only the first call does anything.
pub fn start(mut tree: Gd<SceneTree>) {
    if runtime::is_installed() {
        return;
    }
    runtime::install();
    let renamed = shared_callable("wary_watch_names", |arguments| {
        if let Some(node) = arguments.first().and_then(|node| node.object_id_unchecked()) {
            inbox::post(Change::Renamed(node));
        }
    });
    tree.connect("node_renamed", &renamed);
    // It is linked to the tree, so that the connection ends with it rather than outliving this library.
    let changed =
        Callable::from_linked_fn("wary_watch_settings", &tree, |_| inbox::post(Change::Settings));
    ProjectSettings::singleton().connect("settings_changed", &changed);
    inbox::post(Change::Settings);
    tick::drive(tree.clone());
    #[cfg(feature = "editor")]
    ghost_run::start_if_asked(tree.clone());
    monitors::add();
    debugging::reporter::start(&tree);
}

/// Lets go of everything of Godot's while Godot is still there to take it back.
pub fn shut_down() {
    runtime::uninstall();
    tick::stop();
    monitors::remove();
    nodes::forget_factions();
}
