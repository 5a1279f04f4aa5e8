//! The menu of profiles that a guard can be said to be based on.

use godot::classes::{EditorFileSystemDirectory, EditorInterface, OptionButton};
use godot::prelude::*;
use wary_core::profile::Profile;

use crate::profiles::files::CLASS;

/// Lists the presets and the project's profiles, and selects `chosen`.
pub fn fill(menu: &mut Gd<OptionButton>, chosen: &str) {
    let mut names: Vec<String> = Profile::presets().map(String::from).collect();
    let files = EditorInterface::singleton().get_resource_filesystem();
    if let Some(top) = files.and_then(|it| it.get_filesystem()) {
        find(&top, &mut names);
    }
    menu.clear();
    names.iter().for_each(|name| menu.add_item(name));
    menu.select(names.iter().position(|name| name == chosen).unwrap_or(0) as i32);
}

fn find(folder: &Gd<EditorFileSystemDirectory>, paths: &mut Vec<String>) {
    let profiles = (0..folder.get_file_count()).filter(|at| folder.get_file_type(*at) == CLASS);
    paths.extend(profiles.map(|at| folder.get_file_path(at).to_string()));
    let inner = (0..folder.get_subdir_count()).filter_map(|at| folder.get_subdir(at));
    inner.for_each(|inner| find(&inner, paths));
}
