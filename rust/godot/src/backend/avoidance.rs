//! The game's own agents and obstacles in Godot's avoidance, and agents that stand for guards so that those can dodge them.

use glam::Vec3;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use slotmap::SecondaryMap;
use wary_core::movement::{Neighbour, Neighbours};
use wary_core::{MoverId, SpaceId};

use super::navigation::Map;
use crate::util::{Either, either, from_vector, plane, to_native};

const HEIGHT: f32 = 1.8;
/// Guards are on this avoidance layer, and heed what is on it.
const LAYER: u32 = 1;

/// There are stand-ins only while the game has an agent that would dodge them, since each costs as much as a guard's own dodging.
#[derive(Default)]
pub(super) struct Outsiders {
    stand_ins: SecondaryMap<MoverId, StandIn>,
    are_watching: bool,
}

struct StandIn {
    rid: Rid,
    map: Map,
}

impl Outsiders {
    pub fn read(&mut self, map: Map, space: SpaceId, neighbours: &mut Neighbours) {
        self.are_watching = false;
        let unit = units_per_metre(map);
        let own: FxHashSet<_> = self.stand_ins.values().map(|it| it.rid).collect();
        either!(map.server(), server => {
            // Godot lists a round obstacle among the agents.
            for rid in server.map_get_agents(map.rid).iter_shared() {
                if own.contains(&rid) || !server.agent_get_avoidance_enabled(rid) || server.agent_get_paused(rid) {
                    continue;
                }
                let dodges = server.agent_has_avoidance_callback(rid) && server.agent_get_avoidance_mask(rid) & LAYER != 0;
                self.are_watching |= dodges;
                // A guard has the highest priority, and so gives way to nothing lower.
                if server.agent_get_avoidance_layers(rid) & LAYER != 0 && server.agent_get_avoidance_priority(rid) >= 1.0 {
                    let [feet, velocity] = [server.agent_get_position(rid), server.agent_get_velocity(rid)].map(from_vector);
                    neighbours.add(space, Neighbour::outsider(feet, server.agent_get_radius(rid) / unit, velocity, dodges));
                }
            }
        });
        if !self.are_watching {
            self.stand_ins.clear();
        }
        read_fences(map, space, neighbours);
    }

    pub fn show(&mut self, map: Map, mover: MoverId, guard: &Neighbour) {
        let Some(entry) = self.stand_ins.entry(mover).filter(|_| self.are_watching) else { return };
        let rid = entry.or_insert_with(|| StandIn::new(map)).rid;
        either!(map.server(), mut server => {
            server.agent_set_radius(rid, guard.radius * units_per_metre(map));
            server.agent_set_position(rid, to_native(guard.feet));
            server.agent_set_max_speed(rid, guard.velocity.length() * units_per_metre(map));
            server.agent_set_velocity(rid, to_native(guard.velocity));
        });
    }

    pub fn hide(&mut self, mover: MoverId) {
        self.stand_ins.remove(mover);
    }
}

fn read_fences(map: Map, space: SpaceId, neighbours: &mut Neighbours) {
    for rid in either!(map.server(), it => it.map_get_obstacles(map.rid)).iter_shared() {
        let corners: Vec<Vec3> = either!(map.server(), server => {
            let is_heeded = server.obstacle_get_avoidance_enabled(rid)
                && !server.obstacle_get_paused(rid)
                && server.obstacle_get_avoidance_layers(rid) & LAYER != 0;
            let (origin, outline) = (server.obstacle_get_position(rid), server.obstacle_get_vertices(rid));
            outline.as_slice().iter().filter(|_| is_heeded).map(|it| from_vector(origin + *it)).collect()
        });
        let height = match map.server() {
            Either::In3D(it) => it.obstacle_get_height(rid),
            Either::In2D(_) => HEIGHT,
        };
        for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            neighbours.add_fence(space, [*from, *to], height);
        }
    }
}

impl StandIn {
    fn new(map: Map) -> Self {
        let rid = either!(map.server(), mut server => {
            let rid = server.agent_create();
            server.agent_set_map(rid, map.rid);
            server.agent_set_max_neighbors(rid, 0);
            server.agent_set_avoidance_enabled(rid, true);
            rid
        });
        if let Either::In3D(mut server) = map.server() {
            server.agent_set_height(rid, HEIGHT);
        }
        Self { rid, map }
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        either!(self.map.server(), mut it => it.free_rid(self.rid));
    }
}

fn units_per_metre(map: Map) -> f32 {
    if map.is_2d { plane().pixels_per_meter } else { 1.0 }
}
