//! Paths in a side view, which has no mesh: along the floor to a wall or a ledge, and across links.

use glam::Vec3;
use pathfinding::prelude::dijkstra_all;

use super::path::{Hop, Link, Path, bends};
use super::triangle::Triangle;
use crate::space::{SAME_FLOOR, centimetres, length};

/// The floor is felt for this often, on a lattice, so that a walk ends at the same place from anywhere.
const STRIDE: f32 = 0.25;
/// The most that the floor may rise or drop in one stride.
const STEP: f32 = 0.52;
/// A walk ends this many strides before a wall or a ledge.
const MARGIN: usize = 2;
const LONGEST_WALK: f32 = 500.0;
/// A point is over the floor that is within this far below it.
const DEEPEST: f32 = 50.0;
/// Links are looked for this far beyond both ends of a path.
const DETOUR: f32 = 30.0;
/// The floor that a search spreads on is this deep into the screen, which is one of its cells.
const DEPTH: f32 = 1.4;

/// A level's solids, less its characters.
pub trait Terrain {
    /// The top of the first solid or one-way platform within `depth` below `point`.
    fn floor(&mut self, point: Vec3, depth: f32) -> Option<Vec3>;
    fn has_wall(&mut self, from: Vec3, to: Vec3) -> bool;

    /// The floor that a door or the end of a link is on, though it may be placed a little above or below it.
    fn footing(&mut self, point: Vec3) -> Option<Vec3> {
        self.floor(point.with_z(0.0) + Vec3::Y * STEP, STEP + SAME_FLOOR)
    }
}

pub struct Platforms<T> {
    terrain: T,
    /// Each way that a link can be taken.
    links: Vec<Link>,
}

impl<T: Terrain> Platforms<T> {
    pub fn new(terrain: T, links: &[Link]) -> Self {
        let back = links.iter().filter(|it| it.hop != Hop::Link { is_two_way: false });
        let back = back.map(|it| Link { start: it.end, end: it.start, ..*it });
        Self { terrain, links: links.iter().copied().chain(back).collect() }
    }

    /// It ends as near to `to` as it can, and is empty if there is no floor below `from`.
    pub fn path(mut self, from: Vec3, to: Vec3) -> Path {
        let Some(start) = self.below(from) else { return Path::default() };
        let to = self.below(to).unwrap_or(to.with_z(0.0));
        let direct = self.walk(start, to.x);
        let miss = |walk: &[Vec3]| centimetres(walk[walk.len() - 1].distance(to));
        if self.links.is_empty() || miss(&direct) < centimetres(STEP) {
            return simplified(&direct).into();
        }
        let span = [start.x.min(to.x) - DETOUR, start.x.max(to.x) + DETOUR];
        let landings = self.landings(start, span);
        let mut best = ((miss(&direct), 0), direct, None);
        for (at, landing) in landings.iter().enumerate().skip(1) {
            let walk = self.walk(landing.point, to.x);
            let cost = (miss(&walk), landing.cost + centimetres(length(&walk)));
            if cost < best.0 {
                best = (cost, walk, Some(at));
            }
        }
        let (mut legs, mut walk, mut last) = (Vec::new(), best.1, best.2);
        while let Some(Landing { via: Some((before, link)), .. }) = last.map(|at| &landings[at]) {
            legs.push((Some(link.hop), walk));
            (walk, last) = (self.walk(landings[*before].point, link.start.x), Some(*before));
        }
        let mut path = Path::default();
        for (hop, walk) in legs.into_iter().chain([(None, walk)]).rev() {
            path.extend(hop, simplified(&walk));
        }
        path
    }

    /// The floors within `radius` to either side that can be got to from `start`, as a mesh, and the links between them.
    pub fn mesh(mut self, start: Vec3, radius: f32) -> (Vec<Triangle>, Vec<Link>) {
        let Some(start) = self.below(start) else { return Default::default() };
        let span = [start.x - radius, start.x + radius];
        let (mut floors, mut triangles) = (Vec::<Vec<Vec3>>::new(), Vec::new());
        for Landing { point, .. } in self.landings(start, span) {
            if floors.iter().all(|floor| !passes(floor, point)) {
                floors.push(self.floor_through(point, span));
            }
        }
        for ends in floors.iter().map(|it| simplified(it)) {
            for leg in ends.windows(2) {
                let [near, far] =
                    [0.0, DEPTH].map(|z| [leg[0], leg[1]].map(|it| it.with_z(z - DEPTH / 2.0)));
                let corners = [[near[0], near[1], far[1]], [near[0], far[0], far[1]]];
                triangles.extend(corners.map(Triangle::plain));
            }
        }
        (triangles, self.links)
    }

    fn below(&mut self, point: Vec3) -> Option<Vec3> {
        self.terrain.floor(point.with_z(0.0) + Vec3::Y * STEP, DEEPEST)
    }

