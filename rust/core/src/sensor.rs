//! An eye and an ear.

use smallvec::SmallVec;

use crate::event::Event;
use crate::faction::Relations;
use crate::hearing::{Ear, Noise};
use crate::ids::{AwarenessId, Body, Place, SensorId, SpaceId, TargetId};
use crate::recognition::{Judge, Recognition};
use crate::sight::Sighting;
use crate::space::Pose;
use crate::surroundings::Surroundings;
use crate::time::Time;
use crate::tuning::SensorTuning;

#[derive(Clone, Debug, Default)]
pub struct Sensor {
    pub tuning: SensorTuning,
    pub(crate) place: Place,
    /// It is fixed to the level or to a prop, so what shares its body is not its own.
    pub(crate) is_on_scenery: bool,
    pub(crate) awareness: Option<AwarenessId>,
    pub(crate) state: SensorState,
    pub(crate) known: Recognition,
    /// The tick of its last look.
    pub(crate) looked_at_tick: u64,
    /// The tick in which it was last asked where it is.
    pub(crate) located_at_tick: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct SensorState {
    /// `None` until it starts work, when it takes its turn among the others.
    pub next_look: Option<Time>,
    /// Where it was when last asked.
    pub eye: Option<Pose>,
    pub seen: SmallVec<[TargetId; 4]>,
    pub sightings: SmallVec<[(TargetId, Sighting); 4]>,
    /// Noises behind a wall, waiting for a path query to find a way round.
    pub detours: Vec<Detour>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Detour {
    pub noise: Noise,
    /// This is by the sensor's own clock, which stands still while it is paused.
    pub made_at: Time,
}

impl SensorState {
    /// Brings `seen` up to date with the sightings, and tells of each difference.
    pub fn note_who_is_seen(&mut self, id: SensorId, events: &mut Vec<Event>) {
        let in_sight =
            || self.sightings.iter().filter(|(_, it)| it.is_seen()).map(|(target, _)| *target);
        self.seen.retain(|target| {
            let still_seen = in_sight().any(|other| other == *target);
            if !still_seen {
                events.push(Event::TargetLost(id, *target));
            }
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

    /// Its last look at each hostile target in range, and at the first eight wherever they are.
    pub fn sightings(&self) -> &[(TargetId, Sighting)] {
        &self.state.sightings
    }

    pub fn sighting(&self, target: TargetId) -> Option<&Sighting> {
        self.state.sightings.iter().find(|(id, _)| *id == target).map(|(_, sighting)| sighting)
    }

    pub(crate) fn nearest_sighting(&self) -> Option<&(TargetId, Sighting)> {
        self.state.sightings.iter().min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))
    }

    /// Asks where it is, at most once in a tick.
    pub(crate) fn locate(&mut self, id: SensorId, tick: u64, around: &mut impl Surroundings) {
        if std::mem::replace(&mut self.located_at_tick, tick) != tick {
            self.state.eye = around.eye(id);
        }
    }

    pub(crate) fn judge<'a>(
        &'a self,
        relations: &'a Relations,
        hunted: Option<TargetId>,
    ) -> Judge<'a> {
        Judge { tuning: &self.tuning, known: &self.known, relations, hunted }
    }

    /// Whether evidence that is part of `body` is its own.
    pub(crate) fn carries(&self, body: Option<Body>) -> bool {
        !self.is_on_scenery && self.place.owns(body)
    }

    /// Whether it has ears for `noise`, whoever made it and even if it is paused.
    pub(crate) fn listens_to(&self, noise: &Noise) -> bool {
        self.tuning.enabled
            && self.tuning.hearing_enabled
            && !self.place.replica
            && self.place.stage == Some(noise.stage)
            && !self.place.owns(noise.body)
    }

    pub(crate) fn ear(&self) -> Option<Ear<'_>> {
        Some(Ear {
            tuning: &self.tuning,
            position: self.state.eye?.position,
            body: self.place.body,
        })
    }

    /// The space in which it is switched on and not paused.
    pub(crate) fn working_on(&self) -> Option<SpaceId> {
        if self.tuning.enabled { self.place.running_on() } else { None }
    }
}
