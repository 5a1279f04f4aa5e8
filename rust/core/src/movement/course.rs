//! The path that a guard is following, and when it needs another.

use glam::Vec3;

use crate::carry::Carry;
use crate::navigation::{Hop, Path};
use crate::space::{SAME_FLOOR, beside, level};
use crate::state::MoveReason;

/// A moving destination earns a new path once it has moved this share of the distance to it.
const DRIFT: f32 = 0.2;
/// A path is kept for at least this many seconds.
const SHORTEST_LIFE: f32 = 0.3;
/// A corner this near has been reached.
pub(super) const AT_CORNER: f32 = 0.05;
/// A guard that has been pushed this far from its path needs another.
const ASTRAY: f32 = 2.0;
/// A guard this far above or below its path has fallen, or was in the air when it was made.
const OFF_LEVEL: f32 = 0.6;
/// A guard further than this from the mesh is where there is no mesh.
const OFF_MESH: f32 = 3.0;
/// Others may keep a guard from the very entry of a link, so this is near enough.
const AT_LINK: f32 = 0.4;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Course {
    /// The corners start where the guard stood. They are empty while it has no path.
    pub(crate) corners: Vec<Vec3>,
    pub(crate) next: usize,
    /// Each goes with the index of the corner at which it ends.
    pub(crate) hops: Vec<(usize, Hop)>,
    /// It is measured through the air, not across the floor.
    pub(crate) is_flight: bool,
    pub(crate) goal: Vec3,
    /// The version of the navigation map for which it was made.
    pub(crate) revision: u32,
    pub(crate) age: f32,
    /// It no longer fits where the guard is, but will do until there is another.
    pub is_doubtful: bool,
    /// How far the mesh is above the guard's feet. `None` for a straight line.
    pub lift: Option<f32>,
}

/// A guard's place on its course.
pub(super) struct Leg {
    pub from: Vec3,
    pub to: Vec3,
    pub hop: Option<Hop>,
    pub is_last: bool,
    is_before_link: bool,
    is_flight: bool,
}

impl Course {
    pub fn clear(&mut self) {
        self.corners.clear();
        self.hops.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.corners.is_empty()
    }

    pub fn remaining(&self) -> &[Vec3] {
        self.corners.get(self.next..).unwrap_or_default()
    }

    /// Takes `path`, unless it is empty or starts nowhere near the guard.
    pub fn set_path(&mut self, feet: Vec3, goal: Vec3, path: &Path, revision: u32) -> bool {
        let start = path.corners.first().filter(|start| level(**start - feet).length() <= OFF_MESH);
        let Some(lift) = start.map(|start| start.y - feet.y) else { return false };
        self.restart(feet, goal, revision, Some(lift));
        self.corners.extend(path.corners.iter().map(|corner| *corner - Vec3::Y * lift));
        self.hops.extend(path.hops.iter().map(|(end, hop)| (end + 1, *hop)));
        self.advance(feet, 0.0, 0.0);
        true
    }

    pub fn go_straight(&mut self, feet: Vec3, goal: Vec3, reason: MoveReason, revision: u32) {
        // Only a designer's points say where a floor is: a noise may be in mid-air.
        let climbs = matches!(reason, MoveReason::Waypoint(_) | MoveReason::Post)
            && (goal.y - feet.y).abs() > SAME_FLOOR;
        self.restart(feet, goal, revision, None);
        self.corners.push(if climbs { goal } else { goal.with_y(feet.y) });
    }

    /// Takes `corners`, which are places for its feet, in the air or on the same mesh as its last path.
    pub(crate) fn follow(&mut self, feet: Vec3, goal: Vec3, corners: &[Vec3], is_flight: bool) {
        self.restart(feet, goal, self.revision, self.lift.filter(|_| !is_flight));
        self.corners.extend(corners);
        self.is_flight = is_flight;
    }

    /// Puts these corners, which start at its feet, before the end of its present leg.
    pub(super) fn bend(&mut self, corners: [Vec3; 3]) {
        let (next, hop) = (self.next, self.hop_to(self.next));
        self.corners.splice(next..next, corners);
        self.hops
            .iter_mut()
            .filter(|(end, _)| *end >= next)
            .for_each(|(end, _)| *end += corners.len());
        self.hops.extend(hop.into_iter().flat_map(|hop| [(next + 1, hop), (next + 2, hop)]));
        (self.next, self.age) = (next + 1, 0.0);
    }

