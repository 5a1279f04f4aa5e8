//! A flyer's way through the air: straight, over, round, or above the mesh, whichever is shortest.

use glam::Vec3;

use super::ground::Ground;
use crate::door::Doorway;
use crate::ids::MoverId;
use crate::navigation::{Hop, Path};
use crate::space::{length, level};

/// How far from the straight line it looks for a way past.
const OFFSETS: [f32; 7] = [1.0, 2.0, 3.0, 5.0, 9.0, 17.0, 33.0];
/// Corners are cut, and the floor is felt for, at points this far apart, or else at this many on a leg.
const SPACING: f32 = 1.5;
const MOST_POINTS: f32 = 24.0;
/// A short cut must clear what is below it by this much, and a flyer keeps this far below a ceiling.
const CLEARANCE: f32 = 0.3;
/// A baked mesh is about this far above the floor.
const MESH_LIFT: f32 = 0.5;
/// Indoors it flies lower than it hovers, to fit under lintels.
const LOW_HEIGHTS: [f32; 2] = [0.7, 0.2];
/// It goes through a door at this height, and takes what is this near to the door for the leaf.
const THROUGH_DOOR: f32 = 1.0;
const LEAF: f32 = 0.7;

pub(super) struct Flight<'a, G> {
    pub mover: MoverId,
    pub hover: f32,
    /// The doors that would open for it.
    pub doors: &'a [Doorway],
    pub ground: &'a mut G,
}

