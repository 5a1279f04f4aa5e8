//! What one sensor would see of the player, as the core has it.

use glam::Vec3;
use godot::prelude::*;
use wary_core::brain::State;
use wary_core::faction::is_hostile;
use wary_core::sight::{Attention, Eye, Range};
use wary_core::target::{Appearance, Gait};
use wary_core::tuning::SensorTuning;
use wary_core::{Body, PartId, Pose, Ray, SensorId, SpaceId};

use super::walls::Walls;
use crate::backend::body::feet_of;
use crate::readability::guard::{player, state_of};
use crate::runtime::Runtime;
use crate::util::{alive, pose_of};

/// How far below a sensor a floor is looked for.
const DEEPEST_FLOOR: f32 = 30.0;

pub struct View {
    pub tuning: SensorTuning,
    pub pose: Pose,
    pub state: State,
    pub range: f32,
    pub space: SpaceId,
    sensor: SensorId,
    body: Option<Body>,
    target: Appearance,
    hunted: bool,
}

impl View {
    /// `None` when the sensor sees nothing, or its guard is switched off.
    pub fn of(runtime: &Runtime, id: SensorId, target: Option<InstanceId>) -> Option<Self> {
        let world = runtime.world();
        let sensor = world.sensor(id).filter(|it| it.tuning.enabled && it.tuning.sight_enabled)?;
        let (tuning, space) = (sensor.tuning.clone(), sensor.place().stage?);
        let awareness = sensor.awareness().and_then(|id| world.awareness(id));
        let state = awareness.map_or(Some(State::Unaware), |it| state_of(runtime, it))?;
        let mut node = alive::<Node3D>(runtime.registry().link(PartId::Sensor(id))?.id)?;
        let pose = pose_of(node.get_global_transform_interpolated(), tuning.use_model_front)?;

        let player = player(runtime, target, |it| {
            it.place.stage == Some(space) && is_hostile(&tuning.faction, &it.tuning.faction)
        });
        let target = player.and_then(|player| world.target(player)?.appearance());
        let target = target.unwrap_or(Appearance::person(Vec3::ZERO, false, Gait::Walk, 1.0));
        let range = player.and_then(|player| world.detection_range(id, player));
        let unhunted = Range::of(&tuning, &target, false);
        let range = range.unwrap_or(unhunted);
        Some(Self {
            tuning,
            pose,
            state,
            range: range.metres(),
            space,
            sensor: id,
            body: sensor.place().body,
            target: Appearance { concealed: false, ..target },
            hunted: range != unhunted,
        })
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
        self.eye().look(&self.standing_at(feet), attention, |_| None).is_seen()
    }

    /// The height of the floor below the sensor, and the walls that stand on it.
    pub fn outline(&self, runtime: &mut Runtime, range: f32) -> Option<(f32, Walls)> {
        let backend = runtime.backend_mut();
        let anchor = backend.anchor(PartId::Sensor(self.sensor))?;
        let feet = anchor.body.as_ref().map_or(self.pose.position.y, |body| feet_of(body).y);
        if !backend.has_space(self.space) {
            return None;
        }
        let mut hit = |from, to| {
            let ray = Ray::new(self.space, from, to, self.tuning.sight_mask);
            backend.hit(&Ray { ends: [self.body, None], ..ray })
        };
        let eye = self.pose.position;
        let floor = hit(eye, eye - Vec3::Y * DEEPEST_FLOOR).map_or(feet, |floor| floor.y);
        Some((floor, Walls::sweep(&self.eye(), range, self.heights(floor), hit)))
    }
}
