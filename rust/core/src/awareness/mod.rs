//! A guard's meters and its memory of where each target was.

mod fill;
mod track;
mod vigilance;

use glam::Vec3;

use slotmap::DenseSlotMap;
use smallvec::SmallVec;

pub use track::{FULL, Memory, Track, View};
pub(crate) use vigilance::Vigilance;

use crate::event::Event;
use crate::ids::{AwarenessId, BrainId, Place, SensorId, TargetId};
use crate::sensor::Sensor;
use crate::sight::Sighting;
use crate::state::State;
use crate::time::run_down;
use crate::tuning::AwarenessTuning;

#[derive(Clone, Debug, Default)]
pub struct Awareness {
    pub tuning: AwarenessTuning,
    pub place: Place,
    pub(crate) id: AwarenessId,
    pub(crate) sensors: SmallVec<[SensorId; 2]>,
    pub(crate) brain: Option<BrainId>,
    pub(crate) tracks: SmallVec<[Track; 4]>,
    /// The target of an Alert brain.
    pub(crate) hunted: Option<TargetId>,
    /// The target for which its brain is stooping and looking up.
    pub(crate) peers_for: Option<TargetId>,
    pub(crate) vigilance: Vigilance,
    /// The highest meter, as the game was last told.
    pub(crate) announced: f32,
    /// What its sensors see may have changed since it last read them.
    pub(crate) has_news: bool,
    /// The tick in which it last read its sensors.
    pub(crate) read_at_tick: u64,
    /// For how much longer the game has asked not to be told of a moving meter.
    pub(crate) muted_for: f32,
}

impl Awareness {
    pub fn sensors(&self) -> &[SensorId] {
        &self.sensors
    }

    pub fn brain(&self) -> Option<BrainId> {
        self.brain
    }

    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    pub fn track(&self, target: Option<TargetId>) -> Option<&Track> {
        self.tracks.iter().find(|track| track.target == target)
    }

    /// The highest meter.
    pub fn highest(&self) -> f32 {
        self.tracks.iter().fold(0.0, |most, it| if it.value > most { it.value } else { most })
    }

    pub fn of(&self, target: TargetId) -> f32 {
        self.track(Some(target)).map_or(0.0, |track| track.value)
    }

