//! One guard's mover: what it is in the middle of, and when it has something to do.

use glam::Vec3;

use super::aside::Aside;
use super::avoidance::Avoidance;
use super::course::Course;
use super::crossing::Crossing;
use super::ground::{Ground, Mesh, Outcome, Stance};
use super::holdup::Holdup;
use super::neighbours::{Neighbour, Who};
use super::stride::Stride;
use crate::brain::plan::Legs;
use crate::brain::{Brain, Gaze};
use crate::carry::Carry;
use crate::ids::{BrainId, DoorId, MoverId, Name, Place, SensorId, SpaceId};
use crate::state::MoveReason;
use crate::tuning::{MoveMode, MoverTuning};

/// A guard at rest checks where it is, and feels for its floor, once in this many ticks.
const TICKS_PER_POSITION_CHECK: u64 = 6;
const TICKS_PER_FLOOR_CHECK: u64 = 30;
/// A guard that is this far from where it walked to has been put there.
const TELEPORT: f32 = 0.5;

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

/// What a guard is waiting for, which is not being stuck.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Delay {
    /// It stands and faces the point.
    Door(DoorId, Vec3),
    Link(Vec3),
    /// It keeps trying.
    Colleague(MoverId),
    MovingThing,
    /// It is behind others in a crowd.
    Queue,
}

#[derive(Clone, Debug, Default)]
pub struct Mover {
    pub tuning: MoverTuning,
    pub place: Place,
    pub state: MoveState,
    pub course: Course,
    pub outcome: Outcome,
    /// The velocity and the level front that it wanted in the last tick.
    pub desired: (Vec3, Option<Vec3>),
    pub(crate) id: MoverId,
    /// Its place in the order of turns.
    pub(crate) rank: u32,
    pub(crate) guard: Option<BrainId>,
    /// Where its body was when it last had something to do.
    pub(crate) stance: Option<(SpaceId, Stance)>,
    pub(crate) avoidance: Avoidance,
    /// What its present walk is for.
    pub(crate) reason: Option<MoveReason>,
    pub(crate) is_ordered: bool,
    /// The seconds for which it has been on, and for which it has waited for a path.
    pub(crate) age: f32,
    pub(crate) waited: f32,
    /// The metres of this walk that it has spent following walls.
    pub(crate) along_walls: f32,
    pub(crate) crossing: Option<Box<Crossing>>,
    pub(crate) aside: Option<Box<Aside>>,
    pub(crate) holdup: Holdup,
    pub(crate) stride: Stride,
    /// It is in a crowd, and the mesh alone holds it. This is worked out afresh for each decision.
    pub(crate) glides: bool,
    /// For how many more ticks nothing stops it. After a load, physics takes that long to see that a door is open.
    pub(crate) ghost_ticks: u8,
    /// This is worked out afresh in each tick.
    pub(crate) delay: Option<Delay>,
    /// Why it last could not get somewhere, and the time of that.
    pub(crate) trouble: Option<(Name, f64)>,
}

impl Mover {
    pub(crate) fn retune(&mut self, tuning: MoverTuning) {
        self.stride.ticks_left = 0;
        let way = |it: &MoverTuning| (it.navigation_layers, it.mode, it.hover_height);
        if !tuning.enabled || way(&tuning) != way(&self.tuning) {
            self.course.clear();
        }
        if !tuning.enabled || tuning.mode != self.tuning.mode {
            self.interrupt();
            self.forget_body();
        }
        self.tuning = tuning;
        self.state = MoveState::Standing;
    }

    pub(crate) fn set_place(&mut self, place: Place) {
        if (place.stage, place.body) != (self.place.stage, self.place.body) {
            self.interrupt();
            self.forget_body();
        }
        self.place = place;
    }

    pub(crate) fn flies(&self) -> bool {
        self.tuning.mode == MoveMode::Fly
    }

    pub(crate) fn is_in_crowd(&self) -> bool {
        self.tuning.mode == MoveMode::Crowd
    }

    /// With no mesh, or on a deck that moves, one in a crowd needs physics as any walker does.
    fn may_glide(&mut self, space: SpaceId, feet: Vec3, ground: &mut impl Ground) -> bool {
        if self.course.lift.is_none() && self.course.is_empty() {
            let on_mesh = ground.nearest_on_mesh(space, feet, self.tuning.navigation_layers);
            self.course.lift = on_mesh.map(|it| it.y - feet.y);
        }
        let has_mesh = self.course.lift.is_some()
            || self.course.is_empty() && ground.mesh(space) != Mesh::Absent;
        has_mesh && ground.motion_at(space, feet).is_none()
    }

    pub(crate) fn legs(&self) -> Legs {
        let layers = if self.tuning.navigation_layers == 0 {
            u32::MAX
        } else {
            self.tuning.navigation_layers
        };
        Legs {
            layers,
            hover: self.flies().then_some(self.tuning.hover_height),
            is_aside: self.aside.is_some(),
            // One in a crowd that stopped at the first touch might be standing in another.
            is_hindered: self.is_hindered()
                && (!self.is_in_crowd() || self.stride.way == Vec3::ZERO),
            walk_speed: self.tuning.walk_speed,
        }
    }

    pub(crate) fn feet(&self) -> Option<Vec3> {
        Some(self.stance?.1.feet)
    }

