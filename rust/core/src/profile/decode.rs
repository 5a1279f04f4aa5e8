//! From a file's bytes to text, however an editor has saved it.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

/// The most bytes that a profile may have.
pub const LARGEST_PROFILE: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ProfileError {
    pub line: usize,
    pub cause: String,
}

impl ProfileError {
    /// For whatever comes just after `text`.
    pub(super) fn after(text: &str, cause: &str) -> Self {
        Self { line: text.matches('\n').count() + 1, cause: cause.into() }
    }
}

pub(super) fn check_size(bytes: usize) -> Result<(), ProfileError> {
    let cause = "a profile cannot be larger than 1 MB: check that this is the right file";
    if bytes > LARGEST_PROFILE { Err(ProfileError::after("", cause)) } else { Ok(()) }
}

/// Takes UTF-8 and UTF-16, with or without a byte-order mark.
pub(super) fn decode(bytes: &[u8]) -> Result<String, ProfileError> {
    check_size(bytes.len())?;
    // A mark overrides this. Without one, half of the first ASCII character is zero in UTF-16.
    let unmarked = match bytes {
        [1..=127, 0, ..] => UTF_16LE,
        [0, 1..=127, ..] => UTF_16BE,
        _ => UTF_8,
    };
    match unmarked.decode(bytes) {
        (text, _, false) => Ok(text.into()),
        (text, _, true) => Err(unreadable(text.split('\u{fffd}').next().unwrap_or_default())),
    }
}

pub(super) fn unreadable(before: &str) -> ProfileError {
    ProfileError::after(before, "this is not UTF-8 or UTF-16 text: save the file as UTF-8")
}
