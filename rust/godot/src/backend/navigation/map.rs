//! Whether a map can be used, and when it has changed.

use glam::Vec3;
use godot::classes::TileMapLayer;
use godot::prelude::*;
use wary_core::movement::Mesh;
use wary_core::navigation::{MeshIndex, Path};

use super::links::Links;
use super::paths::PathQuery;
use super::regions::Regions;
use super::server::Map;
use crate::backend::tiles::{floor_of, stamp as stamp_of};
use crate::util::{either, plane};

/// A map with a deck under way changes in every tick, but makes guards ask for new paths only this often.
const DECK_REVISIONS: f32 = 2.0;
/// Links are checked once the map has stayed the same for this long, so that none is blamed for a late mesh.
const STEADY: f32 = 1.0;
/// How long guards wait for regions that have no mesh before the designer is told.
const PATIENCE: f32 = 10.0;
/// Godot builds a baked mesh into its map within this many seconds.
const BUILD_TIME: f32 = 1.0;
/// A wall that is painted or rubbed out changes no map, so tiles are compared this often.
const TILE_CHECKS: f32 = 0.5;

pub struct Navigation {
    pub map: Map,
    pub links: Links,
    pub regions: Regions,
    query: PathQuery,
    iteration: u32,
    revision: u32,
    /// `None` until someone asks after the map has changed.
    has_mesh: Option<bool>,
    /// `None` until someone asks in this tick.
    has_regions: Option<bool>,
    /// After the world has moved: a point that will be on the mesh once it has followed, and the seconds left to wait.
    catching_up: Option<(Vec3, f32)>,
    unchanged_for: f32,
    awaited_for: f32,
    /// The tiles' stamp and the map's iteration when they were last compared, and the seconds since.
    tiles: (u64, u32, f32),
}

impl Navigation {
    pub fn new(map: Map) -> Self {
        Self {
            map,
            links: Links::new(map),
            regions: Regions::default(),
            query: PathQuery::new(map),
            iteration: 0,
            revision: 0,
            has_mesh: None,
            has_regions: None,
            catching_up: None,
            unchanged_for: 0.0,
            awaited_for: 0.0,
            tiles: Default::default(),
        }
    }

    /// Whether the copy of the mesh and the links tell all that the engine knows.
    pub fn is_plain(&mut self) -> bool {
        self.regions.is_plain() && !self.links.all().values().any(|it| it.has_own_cost)
    }

    pub fn is_steady(&self) -> bool {
        self.unchanged_for >= STEADY
    }

    pub fn is_known_to_have_mesh(&self) -> bool {
        self.has_mesh == Some(true)
    }

    pub fn refresh(&mut self, dt: f32) {
        let iteration = self.map.iteration();
        let has_changed = std::mem::replace(&mut self.iteration, iteration) != iteration;
        self.unchanged_for += dt;
        let has_other_regions = has_changed && self.regions.scan(self.map);
        self.regions.follow_decks(dt);
        if has_changed
            && (has_other_regions
                || !self.regions.has_moved()
                || self.unchanged_for >= DECK_REVISIONS)
        {
            self.revision = self.revision.wrapping_add(1);
            self.has_mesh = None;
            self.unchanged_for = 0.0;
            self.links.forget();
        } else if has_changed && self.has_mesh == Some(false) {
            self.has_mesh = None;
        }
        self.catching_up.take_if(|(point, left)| {
            *left -= dt;
            *left <= 0.0 || has_changed && self.map.has_floor_at(*point) == Some(true)
        });
        if self.has_regions.take() == Some(true) && self.awaited_for < PATIENCE {
            self.awaited_for += dt;
            if self.awaited_for >= PATIENCE {
                let (twin, kind) = if self.map.is_2d { ("2D", "2D") } else { ("", "3D") };
                godot_warn!(
                    "StealthMover{twin}: guards are waiting for a NavigationRegion{kind} that has no mesh: bake it, or remove it to have them walk in straight lines."
                );
            }
        } else if self.has_mesh == Some(true) {
            self.awaited_for = 0.0;
        }
    }

    /// Keeps the copy of the mesh true to a top-down level's tiles. Walls are those that `mask` meets.
    pub fn follow_tiles<'a>(
        &mut self,
        dt: f32,
        layers: impl Iterator<Item = &'a Gd<TileMapLayer>>,
        mask: u32,
    ) {
        let (stamp, iteration, age) = &mut self.tiles;
        *age += dt;
        if std::mem::replace(iteration, self.iteration) == self.iteration && *age < TILE_CHECKS {
            return;
        }
        let (layers, scale) =
            (layers.collect::<Vec<_>>(), plane().metre().to_array().map(f32::to_bits));
        let now = stamp_of(&layers, (mask, scale, self.regions.tile_count));
        *age = 0.0;
        if std::mem::replace(stamp, now) != now && self.regions.set_tiles(floor_of(&layers, mask)) {
            self.revision = self.revision.wrapping_add(1);
        }
    }

    pub fn shift(&mut self, offset: Vec3) {
        self.regions.shift(offset);
        self.catching_up = self.regions.any_point().map(|point| (point, BUILD_TIME));
    }

    /// Changes whenever paths may be out of date.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// A mesh is awaited while there are regions with none in them.
    pub fn mesh(&mut self) -> Mesh {
        if self.catching_up.is_some() {
            return Mesh::Stale;
        } else if self.has_mesh() {
            return Mesh::Ready;
        }
        let map = self.map;
        let is_enabled = |region| either!(map.server(), it => it.region_get_enabled(region));
        let has_regions = || map.regions().iter_shared().any(is_enabled);
        if *self.has_regions.get_or_insert_with(has_regions) { Mesh::Awaited } else { Mesh::Absent }
    }

    /// Whether a mesh is awaited, and not for so long that it must be unbaked.
    pub fn is_building(&mut self) -> bool {
        self.catching_up.is_some() || self.awaited_for < BUILD_TIME && self.mesh() == Mesh::Awaited
    }

    /// The nearest point of the mesh, if there is one within a step of `point`.
    pub fn nearest(&mut self, point: Vec3, layers: u32) -> Option<Vec3> {
        let nearest = self.regions.nearest(point, layers);
        if nearest.is_some() || !self.regions.has_hidden_mesh {
            return nearest;
        }
        Some(self.map.nearest(point)).filter(|nearest| MeshIndex::is_nearby(point, *nearest))
    }

    pub fn has_mesh(&mut self) -> bool {
        self.iteration > 0
            && self.catching_up.is_none()
            && *self.has_mesh.get_or_insert_with(|| self.map.has_mesh())
    }

    /// Ends as near to `to` as it can get. Empty without a mesh.
    pub fn path(&mut self, from: Vec3, to: Vec3, layers: u32) -> Vec<Vec3> {
        if self.regions.has_holes {
            self.walk(from, to, layers).corners
        } else if self.has_mesh() {
            self.query.corners(from, to, layers)
        } else {
            Vec::new()
        }
    }

    /// As [`Self::path`], and says which legs are links.
    pub fn walk(&mut self, from: Vec3, to: Vec3, layers: u32) -> Path {
        let path = if !self.has_mesh() {
            Path::default()
        } else if self.links.all().is_empty() {
            self.query.corners(from, to, layers).into()
        } else {
            self.query.across_links(from, to, layers, &mut self.links)
        };
        if !self.regions.has_holes {
            return path;
        }
        self.regions.still().round_holes(path, layers, &self.links.on(layers))
    }
}
