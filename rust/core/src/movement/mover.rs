//! One guard's mover: when it has something to do, and when it needs a path.

use glam::Vec3;

use super::avoidance::Avoidance;
use super::course::Course;
use super::ground::{Ground, Mesh, Outcome, Stance};
use crate::brain::{Brain, Gaze};
use crate::ids::{BrainId, MoverId, Place, SensorId, SpaceId};
use crate::state::MoveReason;
use crate::tuning::MoverTuning;

/// How long a new guard waits for a mesh before it takes the level to have none.
const GRACE: f32 = 1.0;
/// A guard at rest checks where it is, and feels for its floor, once in this many ticks.
const TICKS_PER_POSITION_CHECK: u64 = 6;
const TICKS_PER_FLOOR_CHECK: u64 = 30;
/// A guard that is this far from where it walked to has been put there.
const TELEPORT: f32 = 0.5;
/// In the queue for paths, each step of awareness counts as this many seconds of waiting, as does having no path.
const HEAD_START: f32 = 0.5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum MoveState {
    /// It must not move the body, which is the game's.
    #[default]
    Off,
    /// It has nowhere to go, but is still turning or falling.
    Standing,
    /// It has nothing to do for as long as the brain keeps this gaze.
    AtRest(Gaze),
    WaitingForPath,
    Walking,
    /// It has just got as near to its destination as it can.
    Arrived,
}

#[derive(Clone, Debug, Default)]
pub struct Mover {
    pub tuning: MoverTuning,
    pub place: Place,
    pub state: MoveState,
    pub course: Course,
    pub outcome: Outcome,
    pub(crate) id: MoverId,
    pub(crate) guard: Option<BrainId>,
    /// Where its body was when it last had something to do.
    pub(crate) stance: Option<(SpaceId, Stance)>,
    pub(crate) avoidance: Option<Avoidance>,
    /// What its present walk is for.
    pub(crate) reason: Option<MoveReason>,
    /// The seconds for which it has been on, and for which it has waited for a path.
    pub(crate) age: f32,
    pub(crate) waited: f32,
    /// The metres of this walk that it has spent following walls.
    pub(crate) along_walls: f32,
}

impl Mover {
    pub(crate) fn retune(&mut self, tuning: MoverTuning) {
        if !tuning.avoidance_enabled || tuning.avoidance_radius != self.tuning.avoidance_radius {
            self.avoidance = None;
        }
        if !tuning.enabled || tuning.navigation_layers != self.tuning.navigation_layers {
            self.course.clear();
        }
        if !tuning.enabled {
            self.forget_body();
        }
        self.tuning = tuning;
        self.state = MoveState::Standing;
    }

    pub(crate) fn set_place(&mut self, place: Place) {
        if (place.stage, place.body) != (self.place.stage, self.place.body) {
            self.course.clear();
            self.forget_body();
        }
        self.place = place;
    }

    fn forget_body(&mut self) {
        self.outcome = Outcome::default();
        self.stance = None;
        self.avoidance = None;
    }

    /// It keeps its path, so that a crowd need not queue for paths after a pause.
    pub(crate) fn switch_off(&mut self, ground: &mut impl Ground) {
        if self.state != MoveState::Off {
            self.state = MoveState::Off;
            self.forget_body();
            ground.release_body(self.id);
            ground.leave_avoidance(self.id);
        }
    }

    /// Finds its body, and returns whether it has anything to do in this tick.
    /// `phase` goes up by one each tick and differs between movers, which spreads their checks.
    pub(crate) fn wake(
        &mut self,
        brain: &Brain,
        eyes: Option<SensorId>,
        phase: u64,
        dt: f32,
        ground: &mut impl Ground,
    ) -> bool {
        let is_on =
            self.tuning.enabled && self.place.running_on().is_some() && brain.tuning.enabled;
        let (Some(space), true) = (brain.place.running_on(), is_on) else {
            self.switch_off(ground);
            return false;
        };
        if phase.is_multiple_of(TICKS_PER_FLOOR_CHECK) {
            self.outcome.settled_at = None;
        }
        let is_resting = self.state == MoveState::AtRest(brain.gaze())
            && brain.destination().is_none()
            && self.outcome.settled_at.is_some();
        if is_resting && !phase.is_multiple_of(TICKS_PER_POSITION_CHECK) {
            self.age += dt;
            return false;
        }
        let Some(stance) = ground.stance(self.id, eyes) else {
            self.switch_off(ground);
            return false;
        };
        self.age += dt;
        if is_resting && self.outcome.settled_at == Some(stance.origin) {
            return false;
        }
        let reach = TELEPORT + self.outcome.velocity.length() * dt;
        let before = self.stance.replace((space, stance));
        let has_jumped = before
            .is_some_and(|(was_in, was)| was_in != space || was.feet.distance(stance.feet) > reach);
        if has_jumped || self.reason != brain.move_reason() {
            self.reason = brain.move_reason();
            self.course.clear();
            self.waited = 0.0;
            self.along_walls = 0.0;
        }
        let corner_radius = if self.is_hindered() { self.tuning.avoidance_radius } else { 0.0 };
        self.course.advance(stance.feet, corner_radius, dt);
        true
    }

    pub(super) fn is_hindered(&self) -> bool {
        self.avoidance.is_some_and(|avoidance| avoidance.is_hindered)
    }

    fn walk(&self, brain: &Brain) -> Option<(SpaceId, Vec3, Vec3, MoveReason)> {
        let (space, stance) = self.stance?;
        Some((space, stance.feet, brain.destination()?, self.reason?))
    }

    /// How badly it needs a path query, if it does. A straight line needs none, and is taken at once.
    pub(crate) fn need_for_path(
        &mut self,
        brain: &Brain,
        dt: f32,
        ground: &mut impl Ground,
    ) -> Option<f32> {
        let (space, feet, goal, reason) = self.walk(brain)?;
        let revision = ground.mesh_revision(space);
        let uses_mesh = self.tuning.navigation_layers != 0;
        let mesh = if uses_mesh { ground.mesh(space) } else { Mesh::Absent };
        if mesh == Mesh::Ready {
            if self.course.is_outdated(feet, goal, revision) {
                self.waited += dt;
                let steps = brain.state().danger() + u8::from(self.course.leg().is_none());
                return Some(self.waited + HEAD_START * f32::from(steps));
            }
        } else if mesh == Mesh::Awaited || uses_mesh && self.age < GRACE {
            self.course.clear();
        } else if !self.course.leads_to(goal) || self.course.lift.is_some() {
            self.course.go_straight(feet, goal, reason, revision);
        }
        None
    }

    /// Makes one path query.
    pub(crate) fn find_path(&mut self, brain: &Brain, ground: &mut impl Ground) {
        let Some((space, feet, goal, reason)) = self.walk(brain) else { return };
        let path = ground.walking_path(space, feet, goal, self.tuning.navigation_layers);
        let revision = ground.mesh_revision(space);
        self.waited = 0.0;
        // The mesh that is there may be the last level's, or a neighbour of one that is still to come.
        if !self.course.set_path(feet, goal, &path, revision) && self.age >= GRACE {
            self.course.go_straight(feet, goal, reason, revision);
        }
    }

    /// The cap keeps it too short to take a guard through anything.
    pub(crate) fn unchecked_distance(&self) -> f32 {
        self.tuning.unchecked_distance.min(self.tuning.avoidance_radius / 4.0)
    }
}
