//! Reading and setting the tuning of a guard's nodes.

use godot::prelude::*;
use wary_core::profile::{Profile, applied};
use wary_core::tuning::Tuning;

use crate::nodes::{AnyAwareness, AnyBrain, AnySensor, Tuned, sensors_of};
use crate::util::{Twins, any_child_of, arguments, describe};

/// The nodes that hold one guard's tuning.
pub struct Parts {
    pub sensors: Vec<AnySensor>,
    pub awareness: Option<AnyAwareness>,
    pub brain: Option<AnyBrain>,
}

impl Parts {
    pub fn below(guard: &Gd<Node>) -> Self {
        Self {
            sensors: sensors_of(guard),
            awareness: any_child_of(guard),
            brain: any_child_of(guard),
        }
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
            &self.sensors.first().map(Twins::tuning).unwrap_or_default(),
            &self.awareness.as_ref().map(Twins::tuning).unwrap_or_default(),
            &self.brain.as_ref().map(Twins::tuning).unwrap_or_default(),
        )
    }

    pub fn apply(self, profile: &Profile) {
        retune(self.sensors, |own| applied(&profile.sensor, own));
        retune(self.awareness, |own| applied(&profile.awareness, own));
        retune(self.brain, |own| applied(&profile.brain, own));
    }

    /// Sets only the values that differ between the two, so that the game's own changes to others stay.
    pub fn apply_edit(self, old: &Profile, new: &Profile) {
        retune(self.sensors, |own| edited(own, &old.sensor, &new.sensor));
        retune(self.awareness, |own| edited(own, &old.awareness, &new.awareness));
        retune(self.brain, |own| edited(own, &old.brain, &new.brain));
    }
}

fn retune<A, B>(nodes: impl IntoIterator<Item = Twins<A, B>>, new: impl Fn(&A::Tuning) -> A::Tuning)
where
    A: Tuned + Inherits<Node>,
    B: Tuned<Tuning = A::Tuning> + Inherits<Node>,
{
    nodes.into_iter().for_each(|mut node| node.retune(new(&node.tuning())));
}

fn edited<T: Tuning>(own: &T, old: &T, new: &T) -> T {
    let mut tuning = own.clone();
    for field in T::FIELDS.iter().filter(|field| field.get(old) != field.get(new)) {
        field.copy(new, &mut tuning);
    }
    tuning
}
