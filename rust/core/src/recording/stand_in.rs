//! Stands in for the level in a replay, and answers the rules' questions from the tracks.

use std::collections::BTreeMap;

use glam::Vec3;
use slotmap::SecondaryMap;

use super::series::Tick;
use super::sights::{STOOPED, TORCH, TOUCH, bit_of};
use super::tracks::{GuardTrack, Key, Recording, SensorTrack};
use crate::ids::{Body, BrainId, Name, SensorId, SpaceId, TargetId};
use crate::light::LightReading;
use crate::space::{Pose, Ray};
use crate::surroundings::{Figure, Surroundings};

/// A torch is put this far above the head, so that its ray can be told from the head's.
pub(super) const TORCH_LIFT: Vec3 = Vec3::new(0.0, 0.2, 0.0);

/// Each part's body is its key.
pub(super) struct StandIn<'a> {
    pub recording: &'a Recording,
    pub tick: Tick,
    pub guards: SecondaryMap<BrainId, &'a GuardTrack>,
    pub sensors: SecondaryMap<SensorId, &'a SensorTrack>,
    pub sensors_by_key: BTreeMap<Key, &'a SensorTrack>,
    pub targets: SecondaryMap<TargetId, Key>,
}

impl StandIn<'_> {
    /// `None` for a ray that is no line of sight.
    fn is_clear(&self, ray: &Ray) -> Option<bool> {
        let [sensor, thing] = [ray.ends[0]?, ray.ends[1]?].map(|it| it.0 as Key);
        let sensor = self.sensors_by_key.get(&sensor)?;
        let bits = sensor.sight_of(thing, self.tick);
        let Some(target) = self.recording.targets.get(&thing) else { return Some(bits != 0) };
        let figure = target.appearance(self.tick, self.recording.view())?;
        let ([head, chest, feet], [left, right]) =
            (figure.points_from(ray.from), figure.shoulders(ray.from));
        let is_stooping = ray.from != sensor.pose(self.tick)?.position;
        let bit = |ray| bit_of(ray) << if is_stooping { STOOPED } else { 0 };
        let ends = [head, chest, feet, left, right].into_iter().zip((0..).map(bit));
        // A ray may stop short of its point, so they are matched by their directions.
        let way = |to: Vec3| (to - ray.from).normalize_or_zero();
        let miss = |(point, _): &(Vec3, u16)| way(*point).distance(way(ray.to));
        let torch = (figure.points()[0] + TORCH_LIFT, TORCH);
        let (_, bit) = ends.chain([torch]).min_by(|a, b| miss(a).total_cmp(&miss(b)))?;
        Some(bits & bit != 0)
    }
}

impl Surroundings for StandIn<'_> {
    fn eye(&mut self, sensor: SensorId) -> Option<Pose> {
        self.sensors.get(sensor)?.pose(self.tick)
    }

    fn feet(&mut self, brain: BrainId) -> Option<Pose> {
        Pose::new(self.guards.get(brain)?.feet(self.tick)?, Vec3::NEG_Z, Vec3::Y)
    }

    fn figure(&mut self, _target: TargetId) -> Option<Figure> {
        None
    }

    fn obstacle(&mut self, ray: &Ray) -> Option<Name> {
        (self.is_clear(ray) == Some(false)).then(Name::new)
    }

    fn light(&mut self, _stage: SpaceId, _body: Option<Body>, _points: &[Vec3]) -> LightReading {
        LightReading::default()
    }

    fn collider_gap(&mut self, brain: BrainId, target: TargetId, _apart: f32) -> Option<f32> {
        let (mut sensors, key) =
            (self.guards.get(brain)?.sensors.values(), *self.targets.get(target)?);
        sensors.any(|it| it.sight_of(key, self.tick) & TOUCH != 0).then_some(0.0)
    }
}
