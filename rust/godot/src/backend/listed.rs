//! Nodes of one kind, in the order in which they arrived.

use godot::prelude::*;
use wary_core::SpaceId;

use crate::util::NodeKind;

pub struct Listed<T>(Vec<(InstanceId, SpaceId, T)>);

impl<T> Default for Listed<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: NodeKind> Listed<T> {
    pub fn on(&self, space: SpaceId) -> impl Iterator<Item = &T> {
        self.0.iter().filter(move |(_, on, _)| *on == space).map(|(.., node)| node)
    }

    pub fn all(&self) -> impl Iterator<Item = (SpaceId, &T)> {
        self.0.iter().map(|(_, space, node)| (*space, node))
    }

    /// Lists `node` if it is of this kind.
    pub(super) fn add(&mut self, space: SpaceId, node: &Gd<Node>) {
        self.0.extend(T::of(node).map(|it| (node.instance_id(), space, it)));
    }

    pub(super) fn remove(&mut self, id: InstanceId) {
        self.0.retain(|(listed, ..)| *listed != id);
    }
}