    /// `start`, and then the end of every link that can be got to within `span`.
    fn landings(&mut self, start: Vec3, span: [f32; 2]) -> Vec<Landing> {
        let mut links = std::mem::take(&mut self.links);
        links.retain_mut(|link| {
            (span[0]..=span[1]).contains(&link.start.x)
                && [&mut link.start, &mut link.end]
                    .into_iter()
                    .all(|end| self.terrain.footing(*end).inspect(|floor| *end = *floor).is_some())
        });
        let point_of = |at: usize| at.checked_sub(1).map_or(start, |it| links[it].end);
        let reached = dijkstra_all(&0, |at| {
            let (point, floor) = (point_of(*at), self.floor_through(point_of(*at), span));
            let ahead = links.iter().enumerate().filter(|(_, it)| passes(&floor, it.start));
            let cost =
                |it: &Link| centimetres(point.distance(it.start) + it.start.distance(it.end));
            ahead.map(|(at, it)| (at + 1, cost(it))).collect::<Vec<_>>()
        });
        let order: Vec<_> =
            (0..=links.len()).filter(|it| *it == 0 || reached.contains_key(it)).collect();
        let landing = |at: &usize| {
            let way = reached.get(at);
            let via = way
                .and_then(|(before, _)| Some((order.binary_search(before).ok()?, links[at - 1])));
            Landing { point: point_of(*at), cost: way.map_or(0, |it| it.1), via }
        };
        let landings = order.iter().map(landing).collect();
        self.links = links;
        landings
    }

    /// All of the floor that `point` is on, from left to right.
    fn floor_through(&mut self, point: Vec3, span: [f32; 2]) -> Vec<Vec3> {
        let [left, right] = span.map(|x| self.feel(point, x).0);
        left.into_iter().rev().chain(right.into_iter().skip(1)).collect()
    }

    fn walk(&mut self, from: Vec3, x: f32) -> Vec<Vec3> {
        let (mut points, is_stopped) = self.feel(from, x);
        // What is right at the edge, as a link's end is, can still be gone to.
        if is_stopped && (points[points.len() - 1].x - x).abs() > STRIDE {
            points.truncate(points.len().saturating_sub(MARGIN).max(1));
        }
        points
    }

    /// The floor from `from` towards `x`, and whether a wall or a ledge came first.
    fn feel(&mut self, from: Vec3, x: f32) -> (Vec<Vec3>, bool) {
        let (mut points, mut at, way) = (vec![from], from, (x - from.x).signum());
        for _ in 0..(LONGEST_WALK / STRIDE) as usize {
            if (x - at.x) * way <= 0.0 {
                return (points, false);
            }
            let lattice = ((at.x * way / STRIDE + 0.01).floor() + 1.0) * STRIDE;
            let (knee, next) = (at + Vec3::Y * STEP, lattice.min(x * way) * way);
            let is_open = !self.terrain.has_wall(knee, knee.with_x(next));
            match is_open.then(|| self.terrain.floor(knee.with_x(next), 2.0 * STEP)).flatten() {
                Some(floor) => at = floor.with_x(next),
                None => break,
            }
            points.push(at);
        }
        (points, true)
    }
}

/// A place that links lead to.
struct Landing {
    point: Vec3,
    cost: u64,
    /// The landing before it, and the link from there.
    via: Option<(usize, Link)>,
}

fn passes(floor: &[Vec3], point: Vec3) -> bool {
    floor.iter().any(|it| (it.x - point.x).abs() <= STRIDE && (it.y - point.y).abs() <= STEP)
}

fn simplified(walk: &[Vec3]) -> Vec<Vec3> {
    bends(walk, |it| it).into_iter().map(|at| walk[at]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ledges, each from one x to another at a height. A wall stands at x = -4.
    struct Ledges(&'static [[f32; 3]]);

    impl Terrain for Ledges {
        fn floor(&mut self, point: Vec3, depth: f32) -> Option<Vec3> {
            let below = self.0.iter().filter(|[left, right, y]| {
                (*left..=*right).contains(&point.x) && (0.0..=depth).contains(&(point.y - y))
            });
            below.map(|it| it[2]).reduce(f32::max).map(|y| point.with_y(y))
        }

        fn has_wall(&mut self, from: Vec3, to: Vec3) -> bool {
            (from.x > -4.0) != (to.x > -4.0)
        }
    }

    const LEVEL: &[[f32; 3]] = &[[-9.0, 5.0, 0.0], [5.0, 8.0, 0.4], [0.0, 20.0, 4.0]];

    fn at(x: f32, y: f32) -> Vec3 {
        Vec3::new(x, y, 0.0)
    }

    #[test]
    fn a_walk_takes_a_step_and_stops_short_of_a_ledge_or_a_wall() {
        let end =
            |x| Platforms::new(Ledges(LEVEL), &[]).path(at(0.1, 1.0), at(x, 1.0)).corners.pop();
        assert_eq!(
            [6.1, 12.0, -8.0].map(end),
            [at(6.1, 0.4), at(7.5, 0.4), at(-3.25, 0.0)].map(Some)
        );
    }

    #[test]
    fn a_ladder_is_taken_both_ways_and_a_drop_only_down() {
        let link = |is_two_way| {
            [Link { start: at(1.0, 4.1), end: at(-1.0, 0.0), hop: Hop::Link { is_two_way } }]
        };
        let path =
            |is_two_way, from, to| Platforms::new(Ledges(LEVEL), &link(is_two_way)).path(from, to);
        let (low, high) = (at(3.0, 0.0), at(4.0, 4.0));
        let up = path(true, low, high);
        assert_eq!(up.corners, [low, at(-1.0, 0.0), at(1.0, 4.0), high]);
        assert_eq!(up.hops, [(2, Hop::Link { is_two_way: true })]);
        assert_eq!(path(false, low, high).corners, [low, at(4.0, 0.0)]);
        assert_eq!(path(false, high, low).corners.last(), Some(&low));
    }
}
