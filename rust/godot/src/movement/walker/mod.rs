//! What one mover decides in a tick.

mod progress;
mod stride;

use glam::Vec3;
use godot::prelude::*;
use wary_core::brain::{Errand, Gaze, State};
use wary_core::{BrainId, Stage};

pub use self::progress::Progress;
use super::avoidance::Agent;
use super::course::Course;
use super::node::Options;
use super::step::Outcome;
use crate::convert::{alive, from_vector};
use crate::runtime::{MemberId, Runtime, is_replica};

/// How long a new guard waits for a mesh before it takes the level to have none.
const GRACE: f32 = 1.0;
/// A guard at rest looks at where it is, and feels for its floor, once in this many ticks.
const TICKS_PER_GLANCE: usize = 6;
const TICKS_PER_FOOTING: usize = 30;
/// A guard that is this far from where it walked to has been put there.
const TELEPORT: f32 = 0.5;
/// In the queue for paths, each step of awareness counts as this many seconds of waiting, as does having no path.
const HEAD_START: f32 = 0.5;

#[derive(Default)]
pub(super) struct Walker {
    pub options: Options,
    pub course: Course,
    pub outcome: Outcome,
    pub is_listed: bool,
    /// Its node's parent, while they are in the tree.
    parent: Option<InstanceId>,
    /// Whether another machine moved it, when last asked.
    is_replica: bool,
    guard: Option<Guard>,
    agent: Option<Agent>,
    front: Option<stride::Front>,
    /// The gaze that it had when it last had nothing left to do.
    resting: Option<Gaze>,
    errand: Option<Errand>,
    /// Seconds since it started, spent waiting for a path, and spent feeling its way round obstacles on this errand.
    age: f32,
    waited: f32,
    groped: f32,
}

/// The guard as it is in this tick.
#[derive(Clone, Copy)]
struct Guard {
    brain: BrainId,
    stage: Stage,
    body: InstanceId,
    basis: Basis,
    feet: Vec3,
    goal: Option<(Errand, Vec3)>,
}

impl Walker {
    pub fn enter(&mut self, parent: Option<InstanceId>) {
        self.parent = parent;
    }

    pub fn leave(&mut self) {
        self.stop();
        self.course.clear();
        (self.parent, self.agent, self.front) = (None, None, None);
    }

    pub fn stays_listed(&mut self) -> bool {
        self.is_listed = self.parent.is_some();
        self.is_listed
    }

    pub fn retune(&mut self, options: Options) {
        let old = std::mem::replace(&mut self.options, options);
        if (old.avoidance_enabled, old.avoidance_radius)
            != (options.avoidance_enabled, options.avoidance_radius)
        {
            self.agent = None;
        }
        if old.navigation_layers != options.navigation_layers || !options.enabled {
            self.course.clear();
        }
        if old.turn_node != options.turn_node {
            self.front = None;
        }
        if !options.enabled {
            self.stop();
        }
        self.resting = None;
    }

    /// It keeps its path, so that a crowd need not queue for paths after a pause.
    fn stop(&mut self) {
        let outcome = std::mem::take(&mut self.outcome);
        if let Some(body) = self.guard.take().and_then(|guard| alive(guard.body)) {
            outcome.let_go(body);
        }
        (self.resting, self.agent) = (None, None);
    }

