//! What one sensor would see of the player, as the core has it. A side view is laid flat, and so drawn as one from above.

use glam::Vec3;
use godot::prelude::*;
use wary_core::brain::{Condition, State};
use wary_core::plane::Plane;
use wary_core::sight::{Attention, Eye, Range};
use wary_core::target::{Appearance, Gait};
use wary_core::tuning::SensorTuning;
use wary_core::{Body, Impression, PartId, Pose, Ray, SensorId, SpaceId};

use super::walls::Walls;
use crate::backend::shapes::feet_of;
use crate::nodes::AnySensor;
use crate::readability::guard::{player, state_of};
use crate::runtime::Runtime;
use crate::util::{Either, NodeKind, laid_flat, plane, pose_of};

/// How far below a sensor a floor is looked for.
const DEEPEST_FLOOR: f32 = 30.0;

pub struct View {
    pub tuning: SensorTuning,
    pub pose: Pose,
    pub state: State,
    pub range: f32,
    /// The player's disguise fools it beyond this distance.
    pub limit: f32,
    pub space: SpaceId,
    sensor: SensorId,
    body: Option<Body>,
    target: Appearance,
    pub hunted: bool,
    /// `None` in 3D.
    plane: Option<Plane>,
}

impl View {
    /// `None` when the sensor sees nothing, or its guard is switched off or not awake.
    pub fn of(runtime: &Runtime, id: SensorId, target: Option<InstanceId>) -> Option<Self> {
        let world = runtime.world();
        let sensor = world.sensor(id).filter(|it| it.tuning.enabled && it.tuning.sight_enabled)?;
        let (tuning, space) = (sensor.tuning.clone(), sensor.place().stage?);
        let awareness = sensor.awareness().and_then(|id| world.awareness(id));
        let state = awareness.map_or(Some(State::Unaware), |it| state_of(runtime, it))?;
        let brain = awareness.and_then(|it| world.brain(it.brain()?));
        if brain.is_some_and(|it| it.condition() == Condition::Asleep) {
            return None;
        }
        let (pose, plane) = match AnySensor::alive(runtime.registry().link(PartId::Sensor(id))?.id)?
        {
            Either::In3D(mut it) => {
                (pose_of(it.get_global_transform_interpolated(), tuning.use_model_front)?, None)
            }
            Either::In2D(it) => {
                let facing = runtime.backend().facings.get(id).copied().unwrap_or_default();
                (laid_flat(facing.pose(it.get_global_transform())?), Some(plane()))
            }
        };

        let player = player(runtime, target, |it| {
            it.place.stage == Some(space)
                && world.relations().is_hostile(&tuning.faction, &it.tuning.faction)
        });
        let present =
            player.filter(|id| world.target(*id).is_some_and(|it| it.appearance().is_some()));
        let Impression { appearance, is_hunted, limit } =
            present.and_then(|it| world.impression(id, it)).unwrap_or(Impression {
                appearance: Appearance::person(Vec3::ZERO, false, Gait::Walk, 1.0),
                is_hunted: false,
                limit: f32::INFINITY,
            });
        let appearance =
            if plane.is_some() { appearance.in_view(wary_core::View::TopDown) } else { appearance };
        Some(Self {
            plane,
            range: Range::of(&tuning, &appearance, is_hunted).metres(),
            limit,
            tuning,
            pose,
            state,
            space,
            sensor: id,
            body: sensor.place().body,
            target: Appearance { concealed: false, ..appearance },
            hunted: is_hunted,
        })
    }

    pub fn laid_flat(&self, point: Vec3) -> Vec3 {
        self.plane.map_or(point, |it| it.lay_flat(point))
    }

    /// The share of the range within which the corner of the eye would catch the player now.
    pub fn peripheral_share(&self) -> f32 {
        let catches = self.tuning.has_peripheral_vision() && self.target.gait != Gait::Still;
        if catches { self.tuning.peripheral_range } else { 0.0 }
    }

    /// How far it sees outside its cone: in front, and behind.
    pub fn close_ranges(&self) -> [f32; 2] {
        let behind = if self.hunted { 1.0 } else { self.tuning.close_range_behind };
        [1.0, behind].map(|share| (self.tuning.close_range * share).max(self.tuning.instant_range))
    }

    fn eye(&self) -> Eye<'_> {
        Eye { tuning: &self.tuning, pose: self.pose }
    }

    fn standing_at(&self, feet: Vec3) -> Appearance {
        Appearance { feet, ..self.target.clone() }
    }

    /// The heights of the player's head and chest if it stood on this floor.
    pub fn heights(&self, floor: f32) -> [f32; 2] {
        let [head, chest, _] = self.standing_at(Vec3::Y * floor).points();
        [head.y, chest.y]
    }

    /// Whether the player would be in view there, walls aside.
    pub fn includes(&self, feet: Vec3) -> bool {
        let attention = Attention { hunted: self.hunted, ..Attention::default() };
        let sighting = self.eye().look(&self.standing_at(feet), attention, |_| None);
        sighting.is_seen() && sighting.distance <= self.limit
    }

    /// The height of the floor below the sensor, and the walls that stand on it.
    pub fn outline(&self, runtime: &mut Runtime, range: f32) -> Option<(f32, Walls)> {
        let backend = runtime.backend_mut();
        let anchor = backend.anchor(PartId::Sensor(self.sensor))?;
        let feet = anchor.body.as_ref().map_or(self.pose.position.y, |body| feet_of(body).y);
        if !backend.has_space(self.space) {
            return None;
        }
        let ray = |from, to| Ray {
            ends: [self.body, None],
            ..Ray::new(self.space, from, to, self.tuning.mask_hiding(self.target.crouching))
        };
        if let Some(plane) = self.plane {
            let hit = |from, to| {
                backend
                    .end_of_sight(&ray(plane.stand_up(from), plane.stand_up(to)))
                    .map(|it| plane.lay_flat(it))
            };
            return Some((0.0, Walls::sweep(&self.eye(), range, [0.0; 2], hit)));
        }
        let eye = self.pose.position;
        let floor =
            backend.hit(&ray(eye, eye - Vec3::Y * DEEPEST_FLOOR)).map_or(feet, |floor| floor.y);
        let hit = |from, to| backend.end_of_sight(&ray(from, to));
        Some((floor, Walls::sweep(&self.eye(), range, self.heights(floor), hit)))
    }
}
