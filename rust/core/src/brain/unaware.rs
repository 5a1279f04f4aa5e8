//! Unaware: walking a route, holding a post, wandering or sweeping.

use glam::Vec3;

use super::context::Context;
use super::gaze::{Gaze, Sweep};
use super::plan::Post;
use crate::carry::Carry;
use crate::event::Notice;
use crate::ids::Name;
use crate::route::Stop;
use crate::space::{EYE_HEIGHT, SAME_FLOOR, has_reached, level};
use crate::state::{MoveReason, State};
use crate::surroundings::Surroundings;
use crate::time::Timer;
use crate::tuning::{IdleBehavior, Span};

/// How often a guard at its post checks whether it has been given something else to do.
const REST: f32 = 0.5;
/// How long it keeps asking to face the way of its post, after which the game may turn it freely.
const SETTLING: f32 = 2.0;
/// A guard that the game has moved this far from where it rested has a new post.
const REPOSTED: f32 = 1.0;
/// A guard that sits or leans must be on the spot, or it would miss the bench.
const ON_THE_SPOT: f32 = 0.1;
/// A guard that ends its walk this near to a marker, as beside a colleague who is on it, has reached it.
const AT_MARKER: f32 = 1.5;

/// It outlasts the other states, so that a patrol goes on where it left off.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Idle {
    pub phase: IdlePhase,
    /// The last stop on its route that it reached, and the last that it set out for.
    pub reached: Option<Stop>,
    pub bound_for: Option<Stop>,
    /// Where it stands, while it is at its post.
    pub resting_at: Option<Vec3>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum IdlePhase {
    #[default]
    Deciding,
    Walking {
        reason: MoveReason,
        facing: Option<Vec3>,
    },
    Pausing(Timer),
}

impl Idle {
    pub(super) fn enter(&mut self) {
        self.phase = IdlePhase::Deciding;
    }

    pub(super) fn step(&mut self, cx: &mut Context, around: &mut impl Surroundings) {
        match &mut self.phase {
            IdlePhase::Deciding => self.decide(cx, around),
            IdlePhase::Pausing(timer) => {
                if timer.run(&mut cx.clock) {
                    self.decide(cx, around);
                }
            }
            &mut IdlePhase::Walking { reason, facing } => {
                if cx.check_arrival(around) {
                    self.pause_after(reason, facing, cx, around);
                }
            }
        }
    }

    pub(super) fn carry(&mut self, carry: Carry) {
        carry.points(&mut self.resting_at);
        let mut facing = if let IdlePhase::Walking { facing, .. } = &mut self.phase {
            facing.as_mut()
        } else {
            None
        };
        for Stop { waypoint, .. } in self.bound_for.iter_mut().chain(&mut self.reached) {
            carry.pose(&mut waypoint.position, facing.take());
        }
    }

    /// Takes its post from where it first stands, and again if the game has since moved it.
    pub(super) fn update_post(&mut self, cx: &mut Context, around: &mut impl Surroundings) {
        let is_leaving = cx.state != State::Unaware && self.resting_at.is_some();
        if cx.plan.post.is_some() && !is_leaving {
            return;
        }
        let feet = cx.locate(around);
        let rested_at = self.resting_at.take();
        let is_far = |rest: Vec3| rest.distance(feet.position) > REPOSTED && !cx.legs.is_aside;
        let was_moved = rested_at.is_none_or(is_far);
        if was_moved && cx.plan.feet.is_some() {
            let eye = cx.awareness.sensors.first().and_then(|sensor| around.eye_at_rest(*sensor));
            let eye_height = eye.map_or(EYE_HEIGHT, |eye| eye.position.y - feet.position.y);
            let forward = eye.unwrap_or(feet).forward;
            cx.plan.post = Some(Post { feet: feet.position, eye_height, forward });
            cx.plan.heading = level(forward).normalize_or(Vec3::NEG_Z);
            self.resting_at = (cx.state == State::Unaware).then_some(feet.position);
        }
    }

