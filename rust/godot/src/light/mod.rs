//! Reads a scene's lamps, bakes and environment into the core's terms.

mod ambient;
mod bakes;
mod lamps;

use glam::Vec3;
use godot::classes::{GeometryInstance3D, World3D};
use godot::prelude::*;
use smallvec::SmallVec;
use wary_core::Stage;
use wary_core::light::{LightReading, LightScale, Lighting, srgb_to_linear};

pub use bakes::Bakes;
pub use lamps::Lamps;

use crate::convert::{alive, from_key};
use crate::nodes::StealthLightZone;
use crate::scene::Scenery;

pub struct LightQuery<'a> {
    pub stage: Stage,
    pub points: &'a [Vec3],
    pub layers: RenderLayers,
    pub scale: LightScale,
    /// In seconds. It paces the checks on distant lamps.
    pub clock: f64,
}

/// The render layers of what is being lit, which a lamp's cull mask may miss.
#[derive(Clone, Copy)]
pub enum RenderLayers {
    These(u32),
    /// Those of the meshes in this body, or the first if it has none.
    Of(Option<InstanceId>),
}

impl RenderLayers {
    fn resolve(self) -> u32 {
        match self {
            Self::These(layers) => layers,
            Self::Of(body) => {
                let meshes =
                    body.and_then(alive::<Node>).map(|body| meshes_in(&body)).unwrap_or_default();
                meshes.iter().map(|mesh| mesh.get_layer_mask()).reduce(|a, b| a | b).unwrap_or(1)
            }
        }
    }
}

/// `body` and whatever is below it, as far as they are drawn.
pub fn meshes_in(body: &Gd<Node>) -> Vec<Gd<GeometryInstance3D>> {
    let below = body.find_children_ex("*").type_("GeometryInstance3D").owned(false).done();
    below.iter_shared().chain([body.clone()]).filter_map(|node| node.try_cast().ok()).collect()
}

impl Scenery {
    /// `is_blocked` answers a shadow ray from a lamp to a point.
    pub fn read_light(
        &mut self,
        query: &LightQuery,
        is_blocked: impl FnMut(Vec3, Vec3) -> bool,
    ) -> LightReading {
        let Some(world) = from_key(query.stage.0).and_then(alive::<World3D>) else {
            return LightReading::default();
        };
        let exposure = ambient::physical_exposure(&world);
        let lamps = self.lamps.near(query, exposure, &mut self.names);
        let stored_sky = self.sky_lights.on(query.stage).next().and_then(|sky| sky.bind().light());
        let ambient = ambient::light_of(&world, exposure, stored_sky, &mut self.unknown_skies);
        let bakes: SmallVec<[_; 4]> =
            self.lightmaps.on(query.stage).filter_map(|lightmap| self.bakes.of(lightmap)).collect();
        let read_zone = |zone: &Gd<StealthLightZone>| {
            zone.bind().to_zone(self.names.of(zone.instance_id(), zone))
        };
        let zones: SmallVec<[_; 16]> = self.zones.on(query.stage).filter_map(read_zone).collect();
        Lighting { lamps: &lamps, ambient, bakes: &bakes, zones: &zones, scale: query.scale }
            .read(query.points, is_blocked)
    }
}

pub fn linear(colour: Color) -> Vec3 {
    srgb_to_linear(Vec3::new(colour.r, colour.g, colour.b))
}
