//! Lists recordings in the FileSystem dock, where a double click opens one. Games have no such resource.

use godot::classes::IResourceFormatLoader;
use godot::prelude::*;
use wary_core::recording::EXTENSION;

const CLASS: &str = "StealthRecordingFile";

/// It only stands for its path.
#[derive(GodotClass)]
#[class(tool, internal, init, base = Resource)]
pub struct StealthRecordingFile {}

#[derive(GodotClass)]
#[class(tool, internal, init, base = ResourceFormatLoader)]
pub struct StealthRecordingLoader {}

#[godot_api]
impl IResourceFormatLoader for StealthRecordingLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        [EXTENSION.into()].into()
    }

    fn handles_type(&self, class: StringName) -> bool {
        class == CLASS || class == "Resource"
    }

    fn get_resource_type(&self, path: GString) -> GString {
        if path.get_extension().to_lower() == EXTENSION { CLASS.into() } else { GString::new() }
    }

    fn load(&self, _path: GString, _original: GString, _threads: bool, _cache: i32) -> Variant {
        StealthRecordingFile::new_gd().to_variant()
    }
}
