//! The classes that games use.

mod awareness;
mod blackboard;
mod brain;
mod cover;
mod evidence;
mod light_probe;
mod light_zone;
mod noise;
mod profile;
mod replica;
mod route;
mod sensor;
mod server;
mod sky_light;
mod target;

use godot::classes::Engine;
use godot::prelude::*;

pub use awareness::AwarenessComponent;
pub use blackboard::{StealthBlackboard, forget_factions};
pub use brain::StealthBrain;
pub use cover::StealthCover;
pub use light_probe::StealthLightProbe;
pub use light_zone::StealthLightZone;
pub use noise::StealthNoise;
pub use profile::{Parts, StealthProfile};
pub use route::StealthRoute;
pub use sensor::PerceptionSensor;
pub use server::StealthServer;
pub use sky_light::StealthSkyLight;
pub use target::StealthTarget;

/// In the editor, brings a node's warnings and gizmo up to date with its properties.
pub fn show_change(node: &Gd<Node>) {
    if Engine::singleton().is_editor_hint() && node.is_inside_tree() {
        // Deferred, since the editor reads the node back while its setter still holds it.
        node.clone().call_deferred("update_configuration_warnings", &[]);
        if node.is_class("Node3D") {
            node.clone().call_deferred("update_gizmos", &[]);
        }
    }
}

/// The texts of those `checks` that have found something wrong.
pub fn warnings<const N: usize>(checks: [(bool, &str); N]) -> PackedStringArray {
    checks
        .into_iter()
        .filter(|(is_wrong, _)| *is_wrong)
        .map(|(_, text)| GString::from(text))
        .collect()
}

pub fn child_of<T: Inherits<Node>>(parent: &Gd<Node>) -> Option<Gd<T>> {
    parent.get_children().iter_shared().find_map(|child| child.try_cast().ok())
}

/// The sensors that feed the awareness below `guard`: all of them, but for those of a guard inside it.
pub fn sensors_of(guard: &Gd<Node>) -> Vec<Gd<PerceptionSensor>> {
    let is_its_own = |sensor: &Gd<Node>| {
        let mut between = std::iter::successors(sensor.get_parent(), |it| it.get_parent())
            .take_while(|it| it != guard);
        between.all(|it| child_of::<AwarenessComponent>(&it).is_none())
    };
    let below = guard.find_children_ex("*").type_("PerceptionSensor").owned(false).done();
    below.iter_shared().filter(is_its_own).filter_map(|sensor| sensor.try_cast().ok()).collect()
}
