//! What a recording says, for those who show it.

use glam::Vec3;

use super::series::{Tick, unfix, unfix_point};
use super::tracks::{GuardTrack, Happening, Key, Recording};
use crate::ids::View;
use crate::plane::Plane;
use crate::profile::Profile;
use crate::state::{Condition, Reason, State};

/// A meter that got this share of the way to Suspicious is worth telling of.
const NEAR: f32 = 0.5;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change<'a> {
    pub time: f64,
    /// The path of its body.
    pub guard: &'a str,
    pub from: State,
    pub to: State,
    pub reason: Reason,
    pub why: &'a str,
    /// Where its target was, or else the guard.
    pub at: Vec3,
}

/// A meter rose by what the guard sensed for itself, and the guard did not become Alert.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NearMiss {
    pub time: f64,
    pub peak: f32,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GuardHistory<'a> {
    pub path: &'a str,
    /// Each state that it was in, from when and until when. `None` is knocked out.
    pub states: Vec<(Option<State>, [f64; 2])>,
    pub near_misses: Vec<NearMiss>,
    /// As it was first tuned, with its first sensor.
    pub profile: Profile,
}

/// Where a player was at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footprint {
    pub time: f64,
    pub feet: Vec3,
    pub crouching: bool,
}

impl Recording {
    pub fn seconds(&self) -> f64 {
        self.times.last().copied().unwrap_or_default()
    }

    /// `None` for a 3D level.
    pub fn plane(&self) -> Option<Plane> {
        let (is_side_view, pixels_per_meter, vertical_scale) = self.plane?;
        Some(Plane { is_side_view, pixels_per_meter, vertical_scale })
    }

    pub(crate) fn view(&self) -> View {
        self.plane().map_or(View::In3D, Plane::view)
    }

    pub(crate) fn time_of(&self, tick: Tick) -> f64 {
        self.times.get(tick as usize).copied().unwrap_or(self.seconds())
    }

    /// The tick that ends nearest to `time`.
    pub(crate) fn tick_at(&self, time: f64) -> Tick {
        let half = f64::from(self.ticks.first().copied().unwrap_or_default()) / 2.0;
        let after = self.times.partition_point(|it| *it < time - half);
        after.min(self.times.len().saturating_sub(1)) as Tick
    }

    /// Those from the tick `first` to the tick `last`.
    pub(crate) fn happenings(&self, first: Tick, last: Tick) -> &[(Tick, Happening)] {
        let rest = &self.happenings[self.happenings.partition_point(|(at, _)| *at < first)..];
        &rest[..rest.partition_point(|(at, _)| *at <= last)]
    }

    pub fn changes(&self) -> impl Iterator<Item = Change<'_>> {
        self.happenings.iter().filter_map(|(tick, happening)| {
            let Happening::Change { guard, from, to, reason, why, at } = happening else {
                return None;
            };
            let (time, guard) = (self.time_of(*tick), &self.guards.get(guard)?.path);
            let (from, to, reason) = (*from, *to, *reason);
            Some(Change { time, guard, from, to, reason, why, at: unfix_point(at) })
        })
    }

    /// The notes of the game and the tester, with their times.
    pub fn marks(&self) -> impl Iterator<Item = (f64, &str)> {
        self.happenings.iter().filter_map(|(tick, happening)| match happening {
            Happening::Mark(text) => Some((self.time_of(*tick), text.as_str())),
            _ => None,
        })
    }

    pub fn guards(&self) -> impl Iterator<Item = GuardHistory<'_>> {
        self.guards.iter().map(|(key, track)| {
            let first = track.setup.values().next();
            let mut profile = first.map(|it| (*it.tuning.0).clone()).unwrap_or_default();
            if let Some(sensor) = track.sensors.values().find_map(|it| it.setup.values().next()) {
                profile.sensor = sensor.tuning.0.sensor.clone();
            }
            let (states, near_misses) = (self.states_of(track), self.near_misses_of(*key, track));
            GuardHistory { path: &track.path, states, near_misses, profile }
        })
    }

    /// Where each target that is no guard went. One that leaves the level and comes back has two routes.
    pub fn routes(&self) -> Vec<Vec<Footprint>> {
        let mut routes = Vec::new();
        for track in self.targets.values().filter(|it| !it.is_guard) {
            let moves = track.place.0.iter().map(|(tick, _)| *tick);
            let mut ticks: Vec<_> = moves.chain(track.setup.0.iter().map(|it| it.0)).collect();
            ticks.push(self.ticks.len() as Tick);
            ticks.sort_unstable();
            let footprint = |tick| {
                let (setup, feet) = (track.setup.get(tick)?, unfix_point(track.place.at(tick)?));
                Some(Footprint { time: self.time_of(tick), feet, crouching: setup.crouching })
            };
            let footprints: Vec<_> = ticks.into_iter().map(footprint).collect();
            let stretches = footprints.split(Option::is_none).filter(|it| !it.is_empty());
            routes.extend(stretches.map(|it| it.iter().flatten().copied().collect()));
        }
        routes
    }

    /// Each guard's name, and where it walked.
    pub fn patrols(&self) -> impl Iterator<Item = (&str, impl Iterator<Item = Vec3>)> {
        self.guards
            .values()
            .map(|it| (it.name(), it.body.0.iter().map(|(_, row)| unfix_point(row))))
    }

    fn states_of(&self, track: &GuardTrack) -> Vec<(Option<State>, [f64; 2])> {
        let moods = track.mood.0.iter().map(|it| it.0);
        let mut ticks: Vec<_> = moods.chain(track.setup.0.iter().map(|it| it.0)).collect();
        ticks.sort_unstable();
        ticks.push(self.ticks.len() as Tick);
        let mut states = Vec::<(Option<State>, [f64; 2])>::new();
        for pair in ticks.windows(2).filter(|it| track.setup.get(it[0]).is_some()) {
            let start = if pair[0] == 0 { 0.0 } else { self.time_of(pair[0]) };
            let (mood, end) = (track.mood_at(pair[0]), self.time_of(pair[1]));
            let state = (mood.condition != Condition::KnockedOut).then_some(mood.state);
            match states.last_mut() {
                Some((last, [_, until])) if *last == state && *until >= start => *until = end,
                _ => states.push((state, [start, end])),
            }
        }
        states.retain(|(_, [start, end])| start < end);
        states
    }

    fn near_misses_of(&self, key: Key, track: &GuardTrack) -> Vec<NearMiss> {
        let state = |tick: &Tick| track.mood_at(*tick).state;
        let is_told = |(_, it): &(Tick, Happening)| matches!(it, Happening::Change { guard, reason: Reason::Call | Reason::Order, .. } if *guard == key);
        let is_no_miss =
            |(tick, _): &(Tick, _)| match track.mood.starting_at(*tick).map(|it| it.state) {
                Some(State::Suspicious) => self.happenings(*tick, *tick).iter().any(is_told),
                _ => matches!(state(tick), State::Alert | State::Searching),
            };
        let rises = track.body.0.split(|(tick, row)| row[3] <= 0 && state(tick) == State::Unaware);
        let peaks = rises.filter(|rise| !rise.iter().any(is_no_miss)).filter_map(|rise| {
            let (tick, row) = rise.iter().rev().max_by_key(|(_, row)| row[3])?;
            let threshold = track.setup.get(*tick)?.tuning.0.awareness.suspicious_threshold;
            let miss = NearMiss { time: self.time_of(*tick), peak: unfix(row[3]) };
            (miss.peak >= NEAR * threshold).then_some(miss)
        });
        peaks.collect()
    }
}
