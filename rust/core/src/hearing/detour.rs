//! Sound that goes round corners, along the way that a guard would walk.

use glam::Vec3;

use super::ear::Ear;
use super::noise::Noise;
use crate::space::length;
use crate::surroundings::Surroundings;

/// Sound passes an obstacle that is open at either of these heights, so only a tall one stops it.
const HEIGHTS: [f32; 2] = [1.2, 0.3];
/// Keeps a ray off the wall round which a path turns.
const CORNER_CLEARANCE: f32 = 0.1;
/// The walkable point nearest to an ear may be on the floor above, so ask from lower down.
const BELOW_EAR: f32 = 1.0;

impl Ear<'_> {
    /// Where `noise` arrives from if it can go round with its whole radius. Makes one path query.
    pub fn listen_round(&self, noise: &Noise, around: &mut impl Surroundings) -> Option<Vec3> {
        let path = around.path(noise.stage, noise.origin, self.position - Vec3::Y * BELOW_EAR);
        if length_between(noise.origin, &path, self.position)? > self.reach(noise) {
            return None;
        }
        let corners = cleared(&path);
        // A path may start beyond the wall, or run through a closed door.
        if !HEIGHTS
            .iter()
            .any(|height| self.reaches_origin(corners[0] + Vec3::Y * *height, noise, around))
        {
            return None;
        }
        for (at, corner) in corners.iter().enumerate() {
            if at > 0 && !self.is_open_between(corners[at - 1], *corner, noise, around) {
                return None;
            }
            if self.is_open(self.position, *corner + Vec3::Y * HEIGHTS[0], noise, around) {
                return Some(*corner + Vec3::Y * HEIGHTS[0]);
            }
        }
        None
    }

    fn is_open_between(
        &self,
        a: Vec3,
        b: Vec3,
        noise: &Noise,
        around: &mut impl Surroundings,
    ) -> bool {
        HEIGHTS
            .map(|height| Vec3::Y * height)
            .into_iter()
            .any(|lift| self.is_open(a + lift, b + lift, noise, around))
    }
}

/// The walk, and the gaps across the floor between its ends and the two points that it joins.
fn length_between(origin: Vec3, path: &[Vec3], ear: Vec3) -> Option<f32> {
    let gaps =
        (origin - *path.first()?).with_y(0.0).length() + (ear - *path.last()?).with_y(0.0).length();
    Some(gaps + length(path))
}

fn cleared(path: &[Vec3]) -> Vec<Vec3> {
    let mut corners = path.to_vec();
    for (corner, turn) in corners.iter_mut().skip(1).zip(path.windows(3)) {
        let outward =
            (turn[1] - turn[0]).normalize_or_zero() + (turn[1] - turn[2]).normalize_or_zero();
        if outward.length() > 0.01 {
            *corner += outward.with_y(0.0).normalize_or_zero() * CORNER_CLEARANCE;
        }
    }
    corners
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::{EYE, Level};
    use crate::tuning::SensorTuning;

    #[test]
    fn a_noise_arrives_from_the_corner_if_the_way_round_is_short_enough() {
        let ear = Ear { tuning: &SensorTuning::default(), position: EYE.position, body: None };
        let corner = Vec3::new(3.0, 0.0, 4.0);
        let mut level =
            Level { wall: Some((4.0, 2.5)), corners: Some(vec![corner]), ..Level::default() };
        let mut listen = |radius| {
            ear.listen_round(
                &Noise { origin: Vec3::Z * 8.0, radius, ..Noise::default() },
                &mut level,
            )
        };
        assert!(listen(10.5).is_some_and(|from| from.with_y(0.0).distance(corner) < 0.2));
        assert_eq!(listen(9.5), None);
    }
}
