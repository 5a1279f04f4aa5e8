//! What is needed to ask questions of one `World3D` or `World2D`.

use glam::Vec3;
use godot::classes::{PhysicsServer2D, PhysicsServer3D, TileMapLayer, Viewport};
use godot::obj::Singleton;
use godot::prelude::*;
use wary_core::navigation::{Link, MeshIndex, Path, Platforms, Terrain};
use wary_core::{Ray, SpaceId};

use super::avoidance::Outsiders;
use super::navigation::{Map, Navigation};
use super::rays::Caster;
use super::solids::Solids;
use crate::util::{
    AnyCollisionObject, Either, Spatial, either, is_2d_space, is_a, plane, space_of, to_native,
};

pub struct Space {
    pub(super) navigation: Navigation,
    pub(super) outsiders: Outsiders,
    pub(super) sight: Caster,
    /// This one is for sensors whose sight other characters block.
    pub(super) strict_sight: Caster,
    /// It starts at the lamp, and passes out of any housing around the bulb as the lamp's light does.
    /// Sound uses it too, to go on from one face to the next.
    pub(super) shadows: Caster,
    /// It meets only the outsides of solids.
    pub(super) fronts: Caster,
    id: SpaceId,
    /// The layers of the floors and walls that a side view's paths follow.
    walkers_mask: u32,
    /// The floors that a side view's last search has spread on.
    strips: MeshIndex,
    /// A body that is in no world, which only Godot Physics needs.
    dummy: Option<Rid>,
}

impl Space {
    pub fn build(id: SpaceId, viewport: Gd<Viewport>) -> Option<Self> {
        let (is_2d, viewport) = (is_2d_space(id), Some(viewport).filter(|it| it.is_inside_tree())?);
        let (rid, is_godot_physics) = if is_2d {
            let world = viewport.find_world_2d()?;
            (
                world.get_navigation_map(),
                world.get_direct_space_state()?.is_class("GodotPhysicsDirectSpaceState2D"),
            )
        } else {
            let world = viewport.find_world_3d()?;
            (
                world.get_navigation_map(),
                world.get_direct_space_state()?.is_class("GodotPhysicsDirectSpaceState3D"),
            )
        };
        let mut parent = viewport.upcast::<Node>();
        Some(Self {
            navigation: Navigation::new(Map { rid, is_2d }),
            outsiders: Outsiders::default(),
            sight: Caster::new(&mut parent, "WarySight", is_2d, true),
            strict_sight: Caster::new(&mut parent, "WaryStrictSight", is_2d, true),
            shadows: Caster::new(&mut parent, "WaryShadows", is_2d, false),
            fronts: Caster::new(&mut parent, "WaryFronts", is_2d, false).without_back_faces(),
            id,
            walkers_mask: u32::MAX,
            strips: MeshIndex::default(),
            dummy: is_godot_physics.then(|| either!(physics(is_2d), mut it => it.body_create())),
        })
    }

    pub fn is_2d(&self) -> bool {
        self.navigation.map.is_2d
    }

    /// A side view finds its paths by rays, and has no use for a mesh.
    pub(super) fn is_side_view(&self) -> bool {
        self.is_2d() && plane().is_side_view
    }

    /// The walk on these navigation `layers`, which ends as near to `to` as it can.
    pub(super) fn walk(&mut self, [from, to]: [Vec3; 2], layers: u32, solids: &mut Solids) -> Path {
        if self.is_side_view() {
            self.platforms(layers, solids).path(from, to)
        } else {
            self.navigation.walk(from, to, layers)
        }
    }

    /// A side view's floors within `radius` of `start`, and the links between them.
    pub(super) fn strips(
        &mut self,
        start: Vec3,
        radius: f32,
        layers: u32,
        solids: &mut Solids,
    ) -> (&MeshIndex, Vec<Link>) {
        let (triangles, links) = self.platforms(layers, solids).mesh(start, radius);
        self.strips = MeshIndex::new(triangles);
        (&self.strips, links)
    }

    /// A side view's floor at `point`.
    pub(super) fn footing(&mut self, point: Vec3, solids: &mut Solids) -> Option<Vec3> {
        self.feeler(solids).0.footing(point)
    }

