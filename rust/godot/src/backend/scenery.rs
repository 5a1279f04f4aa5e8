//! The lamps, bakes, zones and markers in the tree, found without any help from the game.

use std::collections::hash_map::Entry;

use glam::Vec3;
use godot::classes::{
    Area2D, CanvasModulate, Light2D, Light3D, LightOccluder2D, LightmapGi,
    PhysicsPointQueryParameters2D, TileMapLayer, World2D, World3D,
};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wary_core::light::canvas::Shade;
use wary_core::light::{Lamp, LightReading, LightScale, Lighting, Zone};
use wary_core::sight::SoftCovers;
use wary_core::{Alarm, Name, SpaceId};

use super::light::{Bakes, Canvas, Lamps, LightQuery, ambient};
use super::listed::Listed;
use super::tiles;
use crate::registry::inbox;
use crate::scenery::{
    AnyAlarm, AnyCover, AnyExposure, AnyProbe, AnySoftCover, AnySurface, AnyZone, StealthSkyLight,
};
use crate::util::{
    NodeKind, Spatial, Twins, Watch, alive, bound, from_key, is, is_a, name_of, self_and_ancestors,
    space_of, to_key, to_native,
};

/// A mark on a deck may be this far from where a guard remembers it.
const SAME_MARK: f32 = 0.5;

/// Its nodes are alive and in the tree, since their leaving is reported before any use.
#[derive(Default)]
pub struct Scenery {
    /// Each node's name, made once rather than at every reading, and the watch for its leaving.
    known: FxHashMap<InstanceId, (Name, Option<Watch>)>,
    lamps: Lamps,
    canvas: Canvas,
    pub(super) tiles: Listed<Gd<TileMapLayer>>,
    lightmaps: Listed<Gd<LightmapGi>>,
    bakes: Bakes,
    zones: Listed<AnyZone>,
    sky_lights: Listed<Gd<StealthSkyLight>>,
    pub(super) probes: Listed<AnyProbe>,
    covers: Listed<AnyCover>,
    alarms: Listed<AnyAlarm>,
    pub(super) exposures: Listed<AnyExposure>,
    pub(super) soft_covers: SoftCovers,
    /// The surfaces that apply to each node's colliders, and the node that each surface applies to.
    surfaces: FxHashMap<InstanceId, SmallVec<[AnySurface; 1]>>,
    surface_holders: FxHashMap<InstanceId, InstanceId>,
    /// Skies that have been complained of.
    unknown_skies: Vec<InstanceId>,
}

impl Scenery {
    /// Lists what is below `root` in place of all that it had. It keeps the bakes that it has read.
    pub fn scan(&mut self, root: &Node) {
        let Self { bakes, unknown_skies, .. } = std::mem::take(self);
        *self = Self { bakes, unknown_skies, ..Self::default() };
        for node in root.find_children_ex("*").owned(false).done().iter_shared() {
            self.add(node);
        }
    }

    /// Forgets the nodes that have left the tree, which the editor does not report.
    #[cfg(feature = "editor")]
    pub fn remove_missing(&mut self) {
        let is_gone = |id: &InstanceId| alive::<Node>(*id).is_none_or(|it| !it.is_inside_tree());
        for id in self.known.keys().copied().filter(is_gone).collect::<Vec<_>>() {
            self.remove(id);
        }
    }

    /// Lists `node` if it is of one of the classes. It must be in the tree.
    pub fn add(&mut self, node: Gd<Node>) {
        if !is_wanted(&node) || self.known.contains_key(&node.instance_id()) {
            return;
        }
        let Some(space) = space_of(&node) else { return };
        self.known.insert(node.instance_id(), (name_of(&node), inbox::watch_exit(&node)));
        self.canvas.add(space, &node);
        self.tiles.add(space, &node);
        self.lightmaps.add(space, &node);
        self.zones.add(space, &node);
        self.sky_lights.add(space, &node);
        self.covers.add(space, &node);
        self.alarms.add(space, &node);
        self.probes.add(space, &node);
        self.exposures.add(space, &node);
        if let Some(surface) = AnySurface::of(&node) {
            self.add_surface(surface);
        } else if is_a::<AnySoftCover>(&node) {
            self.read_soft_cover(node.instance_id());
        } else if let Ok(lamp) = node.try_cast() {
            self.lamps.add(space, lamp);
        }
    }

