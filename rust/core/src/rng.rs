//! One guard's stream of random choices.

use std::f32::consts::TAU;

use glam::{FloatExt, Quat, Vec3};
use rand::{Rng as _, SeedableRng};
use rand_pcg::Pcg32;

use crate::tuning::Span;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rng {
    pub seed: u64,
    pub stream: Pcg32,
}

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self { seed, stream: Pcg32::seed_from_u64(seed) }
    }

    /// A guard's seed, which is derived from its `identity` unless one is `chosen`.
    pub fn seed_of(chosen: i64, identity: &str) -> u64 {
        if chosen == 0 { Self::seed_from(identity) } else { chosen as u64 }
    }

    /// This is FNV-1a, which unlike the standard hasher is the same in every release and on every platform.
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

    /// A point anywhere on a level disc.
    pub fn near(&mut self, centre: Vec3, radius: f32) -> Vec3 {
        let direction = Quat::from_rotation_y(self.stream.random::<f32>() * TAU) * Vec3::X;
        centre + direction * radius * self.stream.random::<f32>().sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_the_same_seed_in_every_release() {
        assert_eq!(Rng::seed_from("a"), 0xaf63_dc4c_8601_ec8c);
    }
}
