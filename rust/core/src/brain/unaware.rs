//! Unaware: walking a route, holding a post, wandering or sweeping.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::gaze::Sweep;
use super::route::Stop;
use super::travel::has_reached;
use super::{Errand, GAZE_DISTANCE, Gaze, State, Turn};
use crate::Surroundings;
use crate::metronome::run_down;
use crate::search::{EYE_HEIGHT, spend};
use crate::tuning::{IdleBehavior, NoiseReaction, TargetReaction};

/// How often a guard at its post checks whether it has been given something else to do.
const REST: f32 = 0.5;
/// How long it keeps asking to face the way of its post, after which the game may turn it freely.
const SETTLING: f32 = 2.0;
/// A guard that the game has moved this far from where it rested has a new post.
const REPOSTED: f32 = 1.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Idle {
    step: Step,
    /// The last stop on its route that it reached, and the last that it set out for.
    reached: Option<Stop>,
    bound_for: Option<Stop>,
    post: Option<Post>,
    /// Where it stands, while it is at its post.
    resting_at: Option<Vec3>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Step {
    #[default]
    Deciding,
    Walking {
        errand: Errand,
        facing: Option<Vec3>,
    },
    Pausing(f32),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Post {
    feet: Vec3,
    eye_height: f32,
    /// With the tilt of a camera that looks down.
    forward: Vec3,
}

impl Post {
    fn look_from(&self, feet: Vec3) -> Vec3 {
        feet + Vec3::Y * self.eye_height + self.forward * GAZE_DISTANCE
    }
}

impl Idle {
    pub fn eye_height(&self) -> Option<f32> {
        self.post.map(|post| post.eye_height)
    }

    /// The level `direction`, tilted as its eyes were at its post.
    pub fn tilted(&self, direction: Vec3) -> Vec3 {
        let forward = self.post.map_or(Vec3::NEG_Z, |post| post.forward);
        (direction * forward.with_y(0.0).length().max(0.01)).with_y(forward.y)
    }

    pub fn until_next_step(&self, is_travelling: bool) -> f32 {
        match self.step {
            Step::Pausing(seconds) => seconds,
            Step::Walking { .. } if is_travelling => f32::MAX,
            Step::Walking { .. } | Step::Deciding => 0.0,
        }
    }

    pub fn pass_time(&mut self, seconds: f32) {
        if let Step::Pausing(left) = &mut self.step {
            *left -= seconds;
        }
    }

    pub fn restart_route(&mut self) {
        (self.reached, self.step) = (None, Step::Deciding);
    }

    pub fn resume(&mut self) {
        self.step = Step::Deciding;
    }
}

impl Turn<'_> {
    /// Takes its post from where it first stands, and again if the game has since moved it.
    pub(super) fn mind_the_post(&mut self, around: &mut impl Surroundings) {
        let leaving = self.mind.state != State::Unaware && self.mind.idle.resting_at.is_some();
        if self.mind.idle.post.is_some() && !leaving {
            return;
        }
        let feet = self.locate(around);
        let moved = self
            .mind
            .idle
            .resting_at
            .take()
            .is_none_or(|rest| rest.distance(feet.position) > REPOSTED);
        if moved && self.mind.feet.is_some() {
            let eye = self.awareness.sensors.first().and_then(|sensor| around.eye(*sensor));
            let eye_height = eye.map_or(EYE_HEIGHT, |eye| eye.position.y - feet.position.y);
            let forward = eye.unwrap_or(feet).forward;
            self.mind.idle.post = Some(Post { feet: feet.position, eye_height, forward });
            self.mind.idle.resting_at =
                (self.mind.state == State::Unaware).then_some(feet.position);
            self.mind.heading = forward.with_y(0.0).normalize_or(Vec3::NEG_Z);
        }
    }

    /// Whether it has settled at its post, with nothing else to do.
    pub(super) fn is_resting(&self) -> bool {
        let Idle { step, resting_at, bound_for, .. } = &self.mind.idle;
        matches!(step, Step::Pausing(_))
            && resting_at.is_some()
            && bound_for.is_none()
            && self.tuning.idle_behavior == IdleBehavior::Post
            && self.mind.gaze == Gaze::default()
    }

    pub(super) fn be_unaware(&mut self, dt: f32, around: &mut impl Surroundings) {
        match &mut self.mind.idle.step {
            Step::Pausing(seconds) => {
                if run_down(seconds, dt) {
                    self.decide(around);
                }
            }
            Step::Deciding => self.decide(around),
            &mut Step::Walking { errand, facing } => {
                if self.travel(dt, around) {
                    self.pause_after(errand, facing, around);
                }
            }
        }
    }

    fn decide(&mut self, around: &mut impl Surroundings) {
        let Some(post) = self.mind.idle.post else { return };
        // The hunt is over, so whom it hurt in it no longer matters.
        self.mind.done_with = None;
        let reached = self.mind.idle.reached;
        self.mind.idle.bound_for =
            around.route(self.id).and_then(|route| route.stop_after(reached));
        if let Some(Stop { index, waypoint, .. }) = self.mind.idle.bound_for {
            let errand = Errand::Waypoint(index as u16);
            self.stroll(errand, waypoint.position, waypoint.facing);
            // One that stands there already must not shuffle nearer after each pause.
            if self.travel(0.0, around) {
                self.pause_after(errand, waypoint.facing, around);
            }
            return;
        }
        match self.tuning.idle_behavior {
            IdleBehavior::Wander => {
                if let Some(spot) = self.spot_near(post.feet, self.tuning.wander_radius, around) {
                    self.stroll(Errand::Wander, spot, None);
                }
            }
            _ if self.mind.idle.resting_at.is_none() => {
                let feet = self.locate(around).position;
                // One that never leaves its post has been carried here, post and all.
                let is_mounted = self.tuning.noise_reaction == NoiseReaction::Watch
                    && self.tuning.target_reaction == TargetReaction::Stand;
                if is_mounted || has_reached(feet, post.feet) {
                    self.pause_after(Errand::Post, None, around);
                } else {
                    self.stroll(Errand::Post, post.feet, None);
                }
            }
            IdleBehavior::Post => {
                (self.mind.idle.step, self.mind.gaze) = (Step::Pausing(REST), Gaze::default())
            }
            IdleBehavior::Sweep => self.sweep_from(post, around),
        }
    }

    fn sweep_from(&mut self, post: Post, around: &mut impl Surroundings) {
        let middle = post.look_from(self.locate(around).position);
        self.mind.gaze.keep_sweeping(
            Some(middle),
            Sweep::new(self.tuning.sweep_angle, self.tuning.sweep_time),
        );
        self.mind.idle.step = Step::Pausing(REST);
    }

    fn stroll(&mut self, errand: Errand, to: Vec3, facing: Option<Vec3>) {
        (self.mind.idle.step, self.mind.idle.resting_at) = (Step::Walking { errand, facing }, None);
        self.mind.gaze = Gaze::default();
        self.go(errand, to);
    }

    fn pause_after(
        &mut self,
        errand: Errand,
        facing: Option<Vec3>,
        around: &mut impl Surroundings,
    ) {
        if let (Errand::Post, Some(post)) = (errand, self.mind.idle.post) {
            let feet = self.locate(around).position;
            self.mind.idle.resting_at = Some(feet);
            self.mind.heading = post.forward.with_y(0.0).normalize_or(self.mind.heading);
            (self.mind.idle.step, self.mind.gaze) =
                (Step::Pausing(SETTLING), Gaze::at(post.look_from(feet)));
            if self.tuning.idle_behavior == IdleBehavior::Sweep {
                self.sweep_from(post, around);
            }
            return;
        }
        if let Errand::Waypoint(_) = errand {
            self.mind.idle.reached = self.mind.idle.bound_for;
        }
        if let Some(facing) = facing {
            self.mind.heading = facing.with_y(0.0).normalize_or(self.mind.heading);
            self.mind.gaze = Gaze::at(self.ahead(around));
        }
        self.mind.idle.step = Step::Pausing(self.roll(self.tuning.waypoint_pause));
    }

    /// A random spot that can be walked to. `None` while it waits its turn for a path query.
    pub(super) fn spot_near(
        &mut self,
        centre: Vec3,
        radius: f32,
        around: &mut impl Surroundings,
    ) -> Option<Vec3> {
        let has_paths = around.has_paths(self.stage);
        let gives_way = self.shared.time < self.shared.strolls_wait_until;
        if has_paths && (gives_way || !spend(&mut self.shared.paths)) {
            return None;
        }
        let spot = self.dice().near(centre, radius);
        let walkable = has_paths.then(|| around.path(self.stage, centre, spot).pop()).flatten();
        Some(walkable.unwrap_or(spot))
    }
}
