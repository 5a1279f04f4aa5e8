//! The values in a profile, and how they are taken from a guard and given to one.

use std::collections::BTreeMap;

use super::check::Check;
use crate::tuning::{AwarenessTuning, BrainTuning, SensorTuning, Tuning};

/// The newest format of profile, which is the one written.
pub const FORMAT_VERSION: i64 = 1;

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
