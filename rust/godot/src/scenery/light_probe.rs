use glam::Vec3;
#[twin]
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use wary_twin::twin;

use wary_core::light::{LightReading, MEASURE_INTERVAL};

use crate::registry::inbox;
use crate::util::{Twins, from_vector};

pub type AnyProbe = Twins<StealthLightProbe, StealthLightProbe2D>;

/// A light meter. It reads the scene's <<lamps, shadows, baked probes and ambient light|lamps, shadows and tint>> at its position, headless too.
///
/// It is measured in the physics tick after it moves, and every 0.05 s. Targets and evidence measure their own light, and need no probe.<<| It is lit by its own `light_mask` and z index.>>
#[twin]
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct StealthLightProbe {
    base: Base<Node3D>,
    #[only_3d]
    /// The render layers that it stands for. A lamp whose cull mask misses them does not count.
    #[export(flags_3d_render)]
    #[init(val = 1)]
    pub render_layers: u32,
    reading: LightReading,
    /// Where and when it was last measured.
    measured: Option<(Vec3, f64)>,
}

#[twin]
#[godot_api]
impl INode3D for StealthLightProbe {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE {
            inbox::open(&self.base());
        }
    }
}

#[twin]
#[godot_api]
impl StealthLightProbe {
    /// <<The mean linear brightness of a small white ball here. A sun of energy 1 gives 0.25.|How bright a white sprite would be on the screen here, from 0 to 1.>> Zones do not change it.
    #[func]
    fn get_luminance(&self) -> f32 {
        self.reading.luminance
    }

    /// From 0 (dark) to 1, as guards judge it, with any [StealthLightZone] applied.
    #[func]
    fn get_light_level(&self) -> f32 {
        self.reading.level
    }

    /// The name of the lamp or zone most responsible, or nothing if it is the ambient light.
    #[func]
    fn get_light_source(&self) -> GString {
        self.reading.source.as_deref().unwrap_or_default().into()
    }
}

#[twin]
impl StealthLightProbe {
    /// Where it is, if it is time to measure.
    pub fn due_point(&self, clock: f64) -> Option<Vec3> {
        let point = from_vector(self.base().get_global_position());
        let is_fresh = self.measured.is_some_and(|(at, time)| {
            at == point && clock - time < 0.99 * f64::from(MEASURE_INTERVAL)
        });
        (point.is_finite() && !is_fresh).then_some(point)
    }

    pub fn record(&mut self, point: Vec3, reading: LightReading, clock: f64) {
        self.reading = reading;
        self.measured = Some((point, clock));
    }
}
