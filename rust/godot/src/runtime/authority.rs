//! Which guards this machine thinks for.
//!
//! Godot does not say when that changes. A part's authority is checked whenever the part is used, a
//! replica's brain in every tick, and everything else in turns.

use godot::classes::MultiplayerApi;
use godot::classes::multiplayer_peer::ConnectionStatus;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use wary_core::{PartId, World};

use crate::backend::Backend;
use crate::registry::Registry;
use crate::registry::inbox::{self, Change};

/// The id of a server, and of a game that is not networked.
const SERVER: i32 = 1;
/// Every part has its turn within this many ticks. With no network, a change is unlikely.
const ROUND_ONLINE: usize = 15;
const ROUND_OFFLINE: usize = 120;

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

pub(super) fn was_replica(world: &World, part: PartId) -> bool {
    let place = match part {
        PartId::Sensor(id) => world.sensor(id).map(|it| it.place()),
        PartId::Awareness(id) => world.awareness(id).map(|it| it.place),
        PartId::Brain(id) => world.brain(id).map(|it| it.place),
        PartId::Mover(id) => world.mover(id).map(|it| it.place),
        PartId::Target(id) => world.target(id).map(|it| it.place),
        PartId::Evidence(id) => world.evidence(id).map(|it| it.place),
        PartId::Door(id) => world.doors().get(id).map(|it| it.place),
    };
    place.is_some_and(|place| place.replica)
}

#[derive(Default)]
pub(super) struct Authority {
    /// The parts still to be checked in this round, and how many there were at its start.
    unchecked: Vec<PartId>,
    round_size: usize,
    replica_brains: FxHashSet<PartId>,
    /// This machine's id in the main multiplayer API at the last tick.
    own_id: Option<i32>,
}

impl Authority {
    pub fn note(&mut self, part: PartId, is_replica: bool) {
        if is_replica && matches!(part, PartId::Brain(_)) {
            self.replica_brains.insert(part);
        }
    }

    /// Posts the parts that have changed hands.
    pub fn check(
        &mut self,
        tree: &Gd<SceneTree>,
        world: &World,
        registry: &Registry,
        backend: &Backend,
    ) {
        self.replica_brains.retain(|part| {
            was_replica(world, *part)
                && backend.anchor(*part).is_some_and(|it| it.has_same_authority(*part))
        });
        let api = tree.get_multiplayer();
        let peer = api.as_ref().and_then(|api| api.get_multiplayer_peer());
        let is_online = peer.is_some_and(|peer| !peer.is_class("OfflineMultiplayerPeer"));
        let own = own_id(api.clone());
        let has_new_id = std::mem::replace(&mut self.own_id, own) != own;
        if has_new_id || self.unchecked.is_empty() {
            self.unchecked.clear();
            self.unchecked.extend(registry.parts());
            self.round_size = self.unchecked.len();
        }
        let ticks = if has_new_id {
            1
        } else if is_online {
            ROUND_ONLINE
        } else {
            ROUND_OFFLINE
        };
        let rest = self.unchecked.len().saturating_sub(self.round_size.div_ceil(ticks));
        for part in self.unchecked.drain(rest..) {
            let is_now = registry.node_inside(part).and_then(|node| {
                // Nearly every part uses the main API, whose id is already known.
                let its_api = node.get_multiplayer();
                let id = if its_api == api { own } else { own_id(its_api) };
                Some(id? != node.get_multiplayer_authority())
            });
            if is_now.is_some_and(|is_now| is_now != was_replica(world, part)) {
                inbox::post(Change::Stale(part));
            }
        }
    }
}
