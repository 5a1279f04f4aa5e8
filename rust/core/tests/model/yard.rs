//! Three guards that walk where they wish and two targets, and everything that a game can do to them.

use proptest::prelude::*;
use slotmap::SecondaryMap;
use wary_core::hearing::Noise;
use wary_core::light::LightReading;
use wary_core::profile::Profile;
use wary_core::{
    Body, BrainId, Event, EvidenceId, Figure, GuardIds, Name, Place, Pose, Ray, SensorId, Stage,
    Surroundings, TargetId, Vec3, World,
};

pub const TICK: f32 = 1.0 / 30.0;

#[derive(Clone, Debug)]
pub enum Act {
    Wait(u8),
    Move { target: usize, to: Vec3, velocity: Vec3 },
    Stance { target: usize, crouching: bool, concealed: bool, light: f32 },
    Noise { target: Option<usize>, at: Vec3, radius: f32 },
    Damage { guard: usize, target: Option<usize> },
    DealDamage { guard: usize, target: usize },
    Investigate { guard: usize, at: Vec3 },
    Evidence(Vec3),
    Wall(bool),
}

#[derive(Clone, Debug)]
pub struct Play {
    pub seed: i64,
    pub presets: [usize; 3],
    pub acts: Vec<Act>,
}

pub fn plays() -> impl Strategy<Value = Play> {
    let within =
        |reach: f32| (-reach..reach, -reach..reach).prop_map(|(x, z)| Vec3::new(x, 0.0, z));
    let (target, guard) = (|| 0..2_usize, || 0..3_usize);
    let maybe_target = || proptest::option::of(target());
    let act = prop_oneof![
        8 => any::<u8>().prop_map(Act::Wait),
        4 => (target(), within(25.0), within(3.0)).prop_map(|(target, to, velocity)| Act::Move { target, to, velocity }),
        2 => (target(), any::<bool>(), proptest::bool::weighted(0.2), 0.0..=1.0_f32)
            .prop_map(|(target, crouching, concealed, light)| Act::Stance { target, crouching, concealed, light }),
        2 => (maybe_target(), within(25.0), 0.0..45.0_f32).prop_map(|(target, at, radius)| Act::Noise { target, at, radius }),
        1 => (guard(), maybe_target()).prop_map(|(guard, target)| Act::Damage { guard, target }),
        1 => (guard(), target()).prop_map(|(guard, target)| Act::DealDamage { guard, target }),
        1 => (guard(), within(25.0)).prop_map(|(guard, at)| Act::Investigate { guard, at }),
        1 => within(25.0).prop_map(Act::Evidence),
        1 => any::<bool>().prop_map(Act::Wall),
    ];
    (1..i64::MAX / 2, [0..6_usize, 0..6_usize, 0..6_usize], proptest::collection::vec(act, 0..40))
        .prop_map(|(seed, presets, acts)| Play { seed, presets, acts })
}

/// Where everything stands. The wall, when it is up, runs along z = -6.
#[derive(Clone, Default)]
pub struct Ground {
    pub guards: Vec<(GuardIds, Pose)>,
    targets: SecondaryMap<TargetId, (Vec3, Vec3)>,
    evidence: Vec3,
    wall: bool,
}

#[derive(Clone)]
pub struct Yard {
    pub world: World,
    pub ground: Ground,
    pub guards: Vec<GuardIds>,
    pub targets: [TargetId; 2],
    pub evidence: EvidenceId,
    pub events: Vec<Event>,
}

impl Yard {
    pub fn new(play: &Play) -> Self {
        let (mut world, mut ground) =
            (World::default(), Ground { evidence: Vec3::X * 1000.0, ..Ground::default() });
        for (index, preset) in play.presets.into_iter().enumerate() {
            let mut profile = Profile::preset(Profile::preset_names()[preset]).unwrap().clone();
            profile.brain.random_seed = play.seed + index as i64;
            let pose = Pose::new(Vec3::X * 6.0 * index as f32, Vec3::NEG_Z, Vec3::Y).unwrap();
            ground.guards.push((world.add_guard(&profile), pose));
        }
        let targets = [world.add_target(), world.add_target()];
        ground.targets.extend(targets.map(|target| (target, (Vec3::Z * 100.0, Vec3::ZERO))));
        let guards = ground.guards.iter().map(|(ids, _)| *ids).collect();
        Self { evidence: world.add_evidence(), world, ground, guards, targets, events: Vec::new() }
    }

