//! Something that guards can notice.

mod appearance;
mod gait;
mod stride;

use glam::Vec3;

pub use appearance::{
    Appearance, CROUCHED_HEIGHT, SIGHT_POINT_NAMES, SIGHT_POINTS, STANDING_HEIGHT,
};
pub use gait::Gait;
pub(crate) use gait::GaitMeter;
pub(crate) use stride::Flight;

use crate::ids::{Body, Name, Place, SpaceId, TargetId};
use crate::light::{Lamp, LightMeter};
use crate::space::Ray;
use crate::surroundings::{Build, Surroundings};
use crate::tuning::{GaitSetting, TargetTuning};

/// The floor is felt for from this far above the feet to this far below, which is more than a stair.
const FLOOR_REACH: [f32; 2] = [0.1, 0.35];
/// A landing from this speed, which is a drop of about 4 m, is as loud as a run in any posture.
const HARD_LANDING: f32 = 9.0;

#[derive(Clone, Debug, Default)]
pub struct Target {
    pub name: Name,
    pub tuning: TargetTuning,
    pub place: Place,
    pub(crate) state: TargetState,
    /// Its body is that of a guard who is.
    pub(crate) is_knocked_out: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TargetState {
    /// `None` while it is nowhere.
    pub feet: Option<Vec3>,
    pub collider_height: Option<f32>,
    pub build: Build,
    pub gait: GaitMeter,
    pub light: LightMeter,
    /// The lamps that it carries.
    pub torches: Vec<Lamp>,
    /// Kept across stops, so that moving in short taps is not silent.
    pub since_step: f32,
    pub flight: Flight,
    /// Its disguise at the last tick. One that it arrives in is no change.
    pub worn: Option<Name>,
}

/// What a step sounds like.
pub(crate) struct Footfall {
    pub gait: Gait,
    pub crouching: bool,
}

/// Who a target is, and who it seems to be.
#[derive(Clone, Debug)]
pub(crate) struct Guise {
    pub id: TargetId,
    pub faction: Name,
    pub disguise: Name,
}

impl Target {
    pub fn gait(&self) -> Gait {
        let least = if self.state.flight.is_airborne { Gait::Walk } else { Gait::Still };
        self.forced_gait().unwrap_or(self.state.gait.gait.max(least))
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
        self.is_present().then(|| self.appearance_at(feet))
    }

    /// Whether it is neither switched off nor knocked out.
    pub(crate) fn is_present(&self) -> bool {
        self.tuning.enabled && !self.is_knocked_out
    }

    pub(crate) fn appearance_at(&self, feet: Vec3) -> Appearance {
        Appearance {
            gait: self.gait(),
            light: self.light_level(),
            body: self.hull(),
            ..self.tuning.appearance(feet, self.state.collider_height, &self.state.build)
        }
    }

    pub(crate) fn guise(&self, id: TargetId) -> Guise {
        Guise { id, faction: self.tuning.faction.clone(), disguise: self.tuning.disguise.clone() }
    }

    /// What neither hides, shades nor muffles it.
    pub(crate) fn hull(&self) -> Option<Body> {
        self.state.build.vehicle.or(self.place.body)
    }

    /// Returns whether its disguise has changed since this was last called.
    pub(crate) fn note_disguise(&mut self) -> bool {
        let is_new = self.state.worn.as_ref() != Some(&self.tuning.disguise);
        is_new && self.state.worn.replace(self.tuning.disguise.clone()).is_some()
    }

    /// The ray that finds what it stands on.
    pub(crate) fn floor_ray(&self, stage: SpaceId, feet: Vec3) -> Ray {
        let [above, below] = FLOOR_REACH.map(|metres| Vec3::Y * metres);
        Ray { ends: [self.hull(), None], ..Ray::new(stage, feet + above, feet - below, u32::MAX) }
    }

    /// Reads its body for one tick. If a foot comes down, returns that step.
    pub(crate) fn update(
        &mut self,
        id: TargetId,
        dt: f32,
        around: &mut impl Surroundings,
    ) -> Option<Footfall> {
        let figure = if self.place.stage.is_some() { around.figure(id) } else { None };
        let figure = figure.filter(|figure| figure.feet.is_finite());
        self.state.feet = figure.map(|figure| figure.feet);
        let (Some(figure), Some(stage)) = (figure, self.place.stage) else {
            self.state = TargetState::default();
            return None;
        };
        self.state.collider_height =
            figure.height.filter(|height| height.is_finite() && *height > 0.0);
        self.state.build = around.build(id);
        self.measure_light(stage, figure.feet, dt, around);
        if self.place.paused && !self.state.build.is_driven {
            return None;
        }
        let drawn = around.seconds_drawn();
        self.state.gait.update(figure.moved, dt, drawn, self.tuning.running_speed);

        let Build { vehicle, is_on_floor, .. } = self.state.build;
        let needs_no_ray = is_on_floor
            || vehicle.is_some()
            || !self.tuning.footsteps_enabled && self.forced_gait().is_some();
        let floor = self.floor_ray(stage, figure.feet);
        let has_floor = || needs_no_ray || around.obstacle(&floor).is_some();
        let landing = self.state.flight.update(figure.moved.y / dt, dt, has_floor);
        self.step(figure.feet, dt, landing).filter(|_| self.tuning.footsteps_enabled)
    }

    fn measure_light(
        &mut self,
        stage: SpaceId,
        feet: Vec3,
        dt: f32,
        around: &mut impl Surroundings,
    ) {
        if !self.measures_light() {
            self.state.light = LightMeter::default();
            return self.state.torches.clear();
        }
        let (points, body) = (self.appearance_at(feet).points(), self.hull());
        // A torch swings faster than light is measured, so one that is on is read in every tick.
        let mut reads_torches = !self.state.torches.is_empty();
        self.state.light.update(dt, || {
            reads_torches = true;
            around.light(stage, body, &points)
        });
        if reads_torches {
            self.state.torches =
                body.map_or(Vec::new(), |body| around.carried_lamps(stage, body, feet));
        }
    }

    fn step(&mut self, feet: Vec3, dt: f32, landing: Option<f32>) -> Option<Footfall> {
        // This is the undelayed gait, so that no step is heard from someone who has already stopped.
        let mut gait = self.forced_gait().unwrap_or(self.state.gait.latest);
        if landing.is_some() {
            self.state.since_step = 0.0;
            gait = self.forced_gait().unwrap_or(gait.max(Gait::Walk));
        } else if gait == Gait::Still
            || self.state.flight.is_airborne
            || !stride::is_step_due(&mut self.state.since_step, dt)
        {
            return None;
        }
        Some(if landing.is_some_and(|speed| speed >= HARD_LANDING) {
            Footfall { gait: Gait::Run, crouching: false }
        } else {
            Footfall { gait, crouching: self.appearance_at(feet).crouching }
        })
    }
}
