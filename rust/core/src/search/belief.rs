//! Where a lost target could be: how likely each cell of the floor is, given a clue and what searchers have seen.

use glam::{FloatExt, Vec3};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::smallvec;

use super::spots::{CROUCHED_HEAD, MESH_LIFT};
use crate::carry::Carry;
use crate::ids::{BrainId, Name, SpaceId, TargetId};
use crate::navigation::{Cell, Flood};
use crate::sight::{Attention, Eye, Range};
use crate::space::{EYE_HEIGHT, Ray, level};
use crate::surroundings::Surroundings;
use crate::target::{Appearance, Gait};

/// A target is taken to run no faster than this.
const TARGET_SPEED: f32 = 5.0;
/// The first this many metres of the way to a cell say whether it lies ahead of the target or behind it.
const SETTING_OUT: f32 = 4.0;
/// How likely a cell that lies straight behind it is, beside one ahead.
const BEHIND: f32 = 0.05;
/// How likely a cell in plain view of the clue is, beside a hidden one: in full light, and in the dark.
const IN_VIEW: [f32; 2] = [0.02, 0.2];
/// A marked hiding place counts as this many square metres of floor.
const MARK_AREA: f32 = 40.0;
const MOST_MARKS: usize = 1024;
/// What a look leaves of a cell where it would have seen someone who stood, but not someone who crouched.
const HALF_SEEN: f32 = 0.5;

