//! The bytes of a saved game: `WARY`, a format version, a checksum, and the state as CBOR.
//!
//! CBOR names its fields, so a later release can add one with `#[serde(default)]` and still read
//! every older save. Any other change to a saved type needs a new version and a migration.

use glam::Vec3;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::awareness::AwarenessState;
use crate::brain::Mind;
use crate::evidence::EvidenceState;
use crate::hearing::Noise;
use crate::sensor::SensorState;
use crate::target::TargetState;
use crate::world::Arrivals;
use crate::{AwarenessId, BrainId, EvidenceId, Name, SensorId, Stage, TargetId};

/// The newest format, which is the one written.
pub const FORMAT_VERSION: u32 = 1;
/// In bytes. A guard takes about 3 KB.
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

/// The names by which things are matched from one run of a game to another. What is not listed is
/// neither saved nor loaded.
#[derive(Clone, Debug, Default)]
pub struct Roster {
    pub sensors: Vec<(Name, SensorId)>,
    pub awarenesses: Vec<(Name, AwarenessId)>,
    pub brains: Vec<(Name, BrainId)>,
    pub targets: Vec<(Name, TargetId)>,
    pub evidence: Vec<(Name, EvidenceId)>,
}

/// What a load could not place, and what the game saved beside the model.
#[derive(Clone, Debug, PartialEq)]
pub struct Loaded<Extra> {
    /// The names in the save that are not in the roster, sorted.
    pub skipped: Vec<Name>,
    pub extra: Extra,
}

/// Its ids mean something only among themselves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Saved<Extra> {
    pub ticks: u64,
    pub sensors: Vec<Part<SensorId, SavedSensor>>,
    pub awarenesses: Vec<Part<AwarenessId, (AwarenessState, bool)>>,
    pub brains: Vec<Part<BrainId, (Mind, Vec<Vec3>)>>,
    pub targets: Vec<Part<TargetId, (TargetState, Vec<BrainId>)>>,
    pub evidence: Vec<Part<EvidenceId, EvidenceState>>,
    pub noises: Vec<Noise>,
    #[serde(default)]
    pub arrivals: Arrivals,
    pub detours: Vec<SensorId>,
    pub reserved_paths: u32,
    /// For how much longer strolls leave the path queries to searches.
    pub strolls_wait: f64,
    pub extra: Extra,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Part<Id, State> {
    pub name: Name,
    pub id: Id,
    pub state: State,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedSensor {
    pub senses: SensorState,
    pub looked_at_tick: u64,
    pub stage: Option<Stage>,
}

impl<Extra: Serialize + DeserializeOwned + PartialEq> Saved<Extra> {
    pub fn encode(&self) -> Result<Vec<u8>, SaveError> {
        let mut body = Vec::new();
        ciborium::into_writer(self, &mut body).map_err(|_| SaveError::Damaged)?;
        let bytes = [
            MAGIC,
            &FORMAT_VERSION.to_le_bytes(),
            &crc32fast::hash(&body).to_le_bytes(),
            &body[..],
        ]
        .concat();
        // Better to know now than when the player tries to load it.
        if bytes.len() > LARGEST_SAVE { Err(SaveError::TooLarge) } else { Ok(bytes) }
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, SaveError> {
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
        let saved: Self = ciborium::de::from_reader_with_recursion_limit(body, DEEPEST)
            .map_err(|_| SaveError::Damaged)?;
        if saved.is_sound() { Ok(saved) } else { Err(SaveError::Damaged) }
    }

    #[expect(clippy::eq_op, reason = "it differs from itself exactly when it holds a NaN")]
    fn is_sound(&self) -> bool {
        let mut tracks = self.awarenesses.iter().flat_map(|part| &part.state.0.tracks);
        let most_ticks =
            self.sensors.iter().map(|part| part.state.looked_at_tick).fold(self.ticks, u64::max);
        self == self && most_ticks < u64::MAX / 4 && tracks.all(|track| track.is_sound())
    }
}
