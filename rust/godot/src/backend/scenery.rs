//! The lamps, bakes, zones and markers in the tree, found without any help from the game.

use std::collections::hash_map::Entry;

use glam::Vec3;
use godot::classes::{Light3D, LightmapGi, World3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wary_core::light::{Lamp, LightReading, Lighting};
use wary_core::sight::SoftCovers;
use wary_core::{Alarm, Name, SpaceId};

use super::light::{Bakes, Lamps, LightQuery, ambient};
use crate::registry::inbox;
use crate::scenery::{
    StealthAlarm, StealthCover, StealthExposure, StealthLightProbe, StealthLightZone,
    StealthSkyLight, StealthSoftCover, StealthSurface,
};
use crate::util::{Watch, alive, below, from_key, from_vector, name_of, space_of, to_key};

const CLASSES: [&str; 8] = [
    "StealthExposure",
    "StealthSoftCover",
    "Light3D",
    "LightmapGI",
    "StealthLightZone",
    "StealthSkyLight",
    "StealthLightProbe",
    "StealthCover",
];

/// A mark on a deck may be this far from where a guard remembers it.
const SAME_MARK: f32 = 0.5;

/// Nodes of one class, in the order in which they arrived.
pub struct Listed<T: GodotClass>(Vec<(InstanceId, SpaceId, Gd<T>)>);

impl<T: GodotClass> Default for Listed<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: GodotClass> Listed<T> {
    pub fn on(&self, space: SpaceId) -> impl Iterator<Item = &Gd<T>> {
        self.0.iter().filter(move |(_, on, _)| *on == space).map(|(.., node)| node)
    }

    pub fn all(&self) -> impl Iterator<Item = (SpaceId, &Gd<T>)> {
        self.0.iter().map(|(_, space, node)| (*space, node))
    }

    fn add(&mut self, space: SpaceId, node: Gd<T>) {
        self.0.push((node.instance_id(), space, node));
    }

    fn remove(&mut self, id: InstanceId) {
        self.0.retain(|(listed, ..)| *listed != id);
    }
}

/// Its nodes are alive and in the tree, since their leaving is reported before any use.
#[derive(Default)]
pub struct Scenery {
    /// Each node's name, made once rather than at every reading, and the watch for its leaving.
    known: FxHashMap<InstanceId, (Name, Option<Watch>)>,
    lamps: Lamps,
    lightmaps: Listed<LightmapGi>,
    bakes: Bakes,
    zones: Listed<StealthLightZone>,
    sky_lights: Listed<StealthSkyLight>,
    pub(super) probes: Listed<StealthLightProbe>,
    covers: Listed<StealthCover>,
    alarms: Listed<StealthAlarm>,
    pub(super) exposures: Listed<StealthExposure>,
    pub(super) soft_covers: SoftCovers,
    /// The surfaces that apply to each node's colliders, and the node that each surface applies to.
    surfaces: FxHashMap<InstanceId, SmallVec<[Gd<StealthSurface>; 1]>>,
    surface_holders: FxHashMap<InstanceId, InstanceId>,
    /// Skies that have been complained of.
    unknown_skies: Vec<InstanceId>,
}

impl Scenery {
    /// Lists what is below `root` in place of all that it had. It keeps the bakes that it has read.
    pub fn scan(&mut self, root: &Node) {
        let Self { bakes, unknown_skies, .. } = std::mem::take(self);
        *self = Self { bakes, unknown_skies, ..Self::default() };
        for node in CLASSES.into_iter().flat_map(|class| below(root, class)) {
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
        let is_wanted = match_class! { node.clone(),
            _ @ Light3D => true,
            _ @ LightmapGi => true,
            _ @ StealthLightZone => true,
            _ @ StealthSkyLight => true,
            _ @ StealthLightProbe => true,
            _ @ StealthCover => true,
            _ @ StealthAlarm => true,
            _ @ StealthExposure => true,
            _ @ StealthSoftCover => true,
            _ @ StealthSurface => true,
            _ => false,
        };
        if !is_wanted || self.known.contains_key(&node.instance_id()) {
            return;
        }
        let Some(space) = space_of(&node) else { return };
        self.known.insert(node.instance_id(), (name_of(&node), inbox::watch_exit(&node)));
        match_class! { node,
            lamp @ Light3D => self.lamps.add(space, lamp),
            lightmap @ LightmapGi => self.lightmaps.add(space, lightmap),
            zone @ StealthLightZone => self.zones.add(space, zone),
            sky @ StealthSkyLight => self.sky_lights.add(space, sky),
            cover @ StealthCover => self.covers.add(space, cover),
            alarm @ StealthAlarm => self.alarms.add(space, alarm),
            probe @ StealthLightProbe => self.probes.add(space, probe),
            exposure @ StealthExposure => self.exposures.add(space, exposure),
            cover @ StealthSoftCover => self.read_soft_cover(cover.instance_id()),
            surface @ StealthSurface => self.add_surface(surface),
        }
    }

    fn add_surface(&mut self, surface: Gd<StealthSurface>) {
        let Some(holder) = surface.bind().holder().map(|it| it.instance_id()) else { return };
        self.surface_holders.insert(surface.instance_id(), holder);
        self.surfaces.entry(holder).or_default().push(surface);
    }

    pub(super) fn has_surfaces(&self) -> bool {
        !self.surfaces.is_empty()
    }

    /// That of the first in a collider's `lineage` to have one.
    pub(super) fn surface_of(&self, lineage: &[InstanceId]) -> Option<&Gd<StealthSurface>> {
        lineage.iter().find_map(|node| self.surfaces.get(node)?.first())
    }

    pub fn read_soft_cover(&mut self, id: InstanceId) {
        let node = alive::<StealthSoftCover>(id)
            .filter(|it| self.known.contains_key(&id) && it.is_inside_tree());
        let cover = node.and_then(|it| it.bind().as_placed().filter(|_| it.bind().enabled));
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
            listed.get_mut().retain(|it| it.instance_id_unchecked() != id);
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
        let read_zone = |zone: &Gd<StealthLightZone>| zone.bind().to_zone(name(zone.instance_id()));
        let zones: SmallVec<[_; 16]> = self.zones.on(query.space).filter_map(read_zone).collect();
        let scale = self.exposures.on(query.space).next().and_then(|it| it.bind().scale_in_use());
        Lighting {
            lamps: &lamps,
            ambient,
            bakes: &bakes,
            zones: &zones,
            scale: scale.unwrap_or(query.scale),
        }
        .read_by_lamp(query.points, |lamp, from, to| is_blocked(from, to, casters[lamp]))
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
        let enabled = self.alarms.on(space).filter(|alarm| alarm.bind().enabled);
        enabled.filter_map(|alarm| alarm.bind().as_placed()).collect()
    }

    /// The enabled `StealthCover` that a guard has checked by going to `point`, if there is one.
    pub fn cover_at(&self, space: SpaceId, point: Vec3) -> Option<Gd<Node>> {
        nearest(self.covers.on(space).filter(|it| it.bind().enabled), point, SAME_MARK)
    }

    pub fn alarm_at(&self, space: SpaceId, point: Vec3) -> Option<Gd<Node>> {
        nearest(self.alarms.on(space).filter(|it| it.bind().enabled), point, f32::INFINITY)
    }

    pub fn cover(&self, space: SpaceId) -> Vec<Vec3> {
        let enabled = self.covers.on(space).filter(|cover| cover.bind().enabled);
        enabled
            .map(|cover| from_vector(cover.get_global_position()))
            .filter(|point| point.is_finite())
            .collect()
    }
}

fn nearest<'a, T: Inherits<Node3D>>(
    nodes: impl Iterator<Item = &'a Gd<T>>,
    point: Vec3,
    within: f32,
) -> Option<Gd<Node>> {
    let nodes = nodes.map(|it| it.clone().upcast::<Node3D>());
    let gaps = nodes.map(|it| (from_vector(it.get_global_position()).distance(point), it));
    gaps.filter(|it| it.0 <= within).min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1.upcast())
}
