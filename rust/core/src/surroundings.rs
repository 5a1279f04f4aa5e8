//! Everything that the model asks of a game.

use glam::Vec3;

use crate::ids::{Body, BrainId, EvidenceId, Name, SensorId, SpaceId, TargetId};
use crate::light::LightReading;
use crate::route::{Marker, Route};
use crate::space::{Pose, Ray};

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
    fn light(&mut self, stage: SpaceId, body: Option<Body>, points: &[Vec3]) -> LightReading;

    #[deprecated = "this is no longer called"]
    fn expect_eye(&mut self, _sensor: SensorId) {}

    /// Where a piece of evidence lies.
    fn evidence(&mut self, _evidence: EvidenceId) -> Option<Vec3> {
        None
    }

    /// The corners of the walk between the walkable points nearest to `from` and `to`, ending as
    /// near as it can get. Empty where nothing is known to be walkable.
    fn path(&mut self, _stage: SpaceId, _from: Vec3, _to: Vec3) -> Vec<Vec3> {
        Vec::new()
    }

    /// As [`path`](Self::path), on these navigation `layers` alone.
    fn path_on(&mut self, stage: SpaceId, from: Vec3, to: Vec3, _layers: u32) -> Vec<Vec3> {
        self.path(stage, from, to)
    }

    /// Whether [`path`](Self::path) can give anything, so that no budget is spent on finding out.
    fn has_paths(&mut self, _stage: SpaceId) -> bool {
        false
    }

    /// Whether there will be paths in a moment, as while a level's mesh is built on another thread.
    fn awaits_paths(&mut self, _stage: SpaceId) -> bool {
        false
    }

    /// A guard's patrol. Asked before each leg, so that it may change at any time.
    fn route(&mut self, _brain: BrainId) -> Option<Route> {
        None
    }

    /// What is at one of the waypoints that [`route`](Self::route) last gave for this guard.
    fn marker(&mut self, _brain: BrainId, _waypoint: usize) -> Option<Marker> {
        None
    }

    /// As [`eye`](Self::eye), with any skeleton that carries it in its rest pose.
    fn eye_at_rest(&mut self, sensor: SensorId) -> Option<Pose> {
        self.eye(sensor)
    }

    /// The collision layers that stop a guard's body.
    fn solid_mask(&mut self, _brain: BrainId) -> u32 {
        0
    }

    /// The gap between the colliders of a guard and a target, whose feet are at least `apart`.
    /// It may be `None` if that is over a metre.
    fn collider_gap(&mut self, _brain: BrainId, _target: TargetId, _apart: f32) -> Option<f32> {
        None
    }

    /// The hiding places that the designer has marked.
    fn marked_cover(&mut self, _stage: SpaceId) -> Vec<Vec3> {
        Vec::new()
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
