//! Paths on a world's navigation map, which may be empty, late or absent.

use glam::Vec3;
use godot::classes::NavigationServer3D;
use godot::prelude::*;

use crate::convert::{from_vector, to_vector};

pub struct Navigation {
    pub map: Rid,
    iteration: u32,
    /// `None` until someone asks after the map has changed.
    has_mesh: Option<bool>,
}

impl Navigation {
    pub(super) fn new(map: Rid) -> Self {
        Self { map, iteration: 0, has_mesh: None }
    }

    pub(super) fn refresh(&mut self) {
        let iteration = NavigationServer3D::singleton().map_get_iteration_id(self.map);
        if std::mem::replace(&mut self.iteration, iteration) != iteration {
            self.has_mesh = None;
        }
    }

    /// A map that has no mesh yet answers with the origin rather than with an error.
    pub fn has_mesh(&mut self) -> bool {
        let owner =
            || NavigationServer3D::singleton().map_get_closest_point_owner(self.map, Vector3::ZERO);
        self.iteration > 0 && *self.has_mesh.get_or_insert_with(|| owner().is_valid())
    }

    /// Ends as near to `to` as it can get. Empty without a mesh.
    pub fn path(&mut self, from: Vec3, to: Vec3, layers: u32) -> Vec<Vec3> {
        if !self.has_mesh() {
            return Vec::new();
        }
        let mut server = NavigationServer3D::singleton();
        let query = server.map_get_path_ex(self.map, to_vector(from), to_vector(to), true);
        query.navigation_layers(layers).done().as_slice().iter().copied().map(from_vector).collect()
    }
}
