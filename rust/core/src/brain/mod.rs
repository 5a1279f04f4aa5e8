//! What a guard does about what it believes. It decides where to go and look, and moves nothing.
//!
//! Each state has a file, with `enter`, `step` and, if it claims anything, `exit`. No state knows of
//! another: its step returns a reason to leave, and the machine says where that leads.

pub(crate) mod alert;
pub(crate) mod ambush;
pub(crate) mod caution;
mod choice;
pub(crate) mod condition;
pub(crate) mod context;
pub(crate) mod fleeing;
pub(crate) mod gaze;
mod inquiry;
pub(crate) mod machine;
mod order;
pub(crate) mod plan;
pub(crate) mod searching;
pub(crate) mod standoff;
pub(crate) mod stimulus;
mod stoop;
pub(crate) mod suspicious;
pub(crate) mod travel;
pub(crate) mod unaware;
mod waiting;

use glam::{Quat, Vec3, Vec3Swizzles};

pub use context::Cause;
pub use gaze::Gaze;
pub use stimulus::{Demeanour, Mirror};

use crate::carry::Carry;
use crate::ids::{AwarenessId, Name, Place, TargetId, View};
use crate::log::Log;
pub use crate::old_names::Errand;
use crate::rng::Rng;
pub use crate::route::{Route, Waypoint};
pub use crate::space::{ARRIVAL_RADIUS, SAME_FLOOR};
use crate::space::{Pose, level};
pub use crate::state::{Aim, BARKS, Condition, MoveReason, Reason, Remark, State, Transition};
use crate::tuning::{BrainTuning, IdleBehavior, NoiseReaction};

/// A point that is nearer than this to straight above the guard gives it no direction.
const OVERHEAD: f32 = 0.05;
/// A guard that only sweeps turns at most this many degrees beyond its sweep.
const BEYOND_SWEEP: f32 = 45.0;

#[derive(Clone, Debug, Default)]
pub struct Brain {
    /// What allies' logs call it.
    pub name: Name,
    /// What tells it from every other guard, from one run to the next. Seed 0 is derived from it.
    pub identity: Name,
    pub tuning: BrainTuning,
    pub place: Place,
    pub log: Log,
    /// A replica shows this at the next tick.
    pub mirror: Mirror,
    pub(crate) demeanour: Demeanour,
    pub(crate) legs: plan::Legs,
    pub(crate) view: View,
    pub(crate) awareness: Option<AwarenessId>,
    pub(crate) machine: machine::Machine,
    pub(crate) plan: plan::Plan,
    pub(crate) cause: Option<Cause>,
}

impl Brain {
    pub fn awareness(&self) -> Option<AwarenessId> {
        self.awareness
    }

    pub fn state(&self) -> State {
        self.machine.state()
    }

    pub fn target(&self) -> Option<TargetId> {
        self.plan.target
    }

    /// `None` until its state first changes.
    pub fn cause(&self) -> Option<&Cause> {
        self.cause.as_ref()
    }

    pub fn condition(&self) -> Condition {
        self.plan.condition
    }

    /// Whether it is neither switched off nor knocked out.
    pub fn is_active(&self) -> bool {
        self.tuning.enabled && self.plan.condition != Condition::KnockedOut
    }

    pub fn is_cautious(&self) -> bool {
        self.plan.is_cautious()
    }

    /// What it has said in the last few seconds.
    pub fn remark(&self) -> Option<Remark> {
        Some(self.plan.remark?.0)
    }

    /// What it is doing at a waypoint, or how it is. Empty is nothing.
    pub fn activity(&self) -> &Name {
        &self.plan.activity
    }

    /// Whether it is going where the game has sent it.
    pub fn has_order(&self) -> bool {
        self.plan.order.is_some()
    }

    pub fn destination(&self) -> Option<Vec3> {
        Some(self.travel()?.to)
    }

    /// What it is going to its destination for. An order counts as a post.
    pub fn move_reason(&self) -> Option<MoveReason> {
        Some(self.travel()?.reason)
    }

    /// More exactly what it is going to its destination for, where there is more to say.
    pub fn aim(&self) -> Option<Aim> {
        self.travel()?.aim
    }

    fn travel(&self) -> Option<&travel::Travel> {
        match &self.plan.order {
            _ if !self.tuning.enabled => None,
            Some(order) => (!order.is_over).then_some(&order.travel),
            None => self.plan.travel.as_ref(),
        }
    }

    #[deprecated = "use move_reason()"]
    pub fn errand(&self) -> Option<MoveReason> {
        self.move_reason()
    }

    pub fn is_running(&self) -> bool {
        match self.move_reason() {
            _ if self.travel().is_some_and(|it| it.runs) => true,
            Some(MoveReason::Chase | MoveReason::Ambush) => true,
            Some(MoveReason::Investigate) => self.tuning.noise_reaction == NoiseReaction::Rush,
            Some(_) => self.plan.order.as_ref().is_some_and(|order| order.runs),
            None => false,
        }
    }

    pub fn gaze(&self) -> Gaze {
        if self.tuning.enabled && !self.has_order() { self.plan.gaze } else { Gaze::default() }
    }