    fn restart(&mut self, feet: Vec3, goal: Vec3, revision: u32, lift: Option<f32>) {
        let mut corners = std::mem::take(&mut self.corners);
        corners.clear();
        corners.push(feet);
        *self = Self { corners, next: 1, goal, revision, lift, ..Self::default() };
    }

    /// Moves it up, since the floor is nearer to the mesh than it was taken to be.
    pub(super) fn raise(&mut self, metres: f32) {
        self.corners.iter_mut().for_each(|corner| corner.y += metres);
        self.lift = self.lift.map(|lift| lift - metres);
    }

    pub(crate) fn carry(&mut self, carry: Carry) {
        carry.points(self.corners.iter_mut().chain([&mut self.goal]));
    }

    /// Passes the corners that the guard has reached, and drops a path that it has left.
    pub fn advance(&mut self, feet: Vec3, corner_radius: f32, dt: f32) {
        self.age += dt;
        if self.leg().is_some_and(|leg| leg.is_far_from(feet)) {
            return self.clear();
        }
        while self.leg().is_some_and(|leg| leg.is_done(feet, corner_radius)) {
            self.next += 1;
        }
        let is_off_level = |leg: Leg| (leg.beside(feet).y - feet.y).abs() > OFF_LEVEL;
        self.is_doubtful |=
            !self.is_flight && self.leg().filter(|leg| !leg.is_link()).is_some_and(is_off_level);
    }

    /// Where a walk of `metres` from `feet` ends, passing any corner on the way but the last or a link's entry.
    pub fn walk(&mut self, mut feet: Vec3, mut metres: f32) -> Vec3 {
        while let Some(leg) = self.leg().filter(|leg| !leg.is_link()) {
            let left = leg.left(feet);
            if leg.is_last || leg.is_before_link || left.length() >= metres {
                return feet + left.clamp_length_max(metres);
            }
            feet += left;
            metres -= left.length();
            self.next += 1;
        }
        feet
    }

    pub(super) fn leg(&self) -> Option<Leg> {
        Some(Leg {
            to: *self.corners.get(self.next)?,
            from: self.corners[self.next - 1],
            hop: self.hop_to(self.next),
            is_last: self.remaining().len() == 1,
            is_before_link: matches!(self.hop_to(self.next + 1), Some(Hop::Link { .. })),
            is_flight: self.is_flight,
        })
    }

    fn span(&self, from: Vec3, to: Vec3) -> f32 {
        if self.is_flight { from.distance(to) } else { level(to - from).length() }
    }

    fn hop_to(&self, corner: usize) -> Option<Hop> {
        self.hops.iter().find(|(end, _)| *end == corner).map(|(_, hop)| *hop)
    }

    /// The legs from `feet` on that start within `metres`, each with the distance to its start.
    pub(crate) fn ahead(
        &self,
        feet: Vec3,
        metres: f32,
    ) -> impl Iterator<Item = (f32, Vec3, Vec3, Option<Hop>)> {
        (self.next..self.corners.len()).scan((0.0, feet), move |(walked, from), at| {
            let (leg, to) = ((*walked, *from, self.corners[at], self.hop_to(at)), self.corners[at]);
            (*walked, *from) = (*walked + self.span(*from, to), to);
            (leg.0 <= metres).then_some(leg)
        })
    }

    /// Whether the guard has less than `metres` to walk.
    pub fn ends_within(&self, feet: Vec3, metres: f32) -> bool {
        let legs = self.ahead(feet, metres).map(|(_, from, to, _)| self.span(from, to));
        !self.is_empty() && legs.sum::<f32>() < metres
    }

    /// How far it goes on much the same way from `feet`, up to `most`.
    pub(super) fn straight_ahead(&self, feet: Vec3, way: Vec3, most: f32) -> f32 {
        let legs = self.ahead(feet, most).map(|(_, from, to, hop)| (level(to - from), hop));
        let onward = legs.take_while(|(leg, hop)| {
            leg.dot(way) >= 0.8 * leg.length() - 2.0 * AT_CORNER
                && !matches!(hop, Some(Hop::Link { .. }))
        });
        onward.map(|(leg, _)| leg.length()).sum::<f32>().min(most)
    }

