//! A noise, as it is made and as it is heard.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::kinds::Step;
use crate::ids::{Body, Name, SpaceId, TargetId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Noise {
    pub stage: SpaceId,
    pub origin: Vec3,
    pub radius: f32,
    pub kind: Name,
    /// The target against whom it counts.
    pub target: Option<TargetId>,
    /// Whose side made it. That side does not hear it.
    pub faction: Option<Name>,
    /// What made it, which does not muffle it.
    pub body: Option<Body>,
    /// The game's own name for its source, passed on untouched.
    pub source: Option<u64>,
}

impl Noise {
    pub(crate) fn is_step(&self) -> bool {
        Step::ALL.iter().any(|step| step.kind() == self.kind)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct HeardNoise {
    pub noise: Noise,
    /// Its origin, or the last corner that it came round.
    pub arrives_from: Vec3,
}
