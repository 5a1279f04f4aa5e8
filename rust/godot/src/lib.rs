//! Wary's nodes for Godot. They hold tuning and forward questions; every rule is in `wary-core`.

mod arguments;
mod convert;
mod debugging;
mod editor;
mod first_import;
#[cfg(debug_assertions)]
mod help_export;
mod lab;
mod light;
mod movement;
mod nodes;
mod properties;
mod readability;
mod runtime;
mod scene;
mod settings;

use godot::init::InitStage;
use godot::prelude::*;

struct Wary;

// SAFETY: this is the library's only entry point, and Godot loads it once.
#[gdextension(entry_symbol = wary_init)]
unsafe impl ExtensionLibrary for Wary {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            settings::register();
            #[cfg(debug_assertions)]
            help_export::write_if_asked();
            lab::register_profile_files();
            readability::register_settings();
        }
        if stage == InitStage::Editor && godot::classes::Engine::singleton().is_editor_hint() {
            first_import::wait_for_help();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            runtime::shut_down();
            lab::unregister_profile_files();
        }
    }
}
