//! The sum of all the light at a place.

use glam::Vec3;

use super::lamp::Lamp;
use super::probes::BakedProbes;
use super::reading::{LightReading, LightScale, luminance};
use super::zone::{self, Zone};

/// A ball shows a quarter of its surface to a lamp, so this gives the mean over a body.
const SHARE_FACING_A_LAMP: f32 = 0.25;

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
        self.read_by_lamp(points, |_, from, to| is_blocked(from, to))
    }

    /// As [`read`](Self::read), and `is_blocked` is also given the lamp's place in the list.
    pub fn read_by_lamp(
        &self,
        points: &[Vec3],
        mut is_blocked: impl FnMut(usize, Vec3, Vec3) -> bool,
    ) -> LightReading {
        let mut from_lamp: smallvec::SmallVec<[f32; 16]> =
            smallvec::smallvec![0.0; self.lamps.len()];
        let (mut total, mut from_indirect) = (0.0, 0.0);
        for point in points {
            let mut light = self.indirect(*point);
            from_indirect += luminance(light);
            for (at, (lamp, tally)) in self.lamps.iter().zip(&mut from_lamp).enumerate() {
                let direct = lamp.light_at(*point, &mut |from, to| is_blocked(at, from, to))
                    * SHARE_FACING_A_LAMP;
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

    /// Where bakes overlap they blend, and an interior one shuts out all but its like.
    fn indirect(&self, point: Vec3) -> Vec3 {
        let around = || {
            let local =
                self.bakes.iter().map(|(to_local, bake)| (bake, to_local.transform_point3(point)));
            local.filter(|(bake, point)| bake.contains(*point))
        };
        let is_inside = around().any(|(bake, _)| bake.is_interior);
        let (mut sum, mut weights) = (Vec3::ZERO, 0.0);
        for (bake, point) in around().filter(|(bake, _)| bake.is_interior == is_inside) {
            let weight = bake.weight_at(point);
            sum += bake.light_at(point).unwrap_or_default() * weight;
            weights += weight;
        }
        if weights > 0.0 { sum / weights } else { self.ambient }
    }
}
