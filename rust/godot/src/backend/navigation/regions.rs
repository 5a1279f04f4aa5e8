//! Copies of a map's regions: one of all that stand still, and one of each deck that moves.

use glam::{Affine3A, Vec3};
use godot::builtin::math::ApproxEq;
use godot::classes::{NavigationMesh, NavigationRegion3D, NavigationServer3D};
use godot::prelude::*;
use once_cell::unsync::OnceCell;
use wary_core::navigation::{MeshIndex, Triangle};

use crate::util::{alive, from_key, from_transform, from_vector, into_space_of, to_vector};

/// A deck that has not moved for this many seconds is taken to be ground again.
const MOORED: f32 = 10.0;

#[derive(Default)]
pub struct Regions {
    /// Each goes with where it was at the last scan.
    regions: Vec<(Region, Transform3D)>,
    decks: Vec<Deck>,
    still: OnceCell<MeshIndex>,
    /// A region that no `NavigationRegion3D` owns does not show its mesh.
    pub has_hidden_mesh: bool,
}

#[derive(PartialEq)]
struct Region {
    node: InstanceId,
    mesh: Gd<NavigationMesh>,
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
    pub(super) fn scan(&mut self, map: Rid) -> bool {
        let server = NavigationServer3D::singleton();
        let owner = |rid| alive::<NavigationRegion3D>(from_key(server.region_get_owner_id(rid))?);
        let owners: Vec<_> = server.map_get_regions(map).iter_shared().map(owner).collect();
        self.has_hidden_mesh = owners.iter().any(Option::is_none);
        let old = std::mem::replace(
            &mut self.regions,
            owners.iter().flatten().filter_map(Region::of).collect(),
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

    pub(super) fn follow_decks(&mut self, dt: f32) {
        let before = self.decks.len();
        self.decks.retain_mut(|deck| deck.follow(dt) && deck.still_for < MOORED);
        if self.decks.len() < before {
            self.still.take();
        }
    }

    /// Has a platform carry what is on `floor`, a level box in the world.
    pub fn add_platform(&mut self, node: &Gd<Node3D>, floor: Aabb) {
        let transform = node.get_global_transform();
        let Some(to_own) = into_space_of(transform).filter(|_| !self.is_deck(node.instance_id()))
        else {
            return;
        };
        let halves = Triangle::rectangle(from_vector(floor.position), from_vector(floor.size));
        let triangles = halves
            .map(|it| Triangle { corners: it.corners.map(|it| to_own.transform_point3(it)), ..it });
        self.decks.push(Deck::new(node.instance_id(), triangles.into(), transform));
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
            MeshIndex::new(
                still.flat_map(|(region, transform)| region.triangles(*transform)).collect(),
            )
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
    fn of(node: &Gd<NavigationRegion3D>) -> Option<(Self, Transform3D)> {
        let mesh =
            node.get_navigation_mesh().filter(|_| node.is_enabled() && node.is_inside_tree())?;
        let has_own_cost = node.get_travel_cost() != 1.0 || node.get_enter_cost() != 0.0;
        let (vertices, layers) = (mesh.get_vertices(), node.get_navigation_layers());
        Some((
            Self { node: node.instance_id(), mesh, vertices, layers, has_own_cost },
            node.get_global_transform(),
        ))
    }

    fn triangles(&self, transform: Transform3D) -> Vec<Triangle> {
        let Self { layers, has_own_cost, .. } = *self;
        let vertex = |at: i32| Some(from_vector(transform * self.vertices.get(at as usize)?));
        let (mesh, mut triangles) = (&self.mesh, Vec::new());
        for polygon in 0..mesh.get_polygon_count() {
            let polygon = mesh.get_polygon(polygon);
            let Some((first, rest)) = polygon.as_slice().split_first() else { continue };
            let fan = rest
                .windows(2)
                .filter_map(|pair| Some([vertex(*first)?, vertex(pair[0])?, vertex(pair[1])?]));
            triangles.extend(fan.map(|corners| Triangle { corners, layers, has_own_cost }));
        }
        triangles
    }
}

impl Deck {
    fn new(node: InstanceId, floor: Vec<Triangle>, transform: Transform3D) -> Self {
        Self { node, floor: MeshIndex::new(floor), transform, moved: None, still_for: 0.0 }
    }

    /// Returns whether it is still in the level.
    fn follow(&mut self, dt: f32) -> bool {
        let Some(node) = alive::<Node3D>(self.node).filter(|it| it.is_inside_tree()) else {
            return false;
        };
        let before = std::mem::replace(&mut self.transform, node.get_global_transform());
        let to_own = into_space_of(before)
            .filter(|_| before != self.transform && self.transform.is_finite());
        self.moved = to_own.map(|to_own| (to_own, from_transform(self.transform) * to_own));
        self.still_for = if self.moved.is_some() { 0.0 } else { self.still_for + dt };
        true
    }
}
