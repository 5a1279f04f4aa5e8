//! A body or an open door: something that alarms whoever finds it.

use glam::Vec3;

use crate::ids::{BrainId, Name, Place};
use crate::light::LightMeter;
use crate::surroundings::Surroundings;

/// Evidence may lie 5 cm into the floor, so it is looked for and lit this far above its point.
pub(crate) const CLEAR_OF_FLOOR: Vec3 = Vec3::new(0.0, 0.06, 0.0);

#[derive(Clone, Debug)]
pub struct Evidence {
    pub name: Name,
    pub place: Place,
    /// Whether its finder becomes Alert rather than Suspicious.
    pub alerts: bool,
    /// Its light level. Negative measures it.
    pub light_override: f32,
    pub(crate) state: EvidenceState,
    /// The knocked-out guard that it is.
    pub(crate) guard: Option<BrainId>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct EvidenceState {
    pub active: bool,
    /// The factions that have seen it.
    pub found_by: Vec<Name>,
    /// Those of them that saw it only with a sensor that has no guard behind it.
    pub not_yet_alarmed: Vec<Name>,
    /// The guards who have found it but have yet to call, each with its faction.
    pub unreported: Vec<(Name, BrainId)>,
    /// For how many more seconds it is falling, which catches the corner of an eye.
    pub falls_for: f32,
    /// `None` while there is nothing to find.
    pub point: Option<Vec3>,
    pub light: LightMeter,
}

impl Default for Evidence {
    fn default() -> Self {
        let state = EvidenceState { active: true, ..Default::default() };
        Self {
            name: Name::default(),
            place: Place::default(),
            alerts: true,
            light_override: -1.0,
            state,
            guard: None,
        }
    }
}

impl Evidence {
    pub fn is_active(&self) -> bool {
        self.state.active
    }

    /// Switching it off and on again re-arms it.
    pub fn set_active(&mut self, active: bool) {
        if active != self.state.active {
            self.state = EvidenceState { active, ..Default::default() };
        }
    }

    pub fn is_found_by(&self, faction: &str) -> bool {
        self.state.found_by.iter().any(|finder| finder == faction)
    }

    pub fn light_level(&self) -> f32 {
        if self.light_override < 0.0 { self.state.light.level() } else { self.light_override }
    }

    /// Whether it is still news to a sensor of `faction`. A lone sensor does not use up the alarm.
    pub(crate) fn is_news(&self, faction: &Name, to_guard: bool) -> bool {
        !self.is_found_by(faction) || to_guard && self.state.not_yet_alarmed.contains(faction)
    }

    /// Returns whether this is the first that the faction has seen of it.
    pub(crate) fn mark_seen(&mut self, faction: &Name, by_guard: bool) -> bool {
        let is_first = !self.is_found_by(faction);
        if is_first {
            self.state.found_by.push(faction.clone());
        }
        self.state.not_yet_alarmed.retain(|other| other != faction);
        if !by_guard {
            self.state.not_yet_alarmed.push(faction.clone());
        }
        is_first
    }

    /// Reads its position, which `locate` gives, and its light for one tick.
    pub(crate) fn update<S: Surroundings>(
        &mut self,
        dt: f32,
        around: &mut S,
        locate: impl FnOnce(&mut S) -> Option<Vec3>,
    ) {
        self.state.point = None;
        self.state.falls_for = (self.state.falls_for - dt).max(0.0);
        let (Some(space), true) = (self.place.stage, self.state.active) else { return };
        self.state.point = locate(around).filter(|point| point.is_finite());
        if let Some(point) = self.state.point
            && self.light_override < 0.0
        {
            self.state
                .light
                .update(dt, || around.light(space, self.place.body, &[point + CLEAR_OF_FLOOR]));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_sensor_reports_it_once_and_leaves_it_for_one_guard() {
        let (mut evidence, faction) = (Evidence::default(), Name::from("police"));
        assert!(evidence.mark_seen(&faction, false));
        assert!(!evidence.is_news(&faction, false) && evidence.is_news(&faction, true));
        assert!(!evidence.mark_seen(&faction, true));
        assert!(!evidence.is_news(&faction, true) && evidence.is_news(&"army".into(), false));
    }
}
