//! How lit a place is, by the formulas of Godot's renderer, on the CPU.

mod bake_file;
mod lamp;
mod meter;
mod probes;
mod sky;
mod zone;

use glam::Vec3;

pub use bake_file::{BakeError, LARGEST_BAKE};
pub use lamp::{Beam, Lamp, srgb_to_linear};
pub(crate) use meter::LightMeter;
pub use meter::MEASURE_INTERVAL;
pub use probes::BakedProbes;
pub use sky::{SkyGradient, panorama_mean};
pub use zone::{Zone, ZoneEffect};

use crate::Name;

/// A ball shows a quarter of its surface to a lamp, so this gives the mean over a body.
const SHARE_FACING_A_LAMP: f32 = 0.25;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LightReading {
    /// Linear Rec. 709 luminance, before any zone.
    pub luminance: f32,
    /// From 0 to 1.
    pub level: f32,
    /// The lamp or zone most responsible.
    pub source: Option<Name>,
}

impl LightReading {
    /// The same level everywhere, for worlds that have no lamps.
    pub fn even(level: f32) -> Self {
        Self { level, ..Self::default() }
    }
}

/// The luminances that count as level 0 and level 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LightScale {
    pub dark: f32,
    pub bright: f32,
}

impl Default for LightScale {
    fn default() -> Self {
        Self { dark: 0.01, bright: 0.25 }
    }
}

impl LightScale {
    /// Cube roots, because that is how eyes judge brightness.
    pub fn level(&self, luminance: f32) -> f32 {
        let level = (luminance.cbrt() - self.dark.cbrt()) / (self.bright.cbrt() - self.dark.cbrt());
        if level.is_nan() { 0.0 } else { level.clamp(0.0, 1.0) }
    }
}

/// The light in one part of a level.
pub struct Lighting<'a> {
    pub lamps: &'a [Lamp],
    /// Linear RGB, wherever no bake reaches.
    pub ambient: Vec3,
    pub bakes: &'a [(glam::Affine3A, std::sync::Arc<BakedProbes>)],
    pub zones: &'a [Zone],
    pub scale: LightScale,
}

impl Lighting<'_> {
    /// The mean over `points`. `is_blocked` answers a shadow ray from a lamp to a point.
    pub fn read(
        &self,
        points: &[Vec3],
        mut is_blocked: impl FnMut(Vec3, Vec3) -> bool,
    ) -> LightReading {
        let mut from_lamp: smallvec::SmallVec<[f32; 16]> =
            smallvec::smallvec![0.0; self.lamps.len()];
        let (mut total, mut from_indirect) = (0.0, 0.0);
        for point in points {
            let mut light = self.indirect(*point);
            from_indirect += luminance(light);
            for (lamp, tally) in self.lamps.iter().zip(&mut from_lamp) {
                let direct = lamp.light_at(*point, &mut is_blocked) * SHARE_FACING_A_LAMP;
                *tally += luminance(direct);
                light += direct;
            }
            total += luminance(light.max(Vec3::ZERO));
        }
        let luminance = total / points.len().max(1) as f32;
        let brightest = self.lamps.iter().zip(from_lamp).max_by(|a, b| a.1.total_cmp(&b.1));
        let source = brightest
            .filter(|(_, tally)| *tally > from_indirect)
            .map(|(lamp, _)| lamp.name.clone());
        let mut reading = LightReading { luminance, level: self.scale.level(luminance), source };
        if let Some(middle) = points.get(points.len() / 2) {
            zone::apply(self.zones, *middle, &mut reading);
        }
        reading
    }

    fn indirect(&self, point: Vec3) -> Vec3 {
        let baked = self
            .bakes
            .iter()
            .find_map(|(to_local, bake)| bake.light_at(to_local.transform_point3(point)));
        baked.unwrap_or(self.ambient)
    }
}

/// Rec. 709.
pub fn luminance(linear_rgb: Vec3) -> f32 {
    linear_rgb.dot(Vec3::new(0.2126, 0.7152, 0.0722))
}
