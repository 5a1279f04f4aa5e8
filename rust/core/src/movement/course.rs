//! The path that a guard is following, and when it needs another.

use glam::Vec3;

use crate::space::{SAME_FLOOR, level};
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

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Course {
    /// The corners start where the guard stood. They are empty while it has no path.
    pub(crate) corners: Vec<Vec3>,
    pub(crate) next: usize,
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
    pub is_last: bool,
}

/// The point between `from` and `to` that is nearest to `point`, as seen from above.
pub(super) fn beside(from: Vec3, to: Vec3, point: Vec3) -> Vec3 {
    let along = level(to - from);
    let share = level(point - from).dot(along) / along.length_squared().max(1e-9);
    from.lerp(to, share.clamp(0.0, 1.0))
}

impl Course {
    pub fn clear(&mut self) {
        self.corners.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.corners.is_empty()
    }

    pub fn remaining(&self) -> &[Vec3] {
        self.corners.get(self.next..).unwrap_or_default()
    }

    /// Takes `path`, unless it is empty or starts nowhere near the guard.
    pub fn set_path(&mut self, feet: Vec3, goal: Vec3, path: &[Vec3], revision: u32) -> bool {
        let start = path.first().filter(|start| level(**start - feet).length() <= OFF_MESH);
        let Some(lift) = start.map(|start| start.y - feet.y) else { return false };
        self.restart(feet, goal, revision, Some(lift));
        self.corners.extend(path.iter().map(|corner| *corner - Vec3::Y * lift));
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

    fn restart(&mut self, feet: Vec3, goal: Vec3, revision: u32, lift: Option<f32>) {
        self.corners.clear();
        self.corners.push(feet);

        *self = Self {
            corners: std::mem::take(&mut self.corners),
            next: 1,
            goal,
            revision,
            lift,
            ..Self::default()
        };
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
        self.is_doubtful |=
            self.leg().is_some_and(|leg| (leg.beside(feet).y - feet.y).abs() > OFF_LEVEL);
    }

    /// Where a walk of `metres` from `feet` ends, passing any corner but the last on the way.
    pub fn walk(&mut self, mut feet: Vec3, mut metres: f32) -> Vec3 {
        while let Some(leg) = self.leg() {
            let left = level(leg.to - feet);
            if leg.is_last || left.length() >= metres {
                return feet + left.clamp_length_max(metres);
            }
            feet += left;
            metres -= left.length();
            self.next += 1;
        }
        feet
    }

    pub(super) fn leg(&self) -> Option<Leg> {
        let to = *self.corners.get(self.next)?;
        Some(Leg { from: self.corners[self.next - 1], to, is_last: self.remaining().len() == 1 })
    }

    /// Whether the guard has less than `metres` to walk.
    pub fn ends_within(&self, feet: Vec3, metres: f32) -> bool {
        let starts = std::iter::once(&feet).chain(self.remaining());
        let legs = starts.zip(self.remaining()).map(|(from, to)| level(*to - *from).length());
        !self.is_empty() && legs.sum::<f32>() < metres
    }

    pub fn leads_to(&self, goal: Vec3) -> bool {
        !self.is_empty() && self.goal.distance(goal) <= AT_CORNER
    }

    pub fn is_outdated(&self, feet: Vec3, goal: Vec3, revision: u32) -> bool {
        let is_spent = self.leg().is_none() && !self.leads_to(goal);
        let has_drifted = self.goal.distance(goal) > DRIFT * feet.distance(goal);
        let is_wrong = is_spent || has_drifted || self.is_doubtful || self.revision != revision;
        self.is_empty() || is_wrong && self.age >= SHORTEST_LIFE
    }
}

impl Leg {
    pub fn direction(&self) -> Vec3 {
        level(self.to - self.from).normalize_or_zero()
    }

    pub fn beside(&self, feet: Vec3) -> Vec3 {
        beside(self.from, self.to, feet)
    }

    fn is_far_from(&self, feet: Vec3) -> bool {
        self.beside(feet).distance(feet) > ASTRAY
    }

    fn is_done(&self, feet: Vec3, corner_radius: f32) -> bool {
        let left = level(self.to - feet);
        let is_passed = left.dot(self.direction()) <= 0.0 || left.length() <= corner_radius;
        left.length() <= AT_CORNER || is_passed && !self.is_last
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
            &[Vec3::ZERO, Vec3::X * 4.0, Vec3::new(4.0, 0.0, 4.0)],
            1
        ));
        course
    }

    #[test]
    fn a_stride_carries_on_round_a_corner() {
        assert_eq!(round_a_corner().walk(Vec3::ZERO, 5.0), Vec3::new(4.0, 0.0, 1.0));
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
