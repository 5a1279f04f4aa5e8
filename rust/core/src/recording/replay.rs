//! The real rules, run on recorded tracks.
//!
//! Guards sense and decide, but go where they went. A recording has no level, so for a guard that
//! walks it also says when an investigation, a search or a flight was over.

use std::collections::BTreeMap;

use glam::Vec3;
use slotmap::SecondaryMap;

use super::numbers::Numbers;
use super::series::{Tick, unfix, unfix_point};
use super::stand_in::{StandIn, TORCH_LIFT};
use super::tracks::{GuardSetup, GuardTrack, Happening, Key, Order, Recording};
use crate::awareness::Awareness;
use crate::brain::Brain;
use crate::brain::context::Call;
use crate::brain::machine::Active;
use crate::brain::suspicious::SuspicionPhase;
use crate::event::Event;
use crate::evidence::Evidence;
use crate::faction::Relations;
use crate::guard::Guard;
use crate::hearing::{Echoes, HeardNoise, Noise};
use crate::ids::{
    AwarenessId, Body, BrainId, EvidenceId, Name, PartId, Place, SensorId, SpaceId, TargetId,
};
use crate::light::{Beam, Lamp};
use crate::profile::Profile;
use crate::rng::Rng;
use crate::sensor::Sensor;
use crate::simulation::{Command, Settings, Simulation};
use crate::state::{Condition, State};
use crate::surroundings::Build;
use crate::target::{Gait, Target};
use crate::time::{Time, Timer};
use crate::tuning::{GaitSetting, SensorTuning, Span, TargetReaction};

/// A timer of this many seconds runs until the recording ends it.
const ENDLESS: f32 = 1e6;

pub(super) struct Replay<'a> {
    sim: Simulation,
    level: StandIn<'a>,
    numbers: &'a Numbers,
    start: Tick,
    pub guards: BTreeMap<Key, Actor<'a>>,
    sensors: BTreeMap<Key, SensorId>,
    targets: BTreeMap<Key, TargetId>,
    evidence: BTreeMap<Key, EvidenceId>,
}

/// A recorded guard, and the one that plays its part.
pub(super) struct Actor<'a> {
    pub track: &'a GuardTrack,
    id: BrainId,
    awareness: AwarenessId,
    /// With the numbers that are being tried.
    pub tuning: Profile,
}

impl<'a> Replay<'a> {
    /// Every guard starts out calm, at the tick `start`.
    pub fn new(recording: &'a Recording, numbers: &'a Numbers, start: Tick) -> Self {
        let mut sim = Simulation::default();
        sim.is_replay = true;
        let store = &mut sim.store;
        let targets: BTreeMap<_, _> = recording
            .targets
            .keys()
            .map(|it| (*it, store.targets.insert(Target::default())))
            .collect();
        let evidence = recording.evidence.keys();
        let evidence =
            evidence.map(|it| (*it, store.evidence.insert(Evidence::default()))).collect();
        let mut level = StandIn {
            recording,
            tick: start,
            guards: SecondaryMap::new(),
            sensors: SecondaryMap::new(),
            sensors_by_key: BTreeMap::new(),
            targets: targets.iter().map(|(key, id)| (*id, *key)).collect(),
        };
        let (mut guards, mut sensors) = (BTreeMap::new(), BTreeMap::new());
        for (key, track) in &recording.guards {
            let awareness =
                store.awarenesses.insert_with_key(|id| Awareness { id, ..Awareness::default() });
            let id = store.guards.insert_with_key(|_| Guard::default());
            store.connect_brain(id, Some(awareness));
            level.guards.insert(id, track);
            for (key, track) in &track.sensors {
                let sensor = store.sensors.insert_with_key(|_| Sensor::default());
                store.connect_sensor(sensor, Some(awareness));
                level.sensors.insert(sensor, track);
                level.sensors_by_key.insert(*key, track);
                sensors.insert(*key, sensor);
            }
            guards.insert(*key, Actor { track, id, awareness, tuning: Profile::default() });
        }
        Self { sim, level, numbers, start, guards, sensors, targets, evidence }
    }

