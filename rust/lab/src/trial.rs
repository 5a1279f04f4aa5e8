//! One run of the real world: some guards, one player and a room.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use wary_core::brain::{State, Transition};
use wary_core::hearing::{Noise, StepRadii};
use wary_core::light::LightReading;
use wary_core::profile::Profile;
use wary_core::tuning::{IdleBehavior, TargetTuning, Tuning};
use wary_core::{
    Body, BrainId, Event, EvidenceId, Figure, GuardIds, Name, Pose, Ray, SensorId, Stage,
    Surroundings, TargetId, World,
};

use crate::rooms::Room;

pub const EYE: Vec3 = Vec3::new(0.0, 1.6, 0.0);
pub const PLAYER_WALK: f32 = 1.5;
pub const PLAYER_RUN: f32 = 4.0;
/// Short enough for timings in whole seconds, and a third of the work of a game's tick.
pub const TICK: f32 = 0.05;
/// What has not happened in this many seconds counts as never happening.
pub const PATIENCE: f32 = 120.0;
/// In radians a second.
const TURN_SPEED: f32 = TAU;
/// A walker finds a new path when its destination has moved this far.
const REPATH: f32 = 0.4;

/// What affects an answer but is not in a profile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conditions {
    /// The guard's, in metres a second.
    pub walk_speed: f32,
    pub run_speed: f32,
    pub steps: StepRadii,
    /// How many escapes are run in each layout.
    pub seeds: u32,
}

impl Conditions {
    pub const MOST_SEEDS: u32 = 1000;
}

impl Default for Conditions {
    fn default() -> Self {
        Self { walk_speed: 1.5, run_speed: 4.0, steps: StepRadii::default(), seeds: 30 }
    }
}

#[derive(Default)]
pub struct Walker {
    pub feet: Vec3,
    /// The corners still ahead, the last first.
    ahead: Vec<Vec3>,
    goal: Option<Vec3>,
}

impl Walker {
    /// Returns whether it has got as near to `goal` as it can.
    pub fn walk(&mut self, room: &Room, goal: Vec3, mut metres: f32) -> bool {
        if self.goal.is_none_or(|old| old.distance(goal) > REPATH) {
            (self.goal, self.ahead) = (Some(goal), room.path(self.feet, goal));
            self.ahead.reverse();
        }
        while let Some(corner) = self.ahead.pop() {
            let gap = self.feet.distance(corner);
            self.feet = self.feet.move_towards(corner, metres);
            if gap > metres {
                self.ahead.push(corner);
                return false;
            }
            metres -= gap;
        }
        true
    }
}

struct Guard {
    ids: GuardIds,
    walker: Walker,
    facing: Vec3,
}

impl Guard {
    fn pose(&self, above_feet: Vec3) -> Pose {
        Pose { position: self.walker.feet + above_feet, forward: self.facing, up: Vec3::Y }
    }
}

/// Where everyone is.
pub struct Cast<'a> {
    room: &'a Room,
    guards: Vec<Guard>,
    pub player: Walker,
    player_was: Option<Vec3>,
    pub evidence: Option<Vec3>,
    pub light: f32,
}

pub struct Trial<'a> {
    pub world: World,
    pub cast: Cast<'a>,
    pub player: TargetId,
    /// The first guard's, in order.
    pub transitions: Vec<Transition>,
    pub time: f32,
    /// Guards neither walk nor turn without these.
    movement: Option<Conditions>,
}

impl<'a> Trial<'a> {
    /// The player is silent and fully lit.
    pub fn new(room: &'a Room, player_at: Vec3, movement: Option<Conditions>) -> Self {
        let mut world = World::default();
        world.settings.steps = movement.unwrap_or_default().steps;
        let (player, walker) =
            (world.add_target(), Walker { feet: player_at, ..Walker::default() });
        let guards = Vec::new();
        let cast =
            Cast { room, guards, player: walker, player_was: None, evidence: None, light: 1.0 };
        let mut trial = Self { world, cast, player, transitions: Vec::new(), time: 0.0, movement };
        trial.stance().footsteps_enabled = false;
        trial
    }

    /// It holds a post facing -Z. Whatever the profile says of one guard in one scene is left out.
    pub fn add_guard(&mut self, profile: &Profile, feet: Vec3, seed: u32) -> GuardIds {
        let mut tuning = Profile {
            sensor: character_of(&profile.sensor),
            awareness: profile.awareness.clone(),
            brain: character_of(&profile.brain),
            ..Profile::default()
        };
        tuning.brain.idle_behavior = IdleBehavior::Post;
        tuning.brain.random_seed = i64::from(seed) + 1;
        let (ids, walker) = (self.world.add_guard(&tuning), Walker { feet, ..Walker::default() });
        self.cast.guards.push(Guard { ids, walker, facing: Vec3::NEG_Z });
        ids
    }

