//! Which node stands for which part of the core.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wary_core::{AwarenessId, TargetId};

use super::by_member::ByMember;
use super::figure::Tracker;
use crate::convert::alive;
use crate::runtime::MemberId;

/// Its nodes are alive for as long as it is inside the tree, since leaving is reported before any use.
pub struct Link {
    pub id: InstanceId,
    pub node: Gd<Node>,
    /// The same node, if it is a 3D one.
    pub spatial: Option<Gd<Node3D>>,
    inside: bool,
    /// Its place in the order of joining, which unlike its id is the same in every run.
    pub arrival: u64,
    /// For a brain or a target: what its parent is called in a save, unless it is empty.
    pub save_id: wary_core::Name,
    /// Its parent when it was last in the tree.
    pub parent: Option<InstanceId>,
    /// The character or prop that it is part of, while it is in the tree.
    pub body: Option<Gd<Node3D>>,
    is_settled: bool,
    /// For a sensor.
    pub model_front: bool,
    /// For a brain.
    pub route: Option<InstanceId>,
    pub feet_below_origin: f32,
    /// For a target.
    pub(super) tracker: Option<Box<Tracker>>,
}

#[derive(Default)]
pub struct Members {
    links: ByMember<Link>,
    arrivals: u64,
    by_node: FxHashMap<InstanceId, MemberId>,
    /// The members in the tree, under their parents.
    by_parent: FxHashMap<InstanceId, SmallVec<[MemberId; 4]>>,
}

impl Members {
    pub fn add(&mut self, member: MemberId, node: Gd<Node>) {
        let id = node.instance_id();
        self.by_node.insert(id, member);
        self.arrivals += 1;
        let link = Link {
            id,
            spatial: node.clone().try_cast().ok(),
            node,
            inside: false,
            arrival: self.arrivals,
            save_id: Default::default(),
            parent: None,
            body: None,
            is_settled: false,
            model_front: false,
            route: None,
            feet_below_origin: 0.0,
            tracker: None,
        };
        self.links.insert(member, link);
    }

    pub fn remove(&mut self, member: MemberId) {
        if let Some(link) = self.links.remove(member) {
            self.by_node.remove(&link.id);
        }
    }

    pub fn set_inside(&mut self, member: MemberId, inside: bool) {
        if let Some(link) = self.links.get_mut(member) {
            link.inside = inside;
            // Having been elsewhere is not movement.
            link.tracker.take_if(|_| !inside);
        }
    }

    pub(super) fn settle(
        &mut self,
        member: MemberId,
        parent: Option<InstanceId>,
        body: Option<Gd<Node3D>>,
    ) {
        let Some(link) = self.links.get_mut(member) else { return };
        if let Some(old) = link.parent.filter(|_| link.is_settled)
            && let Some(siblings) = self.by_parent.get_mut(&old)
        {
            siblings.retain(|sibling| *sibling != member);
            if siblings.is_empty() {
                self.by_parent.remove(&old);
            }
        }
        (link.parent, link.body, link.is_settled) =
            (parent.or(link.parent), body, parent.is_some());
        if let Some(parent) = parent {
            let siblings = self.by_parent.entry(parent).or_default();
            siblings.push(member);
            // So that which of two comes first does not depend on which was last paused or renamed.
            siblings
                .sort_unstable_by_key(|sibling| self.links.get(*sibling).map(|link| link.arrival));
        }
    }

    pub fn link(&self, member: MemberId) -> Option<&Link> {
        self.links.get(member)
    }

    pub(super) fn prefetch(&self, member: MemberId) {
        self.links.get(member).into_iter().for_each(wary_core::prefetch);
    }

    pub fn link_mut(&mut self, member: MemberId) -> Option<&mut Link> {
        self.links.get_mut(member)
    }

    /// Cheaper than [`node_inside`](Self::node_inside), but right only while the tree is not changing.
    pub fn settled_node(&self, member: MemberId) -> Option<&Gd<Node>> {
        self.links.get(member).filter(|link| link.inside).map(|link| &link.node)
    }

    pub(super) fn link_inside(&mut self, member: MemberId) -> Option<&mut Link> {
        self.links.get_mut(member).filter(|link| link.inside)
    }

    pub fn node_inside(&self, member: MemberId) -> Option<Gd<Node>> {
        let link = self.links.get(member).filter(|link| link.inside)?;
        alive::<Node>(link.id).filter(|node| node.is_inside_tree())
    }

    pub(super) fn nodes_inside(&self) -> impl Iterator<Item = Gd<Node>> {
        self.links.keys().filter_map(|member| self.node_inside(member))
    }

    pub fn parent_inside(&self, member: MemberId) -> Option<InstanceId> {
        self.links.get(member).filter(|link| link.is_settled)?.parent
    }

    pub fn of_node(&self, node: InstanceId) -> Option<MemberId> {
        self.by_node.get(&node).copied()
    }

    /// The members that are children of `parent`.
    pub fn below(&self, parent: InstanceId) -> impl Iterator<Item = MemberId> {
        self.by_parent.get(&parent).into_iter().flatten().copied()
    }

    pub fn awareness_below(&self, parent: InstanceId) -> Option<AwarenessId> {
        self.below(parent)
            .find_map(|member| if let MemberId::Awareness(id) = member { Some(id) } else { None })
    }

    /// The target that a game means by `node`: a `StealthTarget`, or the parent of one.
    pub fn target_of(&self, node: &Gd<Node>) -> Option<TargetId> {
        let out_of_tree =
            (!node.is_inside_tree()).then(|| node.get_children().iter_shared().collect::<Vec<_>>());
        let parked =
            out_of_tree.into_iter().flatten().filter_map(|child| self.of_node(child.instance_id()));
        let mut candidates = self
            .of_node(node.instance_id())
            .into_iter()
            .chain(self.below(node.instance_id()))
            .chain(parked);
        candidates
            .find_map(|member| if let MemberId::Target(id) = member { Some(id) } else { None })
    }

    /// The target of which `node` is a part, such as its gun.
    pub fn target_above(&self, node: &Gd<Node>) -> Option<TargetId> {
        std::iter::successors(Some(node.clone()), |it| it.get_parent())
            .find_map(|it| self.target_of(&it))
    }

    /// What games see of a target.
    pub fn target_node(&self, target: TargetId) -> Option<Gd<Node3D>> {
        alive(self.link(MemberId::Target(target))?.parent?)
    }
}
