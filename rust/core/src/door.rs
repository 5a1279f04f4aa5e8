//! A door: where it is, whether it can be passed, and who is using it.

use glam::Vec3;

use crate::ids::{EvidenceId, MoverId, Name, Place};
use crate::space::level;
use crate::tuning::DoorTuning;

/// A door joins the mesh this far to either side, and a guard waits no nearer.
const DOORSTEP: f32 = 1.0;
/// A guard waits clear of a leaf this long, since from further back it would seem to open the door by magic.
/// It walks clear of one this long before it closes the door.
const USUAL_LEAF: f32 = 1.3;
const LONGEST_LEAF: f32 = 2.5;
/// A path this far outside the doorway still goes through it, since a mesh is only roughly where the walls are.
const MARGIN: f32 = 0.25;
/// The heights above its sill between which a path goes through it. The next floor is outside them.
const HEIGHTS: std::ops::Range<f32> = -1.0..2.2;

#[derive(Clone, Debug, Default)]
pub struct Door {
    pub name: Name,
    pub place: Place,
    pub tuning: DoorTuning,
    /// How long it takes to swing clear once it is open.
    pub(crate) swing_time: f32,
    pub(crate) evidence: Option<EvidenceId>,
    /// `None` while it is nowhere usable.
    pub(crate) doorway: Option<Doorway>,
    pub(crate) swing_left: f32,
    /// For how much longer its opening would be the answer to a guard's request.
    pub(crate) request_left: f32,
    pub(crate) was_opened_by_guard: bool,
    /// The guards that wait for it or are going through, in order of arrival.
    pub(crate) users: Vec<User>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Doorway {
    /// It is on the floor.
    pub middle: Vec3,
    /// The level direction of the passage.
    pub through: Vec3,
    pub width: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct User {
    pub mover: MoverId,
    pub comes_from_front: bool,
    /// The seconds since it asked for the door to be opened, if it is waiting for that.
    pub waited: Option<f32>,
}

impl Door {
    pub(crate) fn retune(&mut self, tuning: DoorTuning) {
        if tuning.open != self.tuning.open {
            self.was_opened_by_guard = tuning.open && self.request_left > 0.0;
            self.request_left = 0.0;
            self.swing_left = self.swing_time;
            self.users.iter_mut().for_each(|user| user.waited = None);
        }
        self.tuning = tuning;
    }

    pub(crate) fn is_asked_for(&self) -> bool {
        self.users.iter().any(|user| user.waited.is_some())
    }

    pub(crate) fn is_passable(&self) -> bool {
        self.tuning.open && self.swing_left <= 0.0
    }

    /// Where it was in the last tick, if that is anywhere usable.
    pub fn doorway(&self) -> Option<Doorway> {
        self.doorway
    }

    pub fn is_barred(&self) -> bool {
        self.tuning.locked && !self.tuning.open
    }

    pub(crate) fn is_suspicious(&self) -> bool {
        self.tuning.suspicious_when_open && self.tuning.open && !self.was_opened_by_guard
    }
}

impl Doorway {
    /// `None` if a number is not finite, or `through` points straight up.
    pub fn new(middle: Vec3, through: Vec3, width: f32) -> Option<Self> {
        middle.is_finite().then_some(Self {
            middle,
            through: level(through).try_normalize()?,
            width,
        })
    }

    /// The points at which it joins the mesh.
    pub fn doorsteps(&self) -> [Vec3; 2] {
        [-DOORSTEP, DOORSTEP].map(|side| self.middle + self.through * side)
    }

    /// How much further out than its doorstep a body of `radius` is clear of an open leaf.
    pub(crate) fn run_up(&self, radius: f32) -> f32 {
        self.width.min(LONGEST_LEAF) + radius - DOORSTEP
    }

    /// How far `point` is in front of it. Behind it, this is negative.
    pub(crate) fn depth(&self, point: Vec3) -> f32 {
        (point - self.middle).dot(self.through)
    }

    /// The share of the way from `from` to `to` at which that line goes through it.
    pub(crate) fn crossing(&self, from: Vec3, to: Vec3) -> Option<f32> {
        let (before, after) = (self.depth(from), self.depth(to));
        let share = before / (before - after);
        ((before > 0.0) != (after > 0.0) && self.is_within(from.lerp(to, share), MARGIN))
            .then_some(share)
    }

    /// Whether a body of `radius` at `point` is on the doorstep, or where a leaf could swing.
    pub(crate) fn is_near(&self, point: Vec3, radius: f32) -> bool {
        self.is_in_swing(point, self.width.min(USUAL_LEAF) + radius)
    }

    pub(crate) fn is_clear_of(&self, point: Vec3, radius: f32) -> bool {
        !self.is_in_swing(point, self.width.min(LONGEST_LEAF) + radius)
    }

    fn is_in_swing(&self, point: Vec3, reach: f32) -> bool {
        let beside =
            (point - self.middle).dot(self.through.cross(Vec3::Y)).abs() - self.width / 2.0;
        self.is_within(point, DOORSTEP)
            || self.is_within(point, reach) && beside.hypot(self.depth(point)) <= reach
    }

    /// Whether `point` is within `metres` of the opening.
    pub(crate) fn is_within(&self, point: Vec3, metres: f32) -> bool {
        let offset = point - self.middle;
        let beside = (offset.dot(self.through.cross(Vec3::Y)).abs() - self.width / 2.0).max(0.0);
        HEIGHTS.contains(&offset.y) && beside.hypot(self.depth(point)) <= metres
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_goes_through_it_only_within_its_width_and_on_its_floor() {
        let doorway = Doorway::new(Vec3::ZERO, Vec3::Z, 1.5).unwrap();
        let crossing = |at: Vec3| doorway.crossing(at + Vec3::Z, at - Vec3::Z * 3.0);
        assert_eq!(
            [Vec3::X * 0.9, Vec3::X * 2.0, Vec3::Y * 3.0].map(crossing),
            [Some(0.25), None, None]
        );
    }

    #[test]
    fn it_is_suspicious_only_if_no_guard_asked_for_it() {
        for request_left in [0.0, 1.0] {
            let mut door = Door { request_left, ..Door::default() };
            door.retune(DoorTuning {
                open: true,
                suspicious_when_open: true,
                ..Default::default()
            });
            assert_eq!(door.is_suspicious(), request_left == 0.0);
        }
    }
}
