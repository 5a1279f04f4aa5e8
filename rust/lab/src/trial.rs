//! One run of the real world: some guards, one player and a room.

use glam::Vec3;
use wary_core::brain::{State, Transition};
use wary_core::hearing::{Noise, StepRadii};
use wary_core::light::LightReading;
use wary_core::movement::{Course, Front, Ground, Mesh, Motion, Outcome, Stance};
use wary_core::navigation::{Floor, Path};
use wary_core::profile::Profile;
use wary_core::tuning::{IdleBehavior, MoverTuning, TargetTuning, Tuning};
use wary_core::{
    Body, BrainId, Command, Event, EvidenceId, Figure, GuardIds, MoverId, Name, Pose, Ray,
    SensorId, SpaceId, Surroundings, TargetId, Wall, World,
};

use crate::rooms::Room;

pub const EYE: Vec3 = Vec3::new(0.0, 1.6, 0.0);
pub const PLAYER_WALK: f32 = 1.5;
pub const PLAYER_RUN: f32 = 4.0;
/// Short enough for timings in whole seconds, and a third of the work of a game's tick.
pub const TICK: f32 = 0.05;
/// What has not happened in this many seconds counts as never happening.
pub const PATIENCE: f32 = 120.0;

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
pub struct Player {
    pub feet: Vec3,
    course: Course,
}

impl Player {
    /// Returns whether it has got as near to `goal` as it can.
    pub fn walk(&mut self, room: &Room, goal: Vec3, metres: f32) -> bool {
        if !self.course.leads_to(goal) {
            self.course.set_path(self.feet, goal, &room.path(self.feet, goal).into(), 0);
        }
        self.feet = self.course.walk(self.feet, metres);
        self.course.advance(self.feet, 0.0, 0.0);
        self.course.remaining().is_empty()
    }
}

struct Guard {
    ids: GuardIds,
    mover: Option<MoverId>,
    feet: Vec3,
    facing: Vec3,
}

impl Guard {
    fn pose(&self, above_feet: Vec3) -> Pose {
        Pose { position: self.feet + above_feet, forward: self.facing, up: Vec3::Y }
    }

    /// Nothing in a room holds a guard back, so it moves exactly as its mover wishes.
    fn make(&mut self, motion: &Motion, dt: f32) -> Outcome {
        self.feet += motion.velocity * dt;
        self.facing = (motion.turn.unwrap_or_default() * self.facing).normalize();
        Outcome { velocity: motion.velocity, settled_at: Some(self.feet), ..Outcome::default() }
    }
}

/// Where everyone is.
pub struct Cast<'a> {
    room: &'a Room,
    guards: Vec<Guard>,
    pub player: Player,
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
            (world.add_target(), Player { feet: player_at, ..Player::default() });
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
        let ids = self.world.add_guard(&tuning);
        let mover = self.movement.map(|Conditions { walk_speed, run_speed, .. }| {
            let mover = self.world.add_mover();
            let tuning = MoverTuning {
                walk_speed,
                run_speed,
                avoidance_enabled: false,
                ..Default::default()
            };
            self.world.apply(Command::TuneMover(mover, tuning));
            self.world.apply(Command::ConnectMover(mover, Some(ids.brain)));
            mover
        });
        self.cast.guards.push(Guard { ids, mover, feet, facing: Vec3::NEG_Z });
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
        self.world.tick(dt, &mut self.cast);
        let mut motions = Vec::new();
        self.world.steer(dt, &mut self.cast, &mut motions);
        for motion in motions {
            if let Some(guard) =
                self.cast.guards.iter_mut().find(|it| it.mover == Some(motion.mover))
            {
                self.world.apply(Command::Moved(motion.mover, guard.make(&motion, dt)));
            }
        }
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

    fn wall(&mut self, ray: &Ray) -> Option<Wall> {
        Some(Wall::new(self.room.first_face(ray.from, ray.to)?, None))
    }

    fn light(&mut self, _: SpaceId, _: Option<Body>, _: &[Vec3]) -> LightReading {
        LightReading::even(self.light)
    }

    fn evidence(&mut self, _: EvidenceId) -> Option<Vec3> {
        self.evidence
    }

    fn path(&mut self, _: SpaceId, from: Vec3, to: Vec3) -> Vec<Vec3> {
        self.room.path(from, to)
    }

    fn has_paths(&mut self, _: SpaceId) -> bool {
        true
    }

    fn floor(&mut self, _: SpaceId, _: u32) -> Option<Floor<'_>> {
        Some(Floor { mesh: &self.room.mesh, links: Vec::new() })
    }
}

impl Ground for Cast<'_> {
    fn stance(&mut self, mover: MoverId, _: Option<SensorId>) -> Option<Stance> {
        let Guard { feet, facing, .. } = *self.guards.iter().find(|it| it.mover == Some(mover))?;
        let front = Front { forward: facing, up: Vec3::Y, pivot: None, can_pitch: false };
        Some(Stance { origin: feet, feet, front: Some(front) })
    }

    fn mesh(&mut self, _: SpaceId) -> Mesh {
        Mesh::Ready
    }

    fn walking_path(&mut self, _: SpaceId, from: Vec3, to: Vec3, _: u32) -> Path {
        self.room.path(from, to).into()
    }
}
