//! Nodes' names as the core carries them, made once rather than at every reading.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use wary_core::Name;

use crate::convert::name_of;
use crate::runtime::tree_revision;

#[derive(Default)]
pub struct Names {
    known: FxHashMap<InstanceId, Name>,
    tree_revision: u64,
}

impl Names {
    pub fn of(&mut self, id: InstanceId, node: &Node) -> Name {
        if std::mem::replace(&mut self.tree_revision, tree_revision()) != self.tree_revision {
            self.known.clear();
        }
        self.known.entry(id).or_insert_with(|| name_of(node)).clone()
    }
}
