use godot::prelude::*;
use godot::register::info::PropertyInfo;
use wary_core::profile::Profile;

use super::parts::Parts;
use super::{reload, values};

/// All the numbers of one kind of enemy, which can be written as RON and applied to any guard.
///
/// The presets are `guard`, `veteran`, `civilian`, `horde`, `ambusher`, `screamer`, `stalker` and `camera`. A profile is copied into a guard's
/// properties, which remain the only home of its tuning.
///
/// A `.ron` file loads as one with `load()`. While a debug build runs, saving the file updates the guards that it was
/// applied to. Each value is also a property, such as `sensor/sight_range`.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct StealthProfile {
    base: Base<Resource>,
    profile: Profile,
    /// The whole profile as RON, which is how it is saved in a scene or a .tres file.
    #[var(get = to_ron, set = set_ron, usage_flags = [STORAGE])]
    ron: PhantomVar<GString>,
    /// Why the numbers are what they are.
    #[var(get, set, hint = MULTILINE_TEXT, usage_flags = [EDITOR])]
    notes: PhantomVar<GString>,
}

#[godot_api]
impl IResource for StealthProfile {
    fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
        values::list()
    }

    fn on_get(&self, property: StringName) -> Option<Variant> {
        values::get(&self.profile, &property.to_string())
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        values::set(&mut self.profile, &property.to_string(), &value).map(report).is_some()
    }

    fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
        values::get(&Profile::default(), &property.to_string())
    }
}

#[godot_api]
impl StealthProfile {
    /// A copy of a preset, named in any letter case. Null and an error if there is none of that name.
    #[func]
    fn preset(name: GString) -> Option<Gd<Self>> {
        report(Profile::preset(&name.to_string())).cloned().map(Self::of)
    }

    /// The names of the presets.
    #[func]
    fn get_preset_names() -> PackedStringArray {
        Profile::presets().map(GString::from).collect()
    }

    /// Reads a profile. Null and an error that gives the line and the fix if anything in `text` is wrong.
    #[func]
    fn from_ron(text: GString) -> Option<Gd<Self>> {
        report(Profile::from_ron(&text.to_string())).map(Self::of)
    }

    /// The tuning of `guard`: its first sensor, its awareness and its brain. Null and an error if it has none of them.
    #[func]
    fn capture(guard: Variant) -> Option<Gd<Self>> {
        report(Parts::of(&guard, "capture")).map(|parts| Self::of(parts.capture()))
    }

    /// Sets the properties of `guard`'s sensors, awareness and brain. Its faction, masks, model front, seed and
    /// `enabled` are left alone, unless the profile gives them other than their defaults.
    #[func]
    fn apply_to(&self, guard: Variant) {
        if let Some(parts) = report(Parts::of(&guard, "apply_to")) {
            parts.apply(&self.profile);
            if let Some(guard) = guard.object_id() {
                reload::follow(self.base().instance_id(), guard);
            }
        }
    }

    /// The audit's checks that it breaks on purpose: each check's name, with the reason.
    #[func]
    fn get_exemptions(&self) -> VarDictionary {
        self.profile
            .exempt
            .iter()
            .map(|(check, reason)| (check.word().to_variant(), reason.to_variant()))
            .collect()
    }

    /// The profile as RON: whatever differs from the `guard` preset.
    #[func]
    fn to_ron(&self) -> GString {
        GString::from(&self.profile.to_ron())
    }

    #[func]
    fn set_ron(&mut self, text: GString) {
        if let Some(profile) = report(Profile::from_ron(&text.to_string())) {
            self.profile = profile;
        }
    }

    #[func]
    fn get_notes(&self) -> GString {
        GString::from(&self.profile.notes)
    }

    #[func]
    fn set_notes(&mut self, notes: GString) {
        self.profile.notes = notes.to_string();
    }
}

impl StealthProfile {
    pub fn of(profile: Profile) -> Gd<Self> {
        Gd::from_init_fn(|base| Self {
            base,
            profile,
            ron: PhantomVar::default(),
            notes: PhantomVar::default(),
        })
    }

    pub fn profile(&self) -> &Profile {
        &self.profile
    }
}

fn report<T>(outcome: Result<T, impl std::fmt::Display>) -> Option<T> {
    crate::util::reported("StealthProfile", outcome)
}
