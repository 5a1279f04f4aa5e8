//! The last noises, heard or not, kept only while somebody is looking at them.

use std::collections::VecDeque;

use super::noise::Noise;

/// Seconds for which a noise is shown.
const LIFETIME: f32 = 1.2;
const MOST: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct Echoes {
    watchers: u32,
    /// The noises with their ages, oldest first.
    noises: VecDeque<(Noise, f32)>,
}

impl Echoes {
    pub fn watch(&mut self) {
        self.watchers += 1;
    }

    pub fn stop_watching(&mut self) {
        self.watchers = self.watchers.saturating_sub(1);
        if self.watchers == 0 {
            self.noises = VecDeque::new();
        }
    }

    pub(crate) fn note(&mut self, noise: &Noise) {
        if self.watchers > 0 {
            if self.noises.len() == MOST {
                self.noises.pop_front();
            }
            self.noises.push_back((noise.clone(), 0.0));
        }
    }

    pub(crate) fn noises_mut(&mut self) -> impl Iterator<Item = &mut Noise> {
        self.noises.iter_mut().map(|(noise, _)| noise)
    }

    pub(crate) fn age(&mut self, dt: f32) {
        self.noises.retain_mut(|(_, age)| {
            *age += dt;
            *age < LIFETIME
        });
    }

    /// The noises, newest first, each with the share of its time that is left.
    pub(crate) fn fading(&self) -> impl Iterator<Item = (&Noise, f32)> {
        self.noises.iter().rev().map(|(noise, age)| (noise, 1.0 - age / LIFETIME))
    }
}
