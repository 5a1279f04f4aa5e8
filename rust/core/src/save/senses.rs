//! What a save holds of sensors, meters, targets and evidence.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::record::record;
use super::roster::Renaming;
use crate::awareness::{Awareness, FULL, Memory, Track, View};
use crate::event::Event;
use crate::evidence::EvidenceState;
use crate::hearing::Noise;
use crate::ids::{BrainId, Name, SensorId, SpaceId, TargetId};
use crate::light::{LightMeter, MEASURE_INTERVAL};
use crate::recognition::Recognition;
use crate::sensor::{Detour, Sensor};
use crate::sight::Sighting;
use crate::space::Pose;
use crate::target::{Flight, Gait, GaitMeter, TargetState};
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
    /// The seconds for which each of `detours` has waited.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    detour_ages: Vec<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    attackers: Vec<TargetId>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unmasked: Vec<TargetId>,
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
            detours: state.detours.iter().map(|it| it.noise.clone()).collect(),
            detour_ages: state.detours.iter().map(|it| now.seconds_since(it.made_at)).collect(),
            attackers: sensor.known.attackers.clone(),
            unmasked: sensor.known.unmasked.clone(),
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
        let ages = saved.detour_ages.into_iter().chain(std::iter::repeat(0.0));
        let detour = |(noise, age): (Noise, f64)| {
            Some(Detour { noise: names.noise(noise)?, made_at: now.plus(-age) })
        };
        state.detours = saved.detours.into_iter().zip(ages).filter_map(detour).collect();
        let [attackers, unmasked] = [saved.attackers, saved.unmasked]
            .map(|ids| ids.into_iter().filter_map(|id| names.present(id)).collect());
        sensor.known = Recognition { attackers, unmasked };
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
    #[serde(default)] heading: Vec3,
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

record!(SavedGait of GaitMeter { gait: Gait, latest: Gait, until_drop: f32, gap: f32, #[serde(default)] moves_in_ticks: bool });
record!(SavedFlight of Flight { is_airborne: bool, fall_speed: f32, level_for: f32 });

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct SavedTarget {
    feet: Option<Vec3>,
    collider_height: Option<f32>,
    gait: SavedGait,
    light: SavedLight,
    since_step: f32,
    #[serde(default)]
    flight: Option<SavedFlight>,
    #[serde(default)]
    worn: Option<Name>,
}

impl SavedTarget {
    pub fn of(state: &TargetState) -> Self {
        let TargetState {
            feet,
            collider_height,
            gait,
            ref light,
            since_step,
            flight,
            ref worn,
            build: _,
            torches: _,
        } = *state;
        let (gait, light, flight) = (gait.into(), SavedLight::of(light), Some(flight.into()));
        Self { feet, collider_height, gait, light, since_step, flight, worn: worn.clone() }
    }

    /// The build and the torches are read from the game, so it keeps those that it has `now`.
    pub fn restore(self, now: TargetState) -> TargetState {
        let Self { feet, collider_height, gait, light, since_step, flight, worn } = self;
        let (gait, light, flight) =
            (gait.into(), light.restore(), flight.map(Into::into).unwrap_or_default());
        TargetState { feet, collider_height, gait, light, since_step, flight, worn, ..now }
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct SavedEvidence {
    active: bool,
    found_by: Vec<Name>,
    #[serde(default)]
    not_yet_alarmed: Vec<Name>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unreported: Vec<(Name, BrainId)>,
    #[serde(default)]
    falls_for: f32,
    point: Option<Vec3>,
    light: SavedLight,
}

impl SavedEvidence {
    pub fn of(state: &EvidenceState) -> Self {
        let EvidenceState {
            active,
            found_by,
            not_yet_alarmed,
            unreported,
            falls_for,
            point,
            light,
        } = state.clone();
        Self {
            active,
            found_by,
            not_yet_alarmed,
            unreported,
            falls_for,
            point,
            light: SavedLight::of(&light),
        }
    }

    /// Whether it is `active` stays the game's to say.
    pub fn restore(self, active: bool, names: &Renaming) -> EvidenceState {
        let Self { found_by, not_yet_alarmed, unreported, falls_for, point, light, .. } = self;
        // A finder that is no longer in the game has been silenced.
        let rename = |(faction, id)| (faction, names.brains.get(&id).copied().unwrap_or_default());
        let unreported = unreported.into_iter().map(rename).collect();
        EvidenceState {
            active,
            found_by,
            not_yet_alarmed,
            unreported,
            falls_for,
            point,
            light: light.restore(),
        }
    }
}
