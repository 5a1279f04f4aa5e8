//! What a measurement of light gives, and how luminance becomes a level.

use glam::Vec3;

use crate::ids::Name;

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
    /// The scale that best tells apart the shade and the light among the `luminances` of a level's floor.
    /// `None` if it is all lit much alike.
    pub fn calibrated(mut luminances: Vec<f32>) -> Option<Self> {
        luminances.sort_by(f32::total_cmp);
        // The extremes are left out, since they are cracks and the bulbs themselves.
        let dark = *luminances.get(luminances.len() / 500)?;
        let lit = &luminances[luminances.partition_point(|it| *it <= 1.2 * dark + 0.002)..];
        Some(Self { dark, bright: *lit.get(lit.len() * 3 / 4)? })
    }

    /// Cube roots, because that is how eyes judge brightness.
    pub fn level(&self, luminance: f32) -> f32 {
        let level = (luminance.cbrt() - self.dark.cbrt()) / (self.bright.cbrt() - self.dark.cbrt());
        if level.is_nan() { 0.0 } else { level.clamp(0.0, 1.0) }
    }
}

/// Rec. 709.
pub fn luminance(linear_rgb: Vec3) -> f32 {
    linear_rgb.dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calibration_finds_shade_and_light_however_little_there_is_of_either() {
        for lit in [20, 500, 995] {
            let floor = (0..1000).map(|at| if at < lit { 0.8 } else { 0.3 }).collect();
            assert_eq!(LightScale::calibrated(floor), Some(LightScale { dark: 0.3, bright: 0.8 }));
        }
        assert_eq!([vec![0.3, 0.31], vec![]].map(LightScale::calibrated), [None, None]);
    }
}
