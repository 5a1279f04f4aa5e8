//! Taking a world's state out, and putting it back into the same guards or into their likes.

use std::collections::BTreeSet;

use glam::Vec3;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::beliefs::SavedSquads;
use super::bytes::{SaveError, decode, encode};
use super::mind::SavedMind;
use super::roster::{Loaded, Matched, Part, Renaming, Roster, parts};
use super::senses::{SavedEvidence, SavedMeters, SavedSensor, SavedTarget};
use crate::brain::plan::Plan;
use crate::brain::{caution, condition};
use crate::event::{Event, Notice};
use crate::faction::Relations;
use crate::guard::Allegiance;
use crate::hearing::Noise;
use crate::ids::{AwarenessId, BrainId, EvidenceId, SensorId, TargetId};
use crate::simulation::{Simulation, follow_condition, move_to_end, take_turn};
use crate::state::Reason;

/// Guards remember targets that are gone, and can tell this many of them apart after a load.
const VANISHED_TARGETS: usize = 16;

#[derive(PartialEq, Serialize, Deserialize)]
struct Saved<Extra> {
    ticks: u64,
    sensors: Vec<Part<SensorId, SavedSensor>>,
    /// Each goes with whether it has yet to read its sensors.
    awarenesses: Vec<Part<AwarenessId, (SavedMeters, bool)>>,
    /// Each goes with the hiding places that it has taken.
    brains: Vec<Part<BrainId, (SavedMind, Vec<Vec3>)>>,
    /// Each goes with the holders of its attack slots.
    targets: Vec<Part<TargetId, (SavedTarget, Vec<BrainId>)>>,
    evidence: Vec<Part<EvidenceId, SavedEvidence>>,
    noises: Vec<Noise>,
    #[serde(default)]
    arrivals: Arrivals,
    detours: Vec<SensorId>,
    reserved_paths: u32,
    strolls_wait: f64,
    #[serde(default)]
    has_backlog: bool,
    /// A save from before there were relations leaves them as they are.
    #[serde(default)]
    relations: Option<Relations>,
    #[serde(default)]
    squads: SavedSquads,
    extra: Extra,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Arrivals {
    waiting: Vec<(SensorId, Noise)>,
    pace: usize,
}

impl<Extra: PartialEq> Saved<Extra> {
    #[expect(clippy::eq_op, reason = "it differs from itself exactly when it holds a NaN")]
    fn is_sound(&self) -> bool {
        let looks = self.sensors.iter().map(|part| part.state.looked_at_tick);
        self == self
            && looks.fold(self.ticks, u64::max) < u64::MAX / 4
            && self.awarenesses.iter().all(|part| part.state.0.is_sound())
            && self.squads.is_sound()
    }
}

pub(crate) fn save(
    sim: &Simulation,
    roster: &Roster,
    extra: impl Serialize,
) -> Result<Vec<u8>, SaveError> {
    let Simulation { store, shared, listening, .. } = sim;
    encode(&Saved {
        ticks: shared.ticks,
        sensors: parts(store.sensors.in_order(), &roster.sensors, |id, it| {
            SavedSensor::of(it, store.sensors.now(id))
        }),
        awarenesses: parts(store.awarenesses.in_order(), &roster.awarenesses, |_, it| {
            (SavedMeters::of(it), it.has_news)
        }),
        brains: parts(store.guards.in_order(), &roster.brains, |id, it| {
            let (faction, now) = (store.faction_of(id).cloned(), store.guards.now(id));
            let mut mind = SavedMind::of(&it.brain.machine, &it.brain.plan, faction, now);
            mind.body = it
                .body
                .and_then(|id| store.evidence.get(id))
                .map(|it| SavedEvidence::of(&it.state));
            (mind, shared.claims.spots_of(id).collect())
        }),
        targets: parts(store.targets.iter(), &roster.targets, |id, it| {
            (
                SavedTarget::of(&it.state),
                shared.claims.attackers.get(id).cloned().unwrap_or_default(),
            )
        }),
        evidence: parts(store.evidence.iter(), &roster.evidence, |_, it| {
            SavedEvidence::of(&it.state)
        }),
        noises: listening.noises.clone(),
        arrivals: Arrivals { waiting: listening.arrivals.clone().into(), pace: listening.pace },
        detours: listening.detours.clone().into(),
        reserved_paths: shared.paths.wanted_by_movers,
        strolls_wait: shared.paths.strolls_wait,
        has_backlog: sim.looking.has_backlog,
        relations: Some(store.relations.clone()),
        squads: SavedSquads::of(shared),
        extra,
    })
}

pub(crate) fn load<Extra: DeserializeOwned + PartialEq>(
    sim: &mut Simulation,
    bytes: &[u8],
    roster: &Roster,
) -> Result<Loaded<Extra>, SaveError> {
    let saved: Saved<Extra> = decode(bytes)?;
    if !saved.is_sound() {
        return Err(SaveError::Damaged);
    }
    // The game has put its guards back, so nothing is known of where they are.
    sim.thinking = Default::default();
    let Simulation { store, shared, listening, looking, .. } = sim;
    let mut skipped = BTreeSet::new();
    let mut sensors = Matched::new(saved.sensors, &roster.sensors, &store.sensors, &mut skipped);
    let mut meters =
        Matched::new(saved.awarenesses, &roster.awarenesses, &store.awarenesses, &mut skipped);
    let mut brains = Matched::new(saved.brains, &roster.brains, &store.guards, &mut skipped);
    let mut targets = Matched::new(saved.targets, &roster.targets, &store.targets, &mut skipped);
    let mut evidence =
        Matched::new(saved.evidence, &roster.evidence, &store.evidence, &mut skipped);
    // The order of turns settles ties, so it is restored too.
    store.sensors.move_to_end(&sensors.ids);
    store.awarenesses.move_to_end(&meters.ids);
    store.guards.move_to_end(&brains.ids);
    move_to_end(&mut store.targets, &targets.ids);
    move_to_end(&mut store.evidence, &evidence.ids);

    let spaces = sensors.ids.iter().zip(&sensors.states);
    let stale_id = |_| {
        let id = store.targets.insert(Default::default());
        store.targets.remove(id);
        id
    };
    let mut names = Renaming {
        spare: (0..VANISHED_TARGETS).map(stale_id).collect(),
        targets: targets.renamed.clone(),
        brains: brains.renamed.clone(),
        spaces: spaces
            .filter_map(|(id, it)| it.stage.zip(store.sensors[*id].place.stage))
            .collect(),
        vanished: Default::default(),
    };

    // Ticks never go back, for the sake of guards that are not in the save, and stay in step with the turns at path queries.
    let shift = shared.ticks.saturating_sub(saved.ticks).next_multiple_of(4);
    shared.ticks = saved.ticks + shift;
    shared.paths.wanted_by_movers = saved.reserved_paths;
    shared.paths.strolls_wait = saved.strolls_wait;
    looking.has_backlog = saved.has_backlog;
    if let Some(relations) = saved.relations {
        store.relations.restore(relations);
    }
    listening.noises = saved.noises.into_iter().filter_map(|noise| names.noise(noise)).collect();
    let rename = |(id, noise)| Some((*sensors.renamed.get(&id)?, names.noise(noise)?));
    listening.arrivals = saved.arrivals.waiting.into_iter().filter_map(rename).collect();
    listening.pace = saved.arrivals.pace;
    let loaded_sensors: BTreeSet<_> = sensors.ids.iter().collect();
    listening.detours.retain(|id| !loaded_sensors.contains(id));
    listening.detours.extend(saved.detours.iter().filter_map(|id| sensors.renamed.get(id)));

    for (id, state) in evidence.take() {
        store.evidence[id].state = state.restore(store.evidence[id].is_active(), &names);
    }
    for (id, state) in sensors.take() {
        let now = store.sensors.now(id);
        if let Some(sensor) = store.sensors.get_mut(id) {
            sensor.looked_at_tick = state.looked_at_tick + shift;
            state.restore(id, sensor, now, &mut names, &mut shared.events);
        }
    }
    for (id, (state, has_news)) in meters.take() {
        if let Some(awareness) = store.awareness_mut(id) {
            awareness.has_news = has_news;
            state.restore(awareness, &mut names, &mut shared.events);
        }
    }
    for (id, (mind, spots)) in brains.take() {
        restore_brain(sim, id, mind, spots, &mut names);
    }
    saved.squads.restore(&mut sim.shared, &mut names);
    for (id, (state, attackers)) in targets.take() {
        let now = &mut sim.store.targets[id].state;
        *now = state.restore(std::mem::take(now));
        let attackers = attackers.iter().filter_map(|id| brains.renamed.get(id).copied());
        sim.shared.claims.attackers.insert(id, attackers.collect());
    }
    Ok(Loaded { skipped: skipped.into_iter().collect(), extra: saved.extra })
}

fn restore_brain(
    sim: &mut Simulation,
    id: BrainId,
    mut mind: SavedMind,
    spots: Vec<Vec3>,
    names: &mut Renaming,
) {
    if let (Some(guard), Some(faction)) = (sim.store.guards.get_mut(id), mind.faction.take()) {
        guard.faction = Allegiance(faction);
    }
    let body = mind.body.take().map(|it| it.restore(true, names));
    take_turn(&mut sim.store, &mut sim.shared, id, 0.0, |machine, cx| {
        let (saved, plan) = mind.restore(names, cx.clock.now);
        condition::announce(plan.condition, cx);
        caution::set(plan.caution.time_left, cx);
        if saved.state() != cx.state {
            cx.plan.quarry = plan.quarry;
            machine.change(saved.state(), Reason::Load, None, cx);
        }
        *machine = saved;
        cx.show_activity(plan.activity.clone());
        if cx.plan.order.is_some() && plan.order.is_none() {
            cx.shared.notices.push(Notice::OrderFinished(id, false));
        }
        *cx.plan = Plan { target: cx.plan.target, ..plan };
        cx.aim_at(cx.plan.quarry);
        cx.shared.claims.release_spots(id);
        for spot in spots {
            cx.shared.claims.take_spot(id, cx.space, spot);
        }
        let travel = cx.plan.order.as_ref().map(|order| order.travel).or(cx.plan.travel);
        cx.shared.events.extend(travel.map(|it| Event::DestinationChanged(id, it.to)));
    });
    follow_condition(&mut sim.store, &mut sim.shared, id);
    if let Some((state, body)) = body.zip(sim.store.guards[id].body) {
        sim.store.evidence[body].state = state;
    }
}
