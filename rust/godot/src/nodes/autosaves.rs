//! The names of the recordings that are saved after detections, and dropping the old ones.

use godot::classes::{DirAccess, FileAccess, Time};
use godot::prelude::*;
use wary_core::recording::EXTENSION;

const PREFIX: &str = "detection_";
const MOST_KEPT: usize = 20;

/// A path in `folder` that no file has, which sorts after those made before it.
pub(super) fn next_path(folder: &GString) -> String {
    if !DirAccess::dir_exists_absolute(folder) {
        DirAccess::make_dir_recursive_absolute(folder);
    }
    let now = Time::singleton().get_datetime_string_from_system_ex().utc(true).done();
    let stem = format!("{PREFIX}{}_", now.to_string().replace(':', "-"));
    let taken =
        list(folder).iter().rev().find_map(|it| it.strip_prefix(&stem)?.get(..3)?.parse().ok());
    let paths = (taken.unwrap_or(0_u32) + 1..)
        .map(|count| folder.path_join(&format!("{stem}{count:03}.{EXTENSION}")));
    paths.into_iter().find(|it| !FileAccess::file_exists(it)).unwrap_or_default().to_string()
}

/// Removes all but the latest few, and never the one at `newest`, whatever the clock says.
pub(super) fn prune(folder: &GString, newest: &str) {
    let others = list(folder).into_iter().rev().filter(|it| !newest.ends_with(it));
    for name in others.skip(MOST_KEPT - 1) {
        DirAccess::remove_absolute(&folder.path_join(&name));
    }
}

/// Oldest first. A file that somebody has renamed to keep it is not among them.
fn list(folder: &GString) -> Vec<String> {
    let files = DirAccess::open(folder).map(|it| it.get_files()).unwrap_or_default();
    let is_own = |name: &String| {
        let stamp = name.strip_prefix(PREFIX).and_then(|it| it.strip_suffix(EXTENSION));
        stamp.is_some_and(|it| it.len() == 24 && it.chars().all(|it| "0123456789-T_.".contains(it)))
    };
    let mut names: Vec<_> =
        files.as_slice().iter().map(GString::to_string).filter(is_own).collect();
    names.sort();
    names
}
