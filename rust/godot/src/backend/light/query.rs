//! A question about the light on something.

use glam::Vec3;
use godot::classes::GeometryInstance3D;
use godot::prelude::*;
use wary_core::SpaceId;
use wary_core::light::LightScale;

use crate::scenery::AnyProbe;
use crate::util::{Either, alive, below};

pub struct LightQuery<'a> {
    pub space: SpaceId,
    pub points: &'a [Vec3],
    pub layers: RenderLayers,
    pub scale: LightScale,
    /// The time in seconds, which paces the checks on distant lamps.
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
    /// A 2D probe is lit by its own mask and z index.
    pub fn of_probe(probe: &AnyProbe) -> Self {
        match probe {
            Either::In3D(it) => Self::These(it.bind().render_layers),
            Either::In2D(_) => Self::Of(Some(probe.id())),
        }
    }

    pub(super) fn resolve(self) -> u32 {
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
    let nodes = below(body, "GeometryInstance3D").into_iter().chain([body.clone()]);
    nodes.filter_map(|node| node.try_cast().ok()).collect()
}
