//! The numbers to try on a recording, and which of them it can answer for.

use super::sights::{REACH, longest};
use super::tracks::{GuardTrack, Recording};
use crate::profile::{Profile, applied};
use crate::state::State;
use crate::tuning::{
    AwarenessTuning, BrainTuning, Relevance, SensorTuning, Tuning, TuningError, Value,
};
use crate::wording::Plain;

const OTHER_RAYS: &str = "it holds only the rays that were cast, at the looks that were taken";
const OTHER_NOISES: &str = "it holds what was heard, and no walls";
const OTHER_PATROLS: &str = "the guard would have walked or turned differently from the start";
/// The brain's numbers that decide only when its state changes.
const TIMINGS: [&str; 10] = [
    "calm_time",
    "startles",
    "lose_sight_time",
    "alert_radius",
    "call_delay",
    "call_interval",
    "calls_without_sight",
    "caution_time",
    "caution_range",
    "caution_fill",
];

/// The default changes nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Numbers {
    /// It takes the place of each guard's own.
    pub profile: Option<Profile>,
    /// Tunables by name, which are set after that.
    pub values: Vec<(String, Value)>,
    /// The name or the path of the one guard that gets them.
    pub guard: Option<String>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum WhatIfError {
    #[error(
        "the recording cannot answer for {name} of {guard}: {why}. Change other numbers or other guards, or record a new play"
    )]
    Refused { name: &'static str, guard: String, why: String },
    #[error(transparent)]
    Tuning(#[from] TuningError),
    #[error("the recording is too long for so many guards: record a shorter length")]
    TooLong,
}

impl Numbers {
    /// The tunables of a sensor, an awareness and a brain.
    fn names() -> impl Iterator<Item = &'static str> {
        let sensor = SensorTuning::FIELDS.iter().map(|it| it.name);
        let awareness = AwarenessTuning::FIELDS.iter().map(|it| it.name);
        sensor.chain(awareness).chain(BrainTuning::FIELDS.iter().map(|it| it.name))
    }

    fn are_for(&self, guard: &GuardTrack) -> bool {
        let is_named = |name: &str| guard.path == name || guard.path.ends_with(&format!("/{name}"));
        self.guard.as_deref().is_none_or(is_named)
    }

    /// What one of a `guard`'s tunings would be.
    pub(super) fn retune(&self, guard: &GuardTrack, old: &Profile) -> Result<Profile, TuningError> {
        let mut new = old.clone();
        if !self.are_for(guard) {
            return Ok(new);
        }
        if let Some(profile) = &self.profile {
            new.sensor = applied(&profile.sensor, &old.sensor);
            new.awareness = applied(&profile.awareness, &old.awareness);
            new.brain = applied(&profile.brain, &old.brain);
        }
        for (name, value) in &self.values {
            let value = || value.clone();
            (SensorTuning::field(name).map(|it| it.set(&mut new.sensor, value())))
                .or_else(|_| {
                    AwarenessTuning::field(name).map(|it| it.set(&mut new.awareness, value()))
                })
                .or_else(|_| BrainTuning::field(name).map(|it| it.set(&mut new.brain, value())))
                .map_err(|_| TuningError::unknown(name, Self::names()))??;
        }
        Ok(new)
    }

    pub(super) fn check(&self, recording: &Recording) -> Result<(), WhatIfError> {
        let guards = || recording.guards.values();
        if let Some(name) = self.guard.as_ref().filter(|_| !guards().any(|it| self.are_for(it))) {
            return Err(TuningError::unknown(name, guards().map(GuardTrack::name)).into());
        }
        for guard in guards() {
            let refuse =
                |(name, why)| WhatIfError::Refused { name, guard: guard.name().into(), why };
            let mut mind = None;
            for old in guard.setup.values().map(|it| &*it.tuning.0) {
                let new = self.retune(guard, old)?.brain;
                let moves = changes(&old.brain, &new).find(|it| moves_in(it, &new, State::Unaware));
                if let Some(name) = moves.filter(|_| !guard.is_fixed) {
                    return Err(refuse((name, OTHER_PATROLS.into())));
                }
                mind = Some([old.brain.clone(), new]);
            }
            let Some([old_brain, new_brain]) = &mind else { continue };
            for old in guard.sensors.values().flat_map(|it| it.setup.values()) {
                let (old, new) = (&old.tuning.0, self.retune(guard, &old.tuning.0)?);
                check_senses([(&old.sensor, old_brain), (&new.sensor, new_brain)])
                    .map_err(refuse)?;
            }
        }
        Ok(())
    }
}

/// The tunables that differ, and have an effect.
pub(super) fn changes<'a, T: Tuning + Relevance>(
    old: &'a T,
    new: &'a T,
) -> impl Iterator<Item = &'static str> + 'a {
    let changed = T::FIELDS.iter().filter(|it| new.applies(it.name) && it.get(old) != it.get(new));
    changed.map(|it| it.name)
}

/// Whether a tunable has a say in where a guard goes in this state.
pub(super) fn moves_in(name: &str, tuning: &BrainTuning, state: State) -> bool {
    match name {
        "idle_behavior" | "waypoint_pause" | "wander_radius" | "sweep_angle" | "sweep_time"
        | "stuck_time" | "random_seed" | "enabled" => true,
        "target_reaction" | "target_choice" | "switch_margin" | "strike_range"
        | "strike_interval" | "wait_distance" | "ambush_radius" => state == State::Alert,
        // A civilian's calls are alarms, which are replayed as they were raised.
        _ if TIMINGS.contains(&name) => state == State::Alert && tuning.is_civilian(),
        _ => state != State::Unaware,
    }
}

fn check_senses(
    [(old, old_brain), (new, new_brain)]: [(&SensorTuning, &BrainTuning); 2],
) -> Result<(), (&'static str, String)> {
    for name in changes(old, new) {
        let why = match name {
            "hearing_mask" | "hearing_radius" | "wall_muffling" => OTHER_NOISES,
            "hearing_enabled" if new.hearing_enabled => OTHER_NOISES,
            "sight_enabled" if new.sight_enabled => OTHER_RAYS,
            "enabled"
            | "faction"
            | "use_model_front"
            | "sight_mask"
            | "low_cover_mask"
            | "blocked_by_characters"
            | "sense_interval" => OTHER_RAYS,
            _ => continue,
        };
        return Err((name, why.into()));
    }
    let (recorded, wanted) = (REACH * longest(old, old_brain, 1.0), longest(new, new_brain, 1.0));
    if !new.sight_enabled || wanted <= recorded * 1.001 {
        return Ok(());
    }
    let alone = |name: &&str| {
        let mut tuning = old.clone();
        SensorTuning::field(name).iter().for_each(|it| it.copy(new, &mut tuning));
        longest(&tuning, old_brain, 1.0)
    };
    let name = changes(old, new).max_by(|a, b| alone(a).total_cmp(&alone(b)));
    let name = name.filter(|it| alone(it) > recorded / REACH).unwrap_or("caution_range");
    let times = Plain(wanted / recorded * REACH);
    Err((name, format!("a range can grow to {REACH} times what it was, and this is {times} times")))
}
