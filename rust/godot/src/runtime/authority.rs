//! Which guards this machine thinks for. Godot does not say when that changes, so it is checked in turns.

use godot::classes::MultiplayerApi;
use godot::classes::multiplayer_peer::ConnectionStatus;
use godot::prelude::*;

use super::{MemberId, Runtime};

/// The id of a server, and of a game that is not networked.
const SERVER: i32 = 1;
/// With no network, a change of authority is unlikely and may take its time.
const CHECKS_OFFLINE: usize = 3;
const TICKS_PER_ROUND_ONLINE: usize = 15;

/// This machine's id. `None` once its connection has been lost, when guards stay as they were.
fn own_id(api: Option<Gd<MultiplayerApi>>) -> Option<i32> {
    match api.and_then(|api| api.get_multiplayer_peer()) {
        Some(peer) if peer.get_connection_status() == ConnectionStatus::DISCONNECTED => None,
        Some(peer) => Some(peer.get_unique_id()),
        None => Some(SERVER),
    }
}

/// Unlike `is_multiplayer_authority()`, this is no error in a game that has closed or dropped its peer.
pub fn is_replica(node: &Node) -> Option<bool> {
    node.is_inside_tree()
        .then(|| own_id(node.get_multiplayer()))?
        .map(|id| id != node.get_multiplayer_authority())
}

#[derive(Default)]
pub struct Authority {
    /// Those still to be checked in this round.
    unchecked: Vec<MemberId>,
    /// This machine's id in the main multiplayer API at the last tick.
    own_id: Option<i32>,
}

impl Runtime {
    pub(super) fn check_authority(&mut self, tree: &Gd<SceneTree>) {
        let api = tree.get_multiplayer();
        let peer = api.as_ref().and_then(|api| api.get_multiplayer_peer());
        let is_online = peer.is_some_and(|peer| !peer.is_class("OfflineMultiplayerPeer"));
        let total =
            self.world.sensors().len() + self.world.awarenesses().len() + self.world.brains().len();
        let own_id = own_id(api);
        let share = if std::mem::replace(&mut self.authority.own_id, own_id) != own_id {
            total
        } else {
            CHECKS_OFFLINE.max(if is_online { total / TICKS_PER_ROUND_ONLINE } else { 0 })
        };
        if share >= total || self.authority.unchecked.is_empty() {
            let sensors = self.world.sensors().map(|(id, _)| MemberId::Sensor(id));
            let awarenesses = self.world.awarenesses().map(|(id, _)| MemberId::Awareness(id));
            self.authority.unchecked.clear();
            self.authority.unchecked.extend(
                sensors
                    .chain(awarenesses)
                    .chain(self.world.brains().map(|(id, _)| MemberId::Brain(id))),
            );
        }
        let rest = self.authority.unchecked.len().saturating_sub(share);
        let has_changed = |member: &MemberId| {
            let node = self.scene.members.settled_node(*member);
            node.and_then(|node| is_replica(node)).is_some_and(|is| is != self.was_replica(*member))
        };
        let changed: Vec<_> =
            self.authority.unchecked[rest..].iter().copied().filter(has_changed).collect();
        self.authority.unchecked.truncate(rest);
        if !changed.is_empty() {
            self.link(changed);
        }
    }

    pub(super) fn was_replica(&self, member: MemberId) -> bool {
        let place = match member {
            MemberId::Sensor(id) => self.world.sensor(id).map(|sensor| sensor.place()),
            MemberId::Awareness(id) => self.world.awareness(id).map(|awareness| awareness.place),
            MemberId::Brain(id) => self.world.brain(id).map(|brain| brain.place),
            MemberId::Target(_) | MemberId::Evidence(_) => None,
        };
        place.is_some_and(|place| place.replica)
    }
}
