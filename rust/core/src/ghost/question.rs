//! What a search for a ghost route is asked, and what it answers.

use glam::Vec3;

use crate::ids::{AwarenessId, SensorId, TargetId};
use crate::light::LightScale;
use crate::movement::Ground;
use crate::recording::Recording;
use crate::surroundings::Surroundings;
use crate::tuning::{Limits, Scale, TuningError, Value};

/// The running level, which is only asked.
pub trait Level: Surroundings + Ground {
    fn light_scale(&self, is_2d: bool) -> LightScale;

    /// Whether a sensor is only ever shown facing left or right.
    fn faces_two_ways(&self, sensor: SensorId) -> bool;
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    pub walk_speed: f32,
    /// 0 never crouches.
    pub crouch_speed: f32,
    /// The highest step that it walks up or down.
    pub step_height: f32,
    pub time_limit: f32,
    /// How many of the guards' possible choices to try. The first are those that they will make.
    pub seeds: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self { walk_speed: 1.5, crouch_speed: 1.0, step_height: 0.5, time_limit: 120.0, seeds: 1 }
    }
}

impl Options {
    pub const LIMITS: [(&str, Scale); 5] = [
        ("walk_speed", Scale { min: 0.2, max: 8.0, ..Scale::speed(8.0) }),
        ("crouch_speed", Scale { max: 8.0, ..Scale::speed(8.0) }),
        ("step_height", Scale { max: 2.0, ..Scale::metres(2.0) }),
        ("time_limit", Scale { min: 1.0, max: 600.0, step: 1.0, ..Scale::seconds(600.0) }),
        ("seeds", Scale { min: 1.0, max: 100.0, usual_max: 100.0, step: 1.0, unit: "" }),
    ];

    pub fn set(&mut self, name: &str, value: Value) -> Result<(), TuningError> {
        let known = Self::LIMITS.iter().position(|it| it.0 == name);
        let at = known.ok_or_else(|| TuningError::unknown(name, Self::LIMITS.map(|it| it.0)))?;
        if let Value::Number(number) = Limits::Number(Self::LIMITS[at].1).admit(name, value)? {
            let Self { walk_speed, crouch_speed, step_height, time_limit, .. } = self;
            match [walk_speed, crouch_speed, step_height, time_limit].get_mut(at) {
                Some(field) => **field = number as f32,
                None => self.seeds = number.round() as u32,
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Request {
    pub target: TargetId,
    pub goal: Vec3,
    pub options: Options,
    /// The collision layers that stop the target's body.
    pub mask: u32,
    /// The length of the game's ticks.
    pub dt: f32,
}

/// Be at `points[i]` at `times[i]` seconds from now, `crouching[i]` on the way there or not.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Route {
    pub points: Vec<Vec3>,
    pub times: Vec<f32>,
    pub crouching: Vec<bool>,
}

impl Route {
    pub fn seconds(&self) -> f32 {
        self.times.last().copied().unwrap_or_default()
    }

    /// Where the feet are at a time, and whether it crouches.
    pub(super) fn at(&self, time: f32) -> (Vec3, bool) {
        let end = self.times.partition_point(|it| *it < time).min(self.times.len() - 1);
        let start = end.saturating_sub(1);
        let share = (time - self.times[start]) / (self.times[end] - self.times[start]).max(1e-6);
        (self.points[start].lerp(self.points[end], share.clamp(0.0, 1.0)), self.crouching[end])
    }

    /// Adds a leg, or makes the last one longer if this goes on just as that did.
    pub(super) fn push(&mut self, point: Vec3, time: f32, crouching: bool) {
        if let ([.., a, b], [.., then, now]) = (&self.points[..], &self.times[..])
            && self.crouching.last() == Some(&crouching)
            && ((*b - *a) / (now - then)).abs_diff_eq((point - *b) / (time - now), 0.01)
        {
            self.points.pop();
            self.times.pop();
            self.crouching.pop();
        }
        self.points.push(point);
        self.times.push(time);
        self.crouching.push(crouching);
    }
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Answer {
    pub route: Option<Route>,
    /// The highest that any meter gets on it.
    pub peak_awareness: f32,
    /// How many seconds early or late the whole of it can be walked.
    pub slack: f32,
    /// The share of the seeds for which there is a route.
    pub share: f32,
    /// With none found, the guards who close the way, the worst first.
    pub blocked_by: Vec<AwarenessId>,
    /// They leave Unaware with no help from the ghost.
    pub(super) is_roused: bool,
    /// All of this in words.
    pub summary: String,
    /// The route as it was walked, or else the guards' rounds.
    pub recording: Recording,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GhostError {
    #[error("the target has not been in the level for a tick: await a few physics frames first")]
    TargetNowhere,
    #[error(
        "the target is not on a navigation mesh: bake one, and await physics frames until it is there and the target has landed"
    )]
    NoMesh,
}
