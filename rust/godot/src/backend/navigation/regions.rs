//! Copies of a map's regions: one of all that stand still, and one of each deck that moves.

use glam::{Affine3A, Vec3};
use godot::builtin::math::ApproxEq;
use godot::classes::{
    NavigationMesh, NavigationPolygon, NavigationRegion2D, NavigationRegion3D, TileMapLayer,
};
use godot::prelude::*;
use once_cell::unsync::OnceCell;
use wary_core::navigation::{MeshIndex, Triangle};

use super::server::Map;
use crate::backend::tiles::fan;
use crate::util::{
    Either, NodeKind, Spatial, Twins, alive, either, from_key, from_transform, from_vector,
    into_space_of, is, to_vector,
};

/// A deck that has not moved for this many seconds is taken to be ground again.
const MOORED: f32 = 10.0;

type AnyRegion = Twins<NavigationRegion3D, NavigationRegion2D>;

#[derive(Default)]
pub struct Regions {
    /// Each goes with where it was at the last scan.
    regions: Vec<(Region, Transform3D)>,
    decks: Vec<Deck>,
    still: OnceCell<MeshIndex>,
    /// The floor of a 2D level's tiles, and how many regions the map has for them.
    tiles: Vec<Triangle>,
    pub(super) tile_count: usize,
    /// Walls stand on some tiles, which the map takes to be floor.
    pub(super) has_holes: bool,
    /// A region that no node owns does not show its mesh.
    pub has_hidden_mesh: bool,
    /// The engine has joined two regions whose edges are near but not the same.
    has_seams: bool,
}

#[derive(PartialEq)]
struct Region {
    node: InstanceId,
    mesh: Either<Gd<NavigationMesh>, Gd<NavigationPolygon>>,
    /// These are in metres.
    vertices: PackedVector3Array,
    layers: u32,
    has_own_cost: bool,
}

/// A region that moves, or a platform with no mesh that a guard has ridden.
struct Deck {
    node: InstanceId,
    /// It is in the node's own space.
    floor: MeshIndex,
    transform: Transform3D,
    /// If it has moved in this tick: the way into its own space from where it was, and its motion.
    moved: Option<(Affine3A, Affine3A)>,
    still_for: f32,
}

impl Regions {
    /// Reads the regions of a map that has changed. Returns whether any has done more than move as a deck does.
    pub(super) fn scan(&mut self, map: Map) -> bool {
        let owner = |rid| from_key(either!(map.server(), it => it.region_get_owner_id(rid)));
        let owners: Vec<_> =
            map.regions().iter_shared().map(|it| alive::<Node>(owner(it)?)).collect();
        let (tiles, others): (Vec<_>, Vec<_>) =
            owners.into_iter().partition(|it| it.as_ref().is_some_and(is::<TileMapLayer>));
        let nodes: Vec<_> = others.iter().map(|it| AnyRegion::of(it.as_ref()?)).collect();
        self.has_hidden_mesh = nodes.iter().any(Option::is_none);
        self.has_seams = nodes.iter().flatten().any(|it| {
            let rid = either!(it, it => it.get_rid());
            either!(map.server(), it => it.region_get_connections_count(rid)) > 0
        });
        self.tile_count = tiles.len();
        let old = std::mem::replace(
            &mut self.regions,
            nodes.iter().flatten().filter_map(Region::of).collect(),
        );
        let mut is_news = old.len() != self.regions.len();
        for (at, (region, transform)) in self.regions.iter().enumerate() {
            let same = |it: &&(Region, Transform3D)| it.0 == *region;
            match old.get(at).filter(same).or_else(|| old.iter().find(same)) {
                Some((_, before)) if before.approx_eq(transform) || self.is_deck(region.node) => {
                    continue;
                }
                Some((_, before)) => self.decks.push(Deck::new(
                    region.node,
                    region.triangles(Transform3D::IDENTITY),
                    *before,
                )),
                None => self.decks.retain(|deck| deck.node != region.node),
            }
            is_news = true;
        }
        if is_news {
            self.still.take();
        }
        is_news
    }

    /// Returns whether there are, or were, any.
    pub(super) fn set_tiles(&mut self, (tiles, has_holes): (Vec<Triangle>, bool)) -> bool {
        let is_news = !(tiles.is_empty() && self.tiles.is_empty());
        (self.tiles, self.has_holes) = (tiles, has_holes);
        if is_news {
            self.still.take();
        }
        is_news
    }

    pub(super) fn follow_decks(&mut self, dt: f32) {
        let before = self.decks.len();
        self.decks.retain_mut(|deck| deck.follow(dt) && deck.still_for < MOORED);
        if self.decks.len() < before {
            self.still.take();
        }
    }

