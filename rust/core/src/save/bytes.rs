//! The bytes of a saved game: `WARY`, a format version, a checksum, and the state as CBOR.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::envelope::{Envelope, Fault, from_cbor};

/// The newest format, which is the one written.
pub const FORMAT_VERSION: u32 = 1;
/// The most bytes that a save may have. A guard takes about 3 KB.
pub const LARGEST_SAVE: usize = 64 << 20;
const ENVELOPE: Envelope = Envelope { magic: b"WARY", version: FORMAT_VERSION };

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
    let bytes = ENVELOPE.seal(&body);
    // It is better to know now than when the player tries to load it.
    if bytes.len() > LARGEST_SAVE { Err(SaveError::TooLarge) } else { Ok(bytes) }
}

pub(super) fn decode<Saved: DeserializeOwned>(bytes: &[u8]) -> Result<Saved, SaveError> {
    if bytes.len() > LARGEST_SAVE {
        return Err(SaveError::TooLarge);
    }
    ENVELOPE.open(bytes).and_then(from_cbor).map_err(|fault| match fault {
        Fault::Foreign => SaveError::NotASave,
        Fault::Damaged => SaveError::Damaged,
        Fault::Newer(version) => SaveError::Newer(version),
    })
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
