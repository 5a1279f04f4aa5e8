//! What a save holds of sensors, meters, targets and evidence.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::record::record;
use super::roster::Renaming;
use crate::awareness::{Awareness, FULL, Memory, Track, View};
use crate::event::Event;
use crate::evidence::EvidenceState;
use crate::hearing::Noise;
use crate::ids::{Name, SensorId, SpaceId, TargetId};
use crate::light::{LightMeter, MEASURE_INTERVAL};
use crate::sensor::Sensor;
use crate::sight::Sighting;
use crate::space::Pose;
use crate::target::{Gait, GaitMeter, TargetState};
use crate::time::Time;

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct SavedSensor {
    senses: Senses,
    pub looked_at_tick: u64,
    pub stage: Option<SpaceId>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Senses {
    looks: Option<Interval>,
    /// This is no longer read, but version 0.1.0 needs it.
    is_alone: bool,
    eye: Option<Pose>,
    seen: Vec<TargetId>,
    sightings: Vec<(TargetId, Sighting)>,
    detours: Vec<Noise>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Interval {
    until_beat: f64,
}

impl SavedSensor {
    pub fn of(sensor: &Sensor, now: Time) -> Self {
        let state = &sensor.state;
        let senses = Senses {
            looks: state.next_look.map(|next| Interval { until_beat: next.seconds_since(now) }),
            is_alone: false,
            eye: state.eye,
            seen: state.seen.to_vec(),
            sightings: state.sightings.to_vec(),
            detours: state.detours.clone(),
        };
        Self { senses, looked_at_tick: sensor.looked_at_tick, stage: sensor.place.stage }
    }

    pub fn restore(
        self,
        id: SensorId,
        sensor: &mut Sensor,
        now: Time,
        names: &mut Renaming,
        events: &mut Vec<Event>,
    ) {
        let (saved, state) = (self.senses, &mut sensor.state);
        state.next_look = saved.looks.map(|looks| now.plus(looks.until_beat));
        state.eye = saved.eye;
        state.detours = saved.detours.into_iter().filter_map(|it| names.noise(it)).collect();
        let sightings = saved.sightings.into_iter();
        state.sightings =
            sightings.filter_map(|(target, it)| Some((names.present(target)?, it))).collect();
        state.note_who_is_seen(id, events);
        // This puts them back in the order in which they came into sight.
        state.seen.sort_by_key(|target| {
            saved.seen.iter().position(|it| names.present(*it) == Some(*target))
        });
    }
}

record!(SavedTrack of Track {
    target: Option<TargetId>,
    value: f32,
    memory: Option<Memory>,
    view: Option<View>,
    rate: f32,
    raised: f32,
    raising_time: f32,
});

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct SavedMeters {
    tracks: Vec<SavedTrack>,
    hunted: Option<TargetId>,
    announced: f32,
}

impl SavedMeters {
    pub fn of(awareness: &Awareness) -> Self {
        let tracks = awareness.tracks.iter().cloned().map(Into::into).collect();
        Self { tracks, hunted: awareness.hunted, announced: awareness.announced }
    }

    /// Whether its numbers are such as play could have left.
    pub fn is_sound(&self) -> bool {
        self.tracks.iter().all(|it| {
            (0.0..=FULL).contains(&it.value)
                && [it.rate, it.raised, it.raising_time]
                    .iter()
                    .all(|it| (0.0..f32::MAX).contains(it))
                && it.view.is_none_or(|view| view.fill_rate >= 0.0)
        })
    }

    pub fn restore(self, awareness: &mut Awareness, names: &mut Renaming, events: &mut Vec<Event>) {
        let tracks = self.tracks.into_iter();
        awareness.tracks =
            tracks.map(|it| Track { target: names.maybe(it.target), ..it.into() }).collect();
        awareness.hunted = names.maybe(self.hunted);
        awareness.muted_for = 0.0;
        awareness.announce(events);
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
struct SavedLight {
    levels: Option<[f32; 4]>,
    source: Option<Name>,
    measurements: Interval,
}

impl SavedLight {
    fn of(meter: &LightMeter) -> Self {
        let measurements = Interval { until_beat: meter.until_measurement.into() };
        Self { levels: meter.levels, source: meter.source.clone(), measurements }
    }

    fn restore(self) -> LightMeter {
        let until_measurement = (self.measurements.until_beat as f32).min(MEASURE_INTERVAL);
        LightMeter { levels: self.levels, source: self.source, until_measurement }
    }
}

record!(SavedGait of GaitMeter { gait: Gait, latest: Gait, until_drop: f32, gap: f32 });

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct SavedTarget {
    feet: Option<Vec3>,
    collider_height: Option<f32>,
    gait: SavedGait,
    light: SavedLight,
    since_step: f32,
}

impl SavedTarget {
    pub fn of(state: &TargetState) -> Self {
        let TargetState { feet, collider_height, gait, ref light, since_step } = *state;
        Self { feet, collider_height, gait: gait.into(), light: SavedLight::of(light), since_step }
    }

    pub fn restore(self) -> TargetState {
        let Self { feet, collider_height, gait, light, since_step } = self;
        TargetState { feet, collider_height, gait: gait.into(), light: light.restore(), since_step }
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct SavedEvidence {
    active: bool,
    found_by: Vec<Name>,
    #[serde(default)]
    not_yet_alarmed: Vec<Name>,
    point: Option<Vec3>,
    light: SavedLight,
}

impl SavedEvidence {
    pub fn of(state: &EvidenceState) -> Self {
        let EvidenceState { active, found_by, not_yet_alarmed, point, light } = state.clone();
        Self { active, found_by, not_yet_alarmed, point, light: SavedLight::of(&light) }
    }

    /// Whether it is `active` stays the game's to say.
    pub fn restore(self, active: bool) -> EvidenceState {
        let Self { found_by, not_yet_alarmed, point, light, .. } = self;
        EvidenceState { active, found_by, not_yet_alarmed, point, light: light.restore() }
    }
}
