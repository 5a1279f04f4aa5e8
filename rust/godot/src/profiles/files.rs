//! Reading a profile's file.

use wary_core::profile::{LARGEST_PROFILE, Profile};

use crate::util::read_file;

pub const EXTENSION: &str = "ron";
pub const CLASS: &str = "StealthProfile";

pub(super) fn contents(path: &str) -> Option<Vec<u8>> {
    read_file(path, LARGEST_PROFILE)
}

pub(super) fn parse(path: &str, bytes: &[u8]) -> Result<Profile, String> {
    Profile::from_bytes(bytes).map_err(|error| format!("{path}, {error}"))
}

pub fn read(path: &str) -> Result<Profile, String> {
    parse(path, &contents(path).ok_or(format!("cannot read {path}"))?)
}
