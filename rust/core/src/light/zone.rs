//! Boxes in which the designer decides the light level.

use glam::{Affine3A, Vec3};

use super::reading::LightReading;
use crate::ids::Name;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ZoneEffect {
    Set(f32),
    Scale(f32),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Zone {
    pub name: Name,
    /// From the level into the box's own space, in which it is centred.
    pub to_local: Affine3A,
    pub size: Vec3,
    pub effect: ZoneEffect,
}

impl Zone {
    fn contains(&self, point: Vec3) -> bool {
        self.to_local.transform_point3(point).abs().cmple(self.size / 2.0).all()
    }

    fn volume(&self) -> f32 {
        self.size.element_product() / self.to_local.matrix3.determinant().abs()
    }
}

/// The smallest zone that sets the level does so, and then every zone that scales it applies.
pub(super) fn apply(zones: &[Zone], point: Vec3, reading: &mut LightReading) {
    let around = || zones.iter().filter(|zone| zone.contains(point));
    let setters = around().filter(|zone| matches!(zone.effect, ZoneEffect::Set(_)));
    let scalers = around().filter(|zone| matches!(zone.effect, ZoneEffect::Scale(_)));
    for zone in setters.min_by(|a, b| a.volume().total_cmp(&b.volume())).into_iter().chain(scalers)
    {
        reading.level = match zone.effect {
            ZoneEffect::Set(level) => level,
            ZoneEffect::Scale(factor) => reading.level * factor,
        };
        reading.source = Some(zone.name.clone());
    }
    reading.level = reading.level.clamp(0.0, 1.0);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_smallest_zone_sets_the_level_and_then_all_scale_it() {
        let zone = |size, effect| Zone {
            name: Name::new(),
            to_local: Affine3A::IDENTITY,
            size: Vec3::splat(size),
            effect,
        };
        let zones = [
            zone(9.0, ZoneEffect::Scale(0.5)),
            zone(2.0, ZoneEffect::Set(0.8)),
            zone(5.0, ZoneEffect::Set(0.1)),
        ];
        let mut reading = LightReading::even(1.0);
        apply(&zones, Vec3::ZERO, &mut reading);
        assert_eq!(reading.level, 0.4);
    }
}