    pub fn stance(&mut self) -> &mut TargetTuning {
        &mut self.world.target_mut(self.player).expect("it is never removed").tuning
    }

    pub fn state(&self, guard: GuardIds) -> State {
        self.world.brain(guard.brain).map_or(State::Unaware, |brain| brain.state())
    }

    pub fn meter(&self, guard: GuardIds) -> f32 {
        self.world.awareness(guard.awareness).map_or(0.0, |awareness| awareness.highest())
    }

    pub fn sees_player(&self, guard: GuardIds) -> bool {
        self.world.sensor(guard.sensor).is_some_and(|sensor| sensor.can_see(self.player))
    }

    /// Makes a guard Alert, however it is tuned, as a hit from the player would.
    pub fn provoke(&mut self, guard: GuardIds) {
        self.world.report_damage(guard.brain, Some(self.player), None, self.cast.player.feet);
    }

    pub fn make_noise(&mut self, origin: Vec3, radius: f32) {
        self.world.make_noise(Noise { origin, radius, ..Noise::default() });
    }

    pub fn tick(&mut self, dt: f32) {
        if let Some(conditions) = self.movement {
            self.move_guards(&conditions, dt);
        }
        self.world.tick(dt, &mut self.cast);
        self.time += dt;
        let first = self.cast.guards.first().map(|guard| guard.ids.brain);
        for event in self.world.drain_events() {
            match event {
                Event::StateChanged(brain, it) if Some(brain) == first => self.transitions.push(it),
                _ => {}
            }
        }
    }

    /// Asks `is_over` after every tick. Returns the seconds that it took, unless patience ran out.
    pub fn until(&mut self, mut is_over: impl FnMut(&mut Self) -> bool) -> Option<f32> {
        let start = self.time;
        while self.time - start < PATIENCE {
            self.tick(TICK);
            if is_over(self) {
                return Some(self.time - start);
            }
        }
        None
    }

    fn move_guards(&mut self, conditions: &Conditions, dt: f32) {
        for guard in &mut self.cast.guards {
            let Some(brain) = self.world.brain_mut(guard.ids.brain) else { continue };
            let (from, mut wanted) = (guard.walker.feet, None);
            if let Some(goal) = brain.destination() {
                let speed =
                    if brain.is_running() { conditions.run_speed } else { conditions.walk_speed };
                if guard.walker.walk(self.cast.room, goal, speed * dt) {
                    brain.report_arrived();
                }
                let onward = (guard.walker.feet - from).try_normalize();
                wanted =
                    onward.filter(|_| brain.gaze().at.is_none()).map(|it| brain.gaze().swung(it));
            }
            let feet = guard.pose(Vec3::ZERO);
            let wanted = wanted.unwrap_or_else(|| brain.look_position(&feet) - feet.position);
            let turn = guard.facing.cross(wanted).y.atan2(guard.facing.dot(wanted));
            if turn != 0.0 {
                let turn = Quat::from_rotation_y(turn.clamp(-TURN_SPEED * dt, TURN_SPEED * dt));
                guard.facing = (turn * guard.facing).normalize();
            }
        }
    }
}

fn character_of<T: Tuning>(tuning: &T) -> T {
    let (mut character, usual) = (tuning.clone(), T::default());
    T::setup_and_character().0.iter().for_each(|field| field.copy(&usual, &mut character));
    character
}

impl Surroundings for Cast<'_> {
    fn eye(&mut self, sensor: SensorId) -> Option<Pose> {
        Some(self.guards.iter().find(|guard| guard.ids.sensor == sensor)?.pose(EYE))
    }

    fn feet(&mut self, brain: BrainId) -> Option<Pose> {
        Some(self.guards.iter().find(|guard| guard.ids.brain == brain)?.pose(Vec3::ZERO))
    }

    fn figure(&mut self, _: TargetId) -> Option<Figure> {
        let feet = self.player.feet;
        let moved = feet - self.player_was.replace(feet).unwrap_or(feet);
        Some(Figure { feet, height: None, moved })
    }

    fn obstacle(&mut self, ray: &Ray) -> Option<Name> {
        self.room.is_blocked(ray.from, ray.to).then(Name::new)
    }

    fn light(&mut self, _: Stage, _: Option<Body>, _: &[Vec3]) -> LightReading {
        LightReading::even(self.light)
    }

    fn evidence(&mut self, _: EvidenceId) -> Option<Vec3> {
        self.evidence
    }

    fn path(&mut self, _: Stage, from: Vec3, to: Vec3) -> Vec<Vec3> {
        self.room.path(from, to)
    }

    fn has_paths(&mut self, _: Stage) -> bool {
        true
    }
}
