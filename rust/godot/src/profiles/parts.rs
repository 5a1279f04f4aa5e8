//! Reading and setting the tuning of a guard's nodes.

use godot::prelude::*;
use wary_core::profile::{Profile, applied};
use wary_core::tuning::Tuning;

use crate::nodes::{AwarenessComponent, PerceptionSensor, StealthBrain, Tuned, sensors_of};
use crate::util::arguments::{self, describe};
use crate::util::tree::child_of;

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
        if guard.is_inside_tree() && !godot::init::is_main_thread() {
            return Err(format!(
                "{method}() was given a guard that is in the tree: call it from the main thread"
            ));
        }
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
