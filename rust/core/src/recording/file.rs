//! The bytes of a `.waryrec` file, whose body is CBOR, deflated.

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};

use super::series::Tick;
use super::tracks::Recording;
use crate::envelope::{Envelope, Fault, from_cbor};

pub const EXTENSION: &str = "waryrec";
/// The newest format, which is the one written.
pub const FORMAT_VERSION: u32 = 1;
/// The most bytes that a recording may have, in its file and once inflated.
pub const LARGEST_RECORDING: usize = 64 << 20;
const ENVELOPE: Envelope = Envelope { magic: b"WREC", version: FORMAT_VERSION };
/// A game saves while it is played, and higher levels take far longer for little gain.
const COMPRESSION: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RecordingError {
    #[error("this is not a recording: use a .waryrec file that a StealthRecorder has saved")]
    NotARecording,
    #[error("the recording is cut short or damaged: copy the file again")]
    Damaged,
    #[error("the recording holds over {} MB: record a shorter length", LARGEST_RECORDING >> 20)]
    TooLarge,
    #[error(
        "the recording has format {0}, and this Wary reads up to {FORMAT_VERSION}: update Wary"
    )]
    Newer(u32),
    #[error("the recording holds something that this Wary does not know: update Wary")]
    Unknown,
}

impl Recording {
    pub fn to_bytes(&self) -> Result<Vec<u8>, RecordingError> {
        let mut body = Vec::new();
        ciborium::into_writer(self, &mut body).map_err(|_| RecordingError::Damaged)?;
        if body.len() > LARGEST_RECORDING {
            return Err(RecordingError::TooLarge);
        }
        Ok(ENVELOPE.seal(&compress_to_vec(&body, COMPRESSION)))
    }

    /// One byte more than [`LARGEST_RECORDING`] is enough to have a file refused.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, RecordingError> {
        let deflated = ENVELOPE.open(bytes).map_err(|fault| match fault {
            Fault::Foreign => RecordingError::NotARecording,
            _ if bytes.len() > LARGEST_RECORDING => RecordingError::TooLarge,
            Fault::Damaged => RecordingError::Damaged,
            Fault::Newer(version) => RecordingError::Newer(version),
        })?;
        let body = decompress_to_vec_with_limit(deflated, LARGEST_RECORDING).map_err(|error| {
            let is_too_large = error.status == TINFLStatus::HasMoreOutput;
            if is_too_large { RecordingError::TooLarge } else { RecordingError::Damaged }
        })?;
        // The checksum was right, so what cannot be read was written so, as with a newer tunable.
        let recording: Self = from_cbor(&body).map_err(|_| RecordingError::Unknown)?;
        recording.is_sound().then(|| recording.completed()).ok_or(RecordingError::Damaged)
    }

    fn is_sound(&self) -> bool {
        let (end, is_size) = (self.ticks.len() as Tick, |it: &f32| it.is_normal() && *it > 0.0);
        let mut sensors = self.guards.values().flat_map(|it| it.sensors.values());
        self.ticks.iter().all(is_size)
            && self.plane.is_none_or(|(_, pixels, scale)| is_size(&pixels) && is_size(&scale))
            && self.friendships.is_sound(end)
            && self.happenings.is_sorted_by_key(|(at, _)| *at)
            && self.guards.values().all(|it| {
                it.setup.is_sound(end)
                    && it.mood.is_sound(end)
                    && it.body.is_sound(end)
                    && it.chance.is_sound(end)
            })
            && sensors.all(|it| {
                it.setup.is_sound(end)
                    && it.eye.is_sound(end)
                    && it.looks.is_sound(end)
                    && it.sights.values().all(|it| it.is_sound(end))
            })
            && self.targets.values().all(|it| {
                it.setup.is_sound(end) && it.place.is_sound(end) && it.shape.is_sound(end)
            })
            && self.evidence.values().all(|it| it.setup.is_sound(end) && it.place.is_sound(end))
    }
}