    /// Whether it has anything to do. `phase` goes up by one each tick, and differs between movers.
    pub fn wake(&mut self, runtime: &mut Runtime, node: &Gd<Node>, phase: usize, dt: f32) -> bool {
        self.age += dt;
        let brain = self.guard.and_then(|guard| runtime.world.brain(guard.brain));
        let is_content =
            brain.is_some_and(|it| it.destination().is_none() && self.resting == Some(it.gaze()));
        let is_glance = phase.is_multiple_of(TICKS_PER_GLANCE);
        if phase.is_multiple_of(TICKS_PER_FOOTING) {
            self.outcome.settled_at = None;
        } else if is_content && !(is_glance && self.has_been_moved()) {
            return false;
        }
        // Asking costs more than a step, and a change of authority reaches its brain no sooner.
        if is_glance || self.guard.is_none() || !runtime.world.is_crowd() {
            self.is_replica = is_replica(node) == Some(true);
        }
        let Some(guard) = self.find_guard(runtime, node) else {
            self.age -= dt;
            self.stop();
            return false;
        };
        let errand = guard.goal.map(|(errand, _)| errand);
        let reach = TELEPORT + self.outcome.velocity.length() * dt;
        let is_elsewhere =
            |old: Guard| old.stage != guard.stage || old.feet.distance(guard.feet) > reach;
        let has_jumped = self.guard.replace(guard).is_some_and(is_elsewhere);
        if std::mem::replace(&mut self.errand, errand) != errand || has_jumped {
            self.course.clear();
            (self.waited, self.groped) = (0.0, 0.0);
        }
        let is_jostled = self.agent.as_ref().is_some_and(Agent::is_hindered);
        let elbow_room = if is_jostled { self.options.avoidance_radius as f32 } else { 0.0 };
        self.course.advance(guard.feet, elbow_room, dt);
        true
    }

    fn has_been_moved(&self) -> bool {
        let body = self.guard.and_then(|guard| alive::<Node3D>(guard.body));
        self.outcome
            .settled_at
            .is_none_or(|at| body.is_none_or(|it| it.get_global_position() != at))
    }

    /// `None` unless there is a guard that it may move now.
    fn find_guard(&self, runtime: &Runtime, node: &Gd<Node>) -> Option<Guard> {
        let parent = self.parent.filter(|_| self.options.enabled && !self.is_replica)?;
        let id = runtime.scene.members.below(parent).find_map(|member| match member {
            MemberId::Brain(id) => Some(id),
            _ => None,
        })?;
        let brain = runtime.world.brain(id).filter(|brain| brain.tuning.enabled)?;
        let stage = brain.place.running_on()?;
        let link = runtime.scene.members.link(MemberId::Brain(id))?;
        let body = link.body.as_ref().filter(|body| body.can_process() && node.can_process())?;
        let transform = Some(body.get_global_transform()).filter(Transform3D::is_finite)?;
        Some(Guard {
            brain: id,
            stage,
            body: body.instance_id_unchecked(),
            basis: transform.basis,
            feet: from_vector(transform.origin) - Vec3::Y * link.feet_below_origin,
            goal: brain.errand().zip(brain.destination()),
        })
    }

    /// How badly it needs a path query, if it does. A straight line needs none, and is taken at once.
    pub fn need_for_path(&mut self, runtime: &mut Runtime, dt: f32) -> Option<f32> {
        let guard = self.guard?;
        let (errand, goal) = guard.goal?;
        let navigation = &mut runtime.scene.stage(guard.stage)?.navigation;
        let ignores_mesh = self.options.navigation_layers == 0;
        if ignores_mesh || !navigation.has_mesh() {
            if !ignores_mesh && (self.age < GRACE || navigation.awaits_mesh()) {
                self.course.clear();
            } else if !self.course.leads_to(goal) || self.course.lift.is_some() {
                self.course.go_straight(guard.feet, goal, errand, navigation.iteration());
            }
            return None;
        }
        if !self.course.is_outdated(guard.feet, goal, navigation.iteration()) {
            return None;
        }
        self.waited += dt;
        let danger =
            runtime.world.brain(guard.brain).map_or(State::Unaware, |it| it.state()).danger();
        let is_held_up = self.course.leg().is_none();
        Some(self.waited + HEAD_START * (danger as f32 + f32::from(is_held_up)))
    }

    pub fn find_path(&mut self, runtime: &mut Runtime) {
        let Some(Guard { stage, feet, goal: Some((errand, goal)), .. }) = self.guard else {
            return;
        };
        let Some(navigation) = runtime.scene.stage(stage).map(|it| &mut it.navigation) else {
            return;
        };
        let path = navigation.path(feet, goal, self.options.navigation_layers);
        self.waited = 0.0;
        // The mesh that is there may be the last level's, or a neighbour of one that is still to come.
        if !self.course.follow(feet, goal, &path, navigation.iteration()) && self.age >= GRACE {
            self.course.go_straight(feet, goal, errand, navigation.iteration());
        }
    }
}