    pub fn brain(&self, actor: &Actor) -> &Brain {
        &self.sim.store.guards[actor.id].brain
    }

    pub fn meter(&self, actor: &Actor) -> f32 {
        self.sim.store.awarenesses[actor.awareness].highest()
    }

    /// Plays one tick, and tells of each guard that changes to a state in it.
    pub fn play(&mut self, tick: Tick, mut changed: impl FnMut(Key, State)) {
        let recording = self.level.recording;
        self.level.tick = tick;
        let friendships = recording.friendships.entry_at(tick);
        if let Some((_, pairs)) = friendships.filter(|(at, _)| *at == tick || tick == self.start) {
            self.sim.store.relations = Relations::default();
            pairs.iter().for_each(|(a, b, relation)| self.sim.store.relations.set(a, b, *relation));
        }
        self.set_targets(tick);
        self.set_evidence(tick);
        let mut guards = std::mem::take(&mut self.guards);
        guards.values_mut().for_each(|actor| self.set_guard(actor, tick));
        self.guards = guards;
        recording.happenings(tick, tick).iter().for_each(|(_, it)| _ = self.repeat(it));

        let settings = Settings { rays_per_tick: u32::MAX, ..Settings::default() };
        let dt = recording.ticks[tick as usize];
        self.sim.tick(&settings, &mut Echoes::default(), dt, &mut self.level);
        for event in self.sim.drain_events() {
            if let Event::StateChanged(id, transition) = event
                && let Some((key, _)) = self.guards.iter().find(|(_, it)| it.id == id)
            {
                changed(*key, transition.to);
            }
        }
    }

    fn apply(&mut self, command: Command) {
        command.apply(&mut self.sim, &mut Settings::default(), &mut Echoes::default());
    }

    fn set_targets(&mut self, tick: Tick) {
        let recording = self.level.recording;
        for ((key, track), id) in recording.targets.iter().zip(self.targets.values()) {
            let Target { tuning, place, state, .. } = &mut self.sim.store.targets[*id];
            let figure = track.appearance(tick, recording.view());
            state.feet = figure.as_ref().map(|it| it.feet);
            let Some((setup, figure)) = track.setup.get(tick).zip(figure) else { continue };
            *place = place_of(Some(setup.space), false, *key);
            tuning.faction.clone_from(&setup.faction);
            tuning.disguise.clone_from(&setup.disguise);
            (tuning.crouching, tuning.concealed) = (figure.crouching, figure.concealed);
            (tuning.light_override, tuning.range_scale) = (figure.light, figure.range_scale);
            tuning.gait = match figure.gait {
                Gait::Still => GaitSetting::Still,
                Gait::Walk => GaitSetting::Walk,
                Gait::Run => GaitSetting::Run,
            };
            state.build = Build {
                marks: figure.offsets.unwrap_or_default().map(Some),
                half_width: Some(figure.half_width),
                view: figure.view,
                ..Build::default()
            };
            // It shines everywhere, and is hidden from those whom the real one missed.
            state.torches.clear();
            state.torches.extend(setup.has_torch.then(|| Lamp {
                name: Name::new(),
                beam: Beam::Sun,
                position: figure.points()[0] + TORCH_LIFT,
                aim: Vec3::NEG_Y,
                colour: Vec3::ONE,
                shadow_opacity: 1.0,
            }));
        }
    }

    fn set_evidence(&mut self, tick: Tick) {
        for ((key, track), id) in self.level.recording.evidence.iter().zip(self.evidence.values()) {
            let (evidence, now) = (&mut self.sim.store.evidence[*id], track.setup.get(tick));
            evidence.set_active(now.is_some());
            let Some((setup, row)) = now.zip(track.place.at(tick)) else { continue };
            (evidence.place, evidence.alerts) =
                (place_of(Some(setup.space), false, *key), setup.alerts);
            evidence.light_override = unfix(row[3]).clamp(0.0, 1.0);
            evidence.state.point = Some(unfix_point(row));
            evidence.state.falls_for = setup.is_falling.into();
            if tick == self.start
                && let Some(before) = track.setup.get(tick.saturating_sub(1))
            {
                evidence.state.found_by.clone_from(&before.known_to);
            }
        }
    }