    /// Warns of a link that joins nothing.
    pub(super) fn check_links(&mut self, solids: &mut Solids) {
        let (is_side_view, map) = (self.is_side_view(), self.navigation.map);
        let (mut feeler, navigation) = self.feeler(solids);
        if is_side_view && navigation.is_steady() {
            navigation.links.check_next("floor", |end| feeler.footing(end).is_none());
        } else if navigation.is_steady() && navigation.is_known_to_have_mesh() {
            navigation
                .links
                .check_next("navigation mesh", |end| map.has_floor_at(end) == Some(false));
        }
    }

    fn platforms<'a>(&'a mut self, layers: u32, solids: &'a mut Solids) -> Platforms<Feeler<'a>> {
        let (feeler, navigation) = self.feeler(solids);
        Platforms::new(feeler, &navigation.links.on(layers))
    }

    fn feeler<'a>(&'a mut self, solids: &'a mut Solids) -> (Feeler<'a>, &'a mut Navigation) {
        let ray = Ray::new(self.id, Vec3::ZERO, Vec3::ZERO, self.walkers_mask);
        (Feeler { caster: &mut self.shadows, solids, ray }, &mut self.navigation)
    }

    pub(super) fn refresh<'a>(
        &mut self,
        dt: f32,
        walkers_mask: u32,
        tiles: impl Iterator<Item = &'a Gd<TileMapLayer>>,
    ) {
        self.walkers_mask = walkers_mask;
        self.navigation.refresh(dt);
        if self.is_2d() && !self.is_side_view() {
            self.navigation.follow_tiles(dt, tiles, walkers_mask);
        }
        // Godot Physics hides new shapes from rays until its next step, or until any body is pushed.
        // Asking for the mode waits for the push, in case physics has a thread of its own.
        if let Some(dummy) = self.dummy {
            either!(physics(self.is_2d()), mut it => {
                it.body_apply_impulse(dummy, to_native(Vec3::ZERO));
                it.body_get_mode(dummy);
            });
        }
    }

    /// Whether its rays are still cast in `space`. If not, what is left of it is freed.
    pub(super) fn still_shows(&mut self, space: SpaceId) -> bool {
        let casters =
            [&mut self.sight, &mut self.strict_sight, &mut self.shadows, &mut self.fronts]
                .map(|it| &mut it.node);
        let intact = casters.iter().all(|node| node.is_alive());
        let shows = intact && casters[0].is_inside_tree() && space_of(casters[0]) == Some(space);
        if !shows {
            casters
                .into_iter()
                .filter(|node| node.is_alive())
                .for_each(|node| node.node().queue_free());
        }
        shows
    }
}

impl Drop for Space {
    fn drop(&mut self) {
        if let Some(dummy) = self.dummy {
            either!(physics(self.is_2d()), mut it => it.free_rid(dummy));
        }
    }
}

/// Has a node that was added in this frame block rays where it now stands, rather than from the next tick.
/// Returns whether it builds its colliders in a deferred call, which the tick must then wait for.
///
/// It may run the game's code.
pub fn make_solid(mut node: Spatial) -> bool {
    let builds_later = match node {
        Either::In3D(_) => node.is_class("CSGShape3D") || node.is_class("GridMap"),
        Either::In2D(_) => node.is_class("TileMapLayer"),
    };
    if builds_later || is_a::<AnyCollisionObject>(&node.node()) {
        either!(&mut node, it => it.force_update_transform());
    }
    builds_later
}

pub(super) fn physics(is_2d: bool) -> Either<Gd<PhysicsServer3D>, Gd<PhysicsServer2D>> {
    if is_2d { Either::In2D(Singleton::singleton()) } else { Either::In3D(Singleton::singleton()) }
}

struct Feeler<'a> {
    caster: &'a mut Caster,
    solids: &'a mut Solids,
    ray: Ray,
}

impl Terrain for Feeler<'_> {
    fn floor(&mut self, from: Vec3, depth: f32) -> Option<Vec3> {
        let ray = Ray { from, to: from - Vec3::Y * depth, ..self.ray };
        Some(self.caster.floor(&ray, self.solids)?.point)
    }

    fn has_wall(&mut self, from: Vec3, to: Vec3) -> bool {
        self.caster.obstacle(&Ray { from, to, ..self.ray }, self.solids).is_some()
    }
}
