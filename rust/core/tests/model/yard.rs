//! Three guards that walk where they wish and two targets, and everything that a game can do to them.

use once_cell::sync::Lazy;
use proptest::prelude::*;
use slotmap::SecondaryMap;
use wary_core::brain::{Route, Waypoint};
use wary_core::faction::Relation;
use wary_core::hearing::Noise;
use wary_core::light::LightReading;
use wary_core::movement::{self, Front, Mesh, Outcome, Stance};
use wary_core::navigation::{Floor, MeshIndex, Path, Triangle};
use wary_core::profile::Profile;
use wary_core::tuning::MoverTuning;
use wary_core::{
    Alarm, Body, BrainId, Command, Event, EvidenceId, Figure, GuardIds, MoverId, Name, PartId,
    Place, Pose, Ray, SensorId, SpaceId, Surroundings, TargetId, Vec3, World,
};

pub const TICK: f32 = 1.0 / 30.0;

#[derive(Clone, Debug)]
pub enum Act {
    Wait(u8),
    Move {
        target: usize,
        to: Vec3,
        velocity: Vec3,
    },
    Stance {
        target: usize,
        crouching: bool,
        concealed: bool,
        light: f32,
    },
    Noise {
        target: Option<usize>,
        at: Vec3,
        radius: f32,
    },
    Damage {
        guard: usize,
        target: Option<usize>,
    },
    DealDamage {
        guard: usize,
        target: usize,
    },
    Investigate {
        guard: usize,
        at: Vec3,
    },
    Evidence(Vec3),
    Wall(bool),
    /// The rest are only in [`wild_plays`].
    Teleport {
        guard: usize,
        to: Vec3,
    },
    Place {
        guard: usize,
        is_paused: bool,
        is_pooled: bool,
    },
    Switch {
        guard: usize,
        sensor: bool,
        brain: bool,
    },
    Retune {
        guard: usize,
        interval: f32,
        threshold: f32,
        strike_interval: f32,
    },
    Route {
        guard: usize,
        points: Vec<Vec3>,
    },
    Disguise(usize, &'static str),
    Relate(Relation),
    Reset(usize),
    KnockOut(usize, bool),
    Sleep(usize),
    Alarm(Vec3),
    Remove(PartKind, usize),
    Gather {
        at: Vec3,
        range_scale: f32,
        slots: i64,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum PartKind {
    Sensor,
    Awareness,
    Target,
}

#[derive(Clone, Debug)]
pub struct Play {
    pub seed: i64,
    pub presets: [usize; 3],
    pub acts: Vec<Act>,
}

fn within(reach: f32) -> impl Strategy<Value = Vec3> {
    (-reach..reach, -reach..reach).prop_map(|(x, z)| Vec3::new(x, 0.0, z))
}

pub fn plays() -> impl Strategy<Value = Play> {
    plays_of(usual_acts())
}

/// With routes, pauses, pools, teleports, retuning and removals. Play them in a [`Yard::busy`].
pub fn wild_plays() -> impl Strategy<Value = Play> {
    let (guard, often) = (|| 0..3_usize, || proptest::bool::weighted(0.7));
    let kind = prop::sample::select(vec![PartKind::Sensor, PartKind::Awareness, PartKind::Target]);
    plays_of(prop_oneof![
        40 => usual_acts(),
        4 => (guard(), within(40.0)).prop_map(|(guard, to)| Act::Teleport { guard, to }),
        3 => (guard(), often(), often()).prop_map(|(guard, runs, stays)| Act::Place { guard, is_paused: !runs, is_pooled: !stays }),
        3 => (guard(), often(), often()).prop_map(|(guard, sensor, brain)| Act::Switch { guard, sensor, brain }),
        2 => (guard(), 0.0..0.6_f32, 0.0..90.0_f32, 0.0..1.0_f32)
            .prop_map(|(guard, interval, threshold, strike_interval)| Act::Retune { guard, interval, threshold, strike_interval }),
        3 => (guard(), proptest::collection::vec(within(15.0), 0..4)).prop_map(|(guard, points)| Act::Route { guard, points }),
        3 => (0..2_usize, prop::sample::select(vec!["", "enemies", "bandits"])).prop_map(|(target, faction)| Act::Disguise(target, faction)),
        2 => prop::sample::select(vec![Relation::Hostile, Relation::Hostile, Relation::Neutral, Relation::Ally]).prop_map(Act::Relate),
        1 => guard().prop_map(Act::Reset),
        2 => (guard(), any::<bool>()).prop_map(|(guard, is_down)| Act::KnockOut(guard, is_down)),
        1 => guard().prop_map(Act::Sleep),
        1 => within(25.0).prop_map(Act::Alarm),
        1 => (kind, 0..2_usize).prop_map(|(kind, index)| Act::Remove(kind, index)),
        3 => (within(70.0), 0.5..3.0_f32, 0..3_i64).prop_map(|(at, range_scale, slots)| Act::Gather { at, range_scale, slots }),
    ])
}

fn usual_acts() -> impl Strategy<Value = Act> {
    let (target, guard) = (|| 0..2_usize, || 0..3_usize);
    let maybe_target = || proptest::option::of(target());
    prop_oneof![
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
    ]
}

fn plays_of(act: impl Strategy<Value = Act>) -> impl Strategy<Value = Play> {
    (
        1..i64::MAX / 2,
        [(); 3].map(|()| 0..Profile::presets().len()),
        proptest::collection::vec(act, 0..40),
    )
        .prop_map(|(seed, presets, acts)| Play { seed, presets, acts })
}

/// Where everything stands. The wall, when it is up, runs along z = -6.
#[derive(Clone, Default)]
pub struct Ground {
    pub guards: Vec<(GuardIds, Pose)>,
    /// Where each is, and its velocity.
    pub targets: SecondaryMap<TargetId, (Vec3, Vec3)>,
    evidence: Vec3,
    wall: bool,
    routes: SecondaryMap<BrainId, Route>,
    /// The guards that have a mover, by their places in the list.
    movers: SecondaryMap<MoverId, usize>,
}

#[derive(Clone)]
pub struct Yard {
    pub world: World,
    pub ground: Ground,
    pub guards: Vec<GuardIds>,
    pub targets: [TargetId; 2],
    /// Further targets, who stand in a ring.
    pub onlookers: Vec<TargetId>,
    pub evidence: EvidenceId,
    pub events: Vec<Event>,
}

impl Yard {
    pub fn new(play: &Play) -> Self {
        let (mut world, mut ground) =
            (World::default(), Ground { evidence: Vec3::X * 1000.0, ..Ground::default() });
        for (index, preset) in play.presets.into_iter().enumerate() {
            let mut profile =
                Profile::preset(Profile::presets().nth(preset).unwrap()).unwrap().clone();
            profile.brain.random_seed = play.seed + index as i64;
            let pose = Pose::new(Vec3::X * 6.0 * index as f32, Vec3::NEG_Z, Vec3::Y).unwrap();
            ground.guards.push((world.add_guard(&profile), pose));
        }
        let targets = [world.add_target(), world.add_target()];
        ground.targets.extend(targets.map(|target| (target, (Vec3::Z * 100.0, Vec3::ZERO))));
        let guards = ground.guards.iter().map(|(ids, _)| *ids).collect();
        Self {
            evidence: world.add_evidence(),
            world,
            ground,
            guards,
            targets,
            onlookers: Vec::new(),
            events: Vec::new(),
        }
    }

    /// Two of its guards have movers, and there are more targets than a sensor always watches.
    pub fn busy(play: &Play) -> Self {
        let mut yard = Self::new(play);
        for index in 0..2 {
            let mover = yard.world.add_mover();
            yard.world.apply(Command::TuneMover(
                mover,
                MoverTuning { avoidance_enabled: false, ..MoverTuning::default() },
            ));
            yard.world.apply(Command::ConnectMover(mover, Some(yard.guards[index].brain)));
            yard.ground.movers.insert(mover, index);
        }
        yard.onlookers = (0..14).map(|_| yard.world.add_target()).collect();
        yard.ground
            .targets
            .extend(yard.onlookers.iter().map(|id| (*id, (Vec3::Z * 300.0, Vec3::ZERO))));
        yard
    }

    /// With a hundred more sensors, all of them in a pool.
    pub fn crowded(mut self) -> Self {
        for _ in 0..100 {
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
                let Some(target) = world.target_mut(targets[target]) else { return 0 };
                let tuning = &mut target.tuning;
                (tuning.crouching, tuning.concealed, tuning.light_override) =
                    (crouching, concealed, light);
            }
            Act::Disguise(target, faction) => {
                if let Some(target) = world.target_mut(self.targets[target]) {
                    target.tuning.disguise = faction.into();
                }
            }
            Act::Relate(relation) => {
                world.apply(Command::Relate(["enemies".into(), "player".into()], relation))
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
            _ => self.act_wildly(act),
        }
        0
    }

    fn act_wildly(&mut self, act: &Act) {
        let (world, guards) = (&mut self.world, &self.guards);
        match *act {
            Act::Teleport { guard, to } => self.ground.guards[guard].1.position = to,
            Act::Place { guard, is_paused, is_pooled } => {
                let GuardIds { sensor, awareness, brain } = guards[guard];
                let place = if is_pooled {
                    Place::NOWHERE
                } else {
                    Place { paused: is_paused, ..Place::default() }
                };
                for part in
                    [PartId::Sensor(sensor), PartId::Awareness(awareness), PartId::Brain(brain)]
                {
                    world.apply(Command::Place(part, place));
                }
            }
            Act::Switch { guard, sensor, brain } => {
                if let Some(it) = world.sensor_mut(guards[guard].sensor) {
                    it.tuning.enabled = sensor;
                }
                world.brain_mut(guards[guard].brain).unwrap().tuning.enabled = brain;
            }
            Act::Retune { guard, interval, threshold, strike_interval } => {
                if let Some(it) = world.sensor_mut(guards[guard].sensor) {
                    it.tuning.sense_interval = interval;
                }
                if let Some(it) = world.awareness_mut(guards[guard].awareness) {
                    it.tuning.suspicious_threshold = threshold;
                }
                world.brain_mut(guards[guard].brain).unwrap().tuning.strike_interval =
                    strike_interval;
            }
            Act::Route { guard, ref points } => {
                let waypoints =
                    points.iter().map(|at| Waypoint { position: *at, facing: Some(Vec3::X) });
                self.ground.routes.insert(
                    guards[guard].brain,
                    Route { waypoints: waypoints.collect(), back_and_forth: true },
                );
            }
            Act::KnockOut(guard, is_down) => {
                world.apply(Command::KnockOut(guards[guard].brain, is_down))
            }
            Act::Sleep(guard) => world.apply(Command::Sleep(guards[guard].brain, true)),
            Act::Alarm(point) => world.apply(Command::RaiseAlarm {
                space: SpaceId(0),
                faction: "enemies".into(),
                point,
                radius: 30.0,
            }),
            Act::Reset(guard) => world.reset(guards[guard].brain),
            Act::Remove(PartKind::Sensor, guard) => world.remove_sensor(guards[guard].sensor),
            Act::Remove(PartKind::Awareness, guard) => {
                world.remove_awareness(guards[guard].awareness)
            }
            Act::Remove(PartKind::Target, target) => world.remove_target(self.targets[target]),
            Act::Gather { at, range_scale, slots } => {
                for (index, id) in self.onlookers.iter().enumerate() {
                    let angle = index as f32;
                    self.ground.targets[*id].0 =
                        at + Vec3::new(angle.sin(), 0.0, angle.cos()) * 30.0;
                    world.target_mut(*id).unwrap().tuning.range_scale =
                        if index % 2 == 0 { 1.0 } else { range_scale };
                }
                for id in self.targets {
                    if let Some(it) = world.target_mut(id) {
                        it.tuning.attack_slots = slots;
                    }
                }
            }
            _ => unreachable!("{act:?} is a usual act"),
        }
    }

    pub fn tick(&mut self) {
        self.ground.targets.values_mut().for_each(|(feet, velocity)| *feet += *velocity * TICK);
        self.world.tick(TICK, &mut self.ground);
        self.events.extend(self.world.drain_events());
        let mut motions = Vec::new();
        self.world.steer(TICK, &mut self.ground, &mut motions);
        for motion in motions {
            let (_, pose) = &mut self.ground.guards[self.ground.movers[motion.mover]];
            pose.position += motion.velocity * TICK;
            if let Some(turn) = motion.turn {
                pose.forward = (turn * pose.forward).normalize();
            }
            let outcome = Outcome {
                velocity: motion.velocity,
                settled_at: Some(pose.position),
                ..Outcome::default()
            };
            self.world.apply(Command::Moved(motion.mover, outcome));
        }
        // The guards that have no mover are walked as a game's own code would.
        for (ids, pose) in &mut self.ground.guards[self.ground.movers.len()..] {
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

    fn light(&mut self, _: SpaceId, _: Option<Body>, points: &[Vec3]) -> LightReading {
        LightReading::even((points[0].x / 20.0).abs().min(1.0))
    }

    fn evidence(&mut self, _: EvidenceId) -> Option<Vec3> {
        Some(self.evidence)
    }

    fn route(&mut self, brain: BrainId) -> Option<Route> {
        self.routes.get(brain).cloned()
    }

    fn has_paths(&mut self, _: SpaceId) -> bool {
        true
    }

    fn path(&mut self, _: SpaceId, from: Vec3, to: Vec3) -> Vec<Vec3> {
        vec![from.with_y(0.0), to.with_y(0.0)]
    }

    fn floor(&mut self, _: SpaceId, _: u32) -> Option<Floor<'_>> {
        static MESH: Lazy<MeshIndex> = Lazy::new(|| {
            MeshIndex::new(
                Triangle::rectangle(Vec3::new(-30.0, 0.0, -12.0), Vec3::new(60.0, 0.0, 24.0))
                    .into(),
            )
        });
        Some(Floor { mesh: &MESH, links: Vec::new() })
    }

    fn marked_cover(&mut self, _: SpaceId) -> Vec<Vec3> {
        vec![Vec3::new(3.0, 0.0, -8.0)]
    }

    fn alarms(&mut self, _: SpaceId) -> Vec<Alarm> {
        if self.wall { Vec::new() } else { vec![Alarm::new(Vec3::Z * 10.0, 30.0)] }
    }
}

impl movement::Ground for Ground {
    fn stance(&mut self, mover: MoverId, _: Option<SensorId>) -> Option<Stance> {
        let Pose { position, forward, up } = self.guards[self.movers[mover]].1;
        let front = Front { forward, up, pivot: None, can_pitch: false };
        Some(Stance { origin: position, feet: position, front: Some(front) })
    }

    fn mesh(&mut self, _: SpaceId) -> Mesh {
        Mesh::Ready
    }

    fn walking_path(&mut self, space: SpaceId, from: Vec3, to: Vec3, _: u32) -> Path {
        self.path(space, from, to).into()
    }
}
