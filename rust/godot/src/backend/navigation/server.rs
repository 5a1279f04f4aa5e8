//! A navigation map, and the server that has it.

use glam::Vec3;
use godot::classes::{NavigationServer2D, NavigationServer3D};
use godot::obj::Singleton;
use godot::prelude::*;

use crate::util::{Either, Spatial, either, from_vector, to_native};

#[derive(Clone, Copy, PartialEq)]
pub struct Map {
    pub rid: Rid,
    pub is_2d: bool,
}

impl Map {
    /// The map of the world that `node` is in.
    pub fn around(node: &Spatial) -> Option<Self> {
        let rid = match node {
            Either::In3D(it) => it.get_world_3d()?.get_navigation_map(),
            Either::In2D(it) => it.get_world_2d()?.get_navigation_map(),
        };
        Some(Self { rid, is_2d: node.is_2d() })
    }

    pub fn server(self) -> Either<Gd<NavigationServer3D>, Gd<NavigationServer2D>> {
        if self.is_2d {
            Either::In2D(Singleton::singleton())
        } else {
            Either::In3D(Singleton::singleton())
        }
    }

    pub(super) fn iteration(self) -> u32 {
        either!(self.server(), it => it.map_get_iteration_id(self.rid))
    }

    pub(super) fn regions(self) -> Array<Rid> {
        either!(self.server(), it => it.map_get_regions(self.rid))
    }

    /// A map that has no mesh yet answers with the origin rather than with an error.
    pub(super) fn has_mesh(self) -> bool {
        self.iteration() > 0
            && either!(self.server(), it => it.map_get_closest_point_owner(self.rid, to_native(Vec3::ZERO)).is_valid())
    }

    pub(super) fn nearest(self, point: Vec3) -> Vec3 {
        either!(self.server(), it => from_vector(it.map_get_closest_point(self.rid, to_native(point))))
    }

    /// Whether a link could end at `point`. `None` while the map has no mesh.
    pub fn has_floor_at(self, point: Vec3) -> Option<bool> {
        self.has_mesh().then(|| {
            either!(self.server(), it => {
                let point = to_native(point);
                it.map_get_closest_point(self.rid, point).distance_to(point) <= it.map_get_link_connection_radius(self.rid)
            })
        })
    }
}
