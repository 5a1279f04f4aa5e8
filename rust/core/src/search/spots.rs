//! Finding places where someone could hide, a little at a time, for an ambush or for a search that has no belief.

use glam::{Quat, Vec3};

use super::claims::Claims;
use crate::budget::PathBudget;
use crate::ids::SpaceId;
use crate::space::{ARRIVAL_RADIUS, EYE_HEIGHT, Ray, length};
use crate::surroundings::Surroundings;
use crate::target::{CROUCHED_HEIGHT, SIGHT_POINTS};

/// How many places are tried in a spiral when none are marked: one for every 2 m² within 10 m.
const CANDIDATES: u16 = 160;
const CANDIDATES_PER_TICK: u16 = 24;
/// A search gives up on the spiral after this many path queries that led nowhere.
const MOST_FAILED_PATHS: u8 = 24;
const GOLDEN_ANGLE: f32 = 2.399_963;
/// The height of a crouching head.
pub(crate) const CROUCHED_HEAD: f32 = CROUCHED_HEIGHT * SIGHT_POINTS[0];
/// Spots nearer to each other than this are the same spot.
pub(crate) const MARKED_SPACING: f32 = 0.25;
pub(crate) const FOUND_SPACING: f32 = 2.5;
/// A baked mesh floats above the floor by at most this much.
pub(super) const MESH_LIFT: f32 = 0.6;
/// A path that ends further than this from a marked spot does not reach it.
const REACH: f32 = 1.5;
/// Whoever hides wants this much cover to either side, which is measured in these steps.
const SHELTER: f32 = ARRIVAL_RADIUS + 0.4;
const SHELTER_STEP: f32 = 0.1;

/// What makes a good hiding place.
pub(crate) struct Wanted<'a> {
    pub space: SpaceId,
    /// It is within `radius` of here, and can be walked to from here.
    pub centre: Vec3,
    pub radius: f32,
    /// It cannot be seen by someone who stands here.
    pub hidden_from: Vec3,
    /// How high the cover must be.
    pub height: f32,
    pub mask: u32,
    /// The navigation layers on which it walks.
    pub layers: u32,
    /// Of marked spots, the nearest to here comes first.
    pub nearest_to: Vec3,
    pub purpose: Purpose,
    pub claims: &'a Claims,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Marked spots are tried even if none is hidden.
    Search,
    /// It must stay hidden although it stops a little short of the spot.
    Hide,
}

pub(crate) enum Finding {
    Spot(Vec3),
    /// Ask again next tick.
    StillLooking,
    Nothing,
}

/// Looks for one hiding place after another, a little at a time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct SpotFinder {
    pub next_mark: u16,
    pub next_candidate: u16,
    pub failed_paths: u8,
}

impl SpotFinder {
    pub fn find(
        &mut self,
        wanted: &Wanted,
        paths: &mut PathBudget,
        around: &mut impl Surroundings,
    ) -> Finding {
        if around.awaits_paths(wanted.space) {
            return Finding::StillLooking;
        }
        let mut marks = around.marked_cover(wanted.space);
        marks.retain(|mark| mark.distance(wanted.centre) <= wanted.radius);
        if marks.iter().any(|mark| wanted.hides(*mark, CROUCHED_HEAD, around)) {
            marks.retain(|mark| wanted.hides(*mark, CROUCHED_HEAD, around));
        } else if wanted.purpose == Purpose::Hide {
            marks.clear();
        }
        if marks.is_empty() {
            self.find_on_mesh(wanted, paths, around)
        } else {
            self.find_marked(marks, wanted, paths, around)
        }
    }

    fn find_marked(
        &mut self,
        mut marks: Vec<Vec3>,
        wanted: &Wanted,
        paths: &mut PathBudget,
        around: &mut impl Surroundings,
    ) -> Finding {
        marks.retain(|mark| !wanted.claims.is_taken(wanted.space, *mark, MARKED_SPACING));
        marks.sort_by(|a, b| {
            a.distance(wanted.nearest_to).total_cmp(&b.distance(wanted.nearest_to))
        });
        for mark in marks.into_iter().skip(self.next_mark.into()) {
            if !around.has_paths(wanted.space) {
                return Finding::Spot(mark);
            }
            if !paths.take() {
                return Finding::StillLooking;
            }
            if wanted.walk_towards(mark, around).is_some_and(|end| end.distance(mark) <= REACH) {
                return Finding::Spot(mark);
            }
            self.next_mark = self.next_mark.saturating_add(1);
        }
        Finding::Nothing
    }

    fn find_on_mesh(
        &mut self,
        wanted: &Wanted,
        paths: &mut PathBudget,
        around: &mut impl Surroundings,
    ) -> Finding {
        if !around.has_paths(wanted.space) {
            return Finding::Nothing;
        }
        for _ in 0..CANDIDATES_PER_TICK {
            if self.next_candidate >= CANDIDATES || self.failed_paths >= MOST_FAILED_PATHS {
                return Finding::Nothing;
            }
            let candidate = wanted.candidate(self.next_candidate);
            let (candidate, shelter) = wanted.deeper_in_cover(candidate, around);
            // A ray costs a two-hundredth of a path, so it goes first.
            if wanted.suits(candidate, shelter, around) {
                if !paths.take() {
                    return Finding::StillLooking;
                }
                match wanted
                    .walk_towards(candidate, around)
                    .filter(|end| wanted.suits(*end, shelter, around))
                {
                    Some(spot) => {
                        self.next_candidate += 1;
                        return Finding::Spot(spot);
                    }
                    None => self.failed_paths += 1,
                }
            }
            self.next_candidate += 1;
        }
        Finding::StillLooking
    }
}