/// The last that was sensed of a target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Clue {
    /// `None` for what is nobody's, such as a body or a stone.
    pub about: Option<TargetId>,
    pub place: Vec3,
    /// The way that it was going. It is shorter than 1 if that is unsure.
    pub heading: Vec3,
    pub age: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Spot {
    pub cell: Cell,
    /// How likely a square metre of it was before anybody looked, and the share of that which looks have left.
    pub weight: f32,
    pub left: f32,
    /// Its light level. One that is hidden from the clue is taken to be dark.
    pub light: f32,
    /// The designer has marked it, so only a visit clears it.
    pub is_marked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Spread {
    NotYet,
    /// This many of its spots have been tested for cover and light.
    Surveyed(usize),
    /// There is no mesh to spread on.
    Nowhere,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Belief {
    pub space: SpaceId,
    pub faction: Name,
    pub layers: u32,
    pub radius: f32,
    pub clue: Clue,
    pub spread: Spread,
    /// The first is where the clue is.
    pub spots: Vec<Spot>,
    /// Each goes with the spots that it is about to pass.
    pub searchers: IndexMap<BrainId, Vec<u16>, FxBuildHasher>,
    /// Searchers take turns to clear it. The whole part of this is the last one's place among them.
    pub turn: f32,
}

impl Belief {
    pub fn new(space: SpaceId, faction: Name, layers: u32, radius: f32, clue: Clue) -> Self {
        let (spread, spots, searchers) = (Spread::NotYet, Vec::new(), IndexMap::default());
        Self { space, faction, layers, radius, clue, spread, spots, searchers, turn: 0.0 }
    }

    /// Starts again from a newer clue.
    pub fn renew(&mut self, clue: Clue) {
        self.clue = clue;
        self.spread = Spread::NotYet;
        self.spots.clear();
        self.searchers.values_mut().for_each(Vec::clear);
    }

    pub fn is_ready(&self) -> bool {
        self.spread == Spread::Surveyed(self.spots.len())
    }

    /// Takes a flood from the clue.
    pub fn spread_over(&mut self, Flood { cells, marks }: Flood) {
        let Some(first) = cells.first().map(|it| it.point) else {
            self.spread = Spread::Nowhere;
            return;
        };
        let lift = Vec3::Y * (first.y - self.clue.place.y).clamp(0.0, MESH_LIFT);
        for mut cell in cells {
            cell.point -= lift;
            let weight = match self.spots.get(usize::from(cell.parent)) {
                Some(parent) if cell.distance > SETTING_OUT && cell.parent > 0 => parent.weight,
                _ => self.lean(cell.point - self.clue.place),
            };
            self.spots.push(Spot { cell, weight, left: 1.0, light: 0.0, is_marked: false });
        }
        for (mark, beside) in marks.into_iter().take(MOST_MARKS) {
            self.add_mark(mark, beside);
        }
        self.spread = Spread::Surveyed(0);
    }

    fn lean(&self, way: Vec3) -> f32 {
        let (heading, sureness) = self.clue.heading.normalize_and_length();
        let ahead = level(way).try_normalize().map_or(1.0, |way| way.dot(heading));
        1.0.lerp((0.6 + ahead).clamp(BEHIND, 1.0), sureness.min(1.0))
    }

    fn add_mark(&mut self, mark: Vec3, parent: u16) {
        let index = self.spots.len() as u16;
        let beside = &mut self.spots[usize::from(parent)];
        beside.cell.neighbours.push(index);
        let distance = beside.cell.distance;
        let cell =
            Cell { point: mark, area: MARK_AREA, distance, parent, neighbours: smallvec![parent] };
        // Whichever way the target was heading, it could have ducked in here.
        let weight = if distance <= SETTING_OUT { 1.0 } else { beside.weight };
        let spot = Spot { cell, weight, is_marked: true, ..*beside };
        self.spots.push(spot);
    }

    /// Of those that are not marks.
    pub(super) fn spot_nearest(&self, point: Vec3) -> Option<usize> {
        let floor = self.spots.iter().enumerate().filter(|(_, it)| !it.is_marked);
        let gaps = floor.map(|(at, it)| (at, it.cell.point.distance_squared(point)));
        gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }

    /// Makes up to `most` more spots less likely if they are in plain view of the clue. Returns how many it tested.
    pub fn survey(&mut self, most: usize, mask: u32, around: &mut impl Surroundings) -> usize {
        let Spread::Surveyed(done) = self.spread else { return 0 };
        let (eye, end) =
            (self.clue.place + Vec3::Y * EYE_HEIGHT, self.spots.len().min(done + most));
        for spot in self.spots[done..end].iter_mut().filter(|it| !it.is_marked) {
            let head = spot.cell.point + Vec3::Y * CROUCHED_HEAD;
            if Eye::obstacle(&Ray::new(self.space, eye, head, mask), around).is_none() {
                spot.light = around.light(self.space, None, &[head]).level;
                spot.weight *= IN_VIEW[0].lerp(IN_VIEW[1], (1.0 - spot.light).powi(2));
            }
        }
        self.spread = Spread::Surveyed(end);
        end - done
    }

    /// Rules out the spots at which `eye` would now see someone who kept still. `ray` makes its line of sight to a head, crouching or not.
    pub fn clear(
        &mut self,
        eye: &Eye,
        ray: impl Fn(bool, Vec3) -> Ray,
        around: &mut impl Surroundings,
    ) {
        let hider = |feet, crouches, light| Appearance::person(feet, crouches, Gait::Still, light);
        let reach = Range::of(eye.tuning, &hider(Vec3::ZERO, false, 1.0), false).metres();
        for spot in self.spots.iter_mut().filter(|it| it.left > 0.0 && !it.is_marked) {
            let feet = spot.cell.point;
            if feet.distance(eye.pose.position) > reach + EYE_HEIGHT {
                continue;
            }
            for (crouches, left) in [(true, 0.0), (false, HALF_SEEN)] {
                let hider = hider(feet, crouches, spot.light);
                if left < spot.left
                    && eye.look(&hider, Attention::default(), |_| None).is_seen()
                    && Eye::obstacle(&ray(crouches, hider.points()[0]), around).is_none()
                {
                    spot.left = left;
                }
            }
        }
    }

    /// A searcher has been right up to `place`.
    pub fn visit(&mut self, place: Vec3) {
        self.spots
            .iter_mut()
            .filter(|it| it.cell.point.distance(place) < 0.1)
            .for_each(|it| it.left = 0.0);
    }

    /// How likely a square metre of a spot is, from 0 to 1.
    pub fn likelihood(&self, spot: &Spot) -> f32 {
        if spot.cell.distance > TARGET_SPEED * self.clue.age {
            0.0
        } else {
            spot.weight * spot.left
        }
    }

    pub fn carry(&mut self, carry: Carry) {
        // All of it goes with the clue, since it spreads only on a floor that stands still.
        if let Some(motion) = carry.motion_at(self.clue.place) {
            let points = self.spots.iter_mut().map(|it| &mut it.cell.point);
            points.chain([&mut self.clue.place]).for_each(|it| *it = motion.transform_point3(*it));
        }
    }
}
