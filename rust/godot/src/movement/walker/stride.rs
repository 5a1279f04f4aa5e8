//! Where a guard steps and turns in a tick.

use std::f32::consts::FRAC_PI_3;

use glam::Vec3;
use godot::classes::CharacterBody3D;
use godot::prelude::*;
use wary_core::brain::{ARRIVAL_RADIUS, Errand, State};
use wary_core::{SensorId, Surroundings};

use super::{Guard, Walker};
use crate::convert::{alive, from_vector};
use crate::movement::avoidance::Agent;
use crate::movement::course::{Leg, level};
use crate::movement::facing::{Turning, front_of, squared_up};
use crate::movement::step::Step;
use crate::runtime::Runtime;

/// The share of its speed at which it walks while it still faces the other way.
const TURNING_PACE: f32 = 0.25;
/// For how many metres of an errand it feels its way along things that the mesh does not know.
const LONGEST_GROPE: f32 = 4.0;
/// A guard that makes less than this share of its speed is held up.
const HELD_UP: f32 = 0.3;
/// A guard this near to its path is on it, and so on the mesh.
/// It covers cutting a corner, or the mesh's edge would pull the guard back before that corner for ever.
const ON_PATH: f32 = 1.2 * crate::movement::course::AT_CORNER;
/// The most metres that a body in a crowd walks between tests for collision.
const LONGEST_LEEWAY: f32 = 0.1;

/// The side of the turned node that is its front, and the sensor by which that was judged.
#[derive(Clone, Copy)]
pub(super) struct Front {
    judged_by: Option<(SensorId, bool)>,
    direction: Vec3,
}

impl Walker {
    pub fn next_step(&mut self, runtime: &mut Runtime, dt: f32) -> Option<Step> {
        let guard = self.guard?;
        let leg = self.course.leg();
        let onward = leg.as_ref().map(|leg| level(leg.to - guard.feet).normalize_or_zero());
        let (turn, left_to_turn) = self.turn(runtime, &guard, onward, dt).unwrap_or_default();

        let brain = runtime.world.brain(guard.brain)?;
        let (gaze, options) = (brain.gaze(), &self.options);
        let speed = if brain.is_running() { options.run_speed } else { options.walk_speed } as f32;
        let speed = speed * (2.0 - left_to_turn / FRAC_PI_3).clamp(TURNING_PACE, 1.0);
        let wish = onward.unwrap_or_default() * speed;
        let is_between_corners =
            leg.as_ref().is_some_and(|leg| level(leg.to - guard.feet).length() > speed * dt);
        let round_wall = leg.as_ref().and_then(|leg| self.grope(leg, speed, dt));
        let round_others = self.avoid(runtime, &guard, round_wall.unwrap_or(wish));
        let detour = round_others.or(round_wall);
        let feet = guard.feet;
        let stride = detour.map_or_else(|| self.course.walk(feet, speed * dt) - feet, |it| it * dt);
        let velocity = self.grounded(runtime, &guard, stride).unwrap_or_default() / dt;

        let is_held_up = velocity.dot(wish) < HELD_UP * speed * speed;
        let is_crowded = self.agent.as_ref().is_some_and(Agent::is_hindered);
        // With nobody in its way, it is the mesh's edge that holds up one who was pushed off its path.
        self.course.is_doubtful |= is_held_up && detour.is_none() && is_between_corners;
        self.report(runtime, &guard, is_held_up && is_crowded);
        let is_idle = guard.goal.is_none() && turn.is_none() && self.outcome.settled_at.is_some();
        self.resting = is_idle.then_some(gaze);
        let leeway = if runtime.world.is_crowd() { self.leeway() } else { 0.0 };
        Some(Step { body: guard.body, velocity, turn, leeway, last: self.outcome })
    }

    /// So short that it cannot take a guard through anything.
    pub(super) fn leeway(&self) -> f32 {
        LONGEST_LEEWAY.min(self.options.avoidance_radius as f32 / 4.0)
    }

    fn report(&mut self, runtime: &mut Runtime, guard: &Guard, is_held_up: bool) {
        let Some((errand, goal)) = guard.goal else { return };
        // Someone else is standing there, so beside them is as near as it can get.
        let beside = ARRIVAL_RADIUS + 4.0 * self.options.avoidance_radius as f32;
        let is_taken =
            is_held_up && errand != Errand::Chase && self.course.ends_within(guard.feet, beside);
        let is_at_end = self.course.leg().is_none();
        let has_arrived = self.course.leads_to(goal) && (is_at_end || is_taken);
        // Only with something to say, since this wakes the brain.
        let brain = (has_arrived || is_at_end).then(|| runtime.world.brain_mut(guard.brain));
        match brain.flatten() {
            Some(brain) if has_arrived => {
                brain.report_arrived();
                self.course.clear();
            }
            Some(brain) => brain.report_waiting(),
            None => {}
        }
    }

