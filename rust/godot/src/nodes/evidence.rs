#[twin]
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use wary_core::evidence::Evidence;
use wary_core::tuning::{Limits, Scale};
use wary_core::{Command, EvidenceId};
use wary_twin::twin;

use crate::runtime::Member;
use crate::util::{checked_number, hint_for};

const LIGHT_OVERRIDE: Limits = Limits::NumberOrNegative(Scale::SHARE);

/// A body, an open door: something that alarms the first guard of each faction to see it.
///
/// It is seen as a standing, walking target would be, at this one point. Finding it says nothing about where the player is.
#[twin]
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct StealthEvidence {
    base: Base<Node3D>,
    member: Member<EvidenceId>,
    /// Only active evidence is found. Switching it off and on again re-arms it for every faction.
    #[export]
    #[var(set)]
    #[init(val = true)]
    active: bool,
    /// When on, its finder becomes Alert. When off, its finder becomes Suspicious and walks over.
    #[export]
    #[var(set)]
    #[init(val = true)]
    causes_alert: bool,
    /// Its light level, from 0 (dark) to 1. Negative measures it from the scene's lights.
    #[export]
    #[var(set, hint = RANGE, hint_string = hint_for(LIGHT_OVERRIDE).as_str())]
    #[init(val = -1.0)]
    light_override: f64,
}

#[twin]
#[godot_api]
impl INode3D for StealthEvidence {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE && self.member.join(self.to_gd().upcast()) {
            self.configure();
        }
        self.member.notified(what.into());
    }
}

#[twin]
#[godot_api]
impl StealthEvidence {
    /// A sensor of this faction has seen it. That happens once for each faction, until it is re-armed.
    #[signal]
    fn found(faction: StringName);

    /// Whether a faction has found it since it was last armed.
    #[func]
    fn is_found_by(&self, faction: StringName) -> bool {
        self.read(|evidence| evidence.is_found_by(&faction.to_string()))
    }

    /// How lit it is, from 0 to 1. It is measured only while it is active.
    #[func]
    fn get_light_level(&self) -> f32 {
        self.read(Evidence::light_level)
    }

    #[func]
    fn set_active(&mut self, active: bool) {
        self.active = active;
        self.configure();
    }

    #[func]
    fn set_causes_alert(&mut self, causes_alert: bool) {
        self.causes_alert = causes_alert;
        self.configure();
    }

    #[func]
    fn set_light_override(&mut self, level: f64) {
        let checked = checked_number(&self.base(), "light_override", LIGHT_OVERRIDE, level);
        self.light_override = checked.unwrap_or(self.light_override);
        self.configure();
    }
}

#[twin]
impl StealthEvidence {
    /// Evidence that is off until its door switches it on, and that makes its finder Suspicious.
    pub(super) fn of_door() -> Gd<Self> {
        let mut evidence = Self::new_alloc();
        evidence.bind_mut().active = false;
        evidence.bind_mut().causes_alert = false;
        evidence
    }

    pub(super) fn id(&self) -> Option<EvidenceId> {
        self.member.id()
    }

    fn read<R: Default>(&self, question: impl FnOnce(&Evidence) -> R) -> R {
        self.member
            .ask(|runtime, id| runtime.world().evidence(id).map(question))
            .unwrap_or_default()
    }

    fn configure(&self) {
        let (active, alerts, light_override) =
            (self.active, self.causes_alert, self.light_override as f32);
        self.member.send(move |runtime, id| {
            runtime.apply(Command::TuneEvidence { id, active, alerts, light_override })
        });
    }
}
