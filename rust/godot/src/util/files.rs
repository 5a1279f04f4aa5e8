//! Reading and writing whole files, at any path that Godot knows.

use godot::classes::file_access::ModeFlags;
use godot::classes::{DirAccess, FileAccess};
use godot::global::Error;
use godot::prelude::*;

/// At most one byte more than `largest`, which is enough to have it refused.
pub fn read_file(path: &str, largest: usize) -> Option<Vec<u8>> {
    let mut file = FileAccess::open(path, ModeFlags::READ)?;
    let length = file.get_length().min(largest as u64 + 1);
    Some(file.get_buffer(length as i64).to_vec())
}

/// If it fails, whatever was at `path` is as it was.
pub fn replace_file(path: &str, bytes: &[u8]) -> Result<(), Error> {
    let draft = format!("{path}.part");
    let mut file =
        FileAccess::open(&draft, ModeFlags::WRITE).ok_or_else(FileAccess::get_open_error)?;
    file.store_buffer(&PackedByteArray::from(bytes));
    file.close();
    // Godot does not report a disk that fills up as the file is closed.
    let is_whole = read_file(&draft, bytes.len()).is_some_and(|it| it == bytes);
    // A rename would also take the place of an empty folder.
    let is_done = is_whole
        && !DirAccess::dir_exists_absolute(path)
        && DirAccess::rename_absolute(&draft, path) == Error::OK;
    if !is_done {
        DirAccess::remove_absolute(&draft);
    }
    is_done.then_some(()).ok_or(Error::ERR_FILE_CANT_WRITE)
}