    /// The point at which a guard that stands at `feet` should look. It is never straight above them.
    pub fn look_position(&self, feet: &Pose) -> Vec3 {
        let eye = self.eye_above(feet.position);
        let is_apart = |point: &Vec3| level(*point - eye).length() > OVERHEAD;
        let ahead = eye + self.plan.heading.normalize_or(feet.forward) * gaze::GAZE_DISTANCE;
        let onward = self.destination().map(|to| to.with_y(eye.y));
        let point = self.gaze().at.filter(is_apart).or(onward.filter(is_apart)).unwrap_or(ahead);
        if self.gaze().is_sweeping() || self.sweep_limit().is_some() {
            eye + self.within_sweep(self.gaze().swung_in(self.view, point - eye), None)
        } else {
            point
        }
    }

    /// The way that a guard at `feet` should look while it walks `onward`. `None` leaves it as it is.
    pub fn look_direction(&self, feet: Vec3, onward: Option<Vec3>) -> Option<Vec3> {
        let eye = self.eye_above(feet);
        let at = self.gaze().at.map(|at| at - eye).filter(|at| level(*at).length() > OVERHEAD);
        let onward = onward.and_then(Vec3::try_normalize).map(|it| self.plan.tilted(it));
        at.or(onward)
            .map(|direction| self.within_sweep(self.gaze().swung_in(self.view, direction), None))
    }

    /// Where a front that points along `facing` should turn next on its way to `direction`. A camera goes round by the front.
    pub(crate) fn turn_from(&self, facing: Vec3, direction: Vec3) -> Vec3 {
        self.within_sweep(direction, Some(facing))
    }

    /// The middle of its sweep and the radians that it may turn to either side, if it only ever sweeps.
    fn sweep_limit(&self) -> Option<(Vec3, f32)> {
        let only_sweeps = self.tuning.idle_behavior == IdleBehavior::Sweep
            && self.tuning.is_mounted()
            && self.view != View::Side
            && self.machine.idle.bound_for.is_none()
            && !self.has_order();
        let degrees = self.tuning.sweep_angle / 2.0 + BEYOND_SWEEP;
        let post = self.plan.post.filter(|_| only_sweeps && degrees < 180.0)?;
        Some((level(post.forward).try_normalize()?, degrees.to_radians()))
    }

    fn within_sweep(&self, direction: Vec3, facing: Option<Vec3>) -> Vec3 {
        let Some((middle, limit)) = self.sweep_limit() else { return direction };
        let yaw = |it: Vec3| f32::atan2(it.xz().perp_dot(middle.xz()), it.xz().dot(middle.xz()));
        let mut wanted = yaw(direction).clamp(-limit, limit);
        if let Some(now) = facing.map(yaw) {
            // The shortest turn of less than a half circle cannot go round by the back.
            wanted = now + (wanted - now).clamp(-3.0, 3.0);
        }
        Quat::from_rotation_y(wanted - yaw(direction)) * direction
    }

    fn eye_above(&self, feet: Vec3) -> Vec3 {
        self.plan.eye_above(feet) - Vec3::Y * self.legs.hover.unwrap_or_default()
    }

    /// Whatever moves it is waiting for something, which is not being stuck.
    pub fn report_waiting(&mut self) {
        let ordered = self.plan.order.as_mut().map(|order| &mut order.travel);
        if let Some(travel) = ordered.or(self.plan.travel.as_mut()) {
            travel.excuse_delay(self.tuning.stuck_time);
        }
    }

    /// Whatever moves it has got as near to the destination as it can.
    pub fn report_arrived(&mut self) {
        match &mut self.plan.order {
            Some(order) => order.is_over = true,
            None => self.plan.travel = None,
        }
    }

    pub(crate) fn set_legs(&mut self, legs: plan::Legs) {
        // Its eyes are as far above its body as before.
        let hover = |legs: plan::Legs| legs.hover.unwrap_or_default();
        if let Some(post) = &mut self.plan.post {
            post.eye_height += hover(legs) - hover(self.legs);
        }
        self.legs = legs;
    }

    pub(crate) fn carry(&mut self, carry: Carry) {
        self.plan.carry(carry);
        self.machine.carry(carry);
    }

    /// Its route has been replaced, so the next leg is the first.
    pub fn restart_route(&mut self) {
        self.machine.idle.reached = None;
        self.machine.idle.enter();
        if self.state() == State::Unaware {
            self.plan.travel = None;
        }
    }

    pub(crate) fn is_thinking(&self) -> bool {
        self.is_active() && self.place.running_on().is_some()
    }

    /// The stream from which it will make its next choice.
    pub(crate) fn rng(&self) -> Rng {
        let seed = Rng::seed_of(self.tuning.random_seed, &self.identity);
        self.plan.rng.clone().filter(|it| it.seed == seed).unwrap_or_else(|| Rng::new(seed))
    }

    /// Whether it is Alert, and has told nobody yet.
    pub(crate) fn owes_a_call(&self) -> bool {
        matches!(self.machine.active, machine::Active::Alert(hunt) if !hunt.has_called)
    }

    /// Its quarry, while it is Alert.
    pub(crate) fn hunted(&self) -> Option<TargetId> {
        if self.state() == State::Alert { self.plan.quarry } else { None }
    }
}
