//! Reading one tick of a running game into tracks. It only asks, and so changes no outcome.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::series::{Tick, fix};
use super::sights::{self, REACH, STOOPED};
use super::tracks::{
    EvidenceSetup, GuardSetup, GuardTrack, Happening, Key, Mood, Recording, SensorSetup,
    SensorTrack, TargetSetup, TargetTrack, Tuned, point_and,
};
use crate::awareness::Awareness;
use crate::brain::Brain;
use crate::brain::machine::Active;
use crate::brain::suspicious::SuspicionPhase;
use crate::ids::{BrainId, EvidenceId, PartId, SensorId, TargetId};
use crate::profile::Profile;
use crate::sight::Eye;
use crate::simulation::{Simulation, touches};
use crate::space::Pose;
use crate::state::Aim;
use crate::surroundings::Surroundings;
use crate::target::Appearance;
use crate::time::Time;
use crate::tuning::{AwarenessTuning, BrainTuning, SensorTuning};

/// A guard is sampled at each of its looks, and at least this often.
const LONGEST_GAP: f64 = 0.12;
/// A target that is seen stays seen a little beyond a range.
const GRACE: f32 = 1.1;

/// What is kept of a part between ticks.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Known {
    pub key: Key,
    /// The recorder's time when it was last there, and when it was last sampled.
    seen_at: f64,
    sampled_at: f64,
    next_look: Option<Time>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sampler {
    pub recording: Recording,
    pub known: FxHashMap<PartId, Known>,
    /// How far the game has moved the whole level. Tracks are where the level's scene has them.
    pub origin: Vec3,
    /// The seconds that it has recorded, kept or not.
    pub time: f64,
    arrivals: Key,
    /// What there is to see in this tick.
    targets: Vec<(Key, TargetId, Appearance)>,
    evidence: Vec<(Key, EvidenceId, Vec3)>,
}

impl Sampler {
    pub fn tick(&self) -> Tick {
        self.recording.ticks.len() as Tick
    }

    pub fn key(&self, part: PartId) -> Option<Key> {
        Some(self.known.get(&part)?.key)
    }

    pub fn sample(
        &mut self,
        sim: &Simulation,
        dt: f32,
        around: &mut impl Surroundings,
        path_of: &dyn Fn(PartId) -> String,
    ) {
        self.time += f64::from(dt);
        let tick = self.tick();
        self.recording.friendships.set(tick, sim.store.relations.friendships().collect());
        self.sample_targets(sim);
        self.sample_evidence(sim);
        for (id, guard) in sim.store.guards.in_order() {
            if guard.brain.place.stage.is_some() {
                self.sample_guard(sim, id, around, path_of);
            }
        }
        self.note_departures(sim);
    }

    fn meet(&mut self, part: PartId) -> &mut Known {
        let known = self.known.entry(part).or_insert_with(|| {
            self.arrivals += 1;
            Known { key: self.arrivals, sampled_at: f64::MIN, ..Known::default() }
        });
        known.seen_at = self.time;
        known
    }

    fn note_departures(&mut self, sim: &Simulation) {
        let (tick, recording) = (self.tick(), &mut self.recording);
        self.known.retain(|part, known| {
            if known.seen_at == self.time {
                return true;
            }
            let (store, key) = (&sim.store, known.key);
            known.sampled_at = f64::MIN;
            match *part {
                PartId::Target(id) => {
                    let track = recording.targets.get_mut(&key);
                    let has_left = track.is_some_and(|it| it.setup.set(tick, None));
                    if has_left && store.targets.get(id).is_none_or(|it| it.is_knocked_out) {
                        recording.happenings.push((tick, Happening::Fall(key)));
                    }
                    store.targets.contains_key(id)
                }
                PartId::Evidence(id) => {
                    recording.evidence.get_mut(&key).map(|it| it.setup.set(tick, None));
                    store.evidence.contains_key(id)
                }
                PartId::Brain(id) => {
                    recording.guards.get_mut(&key).map(|it| it.setup.set(tick, None));
                    store.guards.contains_key(id)
                }
                PartId::Sensor(id) => store.sensors.contains_key(id),
                PartId::Awareness(_) | PartId::Mover(_) | PartId::Door(_) => false,
            }
        });
    }

    fn sample_targets(&mut self, sim: &Simulation) {
        let tick = self.tick();
        self.targets.clear();
        for (id, target) in &sim.store.targets {
            let Some((space, figure)) = target.place.stage.zip(target.appearance()) else {
                continue;
            };
            let key = self.meet(PartId::Target(id)).key;
            let track = self.recording.targets.entry(key).or_insert_with(|| TargetTrack {
                name: target.name.clone(),
                is_guard: sim
                    .store
                    .guards
                    .values()
                    .any(|it| it.brain.place.owns(target.place.body)),
                ..TargetTrack::default()
            });
            let setup = TargetSetup {
                space: space.0,
                faction: target.tuning.faction.clone(),
                disguise: target.tuning.disguise.clone(),
                gait: figure.gait,
                crouching: figure.crouching,
                concealed: figure.concealed,
                has_torch: !target.state.torches.is_empty(),
                range_scale: fix(figure.range_scale),
            };
            track.setup.set(tick, Some(setup));
            track.place.set(tick, point_and(figure.feet - self.origin, figure.light));
            track.shape.set(tick, TargetTrack::shape_of(&figure));
            self.targets.push((key, id, figure));
        }
    }