    /// Has a platform carry what is on `floor`, a level box in the world.
    pub fn add_platform(&mut self, node: &Spatial, floor: Aabb) {
        let transform = node.transform();
        let Some(to_own) = into_space_of(transform).filter(|_| !self.is_deck(node.id())) else {
            return;
        };
        let halves = Triangle::rectangle(from_vector(floor.position), from_vector(floor.size));
        let triangles = halves
            .map(|it| Triangle { corners: it.corners.map(|it| to_own.transform_point3(it)), ..it });
        self.decks.push(Deck::new(node.id(), triangles.into(), transform));
    }

    pub(super) fn is_plain(&self) -> bool {
        let is_special = |(it, _): &(Region, Transform3D)| it.has_own_cost || self.is_deck(it.node);
        !(self.has_hidden_mesh || self.has_seams || self.regions.iter().any(is_special))
    }

    pub fn is_deck(&self, node: InstanceId) -> bool {
        self.decks.iter().any(|deck| deck.node == node)
    }

    pub(super) fn shift(&mut self, offset: Vec3) {
        let decks = self.decks.iter_mut().map(|deck| &mut deck.transform);
        self.regions
            .iter_mut()
            .map(|(_, it)| it)
            .chain(decks)
            .for_each(|it| it.origin += to_vector(offset));
        self.still.take();
    }

    pub(super) fn any_point(&self) -> Option<Vec3> {
        self.regions
            .iter()
            .find_map(|(region, transform)| Some(from_vector(*transform * region.vertices.get(0)?)))
    }

    pub fn has_moved(&self) -> bool {
        self.decks.iter().any(|deck| deck.moved.is_some())
    }

    pub fn motion_at(&self, point: Vec3) -> Option<Affine3A> {
        self.decks.iter().find_map(|deck| {
            let (to_own, motion) = deck.moved?;
            deck.floor.nearest(to_own.transform_point3(point), u32::MAX).map(|_| motion)
        })
    }

    pub fn still(&self) -> &MeshIndex {
        self.still.get_or_init(|| {
            let still = self.regions.iter().filter(|(region, _)| !self.is_deck(region.node));
            let triangles = still.flat_map(|(region, transform)| region.triangles(*transform));
            MeshIndex::new(triangles.chain(self.tiles.iter().copied()).collect())
        })
    }

    pub(super) fn nearest(&self, point: Vec3, layers: u32) -> Option<Vec3> {
        let decks = self
            .decks
            .iter()
            .filter(|deck| self.regions.iter().any(|(it, _)| it.node == deck.node));
        let aboard = decks.filter_map(|deck| {
            let own = deck
                .floor
                .nearest(into_space_of(deck.transform)?.transform_point3(point), layers)?;
            Some(from_transform(deck.transform).transform_point3(own))
        });
        aboard
            .chain(self.still().nearest(point, layers))
            .min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
    }
}

impl Region {
    fn of(node: &AnyRegion) -> Option<(Self, Transform3D)> {
        let placed = Spatial::inside(node.id()).filter(|_| either!(node, it => it.is_enabled()))?;
        let (mesh, vertices) = match node {
            Either::In3D(it) => {
                it.get_navigation_mesh().map(|it| (Either::In3D(it.clone()), it.get_vertices()))?
            }
            Either::In2D(it) => {
                let mesh = it.get_navigation_polygon()?;
                let vertices =
                    mesh.get_vertices().to_vec().into_iter().map(|it| to_vector(from_vector(it)));
                (Either::In2D(mesh), vertices.collect())
            }
        };
        let (has_own_cost, layers) = either!(node, it => (it.get_travel_cost() != 1.0 || it.get_enter_cost() != 0.0, it.get_navigation_layers()));
        Some((Self { node: node.id(), mesh, vertices, layers, has_own_cost }, placed.transform()))
    }

    fn triangles(&self, transform: Transform3D) -> Vec<Triangle> {
        let Self { layers, has_own_cost, .. } = *self;
        let vertex = |at| Some(from_vector(transform * self.vertices.get(at)?));
        let polygons: Vec<_> = either!(self.mesh.clone(), it => (0..it.get_polygon_count()).map(|at| it.get_polygon(at)).collect());
        let corners = polygons.iter().flat_map(|it| fan(it.as_slice(), vertex));
        corners
            .map(|corners| Triangle { layers, has_own_cost, ..Triangle::plain(corners) })
            .collect()
    }
}

impl Deck {
    fn new(node: InstanceId, floor: Vec<Triangle>, transform: Transform3D) -> Self {
        Self { node, floor: MeshIndex::new(floor), transform, moved: None, still_for: 0.0 }
    }

    /// Returns whether it is still in the level.
    fn follow(&mut self, dt: f32) -> bool {
        let Some(node) = Spatial::inside(self.node) else {
            return false;
        };
        let before = std::mem::replace(&mut self.transform, node.transform());
        let to_own = into_space_of(before)
            .filter(|_| before != self.transform && self.transform.is_finite());
        self.moved = to_own.map(|to_own| (to_own, from_transform(self.transform) * to_own));
        self.still_for = if self.moved.is_some() { 0.0 } else { self.still_for + dt };
        true
    }
}
