use godot::prelude::*;
use godot::register::info::PropertyInfo;
use wary_core::profile::{Profile, applied};
use wary_core::tuning::Tuning;

use super::{AwarenessComponent, PerceptionSensor, StealthBrain, child_of, sensors_of};
use crate::arguments::{self, describe};
use crate::lab::{profile_values, reload};
use crate::properties::Tuned;

/// All the numbers of one kind of enemy, which can be written as RON and applied to any guard.
///
/// The presets are `guard`, `horde`, `ambusher`, `screamer`, `stalker` and `camera`. A profile is copied into a guard's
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
        profile_values::list()
    }

    fn on_get(&self, property: StringName) -> Option<Variant> {
        profile_values::get(&self.profile, &property.to_string())
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        profile_values::set(&mut self.profile, &property.to_string(), &value).map(report).is_some()
    }

    fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
        profile_values::get(&Profile::default(), &property.to_string())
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
        Profile::preset_names().into_iter().map(GString::from).collect()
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
            guard
                .object_id()
                .into_iter()
                .for_each(|it| reload::follow(self.base().instance_id(), it));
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

    pub fn replace(&mut self, profile: Profile) {
        self.profile = profile;
    }
}

fn report<T>(outcome: Result<T, impl std::fmt::Display>) -> Option<T> {
    outcome.map_err(|problem| godot_error!("StealthProfile: {problem}.")).ok()
}

/// The nodes that hold one guard's tuning.
pub struct Parts {
    pub sensors: Vec<Gd<PerceptionSensor>>,
    pub awareness: Option<Gd<AwarenessComponent>>,
    pub brain: Option<Gd<StealthBrain>>,
}

impl Parts {
    pub fn below(guard: &Gd<Node>) -> Self {
        Self { sensors: sensors_of(guard), awareness: child_of(guard), brain: child_of(guard) }
    }

    pub fn of(guard: &Variant, method: &str) -> Result<Self, String> {
        let guard = arguments::node(guard, method)?
            .ok_or_else(|| format!("{method}() was given no guard: pass the enemy's node"))?;
        let parts = Self::below(&guard);
        if parts.sensors.is_empty() && parts.awareness.is_none() && parts.brain.is_none() {
            let guard = describe(&guard);
            return Err(format!(
                "{method}() found no sensor, awareness or brain below {guard}: pass the node that they are under"
            ));
        }
        Ok(parts)
    }

    pub fn capture(&self) -> Profile {
        Profile::capture(
            &tuning_of(self.sensors.first()),
            &tuning_of(self.awareness.as_ref()),
            &tuning_of(self.brain.as_ref()),
        )
    }

    pub fn apply(self, profile: &Profile) {
        self.sensors.into_iter().for_each(|sensor| retune(sensor, &profile.sensor));
        self.awareness.into_iter().for_each(|awareness| retune(awareness, &profile.awareness));
        self.brain.into_iter().for_each(|brain| retune(brain, &profile.brain));
    }

    /// Sets only the values that differ between the two, so that the game's own changes to others stay.
    pub fn apply_edit(self, old: &Profile, new: &Profile) {
        self.sensors.into_iter().for_each(|it| edit(it, &old.sensor, &new.sensor));
        self.awareness.into_iter().for_each(|it| edit(it, &old.awareness, &new.awareness));
        self.brain.into_iter().for_each(|it| edit(it, &old.brain, &new.brain));
    }
}

trait TunedClass:
    Tuned + GodotClass + godot::obj::Bounds<Declarer = godot::obj::bounds::DeclUser>
{
}

impl<T: Tuned + GodotClass + godot::obj::Bounds<Declarer = godot::obj::bounds::DeclUser>> TunedClass
    for T
{
}

fn tuning_of<T: TunedClass>(node: Option<&Gd<T>>) -> T::Tuning {
    node.map(|node| node.bind().tuning().clone()).unwrap_or_default()
}

fn retune<T: TunedClass>(mut node: Gd<T>, profile: &T::Tuning) {
    let tuning = applied(profile, node.bind().tuning());
    node.bind_mut().retune(tuning);
}

fn edit<T: TunedClass>(mut node: Gd<T>, old: &T::Tuning, new: &T::Tuning) {
    let mut tuning = node.bind().tuning().clone();
    let edited = T::Tuning::FIELDS.iter().filter(|field| field.get(old) != field.get(new));
    edited.for_each(|field| field.copy(new, &mut tuning));
    node.bind_mut().retune(tuning);
}