    fn sample_evidence(&mut self, sim: &Simulation) {
        let tick = self.tick();
        self.evidence.clear();
        for (id, evidence) in &sim.store.evidence {
            let Some((space, point)) = evidence.place.stage.zip(evidence.state.point) else {
                continue;
            };
            let key = self.meet(PartId::Evidence(id)).key;
            let track = self.recording.evidence.entry(key).or_default();
            let finders = evidence.state.found_by.iter();
            let setup = EvidenceSetup {
                space: space.0,
                alerts: evidence.alerts,
                is_falling: evidence.state.falls_for > 0.0,
                known_to: finders.filter(|it| !evidence.is_news(it, true)).cloned().collect(),
            };
            if track.setup.set(tick, Some(setup)) {
                track.name = evidence.name.clone();
            }
            track.place.set(tick, point_and(point - self.origin, evidence.light_level()));
            self.evidence.push((key, id, point));
        }
    }

    fn sample_guard(
        &mut self,
        sim: &Simulation,
        id: BrainId,
        around: &mut impl Surroundings,
        path_of: &dyn Fn(PartId) -> String,
    ) {
        let (tick, brain) = (self.tick(), &sim.store.guards[id].brain);
        let awareness = sim.store.awareness_of(id);
        let Known { key, sampled_at, .. } = *self.meet(PartId::Brain(id));
        if self.recording.guards.is_empty() {
            let plane = brain.log.plane;
            self.recording.plane =
                plane.map(|it| (it.is_side_view, it.pixels_per_meter, it.vertical_scale));
        }
        let peers_for = awareness.and_then(|it| self.key(PartId::Target(it.peers_for?)));
        let entry = self.recording.guards.entry(key);
        let mut track = std::mem::take(entry.or_insert_with(|| GuardTrack {
            path: path_of(PartId::Brain(id)),
            ..GuardTrack::default()
        }));
        let setup = setup_of(sim, id, track.setup.latest());
        if !setup.has_mover {
            track.chance.set(tick, brain.rng().stream);
        }
        track.setup.set(tick, Some(setup));
        let has_changed = track.mood.set(tick, Mood { peers_for, ..mood_of(brain) });

        let sensors = awareness.map_or(&[][..], Awareness::sensors);
        let has_looked = |id: &SensorId| sim.store.sensors[*id].looked_at_tick == sim.shared.ticks;
        let is_due =
            has_changed || self.time - sampled_at >= LONGEST_GAP || sensors.iter().any(has_looked);
        if is_due && let Some(feet) = around.feet(id) {
            self.meet(PartId::Brain(id)).sampled_at = self.time;
            let meter = awareness.map_or(0.0, Awareness::highest);
            track.body.0.push((tick, point_and(feet.position - self.origin, meter)));
        }
        for &sensor_id in sensors {
            let (sensor, known) =
                (&sim.store.sensors[sensor_id], self.meet(PartId::Sensor(sensor_id)));
            let sensor_track = track.sensors.entry(known.key).or_default();
            // A look that only makes sure of a change of state leaves the next one where it was.
            let was_due = std::mem::replace(&mut known.next_look, sensor.state.next_look);
            if has_looked(&sensor_id) && was_due != sensor.state.next_look {
                sensor_track.looks.0.push((tick, []));
            }
            let last = sensor_track.setup.latest().map(|it| &it.tuning);
            let (awareness, brain_tuning) = (AwarenessTuning::default, BrainTuning::default);
            let is_same = |it: &Profile| {
                let mut old = it.sensor.clone();
                old.enabled = sensor.tuning.enabled;
                old == sensor.tuning
            };
            let setup = SensorSetup {
                is_on: sensor.tuning.enabled && sensor.place.stage.is_some(),
                is_paused: sensor.place.running_on().is_none(),
                tuning: tuned(last, is_same, || {
                    Profile::capture(&sensor.tuning, &awareness(), &brain_tuning())
                }),
            };
            sensor_track.setup.set(tick, Some(setup));
            if is_due && let Some(eye) = around.eye(sensor_id) {
                let position = eye.position - self.origin;
                sensor_track.eye.0.push((tick, SensorTrack::row_of(Pose { position, ..eye })));
                if has_looked(&sensor_id) {
                    self.sample_sights(sim, (id, sensor_id), eye, sensor_track, around);
                }
            }
        }
        if track.sensors.len() > sensors.len() {
            let is_own = |key| sensors.iter().any(|it| self.key(PartId::Sensor(*it)) == Some(key));
            for (_, gone) in track.sensors.iter_mut().filter(|(key, _)| !is_own(**key)) {
                gone.setup.set(tick, None);
            }
        }
        self.recording.guards.insert(key, track);
    }

