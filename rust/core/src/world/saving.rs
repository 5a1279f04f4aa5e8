//! Taking a world's state out, and putting it back into the same guards or into their likes.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde::de::DeserializeOwned;
use slotmap::{DenseSlotMap, Key};

use super::World;
use crate::awareness::AwarenessState;
use crate::hearing::Noise;
use crate::save::{Loaded, Part, Roster, SaveError, Saved, SavedSensor};
use crate::{AwarenessId, Event, Name, SensorId, Stage, TargetId};

impl World {
    /// Meters, memory, timers, plans and random streams, with the game's own `extra`. Tuning and
    /// positions are the game's to save.
    pub fn save<Extra>(&self, roster: &Roster, extra: Extra) -> Result<Vec<u8>, SaveError>
    where
        Extra: Serialize + DeserializeOwned + PartialEq,
    {
        let saved = Saved {
            ticks: self.ticks,
            sensors: parts(&self.sensors, &roster.sensors, |id, it| SavedSensor {
                senses: self.sensors.state_to_save(id),
                looked_at_tick: it.looked_at_tick,
                stage: it.place.stage,
            }),
            awarenesses: parts(&self.awarenesses, &roster.awarenesses, |_, it| {
                (it.state.clone(), it.has_news)
            }),
            brains: parts(&self.brains, &roster.brains, |id, _| {
                (self.brains.mind_to_save(id), self.spots_taken(id).collect())
            }),
            targets: parts(&self.targets, &roster.targets, |_, it| {
                (it.state.clone(), it.attackers.clone())
            }),
            evidence: parts(&self.evidence, &roster.evidence, |_, it| it.state.clone()),
            noises: self.noises.clone(),
            arrivals: self.arrivals.clone(),
            detours: self.detours.iter().copied().collect(),
            reserved_paths: self.reserved_paths,
            strolls_wait: (self.shared.strolls_wait_until - self.shared.time).max(0.0),
            extra,
        };
        saved.encode()
    }

    /// Changes nothing unless the whole save is sound. What differs afterwards is told as events, without barks.
    pub fn load<Extra>(&mut self, bytes: &[u8], roster: &Roster) -> Result<Loaded<Extra>, SaveError>
    where
        Extra: Serialize + DeserializeOwned + PartialEq,
    {
        let saved = Saved::<Extra>::decode(bytes)?;
        let mut skipped = BTreeSet::new();
        let sensors =
            matches(self.sensors.all_mut(), &saved.sensors, &roster.sensors, &mut skipped);
        let awarenesses = matches(
            self.awarenesses.dissolve(|_, _| {}),
            &saved.awarenesses,
            &roster.awarenesses,
            &mut skipped,
        );
        let brains = matches(self.brains.all_mut(), &saved.brains, &roster.brains, &mut skipped);
        let targets = matches(&mut self.targets, &saved.targets, &roster.targets, &mut skipped);
        let evidence = matches(&mut self.evidence, &saved.evidence, &roster.evidence, &mut skipped);
        let stages = saved
            .sensors
            .iter()
            .filter_map(|it| it.state.stage.zip(self.sensors[*sensors.get(&it.id)?].place.stage));
        let mut renaming =
            Renaming { targets: targets.clone(), stages: stages.collect(), vanished: Vec::new() };
        renaming.vanished.resize_with(VANISHED_TARGETS, || self.stale_target_id());

        // Never backwards, for the sake of guards that are not in the save, and in step with the turns at path queries.
        let shift = self.ticks.saturating_sub(saved.ticks).next_multiple_of(4);
        (self.ticks, self.reserved_paths) = (saved.ticks + shift, saved.reserved_paths);
        self.shared.strolls_wait_until = self.shared.time + saved.strolls_wait;
        self.noises = saved.noises.into_iter().filter_map(|noise| renaming.noise(noise)).collect();
        self.arrivals = saved.arrivals;
        let renamed = |(id, noise)| Some((*sensors.get(&id)?, renaming.noise(noise)?));
        self.arrivals.waiting = self.arrivals.waiting.drain(..).filter_map(renamed).collect();
        self.detours.retain(|id| !sensors.values().any(|loaded| loaded == id));
        self.detours.extend(saved.detours.iter().filter_map(|id| sensors.get(id)));

        for (id, (state, attackers)) in placed(saved.targets, &targets) {
            let attackers = attackers.iter().filter_map(|id| brains.get(id).copied()).collect();
            (self.targets[id].state, self.targets[id].attackers) = (state, attackers);
        }
        for (id, state) in placed(saved.evidence, &evidence) {
            self.evidence[id].restore(state);
        }
        for (id, sensor) in placed(saved.sensors, &sensors) {
            self.restore_sensor(id, sensor, shift, &mut renaming);
        }
        for (id, (state, has_news)) in placed(saved.awarenesses, &awarenesses) {
            self.restore_awareness(id, state, has_news, &mut renaming);
        }
        for (id, (mut mind, spots)) in placed(saved.brains, &brains) {
            mind.rename_targets(|target| renaming.target(target));
            self.turn(id, |turn| turn.restore(mind, spots));
            self.brains.resume_nap(id);
        }
        Ok(Loaded { skipped: skipped.into_iter().collect(), extra: saved.extra })
    }

