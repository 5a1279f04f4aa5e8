//! The lamps, bakes, zones and markers in the tree, found without any help from the game.

use glam::Vec3;
use godot::classes::{Light3D, LightmapGi};
use godot::prelude::*;
use wary_core::Stage;

use crate::convert::{alive, from_vector, stage_of};
use crate::light::{Bakes, Lamps};
use crate::nodes::{StealthCover, StealthLightProbe, StealthLightZone, StealthSkyLight};

const CLASSES: [&str; 6] = [
    "Light3D",
    "LightmapGI",
    "StealthLightZone",
    "StealthSkyLight",
    "StealthLightProbe",
    "StealthCover",
];

/// Nodes of one class, in the order in which they arrived.
pub struct Listed<T: GodotClass>(Vec<(InstanceId, Stage, Gd<T>)>);

impl<T: GodotClass> Default for Listed<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: GodotClass> Listed<T> {
    pub fn on(&self, stage: Stage) -> impl Iterator<Item = &Gd<T>> {
        self.0.iter().filter(move |(_, on, _)| *on == stage).map(|(.., node)| node)
    }

    pub fn all(&self) -> impl Iterator<Item = (Stage, &Gd<T>)> {
        self.0.iter().map(|(_, stage, node)| (*stage, node))
    }

    fn add(&mut self, stage: Stage, node: Gd<T>) {
        self.0.push((node.instance_id(), stage, node));
    }

    fn remove(&mut self, id: InstanceId) {
        self.0.retain(|(listed, ..)| *listed != id);
    }
}

/// Its nodes are alive and in the tree, since their leaving is reported before any use.
#[derive(Default)]
pub struct Scenery {
    ids: rustc_hash::FxHashSet<InstanceId>,
    pub lamps: Lamps,
    pub lightmaps: Listed<LightmapGi>,
    pub bakes: Bakes,
    pub names: super::Names,
    pub zones: Listed<StealthLightZone>,
    pub sky_lights: Listed<StealthSkyLight>,
    pub probes: Listed<StealthLightProbe>,
    covers: Listed<StealthCover>,
    /// Skies that have been complained of.
    pub unknown_skies: Vec<InstanceId>,
    probe_stages: Vec<(Stage, InstanceId)>,
}

impl Scenery {
    pub fn is_interested_in(node: &Gd<Node3D>) -> bool {
        match_class! { node.clone(),
            _ @ Light3D => true,
            _ @ LightmapGi => true,
            _ @ StealthLightZone => true,
            _ @ StealthSkyLight => true,
            _ @ StealthLightProbe => true,
            _ @ StealthCover => true,
            _ => false,
        }
    }

    pub fn all_below(root: &Gd<Node>) -> Vec<Gd<Node>> {
        let below = |class| root.find_children_ex("*").type_(class).owned(false).done();
        CLASSES
            .into_iter()
            .flat_map(|class| below(class).iter_shared().collect::<Vec<_>>())
            .collect()
    }

    pub fn add(&mut self, id: InstanceId) {
        let Some(node) = alive::<Node3D>(id).filter(|node| node.is_inside_tree()) else { return };
        let Some(stage) = stage_of(&node).filter(|_| self.ids.insert(id)) else { return };
        match_class! { node,
            lamp @ Light3D => self.lamps.add(stage, lamp),
            lightmap @ LightmapGi => self.lightmaps.add(stage, lightmap),
            zone @ StealthLightZone => self.zones.add(stage, zone),
            sky @ StealthSkyLight => self.sky_lights.add(stage, sky),
            cover @ StealthCover => self.covers.add(stage, cover),
            probe @ StealthLightProbe => {
                self.probe_stages.extend(probe.get_viewport().map(|viewport| (stage, viewport.instance_id())));
                self.probes.add(stage, probe);
            },
        }
    }

    pub fn remove(&mut self, id: InstanceId) {
        if self.ids.remove(&id) {
            self.lamps.remove(id);
            self.lightmaps.remove(id);
            self.bakes.forget(id);
            self.zones.remove(id);
            self.sky_lights.remove(id);
            self.probes.remove(id);
            self.covers.remove(id);
        }
    }

    /// The stages on which probes have arrived, each with a viewport that shows it.
    pub(super) fn take_probe_stages(&mut self) -> impl Iterator<Item = (Stage, InstanceId)> {
        self.probe_stages.drain(..)
    }

    pub fn cover(&self, stage: Stage) -> Vec<Vec3> {
        let enabled = self.covers.on(stage).filter(|cover| cover.bind().enabled);
        enabled
            .map(|cover| from_vector(cover.get_global_position()))
            .filter(|point| point.is_finite())
            .collect()
    }
}
