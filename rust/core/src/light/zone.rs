//! Boxes in which the designer decides the light level.

use glam::{Affine3A, Vec3};

use super::LightReading;
use crate::Name;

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
