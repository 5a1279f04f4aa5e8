//! Finding a node from its part, and a part from its node or its parent.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wary_core::{AwarenessId, BrainId, MoverId, Name, PartId, TargetId};

use super::by_part::ByPart;
use crate::util::{alive, self_and_ancestors};

/// Its node is alive for as long as it is inside the tree, since leaving is reported before any use.
pub struct Link {
    pub id: InstanceId,
    pub node: Gd<Node>,
    pub is_inside: bool,
    /// Its place in the order of joining, which unlike its id is the same in every run.
    pub arrival: u64,
    /// What a brain's or a target's parent is called in a save, unless it is empty.
    pub save_id: Name,
    /// Its parent when it was last in the tree.
    pub parent: Option<InstanceId>,
}

#[derive(Default)]
pub struct Registry {
    links: ByPart<Link>,
    arrivals: u64,
    by_node: FxHashMap<InstanceId, PartId>,
    /// The parts in the tree that say what their parent is: all but sensors, evidence and doors.
    by_parent: FxHashMap<InstanceId, SmallVec<[PartId; 4]>>,
}

/// Declares a method that finds the first part of one kind among a node's children.
macro_rules! first_below {
    ($($method:ident: $variant:ident, $id:ty;)+) => {$(
        pub fn $method(&self, parent: InstanceId) -> Option<$id> {
            self.below(parent).find_map(|part| if let PartId::$variant(id) = part { Some(id) } else { None })
        }
    )+};
}

impl Registry {
    pub fn add(&mut self, part: PartId, node: Gd<Node>) {
        let id = node.instance_id();
        self.by_node.insert(id, part);
        self.arrivals += 1;
        let (arrival, save_id) = (self.arrivals, Name::default());
        self.links
            .insert(part, Link { id, node, is_inside: false, arrival, save_id, parent: None });
    }

    pub fn remove(&mut self, part: PartId) {
        self.set_parent(part, None);
        if let Some(link) = self.links.remove(part) {
            self.by_node.remove(&link.id);
        }
    }

    /// Files a part under its parent, or under none if it has left the tree. Returns whether that is news.
    pub fn set_parent(&mut self, part: PartId, parent: Option<InstanceId>) -> bool {
        let Some(link) = self.links.get_mut(part) else { return false };
        let mut old = None;
        if let Some(last) = link.parent
            && let Some(siblings) = self.by_parent.get_mut(&last)
        {
            old = siblings.contains(&part).then_some(last);
            siblings.retain(|sibling| *sibling != part);
            if siblings.is_empty() {
                self.by_parent.remove(&last);
            }
        }
        link.parent = parent.or(link.parent);
        if let Some(parent) = parent
            && !matches!(part, PartId::Sensor(_) | PartId::Evidence(_) | PartId::Door(_))
        {
            let siblings = self.by_parent.entry(parent).or_default();
            siblings.push(part);
            // Of two of a kind the older comes first, unless it is about to be freed.
            siblings.sort_by_cached_key(|sibling| {
                let link = self.links.get(*sibling)?;
                Some((
                    alive::<Node>(link.id).is_none_or(|it| it.is_queued_for_deletion()),
                    link.arrival,
                ))
            });
        }
        old != parent
    }

    pub fn link(&self, part: PartId) -> Option<&Link> {
        self.links.get(part)
    }

    pub fn link_mut(&mut self, part: PartId) -> Option<&mut Link> {
        self.links.get_mut(part)
    }

    pub fn parts(&self) -> impl Iterator<Item = PartId> {
        self.links.keys()
    }

    pub fn node_inside(&self, part: PartId) -> Option<Gd<Node>> {
        let link = self.links.get(part).filter(|link| link.is_inside)?;
        alive::<Node>(link.id).filter(|node| node.is_inside_tree())
    }

    pub fn parent_inside(&self, part: PartId) -> Option<InstanceId> {
        self.links.get(part).filter(|link| link.is_inside)?.parent
    }

    pub fn of_node(&self, node: InstanceId) -> Option<PartId> {
        self.by_node.get(&node).copied()
    }

    pub fn below(&self, parent: InstanceId) -> impl Iterator<Item = PartId> {
        self.by_parent.get(&parent).into_iter().flatten().copied()
    }

    first_below! {
        awareness_below: Awareness, AwarenessId;
        brain_below: Brain, BrainId;
        mover_below: Mover, MoverId;
        target_below: Target, TargetId;
    }

    /// The awareness of the guard that `node` is, or is part of.
    pub fn awareness_above(&self, node: &Gd<Node>) -> Option<AwarenessId> {
        self_and_ancestors(node).find_map(|it| self.awareness_below(it.instance_id()))
    }

    pub fn brain_above(&self, node: &Gd<Node>) -> Option<BrainId> {
        self_and_ancestors(node).find_map(|it| self.brain_below(it.instance_id()))
    }

    /// The target that a game means by `node`: a `StealthTarget`, or the parent of one.
    pub fn target_of(&self, node: &Gd<Node>) -> Option<TargetId> {
        let as_target = |node: &Gd<Node>| match self.of_node(node.instance_id()) {
            Some(PartId::Target(id)) => Some(id),
            _ => None,
        };
        if node.is_inside_tree() {
            as_target(node).or_else(|| self.target_below(node.instance_id()))
        } else {
            as_target(node)
                .or_else(|| node.get_children().iter_shared().find_map(|it| as_target(&it)))
        }
    }

    /// The target of which `node` is a part, such as its gun.
    pub fn target_above(&self, node: &Gd<Node>) -> Option<TargetId> {
        self_and_ancestors(node).find_map(|it| self.target_of(&it))
    }

    /// What games see of a target.
    pub fn target_node<T: GodotClass>(&self, target: TargetId) -> Option<Gd<T>> {
        alive(self.link(PartId::Target(target))?.parent?)
    }
}
