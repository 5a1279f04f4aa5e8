//! Everything that the model asks of a game.

use glam::Vec3;

use crate::ids::{Body, BrainId, EvidenceId, Name, SensorId, SpaceId, TargetId, View};
use crate::light::{Lamp, LightReading};
use crate::navigation::Floor;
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

    /// The gap between the colliders of a guard and a target, whose feet are at least `apart` across the floor.
    /// It may be `None` if that is over a metre.
    fn collider_gap(&mut self, _brain: BrainId, _target: TargetId, _apart: f32) -> Option<f32> {
        None
    }

    /// The hiding places that the designer has marked.
    fn marked_cover(&mut self, _stage: SpaceId) -> Vec<Vec3> {
        Vec::new()
    }

    /// The mesh that stands still, and the links on these `layers`. Without it, a search tries places in a spiral.
    #[doc(hidden)]
    fn floor(&mut self, _stage: SpaceId, _layers: u32) -> Option<Floor<'_>> {
        None
    }

    /// As [`floor`](Self::floor), which a side view can give only for a walk of `radius` from `start`.
    #[doc(hidden)]
    fn floor_around(
        &mut self,
        stage: SpaceId,
        layers: u32,
        _start: Vec3,
        _radius: f32,
    ) -> Option<Floor<'_>> {
        self.floor(stage, layers)
    }

    /// The alarms that a fleeing guard can raise.
    fn alarms(&mut self, _stage: SpaceId) -> Vec<Alarm> {
        Vec::new()
    }

    /// What else is known of the body that [`figure`](Self::figure) has just given.
    fn build(&mut self, _target: TargetId) -> Build {
        Build::default()
    }

    /// The seconds that the frames drawn since the last tick stood for, in a game that draws at its own pace.
    fn seconds_drawn(&mut self) -> Option<f32> {
        None
    }

    /// The point in its guard's body from which an eye at `eye` sticks out, if it does.
    fn neck(&mut self, _sensor: SensorId, _eye: Vec3) -> Option<Vec3> {
        None
    }

    /// The lamps that are part of `body`, which is at `place`.
    fn carried_lamps(&mut self, _stage: SpaceId, _body: Body, _place: Vec3) -> Vec<Lamp> {
        Vec::new()
    }

    /// The smoke or foliage in which a line of sight ends.
    fn soft_cover(&mut self, _ray: &Ray) -> Option<Name> {
        None
    }

    /// The first face along a ray, other than those of a convex solid in which it starts.
    fn wall(&mut self, ray: &Ray) -> Option<Wall> {
        self.obstacle(ray).map(|_| Wall::new(ray.to, None))
    }

    /// Where a ray first enters a solid from the outside.
    fn wall_front(&mut self, ray: &Ray) -> Option<Vec3> {
        self.wall(ray).map(|wall| wall.at)
    }

    /// What the first thing along a downward ray multiplies the radius of a step by.
    fn step_scale(&mut self, _ray: &Ray) -> f32 {
        1.0
    }
}

/// A bell or a button that calls everyone within `radius` of it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Alarm {
    pub at: Vec3,
    pub radius: f32,
}

impl Alarm {
    pub fn new(at: Vec3, radius: f32) -> Self {
        Self { at, radius }
    }
}

/// Where a ray meets something that muffles sound.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    pub at: Vec3,
    /// The share of a noise's radius that passes, if it has one of its own.
    pub muffling: Option<f32>,
}

impl Wall {
    pub fn new(at: Vec3, muffling: Option<f32>) -> Self {
        Self { at, muffling }
    }
}

/// How a target's body differs from an upright person's. Its points are measured from the feet.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Build {
    /// The sole and the crown of a collider that is tilted.
    pub spine: Option<[Vec3; 2]>,
    /// From the middle of its collider to the nearest side.
    pub half_width: Option<f32>,
    /// The head, chest and feet, where the game has marked them.
    pub marks: [Option<Vec3>; 3],
    /// What it rides in, which does not hide it.
    pub vehicle: Option<Body>,
    /// Its vehicle is not paused, as a game may leave it while the rider is.
    pub is_driven: bool,
    /// Its own controller says that it stands on something.
    pub is_on_floor: bool,
    pub view: View,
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
