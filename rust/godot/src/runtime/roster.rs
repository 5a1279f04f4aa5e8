//! The names by which nodes are matched between a save and the running game.

use std::collections::hash_map::Entry;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use wary_core::save::Roster;
use wary_core::{DoorId, Name, PartId, World};

use crate::registry::Registry;
use crate::util::{alive, complain, self_and_ancestors};

/// Everything that is in the tree to stay, each named for the guard, target or prop that it belongs to. The doors come apart.
pub(super) fn roster(world: &World, registry: &Registry) -> (Roster, Vec<(Name, DoorId)>) {
    let mut namer =
        Namer { registry, owners: FxHashMap::default(), save_ids: FxHashMap::default() };
    let roster = Roster {
        awarenesses: namer
            .list(world.awarenesses().map(|(id, _)| (id, PartId::Awareness(id), None))),
        brains: namer.list(world.brains().map(|(id, _)| (id, PartId::Brain(id), None))),
        targets: namer.list(world.targets().map(|(id, _)| (id, PartId::Target(id), None))),
        sensors: namer.list(
            world
                .sensors()
                .map(|(id, it)| (id, PartId::Sensor(id), it.awareness().map(PartId::Awareness))),
        ),
        evidence: namer.list(world.all_evidence().map(|(id, _)| (id, PartId::Evidence(id), None))),
    };
    (roster, namer.list(world.doors().keys().map(|id| (id, PartId::Door(id), None))))
}

/// Whether it will be freed at the end of this frame, as the level that a load replaces is.
fn is_doomed(node: &Gd<Node>) -> bool {
    self_and_ancestors(node).any(|it| it.is_queued_for_deletion())
}

struct Namer<'a> {
    registry: &'a Registry,
    owners: FxHashMap<InstanceId, Name>,
    save_ids: FxHashMap<Name, InstanceId>,
}

impl Namer<'_> {
    /// Each item is an id, its part, and the part whose parent owns it if that is not its own.
    fn list<Id>(
        &mut self,
        items: impl Iterator<Item = (Id, PartId, Option<PartId>)>,
    ) -> Vec<(Name, Id)> {
        let registry = self.registry;
        let mut items: Vec<_> = items
            .filter_map(|(id, part, beside)| {
                Some((
                    registry.node_inside(part).filter(|node| !is_doomed(node))?,
                    registry.parent_inside(beside.unwrap_or(part))?,
                    part,
                    id,
                ))
            })
            .collect();
        items.sort_by_key(|(_, _, part, _)| registry.link(*part).map(|link| link.arrival));
        let mut taken = FxHashMap::<Name, u32>::default();
        let named = items.into_iter().map(|(node, owner, part, id)| {
            let mut name = self.owner(owner);
            // A level may hold many. Godot's made-up names, which start with @, differ from run to run.
            if matches!(part, PartId::Evidence(_) | PartId::Door(_))
                && !node.get_name().begins_with("@")
            {
                name = format!("{name}/{}", node.get_name()).into();
            }
            let count = *taken.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            (if count == 1 { name } else { format!("{name} ({count})").into() }, id)
        });
        named.collect()
    }

    fn owner(&mut self, owner: InstanceId) -> Name {
        if let Some(name) = self.owners.get(&owner) {
            return name.clone();
        }
        let Some(node) = alive::<Node>(owner) else { return Name::default() };
        let registry = self.registry;
        let save_id = registry
            .below(owner)
            .filter_map(|it| registry.link(it))
            .filter(|link| !link.node.is_queued_for_deletion())
            .map(|link| &link.save_id)
            .find(|id| !id.is_empty());
        let name = match save_id.map(|id| self.save_ids.entry(id.clone())) {
            Some(Entry::Vacant(free)) => free.insert_entry(owner).key().clone(),
            Some(Entry::Occupied(used)) => {
                complain(
                    &node,
                    format!(
                        "save_id {:?} is already in use, so it goes by its path: give each its own",
                        used.key()
                    ),
                );
                node.get_path().to_string().into()
            }
            None => self.below_save_id(&node),
        };
        self.owners.insert(owner, name.clone());
        name
    }

    /// Its path, starting from the nearest ancestor that has a `save_id`.
    fn below_save_id(&mut self, node: &Gd<Node>) -> Name {
        let above =
            node.get_parent().map(|parent| self.owner(parent.instance_id())).unwrap_or_default();
        format!("{above}/{}", node.get_name()).into()
    }
}
