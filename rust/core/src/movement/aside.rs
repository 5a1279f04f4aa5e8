//! Stepping out of a colleague's way, and back.

use std::f32::consts::FRAC_PI_4;

use glam::{Quat, Vec3};

use crate::carry::Carry;
use crate::ids::MoverId;
use crate::space::{SAME_FLOOR, beside, level};

/// It backs away along at most this much of the other's path, looking for room at points this far apart.
pub(crate) const LONGEST_RETREAT: f32 = 12.0;
const SPACING: f32 = 0.5;
/// How far from each of those points it tries, in clearances.
const REACHES: [f32; 2] = [1.15, 1.7];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aside {
    /// Whom it is letting by. `None` once it is on its way back.
    pub passer: Option<MoverId>,
    /// Where it was, and the way that it faced there.
    pub home: Vec3,
    pub facing: Vec3,
    /// The seconds since it set out, either way.
    pub seconds: f32,
}

impl Aside {
    pub fn carry(&mut self, carry: Carry) {
        carry.pose(&mut self.home, [&mut self.facing]);
    }
}

/// Whether `point` is within `clearance` of a line through `path`, on the same floor.
pub(crate) fn is_in_the_way(point: Vec3, path: &[Vec3], clearance: f32) -> bool {
    path.windows(2).any(|leg| {
        let offset = beside(leg[0], leg[1], point) - point;
        level(offset).length() < clearance && offset.y.abs() < SAME_FLOOR
    })
}

/// The corners of the shortest walk from `feet` to a spot that is out of the way of `path`, which starts at the passer.
/// `can_stand` says whether the straight walk to a spot is possible.
pub(crate) fn way_aside(
    feet: Vec3,
    path: &[Vec3],
    clearance: f32,
    mut can_stand: impl FnMut(Vec3, Vec3) -> bool,
) -> Option<Vec<Vec3>> {
    let passer = *path.first()?;
    let gap = |leg: &usize| beside(path[*leg], path[leg + 1], feet).distance(feet);
    let nearest = (0..path.len() - 1).min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
    let (mut onward, mut corners) = (&path[nearest + 1..], Vec::new());
    let (mut from, mut on_path) = (feet, beside(path[nearest], path[nearest + 1], feet));
    for _ in 0..(LONGEST_RETREAT / SPACING) as usize {
        // Its right comes first, and it never pushes past the passer.
        let away = level(from - passer).normalize_or(Vec3::X);
        let turns =
            [-2.0, 2.0, -1.0, 1.0, 0.0, -2.5, 2.5].map(|it| Quat::from_rotation_y(it * FRAC_PI_4));
        let spots = REACHES
            .iter()
            .flat_map(|reach| turns.map(|turn| from + turn * away * *reach * clearance));
        let mut spots = spots.filter(|spot| !is_in_the_way(*spot, path, 1.1 * clearance));
        if let Some(spot) = spots.find(|spot| can_stand(from, *spot)) {
            corners.push(spot);
            return Some(corners);
        }
        on_path = on_path.move_towards(*onward.first()?, SPACING);
        onward = &onward[usize::from(on_path == onward[0])..];
        from = on_path;
        corners.push(from);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn backs_out_of_a_corridor_and_steps_to_the_side() {
        let path = [Vec3::Z, Vec3::Z * -9.0];
        let in_room = |from: Vec3, spot: Vec3| from.z < -2.9 && spot.z < -2.9;
        let corners = way_aside(Vec3::ZERO, &path, 0.8, in_room).unwrap();
        assert!(
            corners[corners.len() - 1].abs_diff_eq(Vec3::new(0.92, 0.0, -3.0), 1e-4),
            "{corners:?}"
        );
        assert_eq!(way_aside(Vec3::ZERO, &path, 0.8, |_, _| false), None);
    }
}
