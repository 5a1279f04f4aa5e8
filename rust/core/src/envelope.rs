//! How saves and recordings are kept: four letters, a format version, a checksum, and a body.

use serde::de::DeserializeOwned;

const DEEPEST: usize = 32;

pub(crate) struct Envelope {
    pub magic: &'static [u8; 4],
    /// The newest format, which is the one written.
    pub version: u32,
}

pub(crate) enum Fault {
    /// It is some other kind of file.
    Foreign,
    Damaged,
    Newer(u32),
}

impl Envelope {
    pub fn seal(&self, body: &[u8]) -> Vec<u8> {
        let checksum = crc32fast::hash(body);
        [self.magic, &self.version.to_le_bytes(), &checksum.to_le_bytes(), body].concat()
    }

    /// Returns the body.
    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8], Fault> {
        let rest = bytes.strip_prefix(self.magic).ok_or(Fault::Foreign)?;
        let (version, rest) = rest.split_first_chunk().ok_or(Fault::Damaged)?;
        let (checksum, body) = rest.split_first_chunk().ok_or(Fault::Damaged)?;
        let version = u32::from_le_bytes(*version);
        if version > self.version {
            return Err(Fault::Newer(version));
        }
        let is_whole = u32::from_le_bytes(*checksum) == crc32fast::hash(body);
        (version == self.version && is_whole).then_some(body).ok_or(Fault::Damaged)
    }
}

pub(crate) fn from_cbor<T: DeserializeOwned>(body: &[u8]) -> Result<T, Fault> {
    ciborium::de::from_reader_with_recursion_limit(body, DEEPEST).map_err(|_| Fault::Damaged)
}