    fn add_surface(&mut self, surface: AnySurface) {
        let Some(holder) = bound!(surface, it => it.holder()).map(|it| it.instance_id()) else {
            return;
        };
        self.surface_holders.insert(surface.id(), holder);
        self.surfaces.entry(holder).or_default().push(surface);
    }

    pub(super) fn has_surfaces(&self) -> bool {
        !self.surfaces.is_empty()
    }

    /// That of the first in a collider's `lineage` to have one.
    pub(super) fn surface_of(&self, lineage: &[InstanceId]) -> Option<&AnySurface> {
        lineage.iter().find_map(|node| self.surfaces.get(node)?.first())
    }

    /// From above, floors have no colliders. It is that of an area there, or else of the topmost tiles that have one.
    pub(super) fn surface_at(&self, space: SpaceId, point: Vec3) -> Option<&AnySurface> {
        let of = |node: &Gd<Node>| {
            self_and_ancestors(node).find_map(|it| self.surfaces.get(&it.instance_id())?.first())
        };
        let mut query = PhysicsPointQueryParameters2D::new_gd();
        query.set_position(to_native(point));
        query.set_collide_with_areas(true);
        query.set_collide_with_bodies(false);
        let areas =
            alive::<World2D>(from_key(space.0)?)?.get_direct_space_state()?.intersect_point(&query);
        let in_area = areas
            .iter_shared()
            .find_map(|it| of(&it.get("collider")?.try_to::<Gd<Area2D>>().ok()?.upcast()));
        let painted = self.tiles.on(space).filter(|it| tiles::is_painted(it, to_native(point)));
        in_area.or_else(|| painted.filter_map(|it| of(&it.clone().upcast())).last())
    }

    pub fn read_soft_cover(&mut self, id: InstanceId) {
        let node = AnySoftCover::alive(id)
            .filter(|it| self.known.contains_key(&id) && it.is_inside_tree());
        let cover = node.and_then(|it| bound!(it, it => it.as_placed().filter(|_| it.enabled)));
        self.soft_covers.set(to_key(id), cover);
    }

    pub fn rename(&mut self, id: InstanceId) {
        if let (Some((name, _)), Some(node)) = (self.known.get_mut(&id), alive::<Node>(id)) {
            *name = name_of(&node);
            self.read_soft_cover(id);
        }
    }

    pub fn remove(&mut self, id: InstanceId) {
        if self.known.remove(&id).is_some() {
            self.lamps.remove(id);
            self.canvas.remove(id);
            self.tiles.remove(id);
            self.lightmaps.remove(id);
            self.bakes.forget(id);
            self.zones.remove(id);
            self.sky_lights.remove(id);
            self.probes.remove(id);
            self.covers.remove(id);
            self.alarms.remove(id);
            self.exposures.remove(id);
            self.soft_covers.set(to_key(id), None);
        }
        if let Some(holder) = self.surface_holders.remove(&id)
            && let Entry::Occupied(mut listed) = self.surfaces.entry(holder)
        {
            listed.get_mut().retain(|it| it.id() != id);
            if listed.get().is_empty() {
                listed.remove();
            }
        }
    }

    /// `is_blocked` answers a shadow ray from a lamp to a point, given the render layers that cast its shadows.
    pub fn read_light(
        &mut self,
        query: &LightQuery,
        mut is_blocked: impl FnMut(Vec3, Vec3, u32) -> bool,
    ) -> LightReading {
        let Some(world) = from_key(query.space.0).and_then(alive::<World3D>) else {
            return LightReading::default();
        };
        let name = |id| self.known.get(&id).map(|(name, _)| name.clone()).unwrap_or_default();
        let exposure = ambient::physical_exposure(&world);
        let (lamps, casters) = self.lamps.near(query, exposure, name);
        let stored_sky = self.sky_lights.on(query.space).next().and_then(|sky| sky.bind().light());
        let ambient =
            ambient::light_of(&world, exposure, stored_sky, Some(&mut self.unknown_skies));
        let bakes: SmallVec<[_; 4]> =
            self.lightmaps.on(query.space).filter_map(|lightmap| self.bakes.of(lightmap)).collect();
        let (zones, scale) = (self.zones_on(query.space), self.scale_for(query));
        Lighting { lamps: &lamps, ambient, bakes: &bakes, zones: &zones, scale }
            .read_by_lamp(query.points, |lamp, from, to| is_blocked(from, to, casters[lamp]))
    }

