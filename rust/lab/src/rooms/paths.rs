//! Shortest walks, which only ever bend at the corners of blocks.

use glam::Vec2;
use wary_core::navigation::{MeshIndex, Triangle};

use super::{Block, on_floor};

/// How far a walker's middle keeps from a block.
const BODY_RADIUS: f32 = 0.4;
/// Corners are a little further out, so that a walk between two never grazes their block.
const CORNER_MARGIN: f32 = 0.05;

pub(super) struct Paths {
    floor: Block,
    obstacles: Vec<Block>,
    corners: Vec<Vec2>,
    /// Between any two corners, the length of the walk and the next corner on it.
    walks: Vec<Vec<(f32, usize)>>,
}

impl Paths {
    pub fn new(floor: Block, blocks: &[Block]) -> Self {
        let obstacles = blocks.iter().map(|block| block.grown(BODY_RADIUS)).collect();
        let floor = floor.grown(-BODY_RADIUS);
        let mut paths = Self { floor, obstacles, corners: Vec::new(), walks: Vec::new() };
        let corners = paths
            .outlines()
            .flat_map(|Block { min, max, .. }| [min, max, min.with_x(max.x), min.with_y(max.y)]);
        paths.corners = corners.filter(|corner| paths.is_walkable(*corner)).collect();

        let straight = |from: &Vec2| {
            let leg = |(at, to): (usize, &Vec2)| (paths.stride(*from, *to), at);
            paths.corners.iter().enumerate().map(leg).collect::<Vec<_>>()
        };
        let mut walks: Vec<_> = paths.corners.iter().map(straight).collect();
        // Floyd-Warshall: a room is built once and asked thousands of times.
        for via in 0..walks.len() {
            let onward = walks[via].clone();
            for from in &mut walks {
                let (to_via, first) = from[via];
                for (walk, (rest, _)) in from.iter_mut().zip(&onward) {
                    if to_via + rest < walk.0 {
                        *walk = (to_via + rest, first);
                    }
                }
            }
        }
        Self { walks, ..paths }
    }

    pub fn is_walkable(&self, point: Vec2) -> bool {
        self.floor.holds(point) && !self.obstacles.iter().any(|block| block.holds(point))
    }

    /// The walkable floor, cut into rectangles along the edges of every block.
    pub fn mesh(&self) -> MeshIndex {
        let [across, along] = [0, 1].map(|axis| {
            let outlines = self.obstacles.iter().chain([&self.floor]);
            let mut cuts: Vec<_> = outlines.flat_map(|it| [it.min[axis], it.max[axis]]).collect();
            cuts.sort_by(f32::total_cmp);
            cuts.dedup();
            cuts
        });
        let tiles = across
            .windows(2)
            .flat_map(|x| along.windows(2).map(|z| [0, 1].map(|end| Vec2::new(x[end], z[end]))));
        let walkable = tiles.filter(|[low, high]| self.is_walkable(low.midpoint(*high)));
        MeshIndex::new(
            walkable
                .flat_map(|[low, high]| Triangle::rectangle(on_floor(low), on_floor(high - low)))
                .collect(),
        )
    }

    pub fn find(&self, from: Vec2, to: Vec2) -> Vec<Vec2> {
        let (from, to) = (self.nearest_walkable(from), self.nearest_walkable(to));
        if self.stride(from, to).is_finite() {
            return vec![from, to];
        }
        let (starts, ends) = (self.corners_seen_from(from), self.corners_seen_from(to));
        let ways = starts.iter().flat_map(|(first, lead_in)| {
            ends.iter().map(move |(last, lead_out)| {
                (lead_in + self.walks[*first][*last].0 + lead_out, *first, *last)
            })
        });
        let best = ways.filter(|way| way.0.is_finite()).min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, first, last)) = best else { return vec![from] };
        let next = |at: &usize| (*at != last).then(|| self.walks[*at][last].1);
        let bends = std::iter::successors(Some(first), next).map(|at| self.corners[at]);
        [from].into_iter().chain(bends).chain([to]).collect()
    }

    fn outlines(&self) -> impl Iterator<Item = Block> {
        self.obstacles.iter().map(|block| block.grown(CORNER_MARGIN))
    }

    /// The length of a straight walk, which is infinite if something is in the way.
    fn stride(&self, from: Vec2, to: Vec2) -> f32 {
        let is_blocked = self.obstacles.iter().any(|block| block.crossing(from, to).is_some());
        if is_blocked { f32::INFINITY } else { from.distance(to) }
    }

    fn corners_seen_from(&self, point: Vec2) -> Vec<(usize, f32)> {
        let strides = self.corners.iter().map(|corner| self.stride(point, *corner)).enumerate();
        strides.filter(|(_, metres)| metres.is_finite()).collect()
    }

    fn nearest_walkable(&self, point: Vec2) -> Vec2 {
        let floor = self.floor.grown(-CORNER_MARGIN);
        let point = point.clamp(floor.min, floor.max);
        if self.is_walkable(point) {
            return point;
        }
        let edges = self.outlines().flat_map(|Block { min, max, .. }| {
            let on = point.clamp(min, max);
            [on.with_x(min.x), on.with_x(max.x), on.with_y(min.y), on.with_y(max.y)]
        });
        let nearest = edges
            .filter(|it| self.is_walkable(*it))
            .min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
        nearest.unwrap_or(point)
    }
}
