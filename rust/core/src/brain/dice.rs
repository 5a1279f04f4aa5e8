//! One guard's stream of random choices.

use std::f32::consts::TAU;

use glam::{FloatExt, Quat, Vec3};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use crate::tuning::Span;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Dice {
    pub seed: u64,
    stream: Pcg32,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { seed, stream: Pcg32::seed_from_u64(seed) }
    }

    /// FNV-1a, which unlike the standard hasher is the same in every release and on every platform.
    pub fn seed_from(text: &str) -> u64 {
        text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        })
    }

    pub fn within(&mut self, span: Span) -> f32 {
        span.min.lerp(span.max, self.stream.random())
    }

    pub fn coin(&mut self) -> bool {
        self.stream.random()
    }

    /// Anywhere on a level disc.
    pub fn near(&mut self, centre: Vec3, radius: f32) -> Vec3 {
        let direction = Quat::from_rotation_y(self.stream.random::<f32>() * TAU) * Vec3::X;
        centre + direction * radius * self.stream.random::<f32>().sqrt()
    }
}
