//! Seconds until detection, for every patch of floor that can be walked to. The work comes in
//! small steps, so that an editor can spread it over frames.

mod floor_plan;
mod watcher;

use glam::{Vec2, Vec3, Vec3Swizzles};
use wary_core::target::{Appearance, Gait};
use wary_core::{SpaceId, Surroundings, View};

pub use floor_plan::Floor;
#[doc(hidden)]
pub use floor_plan::FloorPlan;
pub use watcher::{Lookout, Watcher};

const MOST_PATCHES: usize = 60_000;
/// How much floor is mapped beyond what anyone could see.
const MARGIN: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Patch {
    pub middle: Vec3,
    /// Until the first guard is Alert. Infinite where nobody sees.
    pub seconds: f32,
}

pub struct HeatMap {
    space: SpaceId,
    watchers: Vec<Watcher>,
    /// Whom they are looking for.
    figure: Appearance,
    plan: FloorPlan,
    /// Those that have been timed.
    patches: Vec<Patch>,
}

impl HeatMap {
    /// The floor is explored from under each watcher, and from under each of `starts`.
    pub fn new(
        space: SpaceId,
        watchers: Vec<Watcher>,
        mut starts: Vec<Vec3>,
        crouching: bool,
        gait: Gait,
    ) -> Self {
        let figure = Appearance::person(Vec3::ZERO, crouching, gait, 1.0);
        let mut bounds = [Vec2::MAX, Vec2::MIN];
        for lookout in watchers.iter().flat_map(|watcher| &watcher.lookouts) {
            // The same floor for every posture and gait, so that their maps can be compared.
            let runner = Appearance::person(Vec3::ZERO, false, Gait::Run, 1.0);
            let reach = lookout.reach(&runner).max(lookout.reach(&figure)) + MARGIN;
            for eye in lookout.poses.iter().map(|pose| pose.position) {
                bounds = [bounds[0].min(eye.xz() - reach), bounds[1].max(eye.xz() + reach)];
                starts.push(eye);
            }
        }
        let plan = FloorPlan::new(space, starts, bounds, MOST_PATCHES);
        Self { space, watchers, figure, plan, patches: Vec::new() }
    }

    /// The same map, of a level that has this `view`.
    pub fn in_view(self, view: View) -> Self {
        Self { figure: self.figure.in_view(view), ..self }
    }

    /// Does a few rays' worth of work. Returns whether there was any left.
    pub fn step(&mut self, level: &mut impl Surroundings, floor: &mut impl Floor) -> bool {
        if self.plan.step(level, floor) {
            return true;
        }
        let Some(&middle) = self.plan.patches().get(self.patches.len()) else { return false };
        let mut figure = Appearance { feet: middle, ..self.figure.clone() };
        figure.light = level.light(self.space, None, &figure.points()).level;
        let times = self.watchers.iter().map(|it| it.seconds_to_alert(self.space, &figure, level));
        self.patches.push(Patch { middle, seconds: times.fold(f32::INFINITY, f32::min) });
        true
    }

    /// From 0 to 1. The first third is finding the floor, of which there is an unknown amount.
    pub fn progress(&self) -> f32 {
        let count = self.patch_count().max(1) as f32;
        let exploring = self.plan.explored as f32 / (count + 4000.0);
        if self.patches.is_empty() {
            exploring / 3.0
        } else {
            (1.0 + 2.0 * self.patches.len() as f32 / count) / 3.0
        }
    }

    /// Those that have been timed so far.
    pub fn patches(&self) -> &[Patch] {
        &self.patches
    }

    /// Timed or not. It is final once any has been timed.
    pub fn patch_count(&self) -> usize {
        self.plan.patches().len()
    }

    pub fn summary(&self) -> String {
        if self.patch_count() == 0 {
            return "No floor was found under the guards. Give the floor a collision shape.".into();
        }
        let seen: Vec<_> =
            self.patches().iter().map(|it| it.seconds).filter(|it| it.is_finite()).collect();
        let (sides, unit) = if self.figure.view == View::Side { (1, "m") } else { (2, "m²") };
        let area = self.patch_count() as f32 * self.plan.patch_size.powi(sides);
        let share = 100.0 * seen.len() as f32 / self.patch_count() as f32;
        let mut summary = format!("Guards see {share:.0}% of {area:.0} {unit} of floor.");
        summary.extend(
            seen.into_iter()
                .reduce(f32::min)
                .map(|it| format!(" The worst place gives {it:.1} s.")),
        );
        summary.extend(
            self.plan.is_cut_short().then_some(" The level has more floor than one map can hold."),
        );
        summary
    }

    pub fn patch_size(&self) -> f32 {
        self.plan.patch_size
    }

    pub fn patch_at(&self, point: Vec3) -> Option<&Patch> {
        self.patches().get(self.plan.index_at(point)?)
    }
}
