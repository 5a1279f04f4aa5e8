//! A guard's meters and its memory of where each target was.

mod fill;
mod track;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use slotmap::DenseSlotMap;
use smallvec::SmallVec;

pub use track::{Memory, Track, View};

use crate::brain::{Mind, State};
use crate::metronome::run_down;
use crate::sensor::Sensor;
use crate::sight::Sighting;
use crate::tuning::AwarenessTuning;
use crate::{AwarenessId, BrainId, Event, Place, SensorId, TargetId};

/// A full meter.
pub const FULL: f32 = 100.0;

#[derive(Clone, Debug, Default)]
pub struct Awareness {
    pub tuning: AwarenessTuning,
    pub place: Place,
    pub(crate) id: AwarenessId,
    pub(crate) sensors: SmallVec<[SensorId; 2]>,
    pub(crate) brain: Option<BrainId>,
    pub(crate) state: AwarenessState,
    /// What its sensors see may have changed since it last read them.
    pub(crate) has_news: bool,
    /// It read its sensors in this tick.
    pub(crate) just_looked: bool,
    /// Its brain is not Unaware.
    pub(crate) is_on_edge: bool,
    /// For how much longer a moving meter goes untold.
    pub(crate) hushed_for: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct AwarenessState {
    pub tracks: SmallVec<[Track; 4]>,
    /// The target of an Alert brain.
    pub hunted: Option<TargetId>,
    /// The highest meter, as the game was last told.
    pub announced: f32,
}

impl Awareness {
    pub fn sensors(&self) -> &[SensorId] {
        &self.sensors
    }

    pub fn brain(&self) -> Option<BrainId> {
        self.brain
    }

    pub fn tracks(&self) -> &[Track] {
        &self.state.tracks
    }

    pub fn track(&self, target: Option<TargetId>) -> Option<&Track> {
        self.state.tracks.iter().find(|track| track.target == target)
    }

    /// The highest meter.
    pub fn highest(&self) -> f32 {
        self.state.tracks.iter().fold(0.0, |most, it| if it.value > most { it.value } else { most })
    }

    pub fn of(&self, target: TargetId) -> f32 {
        self.track(Some(target)).map_or(0.0, |track| track.value)
    }

