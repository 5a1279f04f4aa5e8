//! A body or an open door: something that alarms whoever finds it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::light::LightMeter;
use crate::{EvidenceId, Name, Place, Surroundings};

#[derive(Clone, Debug)]
pub struct Evidence {
    pub name: Name,
    pub place: Place,
    /// Whether its finder becomes Alert rather than Suspicious.
    pub alerts: bool,
    /// Its light level. Negative measures it.
    pub light_override: f32,
    pub(crate) state: EvidenceState,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct EvidenceState {
    pub active: bool,
    pub found_by: Vec<Name>,
    /// `None` while there is nothing to find.
    pub point: Option<Vec3>,
    light: LightMeter,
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

    /// Whether it is active stays the game's to say.
    pub(crate) fn restore(&mut self, saved: EvidenceState) {
        self.state = EvidenceState { active: self.state.active, ..saved };
    }

    pub(crate) fn follow(&mut self, id: EvidenceId, dt: f32, around: &mut impl Surroundings) {
        let stage = self.place.stage.filter(|_| self.state.active);
        self.state.point =
            stage.and_then(|_| around.evidence(id)).filter(|point| point.is_finite());
        if let (Some(stage), Some(point), true) =
            (stage, self.state.point, self.light_override < 0.0)
        {
            self.state.light.update(dt, || around.light(stage, self.place.body, &[point]));
        }
    }
}
