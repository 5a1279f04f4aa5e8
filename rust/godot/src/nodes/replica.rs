//! What the properties that a `MultiplayerSynchronizer` sets have in common.

use godot::prelude::*;
use wary_core::TargetId;

use crate::arguments::complain;
use crate::runtime::{Runtime, is_replica};

/// A node out of the tree may be about to be spawned as a replica, and is given the benefit of the doubt.
pub fn may_be_told(node: &Node, property: &str) -> bool {
    let allowed = is_replica(node) != Some(false);
    if !allowed {
        let instead = "use report_damage(), investigate() or reset()";
        complain(node, format!("{property} can be set only on a multiplayer replica: {instead}"));
    }
    allowed
}

/// Relative, so that it holds wherever each peer keeps its level.
pub fn path_to(from: &Node, target: Option<Gd<Node3D>>) -> NodePath {
    let target = target.filter(|target| target.is_inside_tree() && from.is_inside_tree());
    target.map(|target| from.get_path_to(&target)).unwrap_or_default()
}

pub fn target_at(from: &Node, path: &NodePath, runtime: &Runtime) -> Option<TargetId> {
    let node =
        (from.is_inside_tree() && !path.is_empty()).then(|| from.get_node_or_null(path))??;
    runtime.scene.members.target_of(&node)
}