    pub fn leads_to(&self, goal: Vec3) -> bool {
        !self.is_empty() && self.goal.distance(goal) <= AT_CORNER
    }

    pub fn is_outdated(&self, feet: Vec3, goal: Vec3, revision: u32) -> bool {
        let is_spent = self.leg().is_none() && !self.leads_to(goal);
        let has_drifted = self.goal.distance(goal) > DRIFT * feet.distance(goal);
        let is_wrong = is_spent || has_drifted || self.is_doubtful || self.revision != revision;
        // A path from between two meshes would start by going back to the nearer one.
        let is_on_mesh = self.hop_to(self.next).is_none();
        self.is_empty() || is_wrong && is_on_mesh && self.age >= SHORTEST_LIFE
    }
}

impl Leg {
    pub fn direction(&self) -> Vec3 {
        level(self.to - self.from).normalize_or_zero()
    }

    pub fn beside(&self, feet: Vec3) -> Vec3 {
        beside(self.from, self.to, feet)
    }

    pub fn is_link(&self) -> bool {
        matches!(self.hop, Some(Hop::Link { .. }))
    }

    /// The way from `feet` to its end.
    pub fn left(&self, feet: Vec3) -> Vec3 {
        if self.is_flight { self.to - feet } else { level(self.to - feet) }
    }

    fn is_far_from(&self, feet: Vec3) -> bool {
        let long_way_round =
            feet.distance(self.from) + feet.distance(self.to) - self.from.distance(self.to);
        if self.is_flight || self.is_link() {
            long_way_round > ASTRAY
        } else {
            self.beside(feet).distance(feet) > ASTRAY
        }
    }

    fn is_done(&self, feet: Vec3, corner_radius: f32) -> bool {
        let (left, metres) = (self.left(feet), self.left(feet).length());
        let is_passed = left.dot(self.left(self.from)) <= 0.0 || metres <= corner_radius;
        let may_be_missed = if self.is_before_link { metres <= AT_LINK } else { !self.is_last };
        !self.is_link() && (metres <= AT_CORNER || is_passed && may_be_missed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn round_a_corner() -> Course {
        let mut course = Course::default();
        assert!(course.set_path(
            Vec3::ZERO,
            Vec3::new(4.0, 0.0, 4.0),
            &vec![Vec3::ZERO, Vec3::X * 4.0, Vec3::new(4.0, 0.0, 4.0)].into(),
            1
        ));
        course
    }

    #[test]
    fn a_stride_carries_on_round_a_corner() {
        assert_eq!(round_a_corner().walk(Vec3::ZERO, 5.0), Vec3::new(4.0, 0.0, 1.0));
    }

    #[test]
    fn a_walk_stops_at_a_ladder_that_goes_straight_up() {
        let (mut course, mut path) = (Course::default(), Path::from(vec![Vec3::ZERO, Vec3::X]));
        path.extend(
            Some(Hop::Link { is_two_way: true }),
            [Vec3::new(1.0, 3.0, 0.0), Vec3::new(5.0, 3.0, 0.0)],
        );
        course.set_path(Vec3::ZERO, Vec3::new(5.0, 3.0, 0.0), &path, 1);
        let feet = course.walk(Vec3::ZERO, 9.0);
        course.advance(feet, 0.0, 0.1);
        assert!(feet == Vec3::X && course.leg().unwrap().is_link());
    }

    #[test]
    fn a_guard_that_is_pushed_far_away_drops_its_path() {
        let mut course = round_a_corner();
        course.advance(Vec3::NEG_Z * 3.0, 0.0, 0.1);
        assert!(course.is_empty());
    }

    #[test]
    fn a_goal_that_has_moved_far_earns_a_new_path_but_not_at_once() {
        let (mut course, goal) = (round_a_corner(), Vec3::new(4.0, 0.0, 8.0));
        assert!(!course.is_outdated(Vec3::ZERO, goal, 1));
        course.advance(Vec3::ZERO, 0.0, SHORTEST_LIFE);
        assert!(
            course.is_outdated(Vec3::ZERO, goal, 1)
                && !course.is_outdated(Vec3::ZERO, goal.with_z(4.5), 1)
        );
    }
}
