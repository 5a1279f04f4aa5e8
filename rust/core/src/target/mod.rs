//! Something that guards can notice.

mod gait;

use glam::Vec3;

pub use gait::Gait;
pub(crate) use gait::GaitMeter;

use crate::ids::{Body, Name, Place, SpaceId, TargetId};
use crate::light::LightMeter;
use crate::surroundings::Surroundings;
use crate::time::run_down;
use crate::tuning::{GaitSetting, TargetTuning};

/// The height of a target that has no collider.
pub const STANDING_HEIGHT: f32 = 1.8;
pub const CROUCHED_HEIGHT: f32 = 1.0;
/// The head, chest and feet, as shares of the height.
pub const SIGHT_POINTS: [f32; 3] = [0.9, 0.65, 0.1];
pub const SIGHT_POINT_NAMES: [&str; 3] = ["head", "chest", "feet"];
const STEP_INTERVAL: f32 = 0.5;

#[derive(Clone, Debug, Default)]
pub struct Target {
    pub name: Name,
    pub tuning: TargetTuning,
    pub place: Place,
    pub(crate) state: TargetState,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TargetState {
    /// `None` while it is nowhere.
    pub feet: Option<Vec3>,
    pub collider_height: Option<f32>,
    pub gait: GaitMeter,
    pub light: LightMeter,
    /// Kept across stops, so that moving in short taps is not silent.
    pub since_step: f32,
}

/// All that sight knows of a target at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Appearance {
    pub feet: Vec3,
    /// Its height now, crouched or not.
    pub height: f32,
    pub gait: Gait,
    pub crouching: bool,
    /// The light level on it, from 0 to 1.
    pub light: f32,
    pub range_scale: f32,
    pub concealed: bool,
    pub body: Option<Body>,
}

impl Appearance {
    /// Someone of ordinary height, in plain sight.
    pub fn person(feet: Vec3, crouching: bool, gait: Gait, light: f32) -> Self {
        let height = if crouching { CROUCHED_HEIGHT } else { STANDING_HEIGHT };
        Self {
            feet,
            height,
            gait,
            crouching,
            light,
            range_scale: 1.0,
            concealed: false,
            body: None,
        }
    }

    /// The head, chest and feet.
    pub fn points(&self) -> [Vec3; 3] {
        SIGHT_POINTS.map(|share| self.feet + Vec3::Y * self.height * share)
    }

    pub fn chest(&self) -> Vec3 {
        self.points()[1]
    }
}

impl TargetTuning {
    /// The height of a target whose collider is this tall.
    pub fn height_with(&self, collider: Option<f32>) -> f32 {
        let standing =
            if self.height > 0.0 { self.height } else { collider.unwrap_or(STANDING_HEIGHT) };
        if self.crouching { standing.min(CROUCHED_HEIGHT) } else { standing }
    }
}

impl Target {
    pub fn gait(&self) -> Gait {
        self.forced_gait().unwrap_or(self.state.gait.gait)
    }

    fn forced_gait(&self) -> Option<Gait> {
        match self.tuning.gait {
            GaitSetting::Auto => None,
            GaitSetting::Still => Some(Gait::Still),
            GaitSetting::Walk => Some(Gait::Walk),
            GaitSetting::Run => Some(Gait::Run),
        }
    }

    fn measures_light(&self) -> bool {
        self.tuning.light_override < 0.0
    }

    pub fn light_level(&self) -> f32 {
        if self.measures_light() { self.state.light.level() } else { self.tuning.light_override }
    }

    /// The lamp or zone most responsible for its light level.
    pub fn light_source(&self) -> Option<&Name> {
        if self.measures_light() { self.state.light.source.as_ref() } else { None }
    }

    /// Where it stood at the last tick.
    pub fn feet(&self) -> Option<Vec3> {
        self.state.feet
    }

    /// `None` while it is switched off or nowhere.
    pub fn appearance(&self) -> Option<Appearance> {
        let feet = self.state.feet?;
        self.tuning.enabled.then(|| self.appearance_at(feet))
    }

    pub(crate) fn appearance_at(&self, feet: Vec3) -> Appearance {
        Appearance {
            feet,
            height: self.tuning.height_with(self.state.collider_height),
            gait: self.gait(),
            crouching: self.tuning.crouching,
            light: self.light_level(),
            range_scale: self.tuning.range_scale,
            concealed: self.tuning.concealed,
            body: self.place.body,
        }
    }

    /// Reads its body for one tick. If a foot comes down, returns the gait of that step.
    pub(crate) fn update(
        &mut self,
        id: TargetId,
        dt: f32,
        around: &mut impl Surroundings,
    ) -> Option<Gait> {
        let figure = if self.place.stage.is_some() { around.figure(id) } else { None };
        let figure = figure.filter(|figure| figure.feet.is_finite());
        self.state.feet = figure.map(|figure| figure.feet);
        let (Some(figure), Some(stage)) = (figure, self.place.stage) else {
            self.state = TargetState::default();
            return None;
        };
        self.state.collider_height =
            figure.height.filter(|height| height.is_finite() && *height > 0.0);
        self.measure_light(stage, figure.feet, dt, around);
        if self.place.paused {
            return None;
        }
        self.state.gait.update(figure.moved, dt, self.tuning.running_speed);
        self.step(dt)
    }

    fn measure_light(
        &mut self,
        stage: SpaceId,
        feet: Vec3,
        dt: f32,
        around: &mut impl Surroundings,
    ) {
        if self.measures_light() {
            let (points, body) = (self.appearance_at(feet).points(), self.place.body);
            self.state.light.update(dt, || around.light(stage, body, &points));
        } else {
            self.state.light = LightMeter::default();
        }
    }

    fn step(&mut self, dt: f32) -> Option<Gait> {
        // This is the undelayed gait, so that no step is heard from someone who has already stopped.
        let gait = self.forced_gait().unwrap_or(self.state.gait.latest);
        if gait == Gait::Still {
            return None;
        }
        let mut until_step = STEP_INTERVAL - self.state.since_step;
        let due = run_down(&mut until_step, dt);
        self.state.since_step =
            if due { (-until_step).clamp(0.0, STEP_INTERVAL) } else { STEP_INTERVAL - until_step };
        (due && self.tuning.footsteps_enabled).then_some(gait)
    }
}
