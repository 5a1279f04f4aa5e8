//! Where a guard wants to look.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::ids::View;

/// A look at a place on the floor is aimed at where a person's chest would be.
pub(super) const CHEST: Vec3 = Vec3::new(0.0, 1.2, 0.0);
/// How far away a look in some direction is aimed.
pub(super) const GAZE_DISTANCE: f32 = 5.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Gaze {
    /// `None` looks where it is going.
    pub at: Option<Vec3>,
    pub(crate) sweep: Option<Sweep>,
}

/// A swing from side to side.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sweep {
    pub degrees: f32,
    pub seconds: f32,
    /// How far through the swing it is, from 0 to 1.
    pub phase: f32,
}

impl Sweep {
    /// The sweep while walking, or from a fixed mount.
    pub const GLANCES: Self = Self::new(70.0, 3.0);
    /// The sweep while standing at a place that it came to check.
    pub const ALL_ROUND: Self = Self::new(240.0, 7.0);

    pub const fn new(degrees: f32, seconds: f32) -> Self {
        Self { degrees, seconds, phase: 0.0 }
    }
}

impl Gaze {
    pub(super) fn at(point: Vec3) -> Self {
        Self { at: Some(point), sweep: None }
    }

    /// Goes on from the same part of the swing if it is already sweeping.
    pub(super) fn keep_sweeping(&mut self, about: Option<Vec3>, sweep: Sweep) {
        let phase = self.sweep.map_or(0.0, |current| current.phase);
        *self = Self { at: about, sweep: Some(Sweep { phase, ..sweep }) };
    }

    pub(super) fn advance(&mut self, dt: f32) {
        if let Some(sweep) = self.sweep.as_mut().filter(|sweep| sweep.seconds > 0.0) {
            sweep.phase = (sweep.phase + dt / sweep.seconds.max(0.01)).fract();
        }
    }

    pub fn is_sweeping(&self) -> bool {
        self.sweep.is_some()
    }

    /// From the side there is only left and right, so a sweep that is more than a glance looks behind for half its time.
    pub(super) fn swung_in(&self, view: View, direction: Vec3) -> Vec3 {
        if view != View::Side {
            return self.swung(direction);
        }
        let looks_back = |it: Sweep| it.degrees > Sweep::GLANCES.degrees && it.phase >= 0.5;
        if self.sweep.is_some_and(looks_back) { direction.with_x(-direction.x) } else { direction }
    }

    /// `direction`, turned as far as the sweep has swung.
    pub fn swung(&self, direction: Vec3) -> Vec3 {
        let angle = |sweep: Sweep| (sweep.phase * TAU).sin() * sweep.degrees.to_radians() / 2.0;
        self.sweep.map_or(direction, |sweep| Quat::from_rotation_y(angle(sweep)) * direction)
    }
}
