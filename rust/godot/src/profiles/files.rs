//! Reading a profile's file.

use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
use wary_core::profile::{LARGEST_PROFILE, Profile};

pub const EXTENSION: &str = "ron";
pub const CLASS: &str = "StealthProfile";

/// At most one byte more than a profile may have, which is enough to have it refused.
pub(super) fn contents(path: &str) -> Option<Vec<u8>> {
    let mut file = FileAccess::open(path, ModeFlags::READ)?;
    let length = file.get_length().min(LARGEST_PROFILE as u64 + 1);
    Some(file.get_buffer(length as i64).to_vec())
}

pub(super) fn parse(path: &str, bytes: &[u8]) -> Result<Profile, String> {
    Profile::from_bytes(bytes).map_err(|error| format!("{path}, {error}"))
}

pub fn read(path: &str) -> Result<Profile, String> {
    parse(path, &contents(path).ok_or(format!("cannot read {path}"))?)
}
