//! From a file's bytes to text, however an editor has saved it.

use super::ProfileError;

/// In bytes.
pub const LARGEST_PROFILE: usize = 1 << 20;

pub(super) fn check_size(bytes: usize) -> Result<(), ProfileError> {
    let cause = "a profile cannot be larger than 1 MB: check that this is the right file";
    if bytes > LARGEST_PROFILE { Err(ProfileError::after("", cause)) } else { Ok(()) }
}

/// Takes UTF-8 and UTF-16, with or without a byte-order mark.
pub(super) fn decode(bytes: &[u8]) -> Result<String, ProfileError> {
    check_size(bytes.len())?;
    match bytes {
        // A profile starts with an ASCII character, half of which is zero in UTF-16.
        [0xff, 0xfe, ..] | [1..=127, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=127, ..] => utf16(bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes.into()).map_err(|error| {
            unreadable(&String::from_utf8_lossy(&bytes[..error.utf8_error().valid_up_to()]))
        }),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, ProfileError> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::new();
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(decoded.map_err(|_| unreadable(&text))?);
    }
    if odd_byte.is_empty() { Ok(text) } else { Err(unreadable(&text)) }
}

pub(super) fn unreadable(before: &str) -> ProfileError {
    ProfileError::after(before, "this is not UTF-8 or UTF-16 text: save the file as UTF-8")
}