    fn decide(&mut self, cx: &mut Context, around: &mut impl Surroundings) {
        let Some(post) = cx.plan.post else { return };
        // The hunt is over, so whom it hurt in it no longer matters.
        cx.plan.done_with = None;
        cx.set_activity(Name::default());
        self.bound_for = around.route(cx.id).and_then(|route| route.stop_after(self.reached));
        if let Some(Stop { index, waypoint, .. }) = self.bound_for {
            let reason = MoveReason::Waypoint(index as u16);
            self.stroll(reason, waypoint.position, waypoint.facing, cx);
            if let (Some(marker), Some(travel)) = (around.marker(cx.id, index), &mut cx.plan.travel)
                && !marker.activity.is_empty()
            {
                travel.radius = ON_THE_SPOT;
            }
            // One that stands there already must not shuffle nearer after each pause.
            cx.clock.dt = 0.0;
            if cx.check_arrival(around) {
                self.pause_after(reason, waypoint.facing, cx, around);
            }
            return;
        }
        match cx.tuning.idle_behavior {
            IdleBehavior::Wander => {
                if let Some(spot) = cx.spot_near(post.feet, cx.tuning.wander_radius, around) {
                    self.stroll(MoveReason::Wander, spot, None, cx);
                }
            }
            _ if self.resting_at.is_none() => {
                let feet = cx.locate(around).position;
                // One that never leaves its post has been carried here, post and all.
                if cx.tuning.is_mounted() || has_reached(feet, post.feet) && cx.plan.order.is_none()
                {
                    self.pause_after(MoveReason::Post, None, cx, around);
                } else {
                    self.stroll(MoveReason::Post, post.feet, None, cx);
                }
            }
            IdleBehavior::Post => {
                self.phase = IdlePhase::Pausing(Timer::new(REST));
                cx.plan.gaze = Gaze::default();
            }
            IdleBehavior::Sweep => self.sweep_from(post, cx, around),
        }
    }

    fn sweep_from(&mut self, post: Post, cx: &mut Context, around: &mut impl Surroundings) {
        let middle = post.look_from(cx.locate(around).position);
        let sweep = Sweep::new(cx.tuning.sweep_angle, cx.tuning.sweep_time);
        cx.plan.gaze.keep_sweeping(Some(middle), sweep);
        self.phase = IdlePhase::Pausing(Timer::new(REST));
    }

    fn stroll(&mut self, reason: MoveReason, to: Vec3, facing: Option<Vec3>, cx: &mut Context) {
        self.phase = IdlePhase::Walking { reason, facing };
        self.resting_at = None;
        cx.plan.gaze = Gaze::default();
        cx.go(reason, to);
    }

    fn pause_after(
        &mut self,
        reason: MoveReason,
        facing: Option<Vec3>,
        cx: &mut Context,
        around: &mut impl Surroundings,
    ) {
        if let (MoveReason::Post, Some(post)) = (reason, cx.plan.post) {
            let feet = cx.locate(around).position;
            self.resting_at = Some(feet);
            self.phase = IdlePhase::Pausing(Timer::new(SETTLING));
            cx.plan.face(post.forward);
            cx.plan.gaze = Gaze::at(post.look_from(feet));
            if cx.tuning.idle_behavior == IdleBehavior::Sweep {
                self.sweep_from(post, cx, around);
            }
            return;
        }
        let mut pause = cx.tuning.waypoint_pause;
        if let MoveReason::Waypoint(_) = reason {
            let marker = self.bound_for.and_then(|stop| around.marker(cx.id, stop.index));
            if marker.as_ref().is_none_or(|it| !it.is_gone) {
                self.reached = self.bound_for;
            }
            if let Some(marker) = marker.filter(|it| !it.is_gone && self.is_at_stop(cx, around)) {
                pause = marker.pause.map_or(pause, |(min, max)| Span::new(min, max));
                cx.shared.notices.push(Notice::WaypointReached(cx.id, marker.key));
                cx.set_activity(marker.activity);
            }
        }
        if let Some(facing) = facing {
            cx.plan.face(facing);
            cx.plan.gaze = Gaze::at(cx.ahead(around));
        }
        self.phase = IdlePhase::Pausing(cx.random_timer(pause));
    }

    /// Whether it is where it set out for, and has not given up short of it.
    fn is_at_stop(&self, cx: &mut Context, around: &mut impl Surroundings) -> bool {
        self.bound_for.is_some_and(|stop| {
            let left = stop.waypoint.position - cx.locate(around).position;
            level(left).length() <= AT_MARKER && left.y.abs() <= SAME_FLOOR
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::route::{Route, Waypoint};
    use crate::tests::Scene;
    use glam::Vec3;

    #[test]
    fn walks_its_route_and_pauses_at_each_waypoint() {
        let mut scene = Scene::new("guard");
        let waypoints =
            [Vec3::X, Vec3::Z].map(|way| Waypoint { position: way * 5.0, facing: None }).into();
        scene.level.route = Some(Route { waypoints, back_and_forth: false });
        scene.wait(0.6);
        assert_eq!(scene.brain().destination(), Some(Vec3::X * 5.0));
        scene.level.guard = Vec3::X * 5.0;
        scene.wait(2.0);
        assert_eq!(scene.brain().destination(), None);
        let events = scene.wait(3.3);
        assert!(
            events.contains(&crate::Event::DestinationChanged(scene.guard.brain, Vec3::Z * 5.0))
        );
    }
}
