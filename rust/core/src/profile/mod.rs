//! All the numbers of one kind of enemy, and the six presets.

mod check;
mod decode;
mod read;
mod shapes;
mod tidy;
mod write;

use std::collections::BTreeMap;
use std::sync::OnceLock;

pub use check::Check;
pub use decode::LARGEST_PROFILE;
pub use read::ProfileError;

use crate::tuning::{AwarenessTuning, BrainTuning, SensorTuning, Tuning, TuningError};

/// The newest format of profile, which is the one written.
pub const FORMAT_VERSION: i64 = 1;

const PRESETS: [(&str, &str); 6] = [
    ("guard", include_str!("../../presets/guard.ron")),
    ("horde", include_str!("../../presets/horde.ron")),
    ("ambusher", include_str!("../../presets/ambusher.ron")),
    ("screamer", include_str!("../../presets/screamer.ron")),
    ("stalker", include_str!("../../presets/stalker.ron")),
    ("camera", include_str!("../../presets/camera.ron")),
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile {
    /// Why the numbers are what they are.
    pub notes: String,
    /// The checks that it breaks on purpose, each with the reason.
    pub exempt: BTreeMap<Check, String>,
    pub sensor: SensorTuning,
    pub awareness: AwarenessTuning,
    pub brain: BrainTuning,
}

impl Profile {
    pub fn preset_names() -> [&'static str; 6] {
        PRESETS.map(|(name, _)| name)
    }

    /// In any letter case.
    pub fn preset(name: &str) -> Result<&'static Self, TuningError> {
        static PARSED: [OnceLock<Profile>; PRESETS.len()] =
            [const { OnceLock::new() }; PRESETS.len()];
        let at = PRESETS.iter().position(|(preset, _)| preset.eq_ignore_ascii_case(name.trim()));
        let at = at.ok_or_else(|| TuningError::unknown(name, Self::preset_names()))?;
        Ok(PARSED[at]
            .get_or_init(|| Self::from_ron(PRESETS[at].1).expect("the presets are tested")))
    }

    /// The tuning of a guard, less what belongs to that one guard alone.
    pub fn capture(
        sensor: &SensorTuning,
        awareness: &AwarenessTuning,
        brain: &BrainTuning,
    ) -> Self {
        let usual = Self::default();
        Self {
            notes: String::new(),
            exempt: BTreeMap::new(),
            sensor: SensorTuning { enabled: usual.sensor.enabled, ..sensor.clone() },
            awareness: awareness.clone(),
            brain: BrainTuning {
                enabled: usual.brain.enabled,
                random_seed: usual.brain.random_seed,
                ..brain.clone()
            },
        }
    }
}

/// `current` with a profile's values. Its faction, masks and the like are kept unless the profile has its own.
pub fn applied<T: Tuning>(profile: &T, current: &T) -> T {
    let (usual, mut result) = (T::default(), profile.clone());
    for field in
        T::setup_and_character().0.iter().filter(|field| field.get(profile) == field.get(&usual))
    {
        field.copy(current, &mut result);
    }
    result
}
