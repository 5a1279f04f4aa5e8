//! One tick, as its phases in order.

use super::listening::Listening;
use super::looking::Looking;
use super::store::Store;
use super::thinking::{Thinking, stimulate};
use super::walking::Walking;
use super::{bodies, havens, meters, recognising, searching};
use crate::brain::context::{Call, Shared};
use crate::brain::stimulus::Stimulus;
use crate::event::{Event, Notice};
use crate::hearing::{Echoes, HeardNoise, Noise, Step, StepRadii};
use crate::ids::{AwarenessId, SensorId, TargetId};
use crate::log::{Kind, Note};
use crate::state::Condition;
use crate::surroundings::Surroundings;

/// What holds for every guard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub steps: StepRadii,
    /// Looks wait for a later tick once this many sight rays have been cast.
    pub rays_per_tick: u32,
    /// The most path queries in a tick, for hearing, searching, wandering and walking.
    pub paths_per_tick: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { steps: StepRadii::default(), rays_per_tick: 4096, paths_per_tick: 4 }
    }
}

/// What a recorder needs to know that no event tells. It is emptied with the events.
#[derive(Clone, Debug, Default)]
pub(crate) struct Journal {
    pub noises: Vec<Noise>,
    pub alarms: Vec<Call>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Simulation {
    pub store: Store,
    pub shared: Shared,
    pub looking: Looking,
    pub listening: Listening,
    pub walking: Walking,
    pub thinking: Thinking,
    pub journal: Journal,
    /// Its targets and evidence are set from a recording, and make no noise of their own.
    pub is_replay: bool,
    moving_meters: Vec<AwarenessId>,
    /// Tests set this, to show that sleeping and looking up by place change nothing.
    pub(super) takes_no_short_cuts: bool,
}

impl Simulation {
    pub fn tick(
        &mut self,
        settings: &Settings,
        echoes: &mut Echoes,
        dt: f32,
        around: &mut impl Surroundings,
    ) {
        let Self { store, shared, looking, listening, thinking, journal, .. } = self;
        let time_passes = dt > 0.0 && dt.is_finite();
        listening.set_time_stopped(!time_passes);
        if !time_passes {
            return;
        }
        looking.visible.is_all_near = self.takes_no_short_cuts;
        if self.takes_no_short_cuts {
            store.sensors.wake_all();
            store.awarenesses.wake_all();
            store.guards.wake_all();
        }
        shared.ticks += 1;
        // A pause of the whole game takes nothing from anybody.
        if store.guards.values().any(|guard| guard.brain.is_thinking()) {
            shared.time += f64::from(dt);
            free_claims(store, shared);
            bodies::check_finders(store);
        }
        echoes.age(dt);
        let kept_for_movers = shared.paths.refill(settings.paths_per_tick.max(1), shared.ticks, dt);
        let game_made_noise = !listening.noises.is_empty();

        if !self.is_replay {
            update_targets(store, &settings.steps, &mut listening.noises, dt, around);
            bodies::update_evidence(store, dt, around);
        }
        check_disguises(store, shared, dt, around);
        looking.run(store, shared, settings.rays_per_tick.max(1), dt, around);
        meters::fill(store, shared, &mut self.moving_meters, dt);
        report_evidence(store, shared, looking);

        journal.noises.extend_from_slice(&listening.noises);
        listening.find_ears(&mut store.sensors, game_made_noise, shared.ticks, dt, around);
        listening.spread_noises(store, echoes, shared.ticks, around);
        listening.deliver_arrivals(&mut store.sensors, dt, around);
        listening.find_ways_round(&mut store.sensors, shared, around);
        report_noises(store, shared, listening);

        searching::update_beliefs(store, shared, dt, around);
        thinking.think(store, shared, dt, around);
        havens::answer_pleas(store, shared, around);
        journal.alarms.extend(shared.calls.iter().filter(|it| it.is_alarm).cloned());
        thinking.deliver_calls(store, shared, dt, around);
        shared.paths.left += kept_for_movers;
    }

    /// Has a sensor hear a noise in the next tick, however far away it was made.
    pub fn hear(&mut self, sensor: SensorId, noise: HeardNoise) {
        self.listening.heard.push((sensor, noise, 0.0));
    }

    pub fn witness_fall(&mut self, target: TargetId) {
        bodies::witness_falls(&mut self.store, &mut self.shared, [target].into_iter().collect());
    }

    /// Forgets what has happened, and hands over the events of it.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> + use<'_> {
        self.shared.notices.clear();
        self.journal.noises.clear();
        self.journal.alarms.clear();
        self.shared.events.drain(..)
    }
}

/// Takes back the places and slots of guards that the game has stopped or removed.
fn free_claims(store: &Store, shared: &mut Shared) {
    shared.claims.retain(|id| store.brain(id).is_some_and(|it| it.is_thinking()));
    shared.claims.attackers.retain(|target, attackers| {
        attackers.retain(|id| {
            store.brain(*id).is_some_and(|it| it.is_thinking() && it.hunted() == Some(target))
        });
        let Some(target) = store.targets.get(target) else { return false };
        attackers.truncate(target.tuning.attack_slots as usize);
        true
    });
}

