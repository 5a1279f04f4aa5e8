//! Makes `.ron` files resources, which is also what gets them into the FileSystem dock and exports.

use std::cell::RefCell;

use godot::classes::file_access::ModeFlags;
use godot::classes::{
    FileAccess, IResourceFormatLoader, IResourceFormatSaver, ResourceLoader, ResourceSaver,
};
use godot::global::Error;
use godot::prelude::*;
use wary_core::profile::LARGEST_PROFILE;

use super::files::{CLASS, EXTENSION, contents, parse, read};
use super::reload;
use super::resource::StealthProfile;

thread_local! {
    static FORMATS: RefCell<Option<(Gd<StealthProfileLoader>, Gd<StealthProfileSaver>)>> =
        const { RefCell::new(None) };
}

pub fn register() {
    let (loader, saver) = (StealthProfileLoader::new_gd(), StealthProfileSaver::new_gd());
    ResourceLoader::singleton().add_resource_format_loader(&loader);
    ResourceSaver::singleton().add_resource_format_saver(&saver);
    FORMATS.set(Some((loader, saver)));
}

pub fn unregister() {
    if let Some((loader, saver)) = FORMATS.take() {
        ResourceLoader::singleton().remove_resource_format_loader(&loader);
        ResourceSaver::singleton().remove_resource_format_saver(&saver);
    }
}

#[derive(GodotClass)]
#[class(tool, internal, init, base = ResourceFormatLoader)]
struct StealthProfileLoader {}

#[godot_api]
impl IResourceFormatLoader for StealthProfileLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        [EXTENSION.into()].into()
    }

    fn handles_type(&self, class: StringName) -> bool {
        class == CLASS || class == "Resource"
    }

    fn get_resource_type(&self, path: GString) -> GString {
        if path.get_extension().to_lower() == EXTENSION { CLASS.into() } else { GString::new() }
    }

    fn load(&self, path: GString, _original: GString, _threads: bool, _cache: i32) -> Variant {
        let path = path.to_string();
        let Some(bytes) = contents(&path) else { return Error::ERR_FILE_CANT_OPEN.to_variant() };
        match parse(&path, &bytes) {
            Ok(profile) => {
                let resource = StealthProfile::of(profile.clone());
                reload::watch(path, bytes, profile, resource.instance_id());
                resource.to_variant()
            }
            Err(problem) => {
                godot_error!("StealthProfile: {problem}.");
                Error::ERR_PARSE_ERROR.to_variant()
            }
        }
    }
}

#[derive(GodotClass)]
#[class(tool, internal, init, base = ResourceFormatSaver)]
struct StealthProfileSaver {}

#[godot_api]
impl IResourceFormatSaver for StealthProfileSaver {
    fn recognize(&self, resource: Option<Gd<Resource>>) -> bool {
        as_profile(resource).is_some()
    }

    fn get_recognized_extensions(&self, resource: Option<Gd<Resource>>) -> PackedStringArray {
        as_profile(resource).map(|_| GString::from(EXTENSION)).into_iter().collect()
    }

    fn save(&mut self, resource: Option<Gd<Resource>>, path: GString, _flags: u32) -> Error {
        let Some(resource) = as_profile(resource) else { return Error::ERR_INVALID_PARAMETER };
        let profile = resource.bind().profile().clone();
        // Writing would lose the file's comments and layout for nothing.
        if read(&path.to_string()).is_ok_and(|saved| saved == profile) {
            return Error::OK;
        }
        let text = profile.to_ron();
        if text.len() > LARGEST_PROFILE {
            godot_error!("StealthProfile: {path} would be larger than 1 MB: shorten the notes.");
            return Error::ERR_INVALID_DATA;
        }
        let Some(mut file) = FileAccess::open(&path, ModeFlags::WRITE) else {
            return FileAccess::get_open_error();
        };
        if file.store_string(&text) { Error::OK } else { Error::ERR_FILE_CANT_WRITE }
    }
}

fn as_profile(resource: Option<Gd<Resource>>) -> Option<Gd<StealthProfile>> {
    resource?.try_cast().ok()
}