    fn sample_sights(
        &self,
        sim: &Simulation,
        (guard, id): (BrainId, SensorId),
        pose: Pose,
        track: &mut SensorTrack,
        around: &mut impl Surroundings,
    ) {
        let (store, tick) = (&sim.store, self.tick());
        let (sensor, brain) = (&store.sensors[id], &store.guards[guard].brain);
        let Some(space) = sensor.place.stage.filter(|_| sensor.tuning.sight_enabled) else {
            return;
        };
        let is_near = |point: Vec3, scale| {
            point.distance(pose.position)
                <= GRACE * REACH * sights::longest(&sensor.tuning, &brain.tuning, scale)
        };
        let mut note = |key, bits| {
            if bits != 0 || track.sights.contains_key(&key) {
                track.sights.entry(key).or_default().set(tick, bits);
            }
        };
        let tuning = SensorTuning { sees_shoulders: true, ..sights::all_seeing(&sensor.tuning) };
        let mut viewer = Eye { tuning: &tuning, pose }.in_level(id, space, sensor.place.body);
        let (judge, peers_for) = (
            sensor.judge(&store.relations, None),
            store.awareness_of(guard).and_then(|it| it.peers_for),
        );
        for (key, target_id, figure) in &self.targets {
            let (target, mut bits) = (&store.targets[*target_id], 0);
            let (guise, torches) = (target.guise(*target_id), &target.state.torches);
            if target.place.stage == Some(space)
                && is_near(figure.chest(), figure.range_scale)
                && !sensor.place.owns(figure.body)
                && [0.0, f32::INFINITY].iter().any(|it| judge.pass(&guise, *it).is_none())
            {
                let is_close = figure.chest().distance(pose.position) <= sensor.tuning.close_range;
                let is_touching = is_close && touches(guard, *target_id, around);
                bits = sights::cast(&mut viewer, figure, torches, is_touching, around);
                let stoops = peers_for == Some(*target_id)
                    || sensor.sighting(*target_id).is_some_and(|it| it.circumstances.is_stooping);
                if stoops && let Some(feet) = around.feet(guard) {
                    let mut stooped = viewer.stooped(feet.position);
                    bits |= sights::cast(&mut stooped, figure, &[], false, around) << STOOPED;
                }
            }
            note(*key, bits);
        }
        for (key, evidence_id, point) in &self.evidence {
            let evidence = &store.evidence[*evidence_id];
            let has_changed = || self.recording.evidence[key].setup.starting_at(tick).is_some();
            if evidence.is_news(&sensor.tuning.faction, true) || has_changed() {
                let is_clear = evidence.place.stage == Some(space)
                    && is_near(*point, 1.0)
                    && !sensor.carries(evidence.place.body)
                    && viewer.has_sight_of_evidence(*point, evidence.place.body, around);
                note(*key, is_clear.into());
            }
        }
    }
}

/// The `last` tuning if it is still the same, so that a tick allocates none.
fn tuned(
    last: Option<&Tuned>,
    is_same: impl Fn(&Profile) -> bool,
    capture: impl Fn() -> Profile,
) -> Tuned {
    last.filter(|it| is_same(&it.0)).cloned().unwrap_or_else(|| Tuned(capture().into()))
}

fn setup_of(sim: &Simulation, id: BrainId, last: Option<&GuardSetup>) -> GuardSetup {
    let (guard, usual) = (&sim.store.guards[id], AwarenessTuning::default());
    let (brain, mover) = (&guard.brain, guard.mover.and_then(|it| sim.store.movers.get(it)));
    let meters = sim.store.awareness_of(id).map_or(&usual, |it| &it.tuning);
    let is_same = |it: &Profile| {
        let BrainTuning { enabled, random_seed, .. } = brain.tuning;
        it.awareness == *meters
            && BrainTuning { enabled, random_seed, ..it.brain.clone() } == brain.tuning
    };
    let capture = || Profile::capture(&Default::default(), meters, &brain.tuning);
    GuardSetup {
        space: brain.place.stage.unwrap_or_default().0,
        is_on: brain.tuning.enabled,
        is_paused: brain.place.running_on().is_none(),
        has_mover: mover.is_some_and(|it| it.tuning.enabled),
        tuning: tuned(last.map(|it| &it.tuning), is_same, capture),
    }
}

fn mood_of(brain: &Brain) -> Mood {
    Mood {
        state: brain.state(),
        condition: brain.condition(),
        is_cautious: brain.is_cautious(),
        is_busy: match &brain.machine.active {
            Active::Suspicious(it) => it.phase != SuspicionPhase::Over,
            Active::Alert(hunt) => hunt.flight.is_some_and(|it| it.is_under_way()),
            Active::Unaware | Active::Searching(_) => false,
        },
        steps_back: brain.aim() == Some(Aim::Vantage),
        peers_for: None,
    }
}