    /// Its memory of the target that it hunts, or else of whatever it is most aware of. The latest wins a tie.
    pub fn last_known(&self) -> Option<Memory> {
        let hunted = self.hunted.and_then(|target| self.track(Some(target))?.memory);
        hunted.or_else(|| {
            let remembered =
                self.tracks.iter().filter_map(|track| Some((track.value, track.memory?)));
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

    /// Whether time alone changes nothing in it.
    pub(crate) fn is_still(&self) -> bool {
        !self.has_news && self.tracks.iter().all(|track| track.is_seen() && track.is_full())
    }

    pub(crate) fn is_suspicious(&self, track: &Track) -> bool {
        self.tuning.state_at(track.value) != State::Unaware
    }

    pub(crate) fn is_calm(&self) -> bool {
        // Thresholds that are out of order must not make a guard flip back and forth.
        let highest = self.highest();
        highest == 0.0 || highest < self.tuning.calm_threshold.min(self.tuning.suspicious_threshold)
    }

    /// Whether sight is about to change the guard's state, which only a fresh look may do.
    pub(crate) fn needs_fresh_look(&self, dt: f32) -> bool {
        let suspicious = self.tuning.suspicious_threshold.max(f32::MIN_POSITIVE);
        self.tracks.iter().any(|it| it.will_cross(suspicious, dt) || it.will_cross(FULL, dt))
    }

    pub(crate) fn advance(&mut self, dt: f32, events: &mut Vec<Event>) {
        let mut told = SmallVec::<[Event; 2]>::new();
        for track in &mut self.tracks {
            let was_full = track.is_full();
            track.advance(dt, &self.tuning);
            if track.is_full() && !was_full {
                told.extend(track.target.map(|target| Event::TargetDetected(self.id, target)));
            }
            if let (None, Some(memory)) = (track.view, &mut track.memory) {
                let mut left = self.tuning.memory_time - memory.age;
                memory.age += dt;
                if run_down(&mut left, dt) {
                    track.memory = None;
                    told.extend(track.target.map(|target| Event::TargetForgotten(self.id, target)));
                }
            }
        }
        self.tracks.retain(|track| track.value > 0.0 || track.memory.is_some());
        self.announce(events);
        events.extend(told);
    }

    /// Takes in what its sensors saw at their last looks.
    pub(crate) fn read(&mut self, sensors: &DenseSlotMap<SensorId, Sensor>, tick: u64) {
        self.has_news = false;
        self.read_at_tick = tick;
        for track in &mut self.tracks {
            track.view = None;
        }
        let own = self.sensors.iter().filter_map(|id| sensors.get(*id));
        let mut working: SmallVec<[_; 4]> = own.filter(|it| it.working_on().is_some()).collect();
        // The latest look has the last word on where a target is.
        working.sort_by_key(|sensor| sensor.looked_at_tick);
        for (target, sighting) in
            working.iter().flat_map(|sensor| sensor.sightings()).filter(|it| it.1.is_seen())
        {
            let fill_rate = self.tuning.fill_rate(sighting) * self.vigilance.fill;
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
        let tracks = &mut self.tracks;
        let at = tracks.iter().position(|track| track.target == target).unwrap_or_else(|| {
            tracks.push(Track { target, ..Default::default() });
            tracks.len() - 1
        });
        &mut tracks[at]
    }

    /// A noise or a call: the meter rises to the Suspicious threshold, and no further.
    pub(crate) fn suspect(
        &mut self,
        target: Option<TargetId>,
        position: Vec3,
        events: &mut Vec<Event>,
    ) {
        // Hearsay must never fill the meter, wherever the threshold is.
        let threshold = self.tuning.suspicious_threshold.min(FULL.next_down());
        let track = self.track_mut(target);
        track.value = track.value.max(threshold);
        if !track.is_seen() {
            track.remember(position);
        }
        self.announce(events);
    }

    /// Fills the meter, for damage or anything else that leaves no doubt.
    pub(crate) fn convince(
        &mut self,
        target: Option<TargetId>,
        position: Vec3,
        events: &mut Vec<Event>,
    ) {
        let track = self.track_mut(target);
        let is_news = !track.is_full();
        track.value = FULL;
        track.remember(position);
        self.announce(events);
        if is_news && let Some(target) = target {
            events.push(Event::TargetDetected(self.id, target));
        }
    }

    /// Shows the one meter that a replica has been told of.
    pub(crate) fn mirror(&mut self, value: f32, target: Option<TargetId>, events: &mut Vec<Event>) {
        let is_detected = value >= FULL && self.highest() < FULL;
        self.tracks.clear();
        if value > 0.0 {
            self.tracks.push(Track { target, value, ..Track::default() });
        }
        self.announce(events);
        if is_detected && let Some(target) = target {
            events.push(Event::TargetDetected(self.id, target));
        }
    }

    /// The target whose meter is highest.
    pub fn leading_target(&self) -> Option<TargetId> {
        let raised = self.tracks.iter().filter(|track| track.value > 0.0);
        raised.max_by(|a, b| a.value.total_cmp(&b.value))?.target
    }

    /// Empties the meters that `is_forgotten` picks, and drops their memories.
    pub(crate) fn forget(
        &mut self,
        is_forgotten: impl Fn(&Track) -> bool,
        events: &mut Vec<Event>,
    ) {
        let remembered = self.tracks.iter().filter(|it| is_forgotten(it) && it.memory.is_some());
        let targets: SmallVec<[_; 4]> = remembered.filter_map(|it| it.target).collect();
        self.tracks.retain(|track| !is_forgotten(track));
        self.announce(events);
        events.extend(targets.into_iter().map(|target| Event::TargetForgotten(self.id, target)));
    }

    /// No brain acts on it any more.
    pub(crate) fn lose_brain(&mut self) {
        self.brain = None;
        self.hunted = None;
        self.peers_for = None;
        self.vigilance = Vigilance::default();
    }

    /// Every change to a meter calls this at once, so the game hears of it before anything that it causes.
    pub(crate) fn announce(&mut self, events: &mut Vec<Event>) {
        let value = self.highest();
        let is_muted = self.muted_for > 0.0 && 0.0 < value && value < FULL;
        if value != self.announced && !is_muted {
            self.announced = value;
            events.push(Event::AwarenessChanged(self.id, value));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hearsay_raises_the_meter_to_the_threshold_and_is_announced_once() {
        let (mut awareness, mut events) = (Awareness::default(), Vec::new());
        (0..2).for_each(|_| awareness.suspect(None, Vec3::X, &mut events));
        assert_eq!(events, [Event::AwarenessChanged(awareness.id, 30.0)]);
        assert_eq!(awareness.last_known().map(|it| it.position), Some(Vec3::X));
    }
}
