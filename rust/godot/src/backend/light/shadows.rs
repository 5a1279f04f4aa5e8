//! Whether what a collider stands for casts a shadow on screen.

use godot::classes::GeometryInstance3D;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::prelude::*;

use super::query::meshes_in;
use crate::util::{alive, is};

/// A body with more meshes than this is a whole level, and is not asked about each.
const MOST_MESHES: usize = 8;

/// Its own meshes, or else the mesh that it is the body of.
pub fn meshes_of_collider(collider: &Gd<Node>) -> Vec<InstanceId> {
    let own: Vec<_> = meshes_in(collider).iter().map(Gd::instance_id).collect();
    match own.len() {
        0 => collider
            .get_parent()
            .filter(is::<GeometryInstance3D>)
            .iter()
            .map(Gd::instance_id)
            .collect(),
        1..=MOST_MESHES => own,
        _ => Vec::new(),
    }
}

/// A collider with no known meshes is taken to be drawn on the first layer.
pub fn casts_shadow(meshes: &[InstanceId], casters: u32) -> bool {
    let casts = |mesh: Gd<GeometryInstance3D>| {
        mesh.get_layer_mask() & casters != 0
            && mesh.get_cast_shadows_setting() != ShadowCastingSetting::OFF
    };
    let verdicts = meshes.iter().filter_map(|id| alive(*id)).map(casts);
    verdicts.reduce(|a, b| a || b).unwrap_or(casters & 1 != 0)
}
