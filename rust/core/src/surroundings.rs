//! Everything that the model asks of a game.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::brain::Route;
use crate::light::LightReading;
use crate::{Body, BrainId, EvidenceId, Name, SensorId, Stage, TargetId};

/// Answers the model's questions, which are asked only when the answer is needed.
///
/// `None` for a position means that the thing is nowhere usable just now; it then takes no part.
pub trait Surroundings {
    /// Where a sensor is and which way it looks.
    fn eye(&mut self, sensor: SensorId) -> Option<Pose>;
    /// Where a guard's feet are and which way its body faces.
    fn feet(&mut self, brain: BrainId) -> Option<Pose>;
    /// A target's body. Asked once a tick.
    fn figure(&mut self, target: TargetId) -> Option<Figure>;
    /// The name of the first solid thing along a ray.
    fn obstacle(&mut self, ray: &Ray) -> Option<Name>;
    /// The light at the mean of `points`, which `body` does not shade.
    fn light(&mut self, stage: Stage, body: Option<Body>, points: &[Vec3]) -> LightReading;

    /// A hint that [`eye`](Self::eye) is about to be asked, for fetching what it will need.
    fn expect_eye(&mut self, _sensor: SensorId) {}

    fn evidence(&mut self, _evidence: EvidenceId) -> Option<Vec3> {
        None
    }

    /// The corners of the walk between the walkable points nearest to `from` and `to`, ending as
    /// near as it can get. Empty where nothing is known to be walkable.
    fn path(&mut self, _stage: Stage, _from: Vec3, _to: Vec3) -> Vec<Vec3> {
        Vec::new()
    }

    /// Whether [`path`](Self::path) can give anything, so that no budget is spent on finding out.
    fn has_paths(&mut self, _stage: Stage) -> bool {
        false
    }

    /// A guard's patrol. Asked before each leg, so that it may change at any time.
    fn route(&mut self, _brain: BrainId) -> Option<Route> {
        None
    }

    /// The hiding places that the designer has marked.
    fn marked_cover(&mut self, _stage: Stage) -> Vec<Vec3> {
        Vec::new()
    }
}

/// A position with unit axes at right angles, so that scale never changes a range.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    pub position: Vec3,
    pub forward: Vec3,
    pub up: Vec3,
}

impl Pose {
    /// `None` when a number is not finite or the axes give no direction.
    pub fn new(position: Vec3, forward: Vec3, up: Vec3) -> Option<Self> {
        let forward = forward.try_normalize()?;
        let up = up.reject_from_normalized(forward).try_normalize()?;
        position.is_finite().then_some(Self { position, forward, up })
    }
}

/// A target's body at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    pub feet: Vec3,
    /// The height of its collider, if it has one.
    pub height: Option<f32>,
    /// How far it has moved since the last tick, less any ride on a lift.
    pub moved: Vec3,
}

/// A question about what stands between two points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub stage: Stage,
    pub from: Vec3,
    pub to: Vec3,
    /// The collision layers that can block it.
    pub mask: u32,
    /// The bodies at its two ends, which never block it.
    pub ends: [Option<Body>; 2],
    /// Whether other guards and targets block it.
    pub blocked_by_characters: bool,
}

impl Ray {
    pub fn new(stage: Stage, from: Vec3, to: Vec3, mask: u32) -> Self {
        Self { stage, from, to, mask, ends: [None; 2], blocked_by_characters: false }
    }

    /// Stops a little early, so that the surface on which the far end lies is not an obstacle.
    pub fn short_of_surface(self) -> Self {
        self.short_by(0.05)
    }

    pub(crate) fn short_by(self, metres: f32) -> Self {
        Self { to: self.to.move_towards(self.from, metres), ..self }
    }
}