    /// With enough bystanders that its guards take a crowd's short cuts.
    pub fn crowded(mut self) -> Self {
        while !self.world.is_crowd() {
            let bystander = self.world.add_sensor();
            self.world.place_sensor(bystander, Place::NOWHERE);
        }
        self
    }

    /// Calls `watch` after every tick.
    pub fn play(&mut self, acts: &[Act], mut watch: impl FnMut(&Self)) {
        for act in acts {
            for _ in 0..self.act(act) {
                self.tick();
                watch(self);
            }
        }
    }

    /// Returns how many ticks are to pass.
    fn act(&mut self, act: &Act) -> u8 {
        let (world, targets) = (&mut self.world, self.targets);
        let brain = |guard: usize| self.guards[guard].brain;
        match *act {
            Act::Wait(ticks) => return ticks,
            Act::Move { target, to, velocity } => {
                self.ground.targets[targets[target]] = (to, velocity)
            }
            Act::Stance { target, crouching, concealed, light } => {
                let tuning = &mut world.target_mut(targets[target]).unwrap().tuning;
                (tuning.crouching, tuning.concealed, tuning.light_override) =
                    (crouching, concealed, light);
            }
            Act::Noise { target, at, radius } => {
                world.make_noise(Noise {
                    origin: at,
                    radius,
                    target: target.map(|it| targets[it]),
                    ..Noise::default()
                });
            }
            Act::Damage { guard, target } => {
                world.report_damage(brain(guard), target.map(|it| targets[it]), None, Vec3::X)
            }
            Act::DealDamage { guard, target } => {
                world.report_damage_dealt(brain(guard), targets[target])
            }
            Act::Investigate { guard, at } => world.investigate(brain(guard), at),
            Act::Evidence(at) => {
                self.ground.evidence = at;
                [false, true].into_iter().for_each(|active| {
                    world.evidence_mut(self.evidence).unwrap().set_active(active)
                });
            }
            Act::Wall(up) => self.ground.wall = up,
        }
        0
    }

    pub fn tick(&mut self) {
        self.ground.targets.values_mut().for_each(|(feet, velocity)| *feet += *velocity * TICK);
        self.world.tick(TICK, &mut self.ground);
        self.events.extend(self.world.drain_events());
        for (ids, pose) in &mut self.ground.guards {
            let brain = self.world.brain(ids.brain).unwrap();
            let speed = if brain.is_running() { 4.0 } else { 1.5 };
            let position = pose
                .position
                .move_towards(brain.destination().unwrap_or(pose.position), speed * TICK);
            let facing = (brain.look_position(pose) - pose.position).with_y(0.0);
            *pose = Pose::new(position, facing, Vec3::Y).unwrap_or(*pose);
        }
    }
}

impl Surroundings for Ground {
    fn eye(&mut self, sensor: SensorId) -> Option<Pose> {
        let (_, feet) = self.guards.iter().find(|(ids, _)| ids.sensor == sensor)?;
        Some(Pose { position: feet.position + Vec3::Y * 1.6, ..*feet })
    }

    fn feet(&mut self, brain: BrainId) -> Option<Pose> {
        self.guards.iter().find(|(ids, _)| ids.brain == brain).map(|(_, feet)| *feet)
    }

    fn figure(&mut self, target: TargetId) -> Option<Figure> {
        self.targets.get(target).map(|&(feet, velocity)| Figure {
            feet,
            height: None,
            moved: velocity * TICK,
        })
    }

    fn obstacle(&mut self, ray: &Ray) -> Option<Name> {
        (self.wall && (ray.from.z < -6.0) != (ray.to.z < -6.0)).then(|| "Wall".into())
    }

    fn light(&mut self, _: Stage, _: Option<Body>, points: &[Vec3]) -> LightReading {
        LightReading::even((points[0].x / 20.0).abs().min(1.0))
    }

    fn evidence(&mut self, _: EvidenceId) -> Option<Vec3> {
        Some(self.evidence)
    }

    fn has_paths(&mut self, _: Stage) -> bool {
        true
    }

    fn path(&mut self, _: Stage, from: Vec3, to: Vec3) -> Vec<Vec3> {
        vec![from.with_y(0.0), to.with_y(0.0)]
    }
}