    /// The velocity that takes it along the wall that it has walked into.
    fn grope(&mut self, leg: &Leg, speed: f32, dt: f32) -> Option<Vec3> {
        let ahead = leg.direction();
        let wall = self
            .outcome
            .wall
            .filter(|wall| wall.dot(ahead) < -0.5 && self.groped < LONGEST_GROPE)?;
        self.groped += speed * dt;
        // Chosen by the leg, which unlike the way to its end does not swing as the guard sidesteps.
        let along = Vec3::Y.cross(wall);
        let side = if along.dot(ahead) < -0.01 { -along } else { along };
        Some((side - wall * 0.2).normalize() * speed)
    }

    fn avoid(&mut self, runtime: &mut Runtime, guard: &Guard, wish: Vec3) -> Option<Vec3> {
        let map = runtime
            .scene
            .stage(guard.stage)
            .filter(|_| self.options.avoidance_enabled)?
            .navigation
            .map;
        self.agent.take_if(|agent| !agent.is_on(map));
        let radius = self.options.avoidance_radius as f32;
        self.agent.get_or_insert_with(|| Agent::new(map, radius)).steer(guard.feet, wish)
    }

    /// The level `stride`, kept on the mesh and with the rise of the floor.
    fn grounded(&self, runtime: &mut Runtime, guard: &Guard, stride: Vec3) -> Option<Vec3> {
        let feet = guard.feet;
        let leg = self.course.leg().filter(|_| stride != Vec3::ZERO)?;
        let on_path = leg.beside(feet + stride);
        let mut to = (feet + stride).with_y(on_path.y);
        if let Some(lift) = self.course.lift.map(|lift| Vec3::Y * lift)
            && on_path.distance(to) > ON_PATH
            && let Some(stage) = runtime.scene.stage(guard.stage)
            && let Some(on_mesh) =
                stage.navigation.nearest(to + lift, self.options.navigation_layers)
        {
            to = on_mesh - lift;
        }
        let reach = stride.length();
        let across = level(to - feet).clamp_length_max(reach);
        Some(across.with_y((to.y - feet.y).clamp(-2.0 * reach, 2.0 * reach)))
    }

    /// The node to turn with its new basis, and the radians that a turning body then has left.
    fn turn(
        &mut self,
        runtime: &mut Runtime,
        guard: &Guard,
        onward: Option<Vec3>,
        dt: f32,
    ) -> Option<(Option<(InstanceId, Basis)>, f32)> {
        let head = match self.options.turn_node.filter(|node| *node != guard.body) {
            Some(id) => Some((
                id,
                alive::<Node3D>(id).filter(|it| it.is_inside_tree())?.get_global_transform(),
            )),
            None => None,
        };
        let (node, basis) = head.map_or((guard.body, guard.basis), |(id, it)| (id, it.basis));
        let front = self.front(runtime, guard, node, basis);
        let brain = runtime.world.brain(guard.brain)?;
        // A head on a bracket aims from where it is. Its post is a direction, the same from anywhere.
        let pivot =
            head.filter(|_| brain.state() != State::Unaware).map(|(_, it)| from_vector(it.origin));
        let from = pivot.map_or(guard.feet, |pivot| pivot.with_y(guard.feet.y));
        let pitches = self.options.turn_node.is_some();
        let turning = Turning {
            front,
            most: self.options.turn_speed.to_radians() as f32 * dt,
            pitch_limit: if pitches { self.options.pitch_limit.to_radians() as f32 } else { 0.0 },
        };
        let (basis, left) = turning.towards(basis, brain.look_direction(from, onward)?);
        Some((basis.map(|basis| (node, basis)), if head.is_some() { 0.0 } else { left }))
    }

    fn front(
        &mut self,
        runtime: &mut Runtime,
        guard: &Guard,
        node: InstanceId,
        basis: Basis,
    ) -> Vec3 {
        if self.options.use_model_front {
            return Vec3::Z;
        }
        let sensor = runtime.world.first_sensor(guard.brain);
        let judged_by =
            sensor.and_then(|id| Some((id, runtime.world.sensor(id)?.tuning.use_model_front)));
        self.front.take_if(|front| front.judged_by != judged_by);
        let judge = || {
            let eye = sensor.and_then(|id| runtime.scene.eye(id));
            let exact = eye.and_then(|eye| front_of(basis, eye.forward)).unwrap_or(Vec3::NEG_Z);
            let is_figure = alive::<CharacterBody3D>(node).is_some();
            Front { judged_by, direction: if is_figure { squared_up(exact) } else { exact } }
        };
        self.front.get_or_insert_with(judge).direction
    }
}
