//! Where a node would be if every skeleton above it were at rest.

use godot::classes::{BoneAttachment3D, Skeleton3D};
use godot::prelude::*;

/// `node` must be in the tree.
pub(super) fn transform_at_rest(node: &Gd<Node3D>) -> Transform3D {
    let (mut below, mut at) = (Transform3D::IDENTITY, Some(node.clone()));
    while let Some(node) = at {
        if let Some(bone) = bone_at_rest(&node) {
            return bone * below;
        }
        below = node.get_transform() * below;
        at = node.get_parent_node_3d();
    }
    node.get_global_transform()
}

fn bone_at_rest(node: &Gd<Node3D>) -> Option<Transform3D> {
    let attachment = node.clone().try_cast::<BoneAttachment3D>().ok()?;
    let skeleton = if attachment.get_use_external_skeleton() {
        attachment.get_node_or_null(&attachment.get_external_skeleton())
    } else {
        attachment.get_parent()
    };
    let skeleton = skeleton?.try_cast::<Skeleton3D>().ok()?;
    let bone =
        Some(attachment.get_bone_idx()).filter(|it| (0..skeleton.get_bone_count()).contains(it))?;
    Some(skeleton.get_global_transform() * skeleton.get_bone_global_rest(bone))
}