    /// What others see of it, if they are to steer round it.
    pub(crate) fn as_neighbour(&self) -> Option<(SpaceId, Neighbour)> {
        let (space, Stance { feet, .. }) = self.stance.filter(|_| self.tuning.avoidance_enabled)?;
        let (Stride { way, goal, .. }, velocity) = (self.stride, self.outcome.velocity);
        let (who, radius) = (Who::Guard(self.id), self.tuning.avoidance_radius);
        let goal = goal.unwrap_or(feet);
        Some((space, Neighbour { who, rank: self.rank, feet, radius, velocity, way, goal }))
    }

    pub(crate) fn is_giving_way(&self) -> bool {
        self.aside.as_ref().is_some_and(|aside| aside.passer.is_some())
    }

    /// Where it needs a path to: its brain's destination, or else back to where it stepped aside from.
    pub(super) fn goal(&self, brain: &Brain) -> Option<Vec3> {
        let is_free = self.crossing.is_none() && !self.is_giving_way();
        brain.destination().or(self.aside.as_ref().map(|aside| aside.home)).filter(|_| is_free)
    }

    pub(crate) fn finish_link(&mut self) {
        if let Some(crossing) = &mut self.crossing {
            crossing.is_over = true;
        }
    }

    /// The game has taken the body, so nothing that it was in the middle of holds.
    fn interrupt(&mut self) {
        self.course.clear();
        self.finish_link();
        self.aside = None;
    }

    pub(crate) fn carry(&mut self, carry: Carry) {
        self.course.carry(carry);
        carry.points(&mut self.stride.goal);
        self.stride.ticks_left = 0;
        if let Some((_, stance)) = &mut self.stance {
            carry.point(&mut stance.feet);
        }
        self.crossing.iter_mut().for_each(|crossing| crossing.carry(carry));
        self.aside.iter_mut().for_each(|aside| aside.carry(carry));
    }

    fn forget_body(&mut self) {
        self.outcome = Outcome::default();
        self.stance = None;
        self.avoidance = Avoidance::default();
        self.stride = Stride::default();
        self.desired = Default::default();
        self.delay = None;
    }

    /// It keeps its path, so that a crowd need not queue for paths after a pause.
    pub(crate) fn switch_off(&mut self, ground: &mut impl Ground) {
        if self.state != MoveState::Off {
            self.state = MoveState::Off;
            self.forget_body();
            ground.release_body(self.id);
            ground.hide_from_outsiders(self.id);
        }
    }

    /// The space in which it may move its body, if it may.
    fn working_on(&self, brain: &Brain) -> Option<SpaceId> {
        let is_on = self.tuning.enabled && self.place.running_on().is_some() && brain.is_active();
        brain.place.running_on().filter(|_| is_on)
    }

    /// Returns whether it goes on with its last stride in this tick, rather than decide afresh.
    pub(crate) fn coast(&mut self, brain: &Brain, dt: f32, ground: &mut impl Ground) -> bool {
        let Some(space) = (self.stride.ticks_left > 0).then(|| self.working_on(brain)).flatten()
        else {
            return false;
        };
        self.stride.ticks_left -= 1;
        self.age += dt;
        self.course.age += dt;
        match &mut self.stance {
            Some((_, stance)) => stance.feet += self.stride.velocity * dt,
            // The game has just been loaded.
            None => self.stance = ground.stance(self.id, None).map(|it| (space, it)),
        }
        true
    }

    /// For how many ticks what it decides in this one is to hold.
    pub(crate) fn ticks_to_decide_for(&self, phase: u64, dt: f32) -> u8 {
        let is_steady = self.glides && self.tuning.drives_body && self.crossing.is_none();
        let speed = self.tuning.run_speed.max(self.tuning.walk_speed);
        if is_steady { Stride::ticks(speed, phase, dt) } else { 1 }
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
        let Some(space) = self.working_on(brain) else {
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
        let is_handed_over = self.crossing.as_ref().is_some_and(|it| it.is_handed_over);
        if !self.tuning.drives_body || is_handed_over {
            let moved = before
                .filter(|_| !has_jumped)
                .map_or(Vec3::ZERO, |(_, was)| stance.feet - was.feet);
            self.outcome = Outcome {
                velocity: moved / dt,
                settled_at: Some(stance.origin),
                ..Outcome::default()
            };
        }
        if has_jumped && !is_handed_over {
            self.interrupt();
            self.stride = Stride::default();
        }
        if has_jumped || (self.reason, self.is_ordered) != (brain.move_reason(), brain.has_order())
        {
            (self.reason, self.is_ordered) = (brain.move_reason(), brain.has_order());
            (self.waited, self.along_walls, self.holdup) = Default::default();
            if !self.is_giving_way() {
                self.course.clear();
            }
        }
        if self.crossing.is_none() {
            let corner_radius = if self.is_hindered() { self.tuning.avoidance_radius } else { 0.0 };
            self.course.advance(stance.feet, corner_radius, dt);
        }
        self.glides = self.is_in_crowd() && self.may_glide(space, stance.feet, ground);
        true
    }

    pub(crate) fn is_hindered(&self) -> bool {
        self.avoidance.is_hindered
    }

    /// The cap keeps it too short to take a guard through anything.
    pub(crate) fn unchecked_distance(&self) -> f32 {
        self.tuning.unchecked_distance.min(self.tuning.avoidance_radius / 4.0)
    }
}
