//! A level floor with boxes on it, through which rays are cast and paths are found.

mod layouts;
mod paths;

use glam::{Vec2, Vec3, Vec3Swizzles};
use wary_core::navigation::MeshIndex;

pub use layouts::Layout;

#[derive(Clone, Copy)]
struct Block {
    min: Vec2,
    max: Vec2,
    height: f32,
}

impl Block {
    fn new(middle: [f32; 2], size: [f32; 2], height: f32) -> Self {
        let (middle, half) = (Vec2::from(middle), Vec2::from(size) / 2.0);
        Self { min: middle - half, max: middle + half, height }
    }

    fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin, ..self }
    }

    fn holds(&self, point: Vec2) -> bool {
        self.min.x < point.x && point.x < self.max.x && self.min.y < point.y && point.y < self.max.y
    }

    /// The shares of the way from `a` to `b` at which a line enters and leaves its footprint.
    fn crossing(&self, a: Vec2, b: Vec2) -> Option<(f32, f32)> {
        let (min, max) = (self.min, self.max);
        if (a.x <= min.x && b.x <= min.x)
            || (a.x >= max.x && b.x >= max.x)
            || (a.y <= min.y && b.y <= min.y)
            || (a.y >= max.y && b.y >= max.y)
        {
            return None;
        }
        let (first, second) = ((min - a) / (b - a), (max - a) / (b - a));
        let enters = first.min(second).max_element().max(0.0);
        let leaves = first.max(second).min_element().min(1.0);
        (enters < leaves).then_some((enters, leaves))
    }
}

pub struct Room {
    blocks: Vec<Block>,
    paths: paths::Paths,
    pub mesh: MeshIndex,
}

impl Room {
    /// Centred on the origin.
    fn new(size: [f32; 2], blocks: Vec<Block>) -> Self {
        let paths = paths::Paths::new(Block::new([0.0; 2], size, 0.0), &blocks);
        Self { mesh: paths.mesh(), paths, blocks }
    }

    /// Nothing but floor.
    pub fn open() -> Self {
        Self::new([1e4; 2], Vec::new())
    }

    pub fn is_blocked(&self, from: Vec3, to: Vec3) -> bool {
        self.entries(from, to).next().is_some()
    }

    /// Where a line first enters a block that it does not start in.
    pub fn first_face(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        self.entries(from, to)
            .filter(|share| *share > 0.0)
            .reduce(f32::min)
            .map(|share| from.lerp(to, share))
    }

    /// The shares of the way along a line at which it comes to each block that it goes through.
    fn entries(&self, from: Vec3, to: Vec3) -> impl Iterator<Item = f32> {
        let height_at = move |share: f32| from.y + (to.y - from.y) * share;
        self.blocks.iter().filter_map(move |block| {
            let (enters, leaves) = block.crossing(from.xz(), to.xz())?;
            (height_at(enters).min(height_at(leaves)) < block.height).then_some(enters)
        })
    }

    /// The shortest walk between the walkable points nearest to `from` and `to`.
    pub fn path(&self, from: Vec3, to: Vec3) -> Vec<Vec3> {
        self.paths.find(from.xz(), to.xz()).into_iter().map(on_floor).collect()
    }

    /// Places right beside each side of each block.
    fn nooks(&self) -> impl Iterator<Item = Vec3> {
        let beside = |block: &Block| {
            let Block { min, max, .. } = block.grown(0.6);
            let middle = min.midpoint(max);
            [middle.with_x(min.x), middle.with_x(max.x), middle.with_y(min.y), middle.with_y(max.y)]
        };
        self.blocks.iter().flat_map(beside).filter(|it| self.paths.is_walkable(*it)).map(on_floor)
    }
}

fn on_floor(point: Vec2) -> Vec3 {
    Vec3::new(point.x, 0.0, point.y)
}

#[cfg(test)]
mod tests {
    use super::*;
    use wary_core::search::length;

    fn room() -> Room {
        Room::new([20.0; 2], vec![Block::new([0.0; 2], [4.0, 1.0], 1.2)])
    }

    #[test]
    fn a_low_wall_hides_feet_but_not_a_head() {
        let eye = Vec3::new(0.0, 1.6, 5.0);
        assert!(room().is_blocked(eye, Vec3::new(0.0, 0.2, -2.0)));
        assert!(!room().is_blocked(eye, Vec3::new(0.0, 1.6, -2.0)));
        assert!(!room().is_blocked(eye, Vec3::new(6.0, 0.2, -2.0)));
    }

    #[test]
    fn a_path_goes_round_a_wall_and_stops_outside_it() {
        let round = room().path(Vec3::Z * 4.0, Vec3::Z * -4.0);
        assert_eq!(round.len(), 4);
        assert!((length(&round) - 9.72).abs() < 0.01, "{}", length(&round));
        let into = room().path(Vec3::Z * 4.0, Vec3::Z * 0.1);
        assert!(into[1].distance(Vec3::Z * 0.95) < 0.001, "{into:?}");
    }

    #[test]
    fn no_walk_to_a_hiding_place_passes_through_a_block() {
        for Layout { name, room, player, hideouts, .. } in Layout::all() {
            assert!(hideouts.len() >= 4, "{name}");
            for hideout in hideouts {
                let path = room.path(*player, *hideout);
                assert_eq!(path.last(), Some(hideout), "{name}");
                assert!(path.windows(2).all(|leg| !room.is_blocked(leg[0], leg[1])), "{name}");
            }
        }
    }
}