    fn retuned(&self, track: &GuardTrack, old: &Profile) -> Profile {
        self.numbers.retune(track, old).unwrap_or_else(|_| old.clone())
    }

    fn set_guard(&mut self, actor: &mut Actor, tick: Tick) {
        let (track, is_first) = (actor.track, tick == self.start);
        let setup = track.setup.get(tick);
        let is_new = is_first || track.setup.starting_at(tick).is_some();
        if is_new {
            self.set_up(actor, setup);
        }
        for (key, sensor) in &track.sensors {
            let (id, own) = (self.sensors[key], sensor.setup.get(tick));
            if is_new || sensor.setup.starting_at(tick).is_some() {
                if let Some(own) = own {
                    let tuning = self.retuned(track, &own.tuning.0).sensor;
                    let tuning =
                        SensorTuning { enabled: own.is_on, sense_interval: ENDLESS, ..tuning };
                    self.apply(Command::TuneSensor(id, tuning));
                }
                let (space, is_paused) =
                    (own.and(setup).map(|it| it.space), own.is_some_and(|it| it.is_paused));
                self.apply(Command::Place(PartId::Sensor(id), place_of(space, is_paused, *key)));
            }
            let (sensors, looks) =
                (&mut self.sim.store.sensors, sensor.looks.starting_at(tick).is_some());
            if looks || sensors[id].state.next_look.is_none() && sensors[id].working_on().is_some()
            {
                let next_look = if looks { sensors.now(id) } else { Time::NEVER };
                sensors.get_mut(id).into_iter().for_each(|it| it.state.next_look = Some(next_look));
            }
        }
        if is_first {
            self.catch_up(actor, tick);
        }
        if !actor.track.is_fixed {
            self.follow_walk(actor, tick);
        }
    }

    fn set_up(&mut self, actor: &mut Actor, setup: Option<&GuardSetup>) {
        let place = place_of(setup.map(|it| it.space), setup.is_some_and(|it| it.is_paused), 0);
        for part in [PartId::Brain(actor.id), PartId::Awareness(actor.awareness)] {
            self.apply(Command::Place(part, Place { body: None, ..place }));
        }
        let Some(setup) = setup else { return };
        actor.tuning = self.retuned(actor.track, &setup.tuning.0);
        let mut brain = actor.tuning.brain.clone();
        (brain.enabled, brain.random_seed) = (setup.is_on, 1);
        if !actor.track.is_fixed {
            (brain.search_time, brain.investigators) = (Span::new(ENDLESS, ENDLESS), 0);
            brain.suspicious_hold = brain.search_time;
            if brain.target_reaction == TargetReaction::Chase {
                brain.target_reaction = TargetReaction::Stand;
            }
        }
        if brain.is_civilian() {
            (brain.flees, brain.alert_radius) = (false, 0.0);
        }
        self.apply(Command::TuneBrain(actor.id, brain));
        self.apply(Command::TuneAwareness(actor.awareness, actor.tuning.awareness.clone()));
        self.apply(Command::SetPlane(actor.id, self.level.recording.plane()));
    }

    /// Gives a calm guard what it had been left with before the replay starts.
    fn catch_up(&mut self, actor: &Actor, tick: Tick) {
        let (recording, before) = (self.level.recording, tick.saturating_sub(1));
        let (since, mood) = actor.track.mood.entry_at(before).copied().unwrap_or_default();
        match mood.condition {
            Condition::Awake => {}
            Condition::Asleep => self.apply(Command::Sleep(actor.id, true)),
            Condition::KnockedOut => self.apply(Command::KnockOut(actor.id, true)),
        }
        let Some(brain) = self.sim.store.brain_mut(actor.id) else { return };
        let spent = recording.time_of(before) - recording.time_of(since);
        let left = f64::from(actor.tuning.brain.caution_time) - spent;
        brain.plan.caution.time_left = mood.is_cautious.then(|| Timer::new(left));
        brain.plan.rng =
            actor.track.chance.at(before).map(|it| Rng { seed: 1, stream: it.clone() });
    }

