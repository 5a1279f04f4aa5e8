//! What the properties that a `MultiplayerSynchronizer` sets have in common.

use godot::prelude::*;
use wary_core::TargetId;

use crate::runtime::{Runtime, is_replica};
use crate::util::{alive, complain, may_read};

/// A node out of the tree may be about to be spawned as a replica, and is given the benefit of the doubt.
pub fn may_be_told(node: &Node, property: &str) -> bool {
    if !may_read(node) {
        return false;
    }
    let allowed = is_replica(node) != Some(false);
    if !allowed {
        let instead = "use report_damage(), investigate(), knock_out(), revive() or reset()";
        complain(node, format!("{property} can be set only on a multiplayer replica: {instead}"));
    }
    allowed
}

/// The path is relative, so that it holds wherever each peer keeps its level.
pub fn path_to(from: &Node, target: Option<Gd<Node>>) -> NodePath {
    let target = target.filter(|target| target.is_inside_tree() && from.is_inside_tree());
    target.map(|target| from.get_path_to(&target)).unwrap_or_default()
}

pub fn target_at(from: InstanceId, path: &str, runtime: &Runtime) -> Option<TargetId> {
    let from = alive::<Node>(from).filter(|from| from.is_inside_tree() && !path.is_empty())?;
    runtime.registry().target_of(&from.get_node_or_null(path)?)
}
