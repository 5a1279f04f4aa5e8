//! The names by which nodes are matched between a save and the running game.

use std::collections::hash_map::Entry;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use wary_core::save::{Roster, SaveError};
use wary_core::{Name, Surroundings};

use super::{MemberId, Runtime};
use crate::arguments::complain;
use crate::convert::alive;
use crate::movement::saving as movers;

impl Runtime {
    pub fn save(&mut self) -> Result<Vec<u8>, SaveError> {
        let roster = self.roster();
        self.world.save(&roster, movers::save(self, &roster.brains))
    }

    /// Returns the names of what the save holds but the game does not.
    pub fn load(&mut self, bytes: &[u8]) -> Result<Vec<Name>, SaveError> {
        let roster = self.roster();
        let loaded = self.world.load(bytes, &roster)?;
        movers::load(self, &roster.brains, loaded.extra);
        // The game has put its targets back, which is not movement of theirs.
        for (_, target) in &roster.targets {
            self.scene.figure(*target);
        }
        Ok(loaded.skipped)
    }

    /// Everything in the tree, each named for the guard, target or prop that it belongs to.
    fn roster(&self) -> Roster {
        let mut namer =
            Namer { runtime: self, owners: FxHashMap::default(), save_ids: FxHashMap::default() };
        let world = &self.world;
        let mut roster = Roster {
            awarenesses: namer
                .list(world.awarenesses().map(|(id, _)| (id, MemberId::Awareness(id), None))),
            brains: namer.list(world.brains().map(|(id, _)| (id, MemberId::Brain(id), None))),
            targets: namer.list(world.targets().map(|(id, _)| (id, MemberId::Target(id), None))),
            sensors: namer.list(world.sensors().map(|(id, it)| {
                (id, MemberId::Sensor(id), it.awareness().map(MemberId::Awareness))
            })),
            evidence: Vec::new(),
        };
        roster.evidence =
            namer.list(world.all_evidence().map(|(id, _)| (id, MemberId::Evidence(id), None)));
        roster
    }
}

struct Namer<'a> {
    runtime: &'a Runtime,
    owners: FxHashMap<InstanceId, Name>,
    save_ids: FxHashMap<Name, InstanceId>,
}

impl Namer<'_> {
    /// Each item is an id, its member, and the member whose parent owns it if that is not its own.
    fn list<Id>(
        &mut self,
        items: impl Iterator<Item = (Id, MemberId, Option<MemberId>)>,
    ) -> Vec<(Name, Id)> {
        let members = &self.runtime.scene.members;
        let mut items: Vec<_> = items
            .filter_map(|(id, member, beside)| {
                Some((
                    members.node_inside(member)?,
                    members.parent_inside(beside.unwrap_or(member))?,
                    member,
                    id,
                ))
            })
            .collect();
        items.sort_by_key(|(_, _, member, _)| members.link(*member).map(|link| link.arrival));
        let mut taken = FxHashMap::<Name, u32>::default();
        let named = items.into_iter().map(|(node, owner, member, id)| {
            let mut name = self.owner(owner);
            // A level may hold many. Godot's made-up names, which start with @, differ from run to run.
            if matches!(member, MemberId::Evidence(_)) && !node.get_name().begins_with("@") {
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
        let members = &self.runtime.scene.members;
        let save_id = members
            .below(owner)
            .filter_map(|it| members.link(it))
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
