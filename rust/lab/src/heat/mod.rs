//! Seconds until detection, for every patch of floor that can be walked to. The work comes in
//! small steps, so that an editor can spread it over frames.

mod watcher;

use std::collections::HashMap;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use wary_core::target::{Appearance, Gait};
use wary_core::{Ray, SpaceId, Surroundings};

pub use watcher::{Lookout, Watcher};

/// In metres. Patches grow on a level that would otherwise have too many.
const SMALLEST_PATCH: f32 = 0.5;
const MOST_PATCHES: usize = 60_000;
/// How much floor is mapped beyond what anyone could see.
const MARGIN: f32 = 8.0;
/// The most that floor can rise from one small patch to the next, and the most that it can drop.
const STEP_UP: f32 = 0.55;
const DROP: f32 = 3.0;
/// Floors nearer in height than this are the same floor.
const SAME_FLOOR: f32 = 1.0;

/// A level's floors, which are found by feeling for them.
pub trait Floor {
    /// The first surface within `depth` below `point`, if it can be stood on.
    fn below(&mut self, point: Vec3, depth: f32) -> Option<Vec3>;
}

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
    patch_size: f32,
    bounds: [Vec2; 2],
    starts: Vec<Vec3>,
    patches: Vec<Patch>,
    by_square: HashMap<IVec2, Vec<usize>>,
    /// How many patches have had their neighbours found, and how many have been timed.
    explored: usize,
    timed: usize,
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
        let area = (bounds[1] - bounds[0]).max(Vec2::ZERO).element_product();
        let patch_size = (area / MOST_PATCHES as f32).sqrt().clamp(SMALLEST_PATCH, 2.0);
        let (patches, by_square) = Default::default();
        Self {
            space,
            watchers,
            figure,
            patch_size,
            bounds,
            starts,
            patches,
            by_square,
            explored: 0,
            timed: 0,
        }
    }

    /// Does a few rays' worth of work. Returns whether there was any left.
    pub fn step(&mut self, level: &mut impl Surroundings, floor: &mut impl Floor) -> bool {
        if let Some(start) = self.starts.pop() {
            self.add_floor_below(self.middle_of(start), 2.0 * DROP, floor);
        } else if let Some(patch) = self.patches.get(self.explored) {
            self.explore_from(patch.middle, level, floor);
            self.explored += 1;
        } else if let Some(patch) = self.patches.get_mut(self.timed) {
            let mut figure = Appearance { feet: patch.middle, ..self.figure.clone() };
            figure.light = level.light(self.space, None, &figure.points()).level;
            let times =
                self.watchers.iter().map(|it| it.seconds_to_alert(self.space, &figure, level));
            patch.seconds = times.fold(f32::INFINITY, f32::min);
            self.timed += 1;
        } else {
            return false;
        }
        true
    }

    /// From 0 to 1. The first third is finding the floor, of which there is an unknown amount.
    pub fn progress(&self) -> f32 {
        let count = self.patches.len().max(1) as f32;
        let exploring = self.explored as f32 / (count + 4000.0);
        if self.timed == 0 {
            exploring / 3.0
        } else {
            (1.0 + 2.0 * self.timed as f32 / count) / 3.0
        }
    }

    /// Those that have been timed so far.
    pub fn patches(&self) -> &[Patch] {
        &self.patches[..self.timed]
    }

    /// Timed or not. It is final once any has been timed.
    pub fn patch_count(&self) -> usize {
        self.patches.len()
    }

    pub fn summary(&self) -> String {
        if self.patches.is_empty() {
            return "No floor was found under the guards. Give the floor a collision shape.".into();
        }
        let seen: Vec<_> =
            self.patches().iter().map(|it| it.seconds).filter(|it| it.is_finite()).collect();
        let area = self.patches.len() as f32 * self.patch_size.powi(2);
        let share = 100.0 * seen.len() as f32 / self.patches.len() as f32;
        let mut summary = format!("Guards see {share:.0}% of {area:.0} m² of floor.");
        summary.extend(
            seen.into_iter()
                .reduce(f32::min)
                .map(|it| format!(" The worst place gives {it:.1} s.")),
        );
        summary.extend(
            self.is_cut_short().then_some(" The level has more floor than one map can hold."),
        );
        summary
    }

    pub fn patch_size(&self) -> f32 {
        self.patch_size
    }

    /// Whether there was more floor than one map can hold.
    fn is_cut_short(&self) -> bool {
        self.patches.len() >= 2 * MOST_PATCHES
    }

    pub fn patch_at(&self, point: Vec3) -> Option<&Patch> {
        self.patches().get(self.index_at(point)?)
    }

    fn index_at(&self, point: Vec3) -> Option<usize> {
        let column = self.by_square.get(&self.square_of(point))?;
        column.iter().copied().find(|at| (self.patches[*at].middle.y - point.y).abs() < SAME_FLOOR)
    }

    fn square_of(&self, point: Vec3) -> IVec2 {
        (point.xz() / self.patch_size).floor().as_ivec2()
    }

    fn middle_of(&self, point: Vec3) -> Vec3 {
        let middle = (self.square_of(point).as_vec2() + 0.5) * self.patch_size;
        Vec3::new(middle.x, point.y, middle.y)
    }

    fn explore_from(&mut self, from: Vec3, level: &mut impl Surroundings, floor: &mut impl Floor) {
        let lift = Vec3::Y * (STEP_UP * self.patch_size / SMALLEST_PATCH).min(SAME_FLOOR);
        for way in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
            let next = self.middle_of(from + way * self.patch_size);
            let stride = Ray::new(self.space, from + lift, next + lift, u32::MAX);
            if self.index_at(next).is_none() && level.obstacle(&stride).is_none() {
                self.add_floor_below(next + lift, lift.y + DROP, floor);
            }
        }
    }

    fn add_floor_below(&mut self, point: Vec3, depth: f32, floor: &mut impl Floor) {
        let [min, max] = self.bounds;
        if point.xz().cmpge(min).all()
            && point.xz().cmple(max).all()
            && !self.is_cut_short()
            && let Some(middle) = floor.below(point, depth)
            && self.index_at(middle).is_none()
        {
            self.by_square.entry(self.square_of(middle)).or_default().push(self.patches.len());
            self.patches.push(Patch { middle, seconds: f32::INFINITY });
        }
    }
}
