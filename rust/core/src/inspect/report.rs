//! What a running game tells a debugger about its guards.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::sight::explain;
use crate::awareness::Awareness;
use crate::ids::BrainId;
use crate::log::Kind;
use crate::sight::Explanation;
use crate::simulation::{Simulation, Store};
use crate::state::State;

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

pub(crate) fn sample(sim: &Simulation, id: BrainId) -> Option<Sample> {
    let awareness = sim.store.awareness_of(id).map_or(0.0, Awareness::highest);
    Some(Sample { time: sim.shared.time, state: sim.store.brain(id)?.state(), awareness })
}

pub(crate) fn summary(sim: &Simulation, id: BrainId, path: String) -> Option<Summary> {
    let Sample { state, awareness, .. } = sample(sim, id)?;
    Some(Summary { path, name: sim.store.brain(id)?.name.to_string(), state, awareness })
}

pub(crate) fn detail(sim: &Simulation, id: BrainId, path: String) -> Option<Detail> {
    let (brain, awareness) = (sim.store.brain(id)?, sim.store.awareness_of(id));
    Some(Detail {
        summary: summary(sim, id, path)?,
        explanations: explanations(&sim.store, id),
        cause: brain.cause().map(ToString::to_string),
        suspicious_threshold: awareness.map_or(0.0, |it| it.tuning.suspicious_threshold),
        time: sim.shared.time,
        log: brain.log.lines().map(|(kind, text)| Line { kind, text }).collect(),
        ..Detail::default()
    })
}

/// Each target is explained by a sensor that sees it, or else by the first.
fn explanations(store: &Store, guard: BrainId) -> Vec<(String, String)> {
    let sensors = store.awareness_of(guard).map_or(&[][..], Awareness::sensors);
    let mut looks = Vec::new();
    for (id, target) in store.targets.iter().filter(|(_, it)| it.place.stage.is_some()) {
        let seer = sensors.iter().find(|sensor| store.sensors[**sensor].can_see(id));
        let Some(&sensor) = seer.or(sensors.first()) else { break };
        let explanation = explain(store, sensor, id);
        let rank = match &explanation {
            Explanation::Looked { sighting, .. } => (!sighting.is_seen(), sighting.distance),
            _ => (true, f32::MAX),
        };
        looks.push((rank, &target.name, explanation));
    }
    looks.sort_by(|(a, ..), (b, ..)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let explained = looks.into_iter().take(MOST_EXPLAINED);
    explained.map(|(_, name, explanation)| (name.to_string(), explanation.to_string())).collect()
}
