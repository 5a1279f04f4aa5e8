//! The floor that can be walked to, found patch by patch with rays.

use std::collections::HashMap;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use wary_core::{Ray, SpaceId, Surroundings};

/// In metres. Patches grow on a level that would otherwise have too many.
const SMALLEST_PATCH: f32 = 0.5;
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

pub struct FloorPlan {
    space: SpaceId,
    pub(super) patch_size: f32,
    most_patches: usize,
    bounds: [Vec2; 2],
    starts: Vec<Vec3>,
    patches: Vec<Vec3>,
    by_square: HashMap<IVec2, Vec<usize>>,
    /// How many patches have had their neighbours found.
    pub(super) explored: usize,
}

impl FloorPlan {
    /// It is explored from under each of `starts`, within `bounds`, in about `most_patches` for each storey.
    pub fn new(space: SpaceId, starts: Vec<Vec3>, bounds: [Vec2; 2], most_patches: usize) -> Self {
        let area = (bounds[1] - bounds[0]).max(Vec2::ZERO).element_product();
        let patch_size = (area / most_patches as f32).sqrt().clamp(SMALLEST_PATCH, 2.0);
        let (patches, by_square) = Default::default();
        Self { space, patch_size, most_patches, bounds, starts, patches, by_square, explored: 0 }
    }

    /// Does a few rays' worth of work. Returns whether there was any left.
    pub fn step(&mut self, level: &mut impl Surroundings, floor: &mut impl Floor) -> bool {
        if let Some(start) = self.starts.pop() {
            self.add_floor_below(self.middle_of(start), 2.0 * DROP, floor);
        } else if let Some(patch) = self.patches.get(self.explored) {
            self.explore_from(*patch, level, floor);
            self.explored += 1;
        } else {
            return false;
        }
        true
    }

    /// The middle of each patch.
    pub fn patches(&self) -> &[Vec3] {
        &self.patches
    }

    /// Whether there was more floor than it can hold.
    pub(super) fn is_cut_short(&self) -> bool {
        self.patches.len() >= 2 * self.most_patches
    }

    pub(super) fn index_at(&self, point: Vec3) -> Option<usize> {
        let column = self.by_square.get(&self.square_of(point))?;
        column.iter().copied().find(|at| (self.patches[*at].y - point.y).abs() < SAME_FLOOR)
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
            self.patches.push(middle);
        }
    }
}
