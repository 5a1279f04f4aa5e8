//! The links on a map: the game's own, and one for each door.

use std::collections::BTreeMap;

use glam::Vec3;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wary_core::View;
use wary_core::navigation::{Hop, Link};

use super::server::Map;
use crate::util::{
    alive, describe, either, from_key, from_vector, to_key, to_native, to_variant, view_of,
};

pub struct Links {
    map: Map,
    doors: FxHashMap<InstanceId, DoorLink>,
    /// The enabled ones. `None` until someone asks after the map has changed.
    listed: Option<BTreeMap<Rid, Listed>>,
    /// How many of them have been checked since then.
    checked: usize,
    blamed: FxHashSet<Rid>,
}

pub struct Listed {
    pub link: Link,
    pub layers: u32,
    pub has_own_cost: bool,
    owner: Option<InstanceId>,
}

struct DoorLink {
    map: Map,
    rid: Rid,
    /// Its ends, and whether it is enabled.
    state: Option<([Vec3; 2], bool)>,
    is_joined: bool,
}

impl Links {
    pub(super) fn new(map: Map) -> Self {
        Self {
            map,
            doors: FxHashMap::default(),
            listed: None,
            checked: 0,
            blamed: FxHashSet::default(),
        }
    }

    pub(super) fn forget(&mut self) {
        (self.listed, self.checked) = (None, 0);
    }

    /// Call it for each door in each tick, and then [`Self::drop_unjoined`].
    pub fn join(&mut self, door: InstanceId, ends: [Vec3; 2], is_enabled: bool) {
        let link = self.doors.entry(door).or_insert_with(|| DoorLink::new(self.map, door));
        link.is_joined = true;
        if link.state.replace((ends, is_enabled)) != Some((ends, is_enabled)) {
            either!(self.map.server(), mut server => {
                server.link_set_start_position(link.rid, to_native(ends[0]));
                server.link_set_end_position(link.rid, to_native(ends[1]));
                server.link_set_enabled(link.rid, is_enabled);
            });
        }
    }

    pub fn drop_unjoined(&mut self) {
        self.doors.retain(|_, link| std::mem::take(&mut link.is_joined));
    }

    pub fn all(&mut self) -> &BTreeMap<Rid, Listed> {
        self.listed.get_or_insert_with(|| list(self.map, &self.doors))
    }

    pub fn on(&mut self, layers: u32) -> Vec<Link> {
        self.all().values().filter(|it| it.layers & layers != 0).map(|it| it.link).collect()
    }

    /// The owner of the link that best fits these ends, and its own ends in the same order.
    pub fn between(&self, entry: Vec3, exit: Vec3) -> Option<(Option<InstanceId>, [Vec3; 2])> {
        let links = list(self.map, &self.doors).into_values().filter(|it| it.link.hop != Hop::Door);
        let ways = links.flat_map(|Listed { link, owner, .. }| {
            [(owner, [link.start, link.end]), (owner, [link.end, link.start])]
        });
        let misfit = |[start, end]: [Vec3; 2]| start.distance(entry) + end.distance(exit);
        ways.min_by(|a, b| misfit(a.1).total_cmp(&misfit(b.1)))
    }

    /// Warns once of a link that joins nothing. It takes one in each tick, since the query is slow.
    pub fn check_next(&mut self, ground: &str, mut is_loose: impl FnMut(Vec3) -> bool) {
        let listed = self.listed.get_or_insert_with(|| list(self.map, &self.doors));
        if self.checked >= listed.len() {
            return;
        }
        let Some((rid, Listed { link, owner, .. })) = listed.iter().nth(self.checked) else {
            return;
        };
        self.checked += 1;
        if let Some(node) = owner.and_then(alive::<Node>)
            && let Some(end) = [link.start, link.end].into_iter().find(|it| is_loose(*it))
            && self.blamed.insert(*rid)
        {
            let fix = match link.hop {
                Hop::Door if self.map.is_2d => {
                    "put it in the middle of a doorway, with the passage along its X"
                }
                Hop::Door => {
                    "put it on the floor in the middle of a doorway, with the passage along its Z"
                }
                Hop::Link { .. } if view_of(self.map.is_2d) == View::Side => {
                    "move that end onto one"
                }
                Hop::Link { .. } => "move that end onto the mesh",
            };
            let end = match to_variant(end, self.map.is_2d).try_to() {
                Ok(Vector2 { x, y }) => format!("{x:.0}, {y:.0}"),
                Err(_) => format!("{:.1}, {:.1}, {:.1}", end.x, end.y, end.z),
            };
            godot_warn!(
                "{}: guards cannot use it, as there is no {ground} at ({end}): {fix}.",
                describe(&node)
            );
        }
    }
}

fn list(map: Map, doors: &FxHashMap<InstanceId, DoorLink>) -> BTreeMap<Rid, Listed> {
    either!(map.server(), server => {
        let read = |rid| {
            let owner = from_key(server.link_get_owner_id(rid));
            let is_door = owner.is_some_and(|it| doors.contains_key(&it));
            let is_two_way = server.link_is_bidirectional(rid);
            let hop = if is_door { Hop::Door } else { Hop::Link { is_two_way } };
            let ends = [server.link_get_start_position(rid), server.link_get_end_position(rid)];
            let ([start, end], layers) = (ends.map(from_vector), server.link_get_navigation_layers(rid));
            let has_own_cost = server.link_get_travel_cost(rid) != 1.0 || server.link_get_enter_cost(rid) != 0.0;
            (rid, Listed { link: Link { start, end, hop }, layers, has_own_cost, owner })
        };
        let all = server.map_get_links(map.rid);
        all.iter_shared().filter(|rid| server.link_get_enabled(*rid)).map(read).collect()
    })
}

impl DoorLink {
    fn new(map: Map, door: InstanceId) -> Self {
        let rid = either!(map.server(), mut server => {
            let rid = server.link_create();
            server.link_set_owner_id(rid, to_key(door));
            server.link_set_navigation_layers(rid, u32::MAX);
            server.link_set_map(rid, map.rid);
            rid
        });
        Self { map, rid, state: None, is_joined: true }
    }
}

impl Drop for DoorLink {
    fn drop(&mut self) {
        either!(self.map.server(), mut it => it.free_rid(self.rid));
    }
}