/// Reads where the targets are, and makes their footsteps.
fn update_targets(
    store: &mut Store,
    radii: &StepRadii,
    noises: &mut Vec<Noise>,
    dt: f32,
    around: &mut impl Surroundings,
) {
    for (id, target) in &mut store.targets {
        if let Some(footfall) = target.update(id, dt, around)
            && let (Some(origin), Some(stage)) = (target.feet(), target.place.stage)
            && let Some(step) = Step::of(footfall.gait, footfall.crouching)
        {
            let underfoot = around.step_scale(&target.floor_ray(stage, origin));
            let (radius, kind) =
                (radii.of(step) * target.tuning.noise_scale * underfoot, step.kind());
            noises.push(Noise {
                stage,
                origin,
                radius,
                kind,
                target: Some(id),
                ..Noise::default()
            });
        }
    }
}

fn check_disguises(
    store: &mut Store,
    shared: &mut Shared,
    dt: f32,
    around: &mut impl Surroundings,
) {
    let changed = store.targets.iter_mut().filter_map(|(id, it)| it.note_disguise().then_some(id));
    for id in changed.collect::<Vec<_>>() {
        recognising::witness_change(store, id, shared.ticks, around);
    }
    store.factions.check(dt, |name, nearest| {
        let wearer =
            store.targets.iter().find(|(_, it)| it.tuning.disguise == name).map(|(id, _)| id);
        shared.notices.push(Notice::UnknownFaction { name, nearest, wearer });
    });
}

fn report_noises(store: &mut Store, shared: &mut Shared, listening: &mut Listening) {
    listening
        .heard
        .retain(|(sensor, ..)| store.vigilance_of(*sensor).condition != Condition::KnockedOut);
    for (sensor, muffling) in listening.heard_through.drain(..) {
        if let Some(guard) =
            store.guard_behind(sensor).and_then(|id| store.guards.get_without_waking(id))
        {
            guard.brain.log.write(shared.time, Note::text(Kind::Filter, &muffling.to_string()));
        }
    }
    for (sensor, heard, age) in listening.heard.drain(..) {
        shared.events.push(Event::NoiseHeard(sensor, heard.clone()));
        let newer = newer_place(store, sensor, &heard, age);
        let about = (heard.noise.target, newer.unwrap_or(heard.noise.origin));
        tell_guard(store, shared, sensor, about, Stimulus::Noise(&heard, newer));
    }
}

/// Where a guard has sensed the maker of a noise since it was made, `age` seconds ago.
fn newer_place(
    store: &Store,
    sensor: SensorId,
    heard: &HeardNoise,
    age: f32,
) -> Option<glam::Vec3> {
    let memory = store.awareness_fed_by(sensor)?.track(heard.noise.target)?.memory?;
    // The two ages are summed differently, so rounding must not tell them apart.
    (memory.age < age - 1e-3).then_some(memory.position)
}

fn report_evidence(store: &mut Store, shared: &mut Shared, looking: &mut Looking) {
    for find in looking.finds.drain(..) {
        let (faction, finder) =
            (store.sensors[find.sensor].tuning.faction.clone(), store.guard_behind(find.sensor));
        let evidence = &mut store.evidence[find.evidence];
        if let Some(finder) = finder.filter(|_| evidence.alerts) {
            evidence.state.unreported.push((faction.clone(), finder));
        }
        if let Some(guard) = evidence.guard {
            shared
                .notices
                .extend(find.is_first_of_faction.then_some(Notice::BodyFound(guard, faction)));
        } else {
            shared.events.push(Event::EvidenceSeen(find.sensor, find.evidence));
            shared.events.extend(
                find.is_first_of_faction.then_some(Event::EvidenceFound(find.evidence, faction)),
            );
        }
        let stimulus = Stimulus::Evidence {
            name: evidence.name.clone(),
            place: find.point,
            alerts: evidence.alerts,
        };
        tell_guard(store, shared, find.sensor, (None, find.point), stimulus);
    }
}

/// Lets the guard behind a sensor react. A meter with no brain simply suspects `target` at `place`.
fn tell_guard(
    store: &mut Store,
    shared: &mut Shared,
    sensor: SensorId,
    (target, place): (Option<TargetId>, glam::Vec3),
    stimulus: Stimulus,
) {
    if let Some(guard) = store.guard_behind(sensor) {
        stimulate(store, shared, guard, stimulus);
    } else if let Some(id) = store.sensors[sensor].awareness
        && let Some(awareness) = store.awarenesses.get_mut(id)
        && awareness.place.running_on().is_some()
    {
        awareness.suspect(target, place, &mut shared.events);
    }
}
