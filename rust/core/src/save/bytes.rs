//! The bytes of a saved game: `WARY`, a format version, a checksum, and the state as CBOR.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The newest format, which is the one written.
pub const FORMAT_VERSION: u32 = 1;
/// The most bytes that a save may have. A guard takes about 3 KB.
pub const LARGEST_SAVE: usize = 64 << 20;
const MAGIC: &[u8; 4] = b"WARY";
const DEEPEST: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SaveError {
    #[error("these bytes are not a save of Wary's: pass what save_state() returned")]
    NotASave,
    #[error("the save is damaged")]
    Damaged,
    #[error("the save is larger than {} MB", LARGEST_SAVE >> 20)]
    TooLarge,
    #[error("the save has format {0}, and this Wary reads up to {FORMAT_VERSION}: update Wary")]
    Newer(u32),
}

pub(super) fn encode(saved: &impl Serialize) -> Result<Vec<u8>, SaveError> {
    let mut body = Vec::new();
    ciborium::into_writer(saved, &mut body).map_err(|_| SaveError::Damaged)?;
    let checksum = crc32fast::hash(&body);
    let bytes = [MAGIC, &FORMAT_VERSION.to_le_bytes(), &checksum.to_le_bytes(), &body[..]].concat();
    // It is better to know now than when the player tries to load it.
    if bytes.len() > LARGEST_SAVE { Err(SaveError::TooLarge) } else { Ok(bytes) }
}

pub(super) fn decode<Saved: DeserializeOwned>(bytes: &[u8]) -> Result<Saved, SaveError> {
    if bytes.len() > LARGEST_SAVE {
        return Err(SaveError::TooLarge);
    }
    let rest = bytes.strip_prefix(MAGIC).ok_or(SaveError::NotASave)?;
    let (version, rest) = rest.split_first_chunk().ok_or(SaveError::Damaged)?;
    let (checksum, body) = rest.split_first_chunk().ok_or(SaveError::Damaged)?;
    match u32::from_le_bytes(*version) {
        FORMAT_VERSION if u32::from_le_bytes(*checksum) == crc32fast::hash(body) => {}
        ..=FORMAT_VERSION => return Err(SaveError::Damaged),
        newer => return Err(SaveError::Newer(newer)),
    }
    ciborium::de::from_reader_with_recursion_limit(body, DEEPEST).map_err(|_| SaveError::Damaged)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_header_tells_a_damaged_save_from_a_newer_one() {
        let bytes = encode(&7).unwrap();
        let with =
            |at: usize, byte| decode::<u8>(&[&bytes[..at], &[byte], &bytes[at + 1..]].concat());
        assert_eq!(decode(&bytes), Ok(7));
        assert_eq!(
            [with(0, 0), with(4, 2), with(12, 8)],
            [SaveError::NotASave, SaveError::Newer(2), SaveError::Damaged].map(Err)
        );
    }
}