impl Wanted<'_> {
    /// A sunflower's spiral, which covers a disc evenly from the middle outwards.
    fn candidate(&self, index: u16) -> Vec3 {
        let distance = self.radius * (f32::from(index) / f32::from(CANDIDATES)).sqrt();
        self.centre + Quat::from_rotation_y(f32::from(index) * GOLDEN_ANGLE) * Vec3::X * distance
    }

    /// `shelter` is how far the cover must reach to either side.
    fn suits(&self, spot: Vec3, shelter: f32, around: &mut impl Surroundings) -> bool {
        let margin = self.sideways(spot) * shelter;
        let sides = [spot - margin, spot + margin];
        !self.claims.is_taken(self.space, spot, FOUND_SPACING)
            && self.hides(spot, self.height, around)
            && (shelter == 0.0
                || sides.into_iter().all(|side| self.hides(side, self.height, around)))
    }

    /// Across the line of sight to `spot`.
    fn sideways(&self, spot: Vec3) -> Vec3 {
        (spot - self.hidden_from).cross(Vec3::Y).normalize_or_zero()
    }

    /// For hiding, a spot at the edge of cover is moved in from that edge. Also the shelter to expect there.
    fn deeper_in_cover(&self, spot: Vec3, around: &mut impl Surroundings) -> (Vec3, f32) {
        if self.purpose == Purpose::Search || !self.hides(spot, self.height, around) {
            return (spot, 0.0);
        }
        let sideways = self.sideways(spot);
        let [left, right] = [-sideways, sideways].map(|way| {
            let steps = (1..).map(|step| step as f32 * SHELTER_STEP);
            let hidden = steps.take_while(|far| {
                *far <= 2.0 * SHELTER && self.hides(spot + way * *far, self.height, around)
            });
            hidden.last().unwrap_or(0.0)
        });
        let shelter = SHELTER.min((left + right) / 2.0);
        let shift = (shelter - left).max(0.0) - (shelter - right).max(0.0);
        (spot + sideways * shift, (shelter - SHELTER_STEP / 2.0).max(ARRIVAL_RADIUS))
    }

    fn hides(&self, spot: Vec3, height: f32, around: &mut impl Surroundings) -> bool {
        let (from, to) = (self.hidden_from + Vec3::Y * EYE_HEIGHT, spot + Vec3::Y * height);
        around.obstacle(&Ray::new(self.space, from, to, self.mask)).is_some()
    }

    /// The point on the floor where a walk towards `spot` ends, unless that is a long way round.
    fn walk_towards(&self, spot: Vec3, around: &mut impl Surroundings) -> Option<Vec3> {
        let path = around.path_on(self.space, self.centre, spot, self.layers);
        let lift = (path.first()?.y - self.centre.y).clamp(0.0, MESH_LIFT);
        let end = *path.last()? - Vec3::Y * lift;
        (length(&path) <= 2.0 * self.radius && end.distance(self.centre) <= self.radius)
            .then_some(end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ids::BrainId;
    use crate::tests::Level;

    fn find(level: &mut Level, claims: &Claims) -> Option<Vec3> {
        let wanted = Wanted {
            layers: 1,
            space: SpaceId(0),
            centre: Vec3::ZERO,
            radius: 10.0,
            hidden_from: Vec3::ZERO,
            height: CROUCHED_HEAD,
            mask: 1,
            nearest_to: Vec3::ZERO,
            purpose: Purpose::Search,
            claims,
        };
        let (mut finder, mut paths) =
            (SpotFinder::default(), PathBudget { left: 99, ..Default::default() });
        loop {
            match finder.find(&wanted, &mut paths, level) {
                Finding::Spot(spot) => return Some(spot),
                Finding::Nothing => return None,
                Finding::StillLooking => {}
            }
        }
    }

    #[test]
    fn takes_the_nearest_hidden_mark_that_is_free() {
        let cover = vec![Vec3::X, Vec3::Z * 8.0, Vec3::Z * 6.0];
        let (mut level, mut claims) =
            (Level { wall: Some((4.0, 3.0)), cover, ..Level::default() }, Claims::default());
        assert_eq!(find(&mut level, &claims), Some(Vec3::Z * 6.0));
        claims.take_spot(
            slotmap::SlotMap::<BrainId, _>::with_key().insert(()),
            SpaceId(0),
            Vec3::Z * 6.0,
        );
        assert_eq!(find(&mut level, &claims), Some(Vec3::Z * 8.0));
    }

    #[test]
    fn without_marks_it_needs_a_mesh_and_something_to_hide_behind() {
        let spot = |wall, corners| {
            find(&mut Level { wall, corners, ..Level::default() }, &Claims::default())
        };
        assert!(spot(Some((4.0, 3.0)), Some(Vec::new())).is_some_and(|it| it.z > 4.0));
        assert_eq!([spot(Some((4.0, 3.0)), None), spot(None, Some(Vec::new()))], [None, None]);
    }
}
