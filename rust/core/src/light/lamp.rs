//! The light that one lamp casts on a point.

use std::f32::consts::PI;

use glam::Vec3;

use super::reading::luminance;
use crate::ids::Name;

/// How far away a shadow from the sun can be cast.
const SUN_DISTANCE: f32 = 500.0;
/// A lamp shines on whatever it gives more luminance than this, which is the usual dark.
const FAINTEST: f32 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Beam {
    Omni { range: f32, attenuation: f32 },
    Spot { range: f32, attenuation: f32, half_angle: f32, angle_attenuation: f32 },
    Sun,
}

impl Beam {
    /// What a lamp of this many lumens (lux for the sun) multiplies its energy by, in physical units.
    pub fn physical_energy(&self, intensity: f32) -> f32 {
        match self {
            Self::Omni { .. } => intensity / (4.0 * PI * PI),
            Self::Spot { .. } => intensity / (PI * PI),
            Self::Sun => intensity / PI,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Lamp {
    pub name: Name,
    pub beam: Beam,
    pub position: Vec3,
    /// The unit direction in which it shines.
    pub aim: Vec3,
    /// Linear RGB times energy. A negative lamp subtracts.
    pub colour: Vec3,
    /// 0 for a lamp that casts no shadows, and so shines through walls.
    pub shadow_opacity: f32,
}

impl Lamp {
    /// Whether its beam reaches `point`, shadows aside.
    pub(crate) fn shines_on(&self, point: Vec3) -> bool {
        luminance(self.colour) * self.falloff(point) > FAINTEST
    }

    pub(crate) fn light_at(
        &self,
        point: Vec3,
        is_blocked: &mut impl FnMut(Vec3, Vec3) -> bool,
    ) -> Vec3 {
        let light = self.colour * self.falloff(point);
        if light == Vec3::ZERO || !light.is_finite() {
            return Vec3::ZERO;
        }
        let from =
            if self.beam == Beam::Sun { point - self.aim * SUN_DISTANCE } else { self.position };
        if self.shadow_opacity > 0.0 && is_blocked(from, point) {
            light * (1.0 - self.shadow_opacity)
        } else {
            light
        }
    }

    fn falloff(&self, point: Vec3) -> f32 {
        let offset = point - self.position;
        let by_distance = |range: f32, attenuation: f32| {
            let distance = offset.length();
            let window = (1.0 - (distance / range.max(0.001)).powi(4)).max(0.0);
            window * window * distance.max(0.0001).powf(-attenuation)
        };
        match self.beam {
            Beam::Sun => 1.0,
            Beam::Omni { range, attenuation } => by_distance(range, attenuation),
            Beam::Spot { range, attenuation, half_angle, angle_attenuation } => {
                let edge = half_angle.to_radians().cos();
                let alignment = offset.normalize_or(self.aim).dot(self.aim).max(edge);
                let rim = ((1.0 - alignment) / (1.0 - edge)).max(0.0001);
                by_distance(range, attenuation) * (1.0 - rim.powf(1.0 / angle_attenuation))
            }
        }
    }
}

/// Turns a colour as the inspector shows it into amounts of light.
pub fn srgb_to_linear(srgb: Vec3) -> Vec3 {
    srgb.map(|channel| {
        if channel < 0.04045 { channel / 12.92 } else { ((channel + 0.055) / 1.055).powf(2.4) }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::assert_near;

    #[test]
    fn an_omni_light_fades_to_nothing_at_its_range_and_is_shaded_by_its_opacity() {
        let beam = Beam::Omni { range: 4.0, attenuation: 1.0 };
        let lamp = Lamp {
            name: Name::new(),
            beam,
            position: Vec3::ZERO,
            aim: Vec3::Z,
            colour: Vec3::ONE,
            shadow_opacity: 0.5,
        };
        let light = |x: f32, is_blocked| lamp.light_at(Vec3::X * x, &mut |_, _| is_blocked).x;
        assert_near(light(2.0, false), 0.439, 0.001);
        assert_near(light(2.0, true), 0.220, 0.001);
        assert_eq!(light(4.0, false), 0.0);
    }
}
