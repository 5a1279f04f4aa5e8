//! What a guard does about what it believes. It decides where to go and look, and moves nothing.

mod alert;
mod ambush;
mod choice;
mod dice;
mod gaze;
mod nap;
mod restoring;
mod route;
mod searching;
mod state;
mod stimulus;
mod suspicious;
mod travel;
mod turn;
mod unaware;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use gaze::Gaze;
pub(crate) use nap::Nap;
pub use restoring::Mirror;
pub use route::{Route, Waypoint};
pub use state::{BARKS, Reason, State, Transition};
pub(crate) use stimulus::Call;
pub use travel::{ARRIVAL_RADIUS, Errand, SAME_FLOOR};
pub(crate) use turn::{Shared, Turn};

use crate::log::{Log, Note};
use crate::metronome::run_down;
use crate::search::EYE_HEIGHT;
use crate::tuning::{BrainTuning, NoiseReaction};
use crate::{AwarenessId, Name, Place, Pose, TargetId};

/// How far away a look in some direction is aimed.
const GAZE_DISTANCE: f32 = 5.0;
/// A look at a place on the floor is aimed at where a person's chest would be.
const CHEST: Vec3 = Vec3::new(0.0, 1.2, 0.0);

#[derive(Clone, Debug, Default)]
pub struct Brain {
    /// What allies' logs call it.
    pub name: Name,
    /// What tells it from every other guard, from one run to the next. Seed 0 is derived from it.
    pub identity: Name,
    pub tuning: BrainTuning,
    pub place: Place,
    pub log: Log,
    /// Shown at the next tick, if it is a replica.
    pub mirror: Mirror,
    pub(crate) awareness: Option<AwarenessId>,
    pub(crate) mind: Mind,
    pub(crate) cause: Option<Cause>,
}

/// What lay behind the last change of state.
#[derive(Clone, Debug, PartialEq)]
pub struct Cause {
    pub transition: Transition,
    /// The look or the stimulus, when it was not just time passing.
    pub evidence: Option<Note>,
}

impl std::fmt::Display for Cause {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}", self.transition)?;
        self.evidence.iter().try_for_each(|note| write!(f, ": {note}"))
    }
}

/// Everything about a brain that changes in play.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mind {
    pub state: State,
    /// Whom it is after. A guard does not know when that one has been removed from the game.
    pub quarry: Option<TargetId>,
    /// The quarry as the game was last told, which is none once it has been removed.
    pub target: Option<TargetId>,
    /// The target that it last dealt damage, whom a persistent guard leaves for another.
    pub done_with: Option<TargetId>,
    /// The state was entered in this tick, none of which may count against its timers.
    just_entered: bool,
    travel: Option<travel::Travel>,
    gaze: Gaze,
    /// The level direction in which it last walked or faced.
    heading: Vec3,
    /// Where it was when last asked, and how long ago that was.
    feet: Option<Pose>,
    feet_age: f32,
    /// Only in a save. In play, the world keeps it.
    pub nap: Nap,
    dice: Option<dice::Dice>,
    idle: unaware::Idle,
    suspicion: suspicious::Suspicion,
    hunt: alert::Hunt,
    search: searching::Search,
    /// A spot that it has just investigated, and for how much longer it ignores noises there.
    dismissed: Option<(Vec3, f32)>,
}

impl Mind {
    fn age_memories(&mut self, seconds: f32) {
        self.feet_age += seconds;
        self.dismissed.take_if(|(_, left)| run_down(left, seconds));
    }
}

impl Brain {
    pub fn awareness(&self) -> Option<AwarenessId> {
        self.awareness
    }

    pub fn state(&self) -> State {
        self.mind.state
    }

    pub fn target(&self) -> Option<TargetId> {
        self.mind.target
    }

    /// `None` until its state first changes.
    pub fn cause(&self) -> Option<&Cause> {
        self.cause.as_ref()
    }

    pub fn destination(&self) -> Option<Vec3> {
        self.mind.travel.filter(|_| self.tuning.enabled).map(|travel| travel.to)
    }

    /// What it is going to its destination for.
    pub fn errand(&self) -> Option<Errand> {
        self.destination().and(self.mind.travel).map(|travel| travel.errand)
    }

    pub fn is_running(&self) -> bool {
        match self.errand() {
            Some(Errand::Chase | Errand::Ambush) => true,
            Some(Errand::Investigate) => self.tuning.noise_reaction == NoiseReaction::Rush,
            _ => false,
        }
    }

    pub fn gaze(&self) -> Gaze {
        if self.tuning.enabled { self.mind.gaze } else { Gaze::default() }
    }

    /// The point at which a guard that stands at `feet` should look. It is never straight above them.
    pub fn look_position(&self, feet: &Pose) -> Vec3 {
        let eye = feet.position + Vec3::Y * self.mind.idle.eye_height().unwrap_or(EYE_HEIGHT);
        let is_apart = |point: &Vec3| (*point - eye).with_y(0.0).length() > 0.05;
        let ahead = eye + self.mind.heading.normalize_or(feet.forward) * GAZE_DISTANCE;
        let onward = self.destination().map(|to| to.with_y(eye.y));
        let point = self.gaze().at.filter(is_apart).or(onward.filter(is_apart)).unwrap_or(ahead);
        if self.gaze().is_sweeping() { eye + self.gaze().swung(point - eye) } else { point }
    }

    /// The way that a guard at `feet` should look while it walks `onward`. `None` leaves it as it is.
    pub fn look_direction(&self, feet: Vec3, onward: Option<Vec3>) -> Option<Vec3> {
        let eye = feet + Vec3::Y * self.mind.idle.eye_height().unwrap_or(EYE_HEIGHT);
        let at = self.gaze().at.map(|at| at - eye).filter(|at| at.with_y(0.0).length() > 0.05);
        let onward = onward.and_then(Vec3::try_normalize).map(|it| self.mind.idle.tilted(it));
        at.or(onward).map(|direction| self.gaze().swung(direction))
    }

    /// Whatever moves it is waiting for a path, which is not being stuck.
    pub fn report_waiting(&mut self) {
        self.mind.travel.iter_mut().for_each(travel::Travel::excuse_delay);
    }

    /// Whatever moves it has got as near to the destination as it can.
    pub fn report_arrived(&mut self) {
        self.mind.travel = None;
    }

    /// Its route has been replaced, so the next leg is the first.
    pub fn restart_route(&mut self) {
        self.mind.idle.restart_route();
        if self.mind.state == State::Unaware {
            self.mind.travel = None;
        }
    }

    pub(crate) fn is_thinking(&self) -> bool {
        self.tuning.enabled && self.place.running_on().is_some()
    }

    pub(crate) fn is_chasing(&self, target: TargetId) -> bool {
        self.tuning.enabled
            && self.place.stage.is_some()
            && self.mind.state == State::Alert
            && self.mind.quarry == Some(target)
    }
}
