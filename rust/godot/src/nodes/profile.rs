use godot::prelude::*;
use wary_core::profile::{Profile, applied};

use super::{AwarenessComponent, PerceptionSensor, StealthBrain, child_of, sensors_of};
use crate::arguments::{self, describe};
use crate::properties::Tuned;

/// All the numbers of one kind of enemy, which can be written as RON and applied to any guard.
///
/// The presets are `guard`, `horde`, `ambusher`, `screamer`, `stalker` and `camera`. A profile is copied into a guard's
/// properties, which remain the only home of its tuning.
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
        report(Parts::of(&guard, "apply_to"))
            .into_iter()
            .for_each(|parts| parts.apply(&self.profile));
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

    fn of(guard: &Variant, method: &str) -> Result<Self, String> {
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
