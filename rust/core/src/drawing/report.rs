//! What a running game tells a debugger about its guards.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::brain::State;
use crate::log::Kind;
use crate::{BrainId, World};

/// How far back a timeline goes.
pub const TIMELINE_SECONDS: f64 = 60.0;
/// A meter that is moving is sampled this often.
const SAMPLE_INTERVAL: f64 = 0.1;
/// A sentence each for more targets than this would bury the log.
const MOST_EXPLAINED: usize = 4;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub guards: Vec<Summary>,
    /// The one guard that was asked about, if it is still in the game.
    pub chosen: Option<Detail>,
}

impl Report {
    pub fn to_text(&self) -> String {
        ron::to_string(self).unwrap_or_default()
    }

    pub fn from_text(text: &str) -> Option<Self> {
        ron::from_str(text).ok()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// What tells it from the others, in this run and the next.
    pub path: String,
    pub name: String,
    pub state: State,
    pub awareness: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    pub summary: Summary,
    /// Each target's name, and why it is seen or not. Those that are seen come first.
    pub explanations: Vec<(String, String)>,
    /// Its last change of state, and what caused it.
    pub cause: Option<String>,
    pub suspicious_threshold: f32,
    /// The time of the report, on the clock of the log and the timeline.
    pub time: f64,
    pub timeline: Timeline,
    pub blackboard: Vec<(String, String)>,
    pub log: Vec<Line>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub kind: Kind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub time: f64,
    pub state: State,
    pub awareness: f32,
}

/// A guard's meter and state over the last minute. Each sample holds until the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timeline(VecDeque<Sample>);

impl Timeline {
    pub fn record(&mut self, sample: Sample) {
        // Loading a saved game may turn the clock back.
        if self.0.back().is_some_and(|last| last.time > sample.time) {
            self.0.clear();
        }
        let is_news = self.0.back().is_none_or(|last| {
            last.state != sample.state
                || last.awareness != sample.awareness && sample.time - last.time >= SAMPLE_INTERVAL
        });
        if is_news {
            self.0.push_back(sample);
        }
        while self.0.get(1).is_some_and(|next| next.time < sample.time - TIMELINE_SECONDS) {
            self.0.pop_front();
        }
    }

    /// Each sample, with the time until which it held.
    pub fn spans(&self, now: f64) -> impl Iterator<Item = (Sample, f64)> {
        let ends = self.0.iter().skip(1).map(|next| next.time).chain([now]);
        self.0.iter().copied().zip(ends)
    }
}

impl World {
    pub fn sample(&self, id: BrainId) -> Option<Sample> {
        let brain = self.brain(id)?;
        let awareness = brain.awareness().and_then(|id| self.awareness(id));
        let awareness = awareness.map_or(0.0, |it| it.highest());
        Some(Sample { time: self.time(), state: brain.state(), awareness })
    }

    pub fn summary(&self, id: BrainId, path: String) -> Option<Summary> {
        let Sample { state, awareness, .. } = self.sample(id)?;
        Some(Summary { path, name: self.brain(id)?.name.to_string(), state, awareness })
    }

    /// All but the timeline and the blackboard, which the caller keeps.
    pub fn detail(&self, id: BrainId, path: String) -> Option<Detail> {
        let brain = self.brain(id)?;
        let awareness = brain.awareness().and_then(|id| self.awareness(id));
        let line =
            |entry: &crate::log::Entry| Line { kind: entry.note.kind(), text: entry.to_string() };
        Some(Detail {
            summary: self.summary(id, path)?,
            explanations: self.explanations(id),
            cause: brain.cause().map(ToString::to_string),
            suspicious_threshold: awareness.map_or(0.0, |it| it.tuning.suspicious_threshold),
            time: self.time(),
            log: brain.log.entries().iter().map(line).collect(),
            ..Detail::default()
        })
    }

    /// Each target is explained by a sensor that sees it, or else by the first.
    fn explanations(&self, id: BrainId) -> Vec<(String, String)> {
        let awareness = self.brain(id).and_then(|brain| self.awareness(brain.awareness()?));
        let sensors = awareness.map_or(&[][..], |it| it.sensors());
        let mut looks: Vec<_> = self
            .targets()
            .filter(|(_, target)| target.place.stage.is_some())
            .filter_map(|(id, target)| {
                let sees = |sensor: &&_| self.sensor(**sensor).is_some_and(|it| it.can_see(id));
                let sensor = *sensors.iter().find(sees).or(sensors.first())?;
                let look = self.sensor(sensor)?.sighting(id);
                let rank = look.map_or((true, f32::MAX), |it| (!it.is_seen(), it.distance));
                Some((rank, &target.name, sensor, id))
            })
            .collect();
        looks.sort_by(|(a, ..), (b, ..)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let explained = looks.into_iter().take(MOST_EXPLAINED);
        explained
            .map(|(_, name, sensor, id)| (name.to_string(), self.explain(sensor, id).to_string()))
            .collect()
    }
}