    pub fn read_canvas_light(&mut self, query: &LightQuery) -> LightReading {
        let (shades, chest) =
            (self.canvas.shades(query, &self.tiles), query.points.get(query.points.len() / 2));
        Shade::read(
            &shades,
            self.scale_for(query),
            &self.zones_on(query.space),
            chest.copied().unwrap_or_default(),
        )
    }

    fn zones_on(&self, space: SpaceId) -> SmallVec<[Zone; 16]> {
        let name = |id| self.known.get(&id).map(|(name, _)| name.clone()).unwrap_or_default();
        self.zones
            .on(space)
            .filter_map(|zone| bound!(zone, it => it.to_zone(name(zone.id()))))
            .collect()
    }

    fn scale_for(&self, query: &LightQuery) -> LightScale {
        let exposure = self.exposures.on(query.space).next();
        exposure.and_then(|it| bound!(it, it => it.scale_in_use())).unwrap_or(query.scale)
    }

    pub(super) fn carried_lamps(
        &self,
        space: SpaceId,
        body: &Node,
        place: Vec3,
    ) -> Option<Vec<Lamp>> {
        let exposure = ambient::physical_exposure(&alive(from_key(space.0)?)?);
        let name = |id| self.known.get(&id).map(|(name, _)| name.clone()).unwrap_or_default();
        Some(self.lamps.carried_by(body, place, exposure, name))
    }

    pub fn alarms(&self, space: SpaceId) -> Vec<Alarm> {
        self.enabled_alarms(space).filter_map(|it| bound!(it, it => it.as_placed())).collect()
    }

    /// The enabled `StealthCover` that a guard has checked by going to `point`, if there is one.
    pub fn cover_at(&self, space: SpaceId, point: Vec3) -> Option<Gd<Node>> {
        nearest(self.enabled_covers(space), point, SAME_MARK)
    }

    pub fn alarm_at(&self, space: SpaceId, point: Vec3) -> Option<Gd<Node>> {
        nearest(self.enabled_alarms(space), point, f32::INFINITY)
    }

    pub fn cover(&self, space: SpaceId) -> Vec<Vec3> {
        let placed = self.enabled_covers(space).filter_map(|it| Spatial::of(&it.node()));
        placed.map(|it| it.position()).filter(|point| point.is_finite()).collect()
    }

    fn enabled_alarms(&self, space: SpaceId) -> impl Iterator<Item = &AnyAlarm> {
        self.alarms.on(space).filter(|it| bound!(it, it => it.enabled))
    }

    fn enabled_covers(&self, space: SpaceId) -> impl Iterator<Item = &AnyCover> {
        self.covers.on(space).filter(|it| bound!(it, it => it.enabled))
    }
}

/// Every node that enters the tree is asked, so this is only casts.
fn is_wanted(node: &Gd<Node>) -> bool {
    let checks = [
        is_a::<Twins<Light3D, Light2D>>,
        is_a::<Twins<LightmapGi, CanvasModulate>>,
        is_a::<Twins<StealthSkyLight, LightOccluder2D>>,
        is::<TileMapLayer>,
        is_a::<AnyZone>,
        is_a::<AnyProbe>,
        is_a::<AnyCover>,
        is_a::<AnyAlarm>,
        is_a::<AnyExposure>,
        is_a::<AnySoftCover>,
        is_a::<AnySurface>,
    ];
    checks.iter().any(|check| check(node))
}

fn nearest<'a, A: Inherits<Node>, B: Inherits<Node>>(
    nodes: impl Iterator<Item = &'a Twins<A, B>>,
    point: Vec3,
    within: f32,
) -> Option<Gd<Node>> {
    let gaps =
        nodes.filter_map(|it| Some((Spatial::of(&it.node())?.position().distance(point), it)));
    gaps.filter(|it| it.0 <= within).min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1.node())
}
