//! Finding the guard and the player that a node is about, and reading them from the core.

use godot::prelude::*;
use wary_core::TargetId;
use wary_core::awareness::Awareness;
use wary_core::brain::State;
use wary_core::target::Target;

use crate::runtime::{Runtime, is_replica};
use crate::util::alive;

/// The state to show for a guard, or `None` if its brain is off or knocked out. With no brain, it follows the meter.
pub fn state_of(runtime: &Runtime, awareness: &Awareness) -> Option<State> {
    match awareness.brain().and_then(|id| runtime.world().brain(id)) {
        Some(brain) => brain.is_active().then(|| brain.state()),
        None => Some(awareness.tuning.state_at(awareness.highest())),
    }
}

/// The `chosen` target, or else the first that `suits`, preferring one that this peer controls.
pub fn player(
    runtime: &Runtime,
    chosen: Option<InstanceId>,
    suits: impl Fn(&Target) -> bool,
) -> Option<TargetId> {
    let registry = runtime.registry();
    if let Some(chosen) = chosen {
        return registry.target_above(&alive(chosen)?);
    }
    let is_remote = |id: &TargetId| {
        registry.target_node::<Node>(*id).is_none_or(|it| is_replica(&it) == Some(true))
    };
    let suitable = runtime.world().targets().filter(|(_, it)| it.tuning.enabled && suits(it));
    suitable.map(|(id, _)| id).min_by_key(is_remote)
}
