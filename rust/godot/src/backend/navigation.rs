//! Paths on a world's navigation map, which may be empty, late or absent.

use glam::Vec3;
use godot::classes::{NavigationRegion3D, NavigationServer3D};
use godot::prelude::*;
use once_cell::unsync::OnceCell;
use wary_core::movement::{Mesh, MeshIndex};

use crate::util::{alive, from_key, from_vector, to_vector};

/// A map is copied once it has stayed the same for this long, so that one in motion is not copied every tick.
const STEADY: f32 = 0.25;
/// How long guards wait for regions that have no mesh before the designer is told.
const PATIENCE: f32 = 10.0;
/// Godot builds a baked mesh into its map within this many seconds.
const BUILD_TIME: f32 = 1.0;

pub struct Navigation {
    pub map: Rid,
    iteration: u32,
    /// `None` until someone asks after the map has changed.
    has_mesh: Option<bool>,
    /// `None` until someone asks in this tick.
    has_regions: Option<bool>,
    /// It is made when first needed after the map has changed, and holds `None` if the map cannot be copied.
    copy: OnceCell<Option<MeshIndex>>,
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
            copy: OnceCell::new(),
            unchanged_for: 0.0,
            awaited_for: 0.0,
        }
    }

    pub(super) fn refresh(&mut self, dt: f32) {
        let iteration = NavigationServer3D::singleton().map_get_iteration_id(self.map);
        if std::mem::replace(&mut self.iteration, iteration) != iteration {
            self.has_mesh = None;
            self.copy.take();
            self.unchanged_for = 0.0;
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

    /// A mesh is awaited while there are regions with none in them.
    pub fn mesh(&mut self) -> Mesh {
        if self.has_mesh() {
            return Mesh::Ready;
        }
        let (server, map) = (NavigationServer3D::singleton(), self.map);
        let has_regions =
            || server.map_get_regions(map).iter_shared().any(|it| server.region_get_enabled(it));
        if *self.has_regions.get_or_insert_with(has_regions) { Mesh::Awaited } else { Mesh::Absent }
    }

    /// Whether a mesh is awaited, and not for so long that it must be unbaked.
    pub fn is_building(&mut self) -> bool {
        self.awaited_for < BUILD_TIME && self.mesh() == Mesh::Awaited
    }

    /// The nearest point of the mesh, if there is one within a step of `point`.
    pub fn nearest(&mut self, point: Vec3, layers: u32) -> Option<Vec3> {
        if self.unchanged_for >= STEADY {
            self.copy.get_or_init(|| copy_of(self.map));
        }
        if let Some(Some(copy)) = self.copy.get_mut() {
            return copy.nearest(point, layers);
        }
        let nearest =
            NavigationServer3D::singleton().map_get_closest_point(self.map, to_vector(point));
        Some(from_vector(nearest)).filter(|nearest| MeshIndex::is_nearby(point, *nearest))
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

/// `None` if any region is not a `NavigationRegion3D`'s, since only those show their mesh.
fn copy_of(map: Rid) -> Option<MeshIndex> {
    let server = NavigationServer3D::singleton();
    let mut copy = MeshIndex::default();
    for rid in server.map_get_regions(map).iter_shared() {
        let region = alive::<NavigationRegion3D>(from_key(server.region_get_owner_id(rid))?)?;
        let (Some(mesh), true) = (region.get_navigation_mesh(), region.is_enabled()) else {
            continue;
        };
        let (transform, layers) =
            (server.region_get_transform(rid), region.get_navigation_layers());
        let vertices = mesh.get_vertices();
        let vertex = |at: &i32| Some(from_vector(transform * vertices.get(*at as usize)?));
        for polygon in 0..mesh.get_polygon_count() {
            let polygon = mesh.get_polygon(polygon);
            let Some((first, rest)) = polygon.as_slice().split_first() else { continue };
            for pair in rest.windows(2) {
                let corners = [vertex(first)?, vertex(&pair[0])?, vertex(&pair[1])?];
                copy.add(corners, layers);
            }
        }
    }
    Some(copy)
}