    /// Tells a guard what has come of a walk that it cannot take here.
    fn follow_walk(&mut self, actor: &Actor, tick: Tick) {
        if self.brain(actor).state() == State::Unaware {
            return;
        }
        let [before, mood] = [tick.saturating_sub(1), tick].map(|it| actor.track.mood_at(it));
        if let Some(awareness) = self.sim.store.awarenesses.get_without_waking(actor.awareness) {
            awareness.peers_for = before.peers_for.and_then(|it| self.targets.get(&it).copied());
        }
        let Some(brain) = self.sim.store.brain_mut(actor.id) else { return };
        match &mut brain.machine.active {
            Active::Unaware => {}
            Active::Suspicious(suspicion) if mood.is_busy && mood.state == State::Suspicious => {
                let timer = Timer::new(ENDLESS);
                suspicion.phase = SuspicionPhase::Holding { timer, then_investigate: false };
            }
            Active::Suspicious(suspicion) => suspicion.phase = SuspicionPhase::Over,
            Active::Alert(hunt) => {
                let is_fleeing = mood.is_busy && mood.state == State::Alert;
                brain.tuning.lose_sight_time =
                    if is_fleeing { ENDLESS } else { actor.tuning.brain.lose_sight_time };
                if mood.steps_back && !before.steps_back {
                    hunt.unseen_for = Timer::default();
                }
                if let Some(ambush) = hunt.ambush.as_mut().filter(|_| mood.state != State::Alert) {
                    ambush.budget = Timer::default();
                }
            }
            Active::Searching(search) => {
                if matches!(mood.state, State::Unaware | State::Suspicious) {
                    (search.free_walk, search.budget) = Default::default();
                }
            }
        }
    }

    /// Returns `None` if it concerns nothing that is here.
    fn repeat(&mut self, happening: &Happening) -> Option<()> {
        let target = |key: Option<Key>| self.targets.get(&key?).copied();
        match happening {
            Happening::Change { .. } | Happening::Mark(_) | Happening::Noise(_) => {}
            Happening::Heard { sensor, sound, arrives_from } => {
                let id = *self.sensors.get(sensor)?;
                self.sim.store.sensors[id].tuning.hearing_enabled.then_some(())?;
                let noise = Noise {
                    origin: unfix_point(&sound.origin),
                    radius: unfix(sound.radius),
                    kind: sound.kind.clone(),
                    target: target(sound.target),
                    ..Noise::default()
                };
                self.sim.hear(id, HeardNoise { noise, arrives_from: unfix_point(arrives_from) });
            }
            Happening::Alarm { caller, space, faction, from, radius, target: about, place } => {
                let (from, radius) = (unfix_point(from), unfix(*radius).max(0.0));
                self.sim.shared.calls.push(Call {
                    caller: caller
                        .and_then(|it| Some(self.guards.get(&it)?.id))
                        .unwrap_or_default(),
                    target: target(*about),
                    place: unfix_point(place),
                    ..Call::alarm(SpaceId(*space), faction.clone(), from, radius)
                });
            }
            Happening::Fall(key) => self.sim.witness_fall(target(Some(*key))?),
            Happening::Order(key, order) => {
                let guard = self.guards.get(key)?.id;
                self.apply(match order {
                    Order::Damage { attacker, from } => {
                        let (attacker, from) = (target(*attacker), unfix_point(from));
                        Command::Damage { guard, attacker, name: None, from }
                    }
                    Order::Investigate { place, is_urgent } => Command::Investigate {
                        guard,
                        place: unfix_point(place),
                        is_urgent: *is_urgent,
                    },
                    Order::KnockOut(is_down) => Command::KnockOut(guard, *is_down),
                    Order::Sleep(sleeps) => Command::Sleep(guard, *sleeps),
                    Order::Reset => Command::Reset(guard),
                });
            }
        }
        Some(())
    }
}

fn place_of(space: Option<u64>, paused: bool, key: Key) -> Place {
    Place { stage: space.map(SpaceId), paused, replica: false, body: Some(Body(key.into())) }
}
