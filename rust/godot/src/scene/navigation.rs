//! Paths on a world's navigation map, which may be empty, late or absent.

use glam::Vec3;
use godot::classes::NavigationServer3D;
use godot::prelude::*;

use crate::convert::{from_vector, to_vector};
use crate::movement::Ground;

/// A map is copied once it has stayed the same for this long, so that one in motion is not copied every tick.
const STEADY: f32 = 0.25;
/// How long guards wait for regions that have no mesh before the designer is told.
const PATIENCE: f32 = 10.0;

pub struct Navigation {
    pub map: Rid,
    iteration: u32,
    /// `None` until someone asks after the map has changed.
    has_mesh: Option<bool>,
    /// `None` until someone asks in this tick.
    has_regions: Option<bool>,
    /// `None` until someone asks after the map has changed, and then `None` inside if it cannot be copied.
    ground: Option<Option<Ground>>,
    unchanged_for: f32,
    awaited_for: f32,
}

impl Navigation {
    pub(super) fn new(map: Rid) -> Self {
        Self {
            map,
            iteration: 0,
            has_mesh: None,
            has_regions: None,
            ground: None,
            unchanged_for: 0.0,
            awaited_for: 0.0,
        }
    }

    pub(super) fn refresh(&mut self, dt: f32) {
        let iteration = NavigationServer3D::singleton().map_get_iteration_id(self.map);
        if std::mem::replace(&mut self.iteration, iteration) != iteration {
            (self.has_mesh, self.ground, self.unchanged_for) = (None, None, 0.0);
        }
        self.unchanged_for += dt;
        if self.has_regions.take() == Some(true) && self.awaited_for < PATIENCE {
            self.awaited_for += dt;
            if self.awaited_for >= PATIENCE {
                godot_warn!(
                    "StealthMover: guards are waiting for a NavigationRegion3D that has no mesh: bake it, or remove it to have them walk in straight lines."
                );
            }
        } else if self.has_mesh == Some(true) {
            self.awaited_for = 0.0;
        }
    }

    /// Changes whenever the map does.
    pub fn iteration(&self) -> u32 {
        self.iteration
    }

    /// Whether it has regions, but no mesh in them yet.
    pub fn awaits_mesh(&mut self) -> bool {
        let server = NavigationServer3D::singleton();
        !self.has_mesh()
            && *self.has_regions.get_or_insert_with(|| {
                server
                    .map_get_regions(self.map)
                    .iter_shared()
                    .any(|it| server.region_get_enabled(it))
            })
    }

    /// The nearest point of the mesh, if there is one within a step of `point`.
    pub fn nearest(&mut self, point: Vec3, layers: u32) -> Option<Vec3> {
        if self.unchanged_for >= STEADY
            && let Some(ground) = self.ground.get_or_insert_with(|| Ground::copy_of(self.map))
        {
            return ground.nearest(point, layers);
        }
        let nearest =
            NavigationServer3D::singleton().map_get_closest_point(self.map, to_vector(point));
        Some(from_vector(nearest)).filter(|nearest| Ground::is_nearby(point, *nearest))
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
