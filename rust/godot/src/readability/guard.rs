//! Finding the guard and the player that a node is about, and reading them from the core.

use godot::prelude::*;
use wary_core::awareness::{Awareness, FULL};
use wary_core::brain::State;
use wary_core::target::Target;
use wary_core::{AwarenessId, BrainId, TargetId};

use crate::convert::alive;
use crate::nodes::child_of;
use crate::runtime::{MemberId, Runtime};

pub fn ancestors(node: &Node) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(node.get_parent(), |it| it.get_parent())
}

/// The nearest ancestor that has a `T` as a child. It works in the editor too.
pub fn owner_of<T: Inherits<Node>>(node: &Node) -> Option<Gd<Node>> {
    ancestors(node).find(|it| child_of::<T>(it).is_some())
}

pub fn awareness_above(runtime: &Runtime, node: &Node) -> Option<AwarenessId> {
    ancestors(node).find_map(|it| runtime.scene.members.awareness_below(it.instance_id()))
}

pub fn brain_above(runtime: &Runtime, node: &Node) -> Option<BrainId> {
    ancestors(node)
        .flat_map(|it| runtime.scene.members.below(it.instance_id()))
        .find_map(|member| if let MemberId::Brain(id) = member { Some(id) } else { None })
}

/// The state to show for a guard, or `None` if its brain is off. With no brain, it follows the meter.
pub fn state_of(runtime: &Runtime, awareness: &Awareness) -> Option<State> {
    match awareness.brain().and_then(|id| runtime.world.brain(id)) {
        Some(brain) => brain.tuning.enabled.then(|| brain.state()),
        None => Some(state_for_meter(awareness, awareness.highest())),
    }
}

pub fn state_for_meter(awareness: &Awareness, meter: f32) -> State {
    if meter >= FULL {
        State::Alert
    } else if meter > 0.0 && meter >= awareness.tuning.suspicious_threshold {
        State::Suspicious
    } else {
        State::Unaware
    }
}

/// The `chosen` target, or else the first that `suits`, preferring one that this peer controls.
pub fn player(
    runtime: &Runtime,
    chosen: Option<InstanceId>,
    suits: impl Fn(&Target) -> bool,
) -> Option<TargetId> {
    let members = &runtime.scene.members;
    if let Some(chosen) = chosen {
        return members.target_above(&alive(chosen)?);
    }
    let is_remote = |id: &TargetId| {
        members.target_node(*id).is_none_or(|it| {
            let api = it.get_multiplayer().filter(|api| api.has_multiplayer_peer());
            api.is_some_and(|api| !is_local(&api, &it))
        })
    };
    let suitable = runtime.world.targets().filter(|(_, it)| it.tuning.enabled && suits(it));
    suitable.map(|(id, _)| id).min_by_key(is_remote)
}

/// Godot prints an error if a peer that has disconnected is asked for its id.
fn is_local(api: &Gd<godot::classes::MultiplayerApi>, node: &Node3D) -> bool {
    use godot::classes::multiplayer_peer::ConnectionStatus;
    let status = api.get_multiplayer_peer().map(|peer| peer.get_connection_status());
    status != Some(ConnectionStatus::CONNECTED) || node.is_multiplayer_authority()
}