    fn stale_target_id(&mut self) -> TargetId {
        let id = self.add_target();
        self.targets.remove(id);
        id
    }

    fn restore_sensor(
        &mut self,
        id: SensorId,
        saved: SavedSensor,
        shift: u64,
        renaming: &mut Renaming,
    ) {
        let mut state = saved.senses;
        state.sightings.iter_mut().for_each(|(target, _)| *target = renaming.target(*target));
        state.sightings.retain(|(target, _)| self.targets.contains_key(*target));
        state.seen = state.seen.into_iter().map(|target| renaming.target(target)).collect();
        state.seen.retain(|target| self.targets.contains_key(*target));
        state.detours =
            state.detours.into_iter().filter_map(|noise| renaming.noise(noise)).collect();

        let Some(sensor) = self.sensors.get_mut(id) else { return };
        let lost = sensor.state.seen.iter().filter(|target| !state.seen.contains(target));
        self.shared.events.extend(lost.map(|target| Event::TargetLost(id, *target)));
        let found = state.seen.iter().filter(|target| !sensor.state.seen.contains(target));
        self.shared.events.extend(found.map(|target| Event::TargetSeen(id, *target)));
        (sensor.state, sensor.looked_at_tick) = (state, saved.looked_at_tick + shift);
    }

    fn restore_awareness(
        &mut self,
        id: AwarenessId,
        mut state: AwarenessState,
        has_news: bool,
        renaming: &mut Renaming,
    ) {
        state.hunted = state.hunted.map(|target| renaming.target(target));
        state
            .tracks
            .iter_mut()
            .for_each(|track| track.target = track.target.map(|target| renaming.target(target)));
        let Some(awareness) = self.awarenesses.get_mut(id) else { return };
        state.announced = awareness.state.announced;
        (awareness.state, awareness.has_news, awareness.hushed_for) = (state, has_news, 0.0);
        awareness.announce(&mut self.shared.events);
    }
}

/// Guards remember targets that are gone, and can tell this many of them apart after a load.
const VANISHED_TARGETS: usize = 16;

/// From the ids in a save to those of this world.
struct Renaming {
    targets: BTreeMap<TargetId, TargetId>,
    stages: BTreeMap<Stage, Stage>,
    /// Ids that find nothing, for targets that no longer exist.
    vanished: Vec<TargetId>,
}

impl Renaming {
    fn target(&mut self, saved: TargetId) -> TargetId {
        *self
            .targets
            .entry(saved)
            .or_insert_with(|| self.vanished.pop().unwrap_or_else(TargetId::null))
    }

    /// The game's names for its source and body meant something only in the run that saved it.
    fn noise(&mut self, noise: Noise) -> Option<Noise> {
        let (stage, target) =
            (*self.stages.get(&noise.stage)?, noise.target.map(|target| self.target(target)));
        Some(Noise { stage, target, source: None, body: None, ..noise })
    }
}

/// In the order in which they take their turns.
fn parts<Id: Key, Item, State>(
    items: &DenseSlotMap<Id, Item>,
    roster: &[(Name, Id)],
    state_of: impl Fn(Id, &Item) -> State,
) -> Vec<Part<Id, State>> {
    let names: BTreeMap<_, _> = roster.iter().map(|(name, id)| (*id, name)).collect();
    items
        .iter()
        .filter_map(|(id, item)| {
            Some(Part { name: (*names.get(&id)?).clone(), id, state: state_of(id, item) })
        })
        .collect()
}

/// Pairs saved ids with present ones, and puts `items` back in the saved order, which settles ties.
fn matches<Id: Key, Item, State>(
    items: &mut DenseSlotMap<Id, Item>,
    saved: &[Part<Id, State>],
    roster: &[(Name, Id)],
    skipped: &mut BTreeSet<Name>,
) -> BTreeMap<Id, Id> {
    let mut present: BTreeMap<_, _> = roster.iter().map(|(name, id)| (name, *id)).collect();
    let (mut pairs, mut detached) = (BTreeMap::new(), Vec::new());
    for part in saved {
        match present.remove(&part.name).and_then(|id| Some((id, items.detach(id)?))) {
            Some((id, item)) => {
                pairs.insert(part.id, id);
                detached.push((id, item));
            }
            None => drop(skipped.insert(part.name.clone())),
        }
    }
    detached.into_iter().for_each(|(id, item)| items.reattach(id, item));
    pairs
}

fn placed<Id: Key, State>(
    saved: Vec<Part<Id, State>>,
    pairs: &BTreeMap<Id, Id>,
) -> impl Iterator<Item = (Id, State)> {
    saved.into_iter().filter_map(|part| Some((*pairs.get(&part.id)?, part.state)))
}
