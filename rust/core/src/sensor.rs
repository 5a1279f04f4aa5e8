//! An eye and an ear.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::hearing::{Ear, Noise};
use crate::metronome::Metronome;
use crate::prefetch::prefetch;
use crate::sight::{Sighting, Verdict};
use crate::tuning::SensorTuning;
use crate::{AwarenessId, Event, Place, Pose, SensorId, Stage, TargetId};

#[derive(Clone, Debug, Default)]
pub struct Sensor {
    pub tuning: SensorTuning,
    pub(crate) place: Place,
    pub(crate) awareness: Option<AwarenessId>,
    pub(crate) state: SensorState,
    /// The tick of its last look.
    pub(crate) looked_at_tick: u64,
    /// The tick in which it was last asked where it is for a footstep.
    pub(crate) placed_at_tick: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SensorState {
    /// `None` until it starts work, when it takes its turn among the others.
    pub looks: Option<Metronome>,
    /// Nothing was in range at its last look, and nothing about it has changed since.
    pub is_alone: bool,
    /// Where it was when last asked.
    pub eye: Option<Pose>,
    pub seen: SmallVec<[TargetId; 4]>,
    pub sightings: SmallVec<[(TargetId, Sighting); 4]>,
    /// Noises behind a wall, waiting for a path query to find a way round.
    pub detours: Vec<Noise>,
}

impl SensorState {
    /// How many targets it last looked for, and how many of those were in range.
    pub fn targets_in_range(&self) -> (usize, usize) {
        let in_range = self.sightings.iter().filter(|(_, it)| it.verdict != Verdict::OutOfRange);
        (self.sightings.len(), in_range.count())
    }

    /// Brings `seen` up to date with the sightings, and tells of each difference.
    pub fn note_who_is_seen(&mut self, id: SensorId, events: &mut Vec<Event>) {
        let in_sight =
            || self.sightings.iter().filter(|(_, it)| it.is_seen()).map(|(target, _)| *target);
        self.seen.retain(|target| {
            let still_seen = in_sight().any(|other| other == *target);
            events.extend((!still_seen).then_some(Event::TargetLost(id, *target)));
            still_seen
        });
        for target in in_sight() {
            if !self.seen.contains(&target) {
                self.seen.push(target);
                events.push(Event::TargetSeen(id, target));
            }
        }
    }
}

impl Sensor {
    pub fn place(&self) -> Place {
        self.place
    }

    /// The awareness that it feeds.
    pub fn awareness(&self) -> Option<AwarenessId> {
        self.awareness
    }

    /// Where it was at its last look.
    pub fn eye(&self) -> Option<Pose> {
        self.state.eye
    }

    pub fn can_see(&self, target: TargetId) -> bool {
        self.state.seen.contains(&target)
    }

    /// In the order in which they came into sight.
    pub fn visible_targets(&self) -> &[TargetId] {
        &self.state.seen
    }

    /// Its last look at each target that is not on its own side, seen or not.
    pub fn sightings(&self) -> &[(TargetId, Sighting)] {
        &self.state.sightings
    }

    pub fn sighting(&self, target: TargetId) -> Option<&Sighting> {
        self.state.sightings.iter().find(|(id, _)| *id == target).map(|(_, sighting)| sighting)
    }

    pub(crate) fn listens_to(&self, noise: &Noise) -> bool {
        self.working_on() == Some(noise.stage)
            && self.tuning.hearing_enabled
            && noise.faction.as_ref() != Some(&self.tuning.faction)
            && !self.place.owns(noise.body)
    }

    pub(crate) fn ear(&self) -> Option<Ear<'_>> {
        Some(Ear {
            tuning: &self.tuning,
            position: self.state.eye?.position,
            body: self.place.body,
        })
    }

    /// All but what it has sensed.
    pub(crate) fn prefetch_setup(&self) {
        prefetch(&self.tuning);
        prefetch(&self.place);
        prefetch(&self.awareness);
    }

    /// The stage on which it is switched on and not paused.
    pub(crate) fn working_on(&self) -> Option<Stage> {
        self.place.running_on().filter(|_| self.tuning.enabled)
    }
}
