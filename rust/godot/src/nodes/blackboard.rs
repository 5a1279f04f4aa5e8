use std::cell::RefCell;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use wary_core::{FACTION_FACTS, Fact, GUARD_FACTS, Name, PartId};

use crate::runtime;
use crate::util::{is_2d, require_main_thread, shared_callable, to_variant};

thread_local! {
    /// What the game has put on each faction's blackboard.
    static FACTIONS: RefCell<FxHashMap<Name, VarDictionary>> = RefCell::default();
}

pub fn forget_factions() {
    FACTIONS.take();
}

enum Owner {
    Guard(InstanceId),
    Faction(Name),
}

/// What a guard or a faction knows, by name, for behaviour trees and scripts. Get one from a [StealthBrain].
///
/// Wary's own values are always current and cannot be set. A guard's are `state`, `awareness`, `target`, `sees_target`,
/// `detection_range`, `light_factor`, `posture_factor`, `gait_factor`, `last_known_position` and `destination`. A faction's are
/// `state`, `awareness`, `target`, `last_known_position`, `guard_count` and `alert_count`. Any other key is the game's.
/// Keys also work as properties: `board.state`, `board["alarm_raised"] = true`.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct StealthBlackboard {
    owner: Owner,
    entries: VarDictionary,
    /// It was asked for by a 2D brain, and so gives points in pixels.
    is_2d: bool,
}

#[godot_api]
impl IRefCounted for StealthBlackboard {
    fn on_get(&self, key: StringName) -> Option<Variant> {
        self.lookup(&key).or_else(|| self.is_fact(&key).then(Variant::nil))
    }

    fn on_set(&mut self, key: StringName, value: Variant) -> bool {
        let is_godots = key == "script" || key.begins_with("metadata/");
        if !is_godots {
            // The board is bound for writing here, and an old value may read it as it is freed.
            if let Some(old) = self
                .entries
                .get(&key)
                .filter(|old| old.get_type().ord() >= VariantType::OBJECT.ord())
            {
                shared_callable("wary_release", |_| ()).call_deferred(&[old]);
            }
            self.set_value(key, value);
        }
        !is_godots
    }
}

#[godot_api]
impl StealthBlackboard {
    /// The value under `key`, or null while there is none.
    #[func]
    fn get_value(&self, key: StringName) -> Variant {
        self.lookup(&key).unwrap_or_default()
    }

    /// Stores a value of the game's own.
    #[func]
    fn set_value(&self, key: StringName, value: Variant) {
        if self.may_change(&key) {
            self.entries.clone().set(&key, &value);
        }
    }

    /// Whether there is a value under `key` now. For `destination`, that is whether the guard has one.
    #[func]
    fn has_value(&self, key: StringName) -> bool {
        self.lookup(&key).is_some()
    }

    /// Removes a value of the game's own.
    #[func]
    fn erase_value(&self, key: StringName) {
        if self.may_change(&key) {
            self.entries.clone().remove(&key);
        }
    }

    /// Removes all the game's own values. A faction's last until this is called, across changes of scene.
    #[func]
    fn clear(&self) {
        self.entries.clone().clear();
    }

    /// A copy of everything on it now. What the guard does not know is null.
    #[func]
    pub fn to_dictionary(&self) -> VarDictionary {
        let mut all = VarDictionary::new();
        if !require_main_thread() {
            return all;
        }
        for key in self.facts().iter().map(|key| StringName::from(*key)) {
            all.set(&key, &self.get_value(key.clone()));
        }
        all.extend_dictionary(&self.entries, false);
        all
    }
}

impl StealthBlackboard {
    pub fn of_guard(asker: &Node, brain: InstanceId, entries: VarDictionary) -> Gd<Self> {
        Gd::from_object(Self { owner: Owner::Guard(brain), entries, is_2d: is_2d(asker) })
    }

    /// Call it on the main thread, where the values are kept.
    pub fn of_faction(asker: &Node, faction: Name) -> Gd<Self> {
        let entries = FACTIONS
            .with_borrow_mut(|factions| factions.entry(faction.clone()).or_default().clone());
        Gd::from_object(Self { owner: Owner::Faction(faction), entries, is_2d: is_2d(asker) })
    }

    fn facts(&self) -> &'static [&'static str] {
        match self.owner {
            Owner::Guard(_) => &GUARD_FACTS,
            Owner::Faction(_) => &FACTION_FACTS,
        }
    }

    fn is_fact(&self, key: &StringName) -> bool {
        self.facts().contains(&key.to_string().as_str())
    }

    fn may_change(&self, key: &StringName) -> bool {
        if self.is_fact(key) {
            godot_error!(
                "StealthBlackboard: '{key}' is kept by Wary and cannot be changed: use another key."
            );
        }
        !self.is_fact(key)
    }

    fn lookup(&self, key: &StringName) -> Option<Variant> {
        if !self.is_fact(key) {
            return self.entries.get(key);
        }
        runtime::with(|runtime| {
            let fact = match &self.owner {
                Owner::Guard(brain) => match runtime.registry().of_node(*brain)? {
                    PartId::Brain(id) => runtime.world().guard_fact(id, &key.to_string()),
                    _ => None,
                },
                Owner::Faction(faction) => runtime.world().faction_fact(faction, &key.to_string()),
            };
            Some(match fact? {
                Fact::Whole(whole) => whole.to_variant(),
                Fact::Number(number) => number.to_variant(),
                Fact::Flag(flag) => flag.to_variant(),
                Fact::Point(point) => to_variant(point, self.is_2d),
                Fact::Target(target) => {
                    runtime.registry().target_node::<Node>(target)?.to_variant()
                }
            })
        })?
    }
}
