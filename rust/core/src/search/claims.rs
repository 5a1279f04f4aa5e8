//! The spots that guards have taken, so that those who search together take different ones.

use glam::Vec3;

use crate::{BrainId, Stage};

/// A claim lasts until its guard changes state, so nobody checks a spot that has just been checked.
#[derive(Clone, Debug, Default)]
pub(crate) struct Claims(Vec<(BrainId, Stage, Vec3)>);

impl Claims {
    pub fn covers(&self, stage: Stage, spot: Vec3, spacing: f32) -> bool {
        self.0.iter().any(|(_, on, claimed)| {
            *on == stage && claimed.distance_squared(spot) < spacing * spacing
        })
    }

    pub fn add(&mut self, brain: BrainId, stage: Stage, spot: Vec3) {
        self.0.push((brain, stage, spot));
    }

    pub fn release(&mut self, brain: BrainId) {
        self.0.retain(|(holder, ..)| *holder != brain);
    }

    pub fn of(&self, brain: BrainId) -> impl Iterator<Item = Vec3> {
        self.0.iter().filter(move |(holder, ..)| *holder == brain).map(|(.., spot)| *spot)
    }
}
