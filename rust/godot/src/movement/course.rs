//! The path that a guard is following, and when it needs another.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use wary_core::brain::{Errand, SAME_FLOOR};

/// A moving destination earns a new path once it has moved this share of the distance to it,
const DRIFT: f32 = 0.2;
/// and the old path has lasted this long.
const SHORTEST_LIFE: f32 = 0.3;
/// A corner this near has been reached.
pub(super) const AT_CORNER: f32 = 0.05;
/// A guard that has been pushed this far from its path needs another.
const ASTRAY: f32 = 2.0;
/// A guard this far above or below its path has fallen, or was in the air when it was made.
const OFF_LEVEL: f32 = 0.6;
/// A guard further than this from the mesh is where there is no mesh.
const OFF_MESH: f32 = 3.0;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Course {
    /// From where the guard stood. Empty while it has no path.
    corners: Vec<Vec3>,
    next: usize,
    goal: Vec3,
    /// The version of the navigation map for which it was made.
    iteration: u32,
    age: f32,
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

pub(super) fn level(vector: Vec3) -> Vec3 {
    vector.with_y(0.0)
}

/// The point between `from` and `to` that is nearest to `point`, as seen from above.
pub(super) fn beside(from: Vec3, to: Vec3, point: Vec3) -> Vec3 {
    let along = level(to - from);
    let share = level(point - from).dot(along) / along.length_squared().max(1e-9);
    from.lerp(to, share.clamp(0.0, 1.0))
}

impl Course {
    /// A saved course on the map of this `iteration`, or none if it could not have been walked.
    pub fn resumed(self, iteration: Option<u32>) -> Self {
        let is_sound = self.next > 0 && self.corners.iter().all(|corner| corner.is_finite());
        iteration
            .filter(|_| is_sound)
            .map(|iteration| Self { iteration, ..self })
            .unwrap_or_default()
    }

    pub fn clear(&mut self) {
        self.corners.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.corners.is_empty()
    }

    pub fn remaining(&self) -> &[Vec3] {
        self.corners.get(self.next..).unwrap_or_default()
    }

    /// Follows `path`, unless it is empty or starts nowhere near the guard.
    pub fn follow(&mut self, feet: Vec3, goal: Vec3, path: &[Vec3], iteration: u32) -> bool {
        let start = path.first().filter(|start| level(**start - feet).length() <= OFF_MESH);
        let Some(lift) = start.map(|start| start.y - feet.y) else { return false };
        self.restart(feet, goal, iteration, Some(lift));
        self.corners.extend(path.iter().map(|corner| *corner - Vec3::Y * lift));
        self.advance(feet, 0.0, 0.0);
        true
    }

    pub fn go_straight(&mut self, feet: Vec3, goal: Vec3, errand: Errand, iteration: u32) {
        // Only a designer's points say where a floor is: a noise may be in mid-air.
        let climbs = matches!(errand, Errand::Waypoint(_) | Errand::Post)
            && (goal.y - feet.y).abs() > SAME_FLOOR;
        self.restart(feet, goal, iteration, None);
        self.corners.push(if climbs { goal } else { goal.with_y(feet.y) });
    }

    fn restart(&mut self, feet: Vec3, goal: Vec3, iteration: u32, lift: Option<f32>) {
        self.corners.clear();
        self.corners.push(feet);
        self.is_doubtful = false;
        (self.next, self.goal, self.iteration, self.age, self.lift) =
            (1, goal, iteration, 0.0, lift);
    }

    /// Passes the corners that the guard has reached, and drops a path that it has left.
    pub fn advance(&mut self, feet: Vec3, elbow_room: f32, dt: f32) {
        self.age += dt;
        if self.leg().is_some_and(|leg| leg.is_far_from(feet)) {
            return self.clear();
        }
        while self.leg().is_some_and(|leg| leg.is_done(feet, elbow_room)) {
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
            (feet, metres, self.next) = (feet + left, metres - left.length(), self.next + 1);
        }
        feet
    }

    pub fn leg(&self) -> Option<Leg> {
        let to = *self.corners.get(self.next)?;
        Some(Leg { from: self.corners[self.next - 1], to, is_last: self.remaining().len() == 1 })
    }

    /// Whether the guard has less than `metres` to walk.
    pub fn ends_within(&self, feet: Vec3, metres: f32) -> bool {
        let walked = self.remaining().iter().try_fold((feet, 0.0), |(from, sum), to| {
            Some((*to, sum + level(*to - from).length())).filter(|(_, sum)| *sum < metres)
        });
        !self.is_empty() && walked.is_some()
    }

    pub fn leads_to(&self, goal: Vec3) -> bool {
        !self.is_empty() && self.goal.distance(goal) <= AT_CORNER
    }

    pub fn is_outdated(&self, feet: Vec3, goal: Vec3, iteration: u32) -> bool {
        let is_spent = self.leg().is_none() && !self.leads_to(goal);
        let has_drifted = self.goal.distance(goal) > DRIFT * feet.distance(goal);
        let is_wrong = is_spent || has_drifted || self.is_doubtful || self.iteration != iteration;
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

    fn is_done(&self, feet: Vec3, elbow_room: f32) -> bool {
        let left = level(self.to - feet);
        let is_passed = left.dot(self.direction()) <= 0.0 || left.length() <= elbow_room;
        left.length() <= AT_CORNER || is_passed && !self.is_last
    }
}