    /// Of the target that it hunts, or else of whatever it is most aware of; the latest on a tie.
    pub fn last_known(&self) -> Option<Memory> {
        let hunted = self.state.hunted.and_then(|target| self.track(Some(target))?.memory);
        hunted.or_else(|| {
            let remembered =
                self.state.tracks.iter().filter_map(|track| Some((track.value, track.memory?)));
            remembered
                .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.age.total_cmp(&a.1.age)))
                .map(|(_, memory)| memory)
        })
    }

    /// The look that matters most among its sensors: the fastest fill, or else the nearest miss.
    pub fn best_sighting<'a>(
        &self,
        target: TargetId,
        sensors: &'a DenseSlotMap<SensorId, Sensor>,
    ) -> Option<&'a Sighting> {
        let merit = |it: &Sighting| {
            if it.is_seen() { self.tuning.fill_rate(it) } else { -1.0 - it.distance }
        };
        let sightings = self.sensors.iter().filter_map(|id| sensors.get(*id)?.sighting(target));
        sightings.max_by(|a, b| merit(a).total_cmp(&merit(b)))
    }

    /// Whether its guard has nothing on its mind.
    pub(crate) fn is_blank(&self) -> bool {
        self.state.tracks.is_empty() && !self.is_on_edge
    }

    /// Whether time alone changes nothing in it.
    pub(crate) fn is_still(&self) -> bool {
        !self.has_news && self.state.tracks.iter().all(|track| track.is_seen() && track.is_full())
    }

    /// Keeps what sight needs to know of its brain's `mind`.
    pub(crate) fn follow(&mut self, mind: &Mind) {
        self.state.hunted = mind.quarry.filter(|_| mind.state == State::Alert);
        self.is_on_edge = mind.state != State::Unaware;
    }

    pub(crate) fn is_suspicious(&self, track: &Track) -> bool {
        track.value > 0.0 && track.value >= self.tuning.suspicious_threshold
    }

    pub(crate) fn is_calm(&self) -> bool {
        // Thresholds that are out of order must not make a guard flip back and forth.
        let highest = self.highest();
        highest == 0.0 || highest < self.tuning.calm_threshold.min(self.tuning.suspicious_threshold)
    }

    /// Whether sight is about to change the guard's state, which only a fresh look may do.
    pub(crate) fn needs_fresh_look(&self, dt: f32) -> bool {
        self.thresholds().any(|(track, threshold)| track.will_cross(threshold, dt))
    }

    /// Until the first meter reaches a threshold, at the present rates.
    pub(crate) fn seconds_to_threshold(&self) -> f32 {
        self.thresholds().filter_map(|(track, it)| track.seconds_to(it)).fold(f32::MAX, f32::min)
    }

    fn thresholds(&self) -> impl Iterator<Item = (&Track, f32)> {
        let suspicious = self.tuning.suspicious_threshold.max(f32::MIN_POSITIVE);
        self.state.tracks.iter().flat_map(move |track| [(track, suspicious), (track, FULL)])
    }

    pub(crate) fn advance(
        &mut self,
        dt: f32,
        sensors: &DenseSlotMap<SensorId, Sensor>,
        events: &mut Vec<Event>,
    ) {
        self.just_looked = std::mem::take(&mut self.has_news);
        if self.just_looked {
            self.read(sensors);
        }
        for track in &mut self.state.tracks {
            let was_full = track.is_full();
            track.advance(dt, &self.tuning);
            if track.is_full() && !was_full {
                events.extend(track.target.map(|target| Event::TargetDetected(self.id, target)));
            }
            if let (None, Some(memory)) = (track.view, &mut track.memory) {
                let mut left = self.tuning.memory_time - memory.age;
                memory.age += dt;
                if run_down(&mut left, dt) {
                    track.memory = None;
                    events
                        .extend(track.target.map(|target| Event::TargetForgotten(self.id, target)));
                }
            }
        }
        self.state.tracks.retain(|track| track.value > 0.0 || track.memory.is_some());
    }

    fn read(&mut self, sensors: &DenseSlotMap<SensorId, Sensor>) {
        for track in &mut self.state.tracks {
            track.view = None;
        }
        let mut working: SmallVec<[&Sensor; 4]> = self
            .sensors
            .iter()
            .filter_map(|id| sensors.get(*id))
            .filter(|it| it.working_on().is_some())
            .collect();
        // The latest look has the last word on where a target is.
        working.sort_by_key(|sensor| sensor.looked_at_tick);
        for (target, sighting) in
            working.iter().flat_map(|sensor| sensor.sightings()).filter(|it| it.1.is_seen())
        {
            let fill_rate = self.tuning.fill_rate(sighting);
            let track = self.track_mut(Some(*target));
            let other = track.view.unwrap_or(View { fill_rate, distance: sighting.distance });
            track.view = Some(View {
                fill_rate: fill_rate.max(other.fill_rate),
                distance: sighting.distance.min(other.distance),
            });
            track.remember(sighting.feet);
        }
    }

    fn track_mut(&mut self, target: Option<TargetId>) -> &mut Track {
        let tracks = &mut self.state.tracks;
        let at = tracks.iter().position(|track| track.target == target).unwrap_or_else(|| {
            tracks.push(Track { target, ..Default::default() });
            tracks.len() - 1
        });
        &mut tracks[at]
    }

    /// A noise or a call: the meter rises to the Suspicious threshold, and no further.
    pub(crate) fn suspect(&mut self, target: Option<TargetId>, position: Vec3) {
        // Hearsay must never fill the meter, wherever the threshold is.
        let threshold = self.tuning.suspicious_threshold.min(FULL.next_down());
        let track = self.track_mut(target);
        track.value = track.value.max(threshold);
        if !track.is_seen() {
            track.remember(position);
        }
    }

    /// Damage, or anything else that leaves no doubt.
    pub(crate) fn convince(
        &mut self,
        target: Option<TargetId>,
        position: Vec3,
        events: &mut Vec<Event>,
    ) {
        let id = self.id;
        let track = self.track_mut(target);
        if !track.is_full() {
            events.extend(target.map(|target| Event::TargetDetected(id, target)));
            track.value = FULL;
        }
        track.remember(position);
    }

    pub(crate) fn mirror(&mut self, value: f32, target: Option<TargetId>, events: &mut Vec<Event>) {
        if value >= FULL && self.highest() < FULL {
            events.extend(target.map(|target| Event::TargetDetected(self.id, target)));
        }
        self.state.tracks.clear();
        self.state.tracks.extend((value > 0.0).then(|| Track {
            target,
            value,
            ..Track::default()
        }));
    }

    /// The target whose meter is highest.
    pub fn leading_target(&self) -> Option<TargetId> {
        self.state
            .tracks
            .iter()
            .filter(|track| track.value > 0.0)
            .max_by(|a, b| a.value.total_cmp(&b.value))?
            .target
    }

    pub(crate) fn forget_everything(&mut self, events: &mut Vec<Event>) {
        let remembered = self.state.tracks.drain(..).filter(|track| track.memory.is_some());
        events.extend(
            remembered.filter_map(|track| Some(Event::TargetForgotten(self.id, track.target?))),
        );
        self.state.hunted = None;
    }

    /// The highest meter, if the game is to be told of it.
    pub(crate) fn news_of_meter(&self) -> Option<f32> {
        let is_hushed = |value: f32| self.hushed_for > 0.0 && 0.0 < value && value < FULL;
        Some(self.highest()).filter(|value| *value != self.state.announced && !is_hushed(*value))
    }

    pub(crate) fn announce(&mut self, events: &mut Vec<Event>) {
        if let Some(value) = self.news_of_meter() {
            self.state.announced = value;
            events.push(Event::AwarenessChanged(self.id, value));
        }
    }
}
