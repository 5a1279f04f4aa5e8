//! Wary's nodes for Godot. They hold tuning and forward questions; every rule is in `wary-core`.
// The lower layers keep what only the editor calls, and the linker drops it.
#![cfg_attr(not(feature = "editor"), allow(dead_code, unused_imports))]

// The layers, from the bottom up. A module imports only from the groups above its own.
mod util;

mod registry;

mod scenery;

mod backend;

mod runtime;

mod nodes;

mod debugging;
mod profiles;
mod readability;

mod lab;

#[cfg(feature = "editor")]
mod editor;

mod driver;

use godot::init::InitStage;
use godot::prelude::*;

struct Wary;

// SAFETY: this is the library's only entry point, and Godot loads it once.
#[gdextension(entry_symbol = wary_init)]
unsafe impl ExtensionLibrary for Wary {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            registry::inbox::START.get_or_init(|| driver::start);
            util::settings::register();
            #[cfg(debug_assertions)]
            driver::help_export::write_if_asked();
            profiles::register();
            readability::register_settings();
        }
        #[cfg(feature = "editor")]
        if stage == InitStage::Editor && godot::classes::Engine::singleton().is_editor_hint() {
            editor::first_import::wait_for_help();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            driver::shut_down();
            profiles::unregister();
        }
    }
}