impl<G: Ground> Flight<'_, G> {
    /// The corners after `feet`. They end above `place`, or else as near to it as a straight line gets.
    /// `walk` gives a walker's path, which knows of doors and stairs.
    pub fn plan(
        &mut self,
        feet: Vec3,
        place: Vec3,
        walk: impl FnOnce(&mut G) -> Path,
    ) -> Vec<Vec3> {
        let goal = self.above(place);
        let direct = self.ground.free_share(self.mover, feet, goal);
        let mut corners = vec![feet, goal];
        if direct < 1.0 {
            let side = level(goal - feet).normalize_or(Vec3::X).cross(Vec3::Y);
            let ways = [Vec3::Y, side, -side].map(|way| self.past(feet, goal, way));
            let walk = walk(self.ground);
            let ways = ways
                .into_iter()
                .chain([self.above_mesh(feet, goal, &walk), self.by_door(feet, goal)])
                .flatten();
            let Some(way) = ways.min_by(|a, b| length(a).total_cmp(&length(b))) else {
                return vec![feet.lerp(goal, direct).move_towards(feet, CLEARANCE)];
            };
            corners = self.cut_corners(&way);
        }
        self.keep_height(&corners).split_off(1)
    }

    /// Its height over `place`, or as much of that as the ceiling allows.
    fn above(&mut self, place: Vec3) -> Vec3 {
        let (low, high) =
            (place + Vec3::Y * self.hover.min(CLEARANCE), place + Vec3::Y * self.hover);
        let share = self.ground.free_share(self.mover, low, high);
        if share < 1.0 { low.lerp(high, share).move_towards(low, CLEARANCE) } else { high }
    }

    fn is_clear(&mut self, corners: &[Vec3]) -> bool {
        corners.windows(2).all(|leg| {
            let (from, to) = (leg[0], leg[1]);
            let through = self.doors.iter().find_map(|door| {
                let at = from.lerp(to, door.crossing(from, to)?);
                (at.distance(door.middle + Vec3::Y * THROUGH_DOOR) < door.width / 3.0).then_some(at)
            });
            let mut is_free = |from, to| self.ground.free_share(self.mover, from, to) >= 1.0;
            match through {
                Some(at) => {
                    is_free(from, at.move_towards(from, LEAF))
                        && is_free(at.move_towards(to, LEAF), to)
                }
                None => is_free(from, to),
            }
        })
    }

    /// Through the door that is least out of its way.
    fn by_door(&mut self, feet: Vec3, goal: Vec3) -> Option<Vec<Vec3>> {
        let ways = self.doors.iter().map(|door| {
            let [back, front] = door.doorsteps().map(|it| it + Vec3::Y * THROUGH_DOOR);
            if door.depth(feet) > 0.0 {
                [feet, front, back, goal]
            } else {
                [feet, back, front, goal]
            }
        });
        ways.min_by(|a, b| length(a).total_cmp(&length(b)))
            .filter(|it| self.is_clear(it))
            .map(Vec::from)
    }

    /// Out along `way`, across, and back.
    fn past(&mut self, feet: Vec3, goal: Vec3, way: Vec3) -> Option<Vec<Vec3>> {
        let top = feet.y.max(goal.y);
        let at = |offset: f32| {
            let [out, back] = [feet, goal].map(|end| end.with_y(top) + way * offset);
            vec![feet, out, back, goal]
        };
        OFFSETS.into_iter().map(at).find(|corners| self.is_clear(corners))
    }

    fn above_mesh(&mut self, feet: Vec3, goal: Vec3, walk: &Path) -> Option<Vec<Vec3>> {
        let mut floor = walk.corners.clone();
        for (end, _) in walk.hops.iter().rev().filter(|(_, hop)| *hop != Hop::Door) {
            let (from, to) = (floor[end - 1], floor[*end]);
            floor.insert(*end, if to.y > from.y { from.with_y(to.y) } else { to.with_y(from.y) });
        }
        // The end of the walk is left out, since its target may be standing there.
        let between = floor.get(1..floor.len().checked_sub(1)?)?;
        let at = |height: f32| {
            let raised = between.iter().map(|corner| *corner + Vec3::Y * height);
            [feet].into_iter().chain(raised).chain([goal]).collect::<Vec<_>>()
        };
        [self.hover - MESH_LIFT]
            .into_iter()
            .chain(LOW_HEIGHTS)
            .map(at)
            .find(|corners| self.is_clear(corners))
    }

    fn cut_corners(&mut self, corners: &[Vec3]) -> Vec<Vec3> {
        let points = divide(corners);
        let mut kept = vec![corners[0]];
        for pair in points.windows(2).skip(1) {
            let cut = [kept[kept.len() - 1], pair[1]];
            // A closed leaf hides the frame around it, so the way through a door is kept as it is.
            let is_at_door = self.doors.iter().any(|door| door.is_near(pair[0], 0.0));
            if is_at_door
                || !self.is_clear(&cut)
                || !self.is_clear(&cut.map(|it| it - Vec3::Y * CLEARANCE))
            {
                kept.push(pair[0]);
            }
        }
        kept.extend(corners.last());
        kept
    }

    /// Rises where the floor does, if there is room.
    fn keep_height(&mut self, corners: &[Vec3]) -> Vec<Vec3> {
        let mut points = divide(corners);
        for at in 1..points.len() - 1 {
            if let Some(floor) =
                self.ground.floor_below(self.mover, points[at], self.hover - CLEARANCE)
                && let raised = points[at].with_y(floor + self.hover)
                && !self.doors.iter().any(|door| door.is_near(points[at], 0.0))
                && self.is_clear(&[points[at - 1], raised, points[at + 1]])
            {
                points[at] = raised;
            }
        }
        points
    }
}

/// `corners`, with points added along each leg.
fn divide(corners: &[Vec3]) -> Vec<Vec3> {
    let legs = corners.windows(2).flat_map(|leg| {
        let pieces = (leg[0].distance(leg[1]) / SPACING).ceil().clamp(1.0, MOST_POINTS);
        (0..pieces as u32).map(move |piece| leg[0].lerp(leg[1], piece as f32 / pieces))
    });
    legs.chain(corners.last().copied()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::Level;

    #[test]
    fn goes_over_a_long_wall_and_round_a_short_one() {
        for (reach, goes_over) in [(50.0, true), (0.5, false)] {
            let mut level = Level { wall: Some((-5.0, reach)), ..Level::default() };
            let mut flight =
                Flight { mover: MoverId::default(), hover: 2.0, doors: &[], ground: &mut level };
            let corners = flight.plan(Vec3::Y * 2.0, Vec3::Z * -10.0, |_| Path::default());
            assert!(flight.is_clear(&corners));
            assert_eq!(corners.last(), Some(&Vec3::new(0.0, 2.0, -10.0)));
            assert_eq!(corners.iter().any(|corner| corner.y >= 4.0), goes_over);
        }
    }
}
