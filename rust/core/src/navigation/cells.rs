//! The floor around a point, as cells that know their neighbours.
//!
//! The mesh is cut along a lattice, and the pieces that touch within one square make a cell. So a wall or a
//! storey parts a square into two cells, and no doorway is too narrow to have one.

use std::ops::Range;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use pathfinding::prelude::dijkstra_reach;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::mesh::{MeshIndex, SEAM};
use super::path::{Hop, Link};
use super::triangle::Triangle;
use crate::space::{centimetres, level};

/// The side of a square. A wide flood has larger ones, so that it is never more than this many of them in radius.
const SIDE: f32 = 1.5;
const MOST_SQUARES: f32 = 20.0;
/// Only the nearest are kept, in a level with very many floors.
const MOST_CELLS: u16 = 4096;
/// Godot joins regions whose edges are this near.
const JOIN: f32 = 0.25;
/// A point this near to the mesh counts as on it.
const REACH: f32 = 1.5;

pub struct Floor<'a> {
    pub mesh: &'a MeshIndex,
    pub links: Vec<Link>,
}

#[derive(Default)]
pub(crate) struct Flood {
    pub cells: Vec<Cell>,
    pub marks: Vec<(Vec3, u16)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cell {
    /// It is on the mesh, near the middle.
    pub point: Vec3,
    pub area: f32,
    /// The length of the walk from the start, and the cell before it on that walk.
    pub distance: f32,
    pub parent: u16,
    pub neighbours: SmallVec<[u16; 8]>,
}

/// The part of one triangle that is in one square.
struct Piece<'a> {
    triangle: &'a Triangle,
    outline: Outline,
}

type Outline = SmallVec<[Vec3; 7]>;

/// A cell that the flood has met, and may or may not reach.
struct Patch<'a> {
    square: IVec2,
    pieces: Vec<Piece<'a>>,
    point: Vec3,
    area: f32,
}

/// Squares are cut only when they are met, so that the cost follows the flood and not the level.
struct Lattice<'a> {
    mesh: &'a MeshIndex,
    layers: u32,
    middle: Vec2,
    side: f32,
    squares: FxHashMap<IVec2, Range<usize>>,
    patches: Vec<Patch<'a>>,
}

impl Floor<'_> {
    /// The cells within a walk of `radius` from `start`, nearest first. No step that `is_barred` is taken.
    /// Those of the `marks` that it reaches come with the cells that they are on or beside.
    pub(crate) fn flood(
        &self,
        start: Vec3,
        radius: f32,
        layers: u32,
        marks: &[Vec3],
        is_barred: impl Fn(Vec3, Vec3) -> bool,
    ) -> Flood {
        let grain = (SIDE.max(radius / MOST_SQUARES), MOST_CELLS);
        self.flood_by(grain, start, radius, layers, marks, is_barred)
    }

    /// The same, with squares of this side, and at most so many cells.
    pub(crate) fn flood_by(
        &self,
        (side, most_cells): (f32, u16),
        start: Vec3,
        radius: f32,
        layers: u32,
        marks: &[Vec3],
        is_barred: impl Fn(Vec3, Vec3) -> bool,
    ) -> Flood {
        let mut lattice = Lattice {
            mesh: self.mesh,
            layers,
            middle: start.xz(),
            side,
            squares: FxHashMap::default(),
            patches: Vec::new(),
        };
        let Some(first) = lattice.patch_at(start) else { return Flood::default() };
        let hops = lattice.hops(
            self.links
                .iter()
                .filter(|link| link.start.distance(start).min(link.end.distance(start)) <= radius),
        );
        let mut steps = FxHashMap::default();
        let steps_from = |&from: &usize| {
            let mut next = lattice.neighbours(from);
            next.extend(hops.iter().filter(|hop| hop.0 == from).map(|hop| hop.1));
            let point = |at: usize| lattice.patches[at].point;
            next.retain(|to| !is_barred(point(from), point(*to)));
            let cost = |to: &usize| (*to, centimetres(point(from).distance(point(*to))));
            let costs: SmallVec<[_; 8]> = next.iter().map(cost).collect();
            steps.insert(from, next);
            costs
        };
        let reached: Vec<_> = dijkstra_reach(&first, steps_from)
            .take_while(|it| it.total_cost <= centimetres(radius))
            .take(most_cells.into())
            .collect();
        let index: FxHashMap<_, _> = reached.iter().map(|it| it.node).zip(0_u16..).collect();
        let cells = reached.iter().map(|it| Cell {
            point: lattice.patches[it.node].point,
            area: lattice.patches[it.node].area,
            distance: it.total_cost as f32 / 100.0,
            parent: it.parent.map_or(0, |parent| index[&parent]),
            neighbours: steps[&it.node].iter().filter_map(|to| index.get(to).copied()).collect(),
        });
        let cells = cells.collect();
        let near = marks.iter().filter(|mark| mark.distance(start) <= radius + REACH);
        let marks = near.filter_map(|mark| Some((*mark, *index.get(&lattice.patch_at(*mark)?)?)));
        Flood { cells, marks: marks.collect() }
    }
}

impl Lattice<'_> {
    fn bounds(&self, square: IVec2) -> [Vec2; 2] {
        [-0.5, 0.5].map(|edge| self.middle + (square.as_vec2() + edge) * self.side)
    }

    /// The patches of a square and of the eight around it.
    fn patches_around(&mut self, square: IVec2) -> SmallVec<[usize; 16]> {
        let offsets = (-1..=1).flat_map(|x| (-1..=1).map(move |y| IVec2::new(x, y)));
        offsets.flat_map(|offset| self.cut(square.saturating_add(offset))).collect()
    }

    fn patch_at(&mut self, point: Vec3) -> Option<usize> {
        let square = ((point.xz() - self.middle) / self.side).round().as_ivec2();
        let near = self.patches_around(square).into_iter();
        let gaps = near.map(|at| (at, self.nearest(&self.patches[at], point).distance(point)));
        gaps.filter(|it| it.1 <= REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }

    /// Roughly the point of a patch that is nearest to `point`.
    fn nearest(&self, patch: &Patch, point: Vec3) -> Vec3 {
        let [low, high] = self.bounds(patch.square);
        let within = point.xz().clamp(low, high);
        nearest_on(&patch.pieces, Vec3::new(within.x, point.y, within.y))
    }

    /// The pairs of patches that links lead from and to.
    fn hops<'l>(&mut self, links: impl Iterator<Item = &'l Link>) -> Vec<(usize, usize)> {
        let mut hops = Vec::new();
        for link in links {
            if let Some((from, to)) = self.patch_at(link.start).zip(self.patch_at(link.end)) {
                hops.push((from, to));
                hops.extend((link.hop != Hop::Link { is_two_way: false }).then_some((to, from)));
            }
        }
        hops
    }

    fn neighbours(&mut self, at: usize) -> SmallVec<[usize; 16]> {
        let mut near = self.patches_around(self.patches[at].square);
        let reaches = |from: &Patch, to: &Patch| {
            let bounds = self.bounds(to.square);
            from.pieces.iter().any(|a| to.pieces.iter().any(|b| a.reaches(b, bounds)))
        };
        let here = &self.patches[at];
        near.retain(|other| {
            let other = &self.patches[*other];
            other.square != here.square && (reaches(here, other) || reaches(other, here))
        });
        near
    }

    fn cut(&mut self, square: IVec2) -> Range<usize> {
        if let Some(known) = self.squares.get(&square) {
            return known.clone();
        }
        let (bounds, mut groups) = (self.bounds(square), Vec::<Vec<Piece>>::new());
        let triangles = self.mesh.within(bounds).filter(|it| it.layers & self.layers != 0);
        for piece in triangles.filter_map(|triangle| Piece::cut(triangle, bounds)) {
            let touches = |group: &mut Vec<Piece>| {
                group.iter().any(|it| it.reaches(&piece, bounds) || piece.reaches(it, bounds))
            };
            let mut joined: Vec<_> = groups.extract_if(.., touches).flatten().collect();
            joined.push(piece);
            groups.push(joined);
        }
        let first = self.patches.len();
        self.patches.extend(groups.into_iter().map(|pieces| Patch::of(square, pieces)));
        self.squares.insert(square, first..self.patches.len());
        first..self.patches.len()
    }
}

impl<'a> Patch<'a> {
    fn of(square: IVec2, pieces: Vec<Piece<'a>>) -> Self {
        let area = pieces.iter().map(Piece::area).sum();
        let middle = pieces.iter().map(|it| it.middle() * (it.area() / area)).sum();
        Self { square, point: nearest_on(&pieces, middle), area, pieces }
    }
}

fn nearest_on(pieces: &[Piece], point: Vec3) -> Vec3 {
    let points = pieces.iter().map(|it| it.triangle.nearest(point));
    points.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point))).unwrap_or(point)
}

impl<'a> Piece<'a> {
    /// Sutherland and Hodgman's clipping. `None` if next to nothing is left.
    fn cut(triangle: &'a Triangle, [low, high]: [Vec2; 2]) -> Option<Self> {
        let mut outline = Outline::from_slice(&triangle.corners);
        for (corner, inward) in
            [(low, Vec2::X), (low, Vec2::Y), (high, Vec2::NEG_X), (high, Vec2::NEG_Y)]
        {
            let depth = |point: Vec3| (point.xz() - corner).dot(inward);
            let whole = std::mem::take(&mut outline);
            for (&from, &to) in whole.iter().zip(whole.iter().cycle().skip(1)) {
                if depth(from) >= 0.0 {
                    outline.push(from);
                }
                if depth(from) * depth(to) < 0.0 {
                    outline.push(from.lerp(to, depth(from) / (depth(from) - depth(to))));
                }
            }
        }
        Some(Self { triangle, outline }).filter(|piece| piece.area() > 1e-4)
    }

    fn area(&self) -> f32 {
        let Some((first, rest)) = self.outline.split_first() else { return 0.0 };
        let fan = rest.windows(2).map(|it| (it[0] - *first).xz().perp_dot((it[1] - *first).xz()));
        fan.sum::<f32>().abs() / 2.0
    }

    fn middle(&self) -> Vec3 {
        self.outline.iter().sum::<Vec3>() / self.outline.len() as f32
    }

    /// Whether one of its corners is on `other`, whose square has these bounds.
    fn reaches(&self, other: &Self, [low, high]: [Vec2; 2]) -> bool {
        self.outline.iter().any(|corner| {
            corner.xz().cmpge(low - JOIN).all() && corner.xz().cmple(high + JOIN).all() && {
                let gap = other.triangle.nearest(*corner) - *corner;
                level(gap).length() <= JOIN && gap.y.abs() < SEAM
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::{assert_near, tiles};

    const START: Vec3 = Vec3::new(0.5, 0.0, 0.5);

    fn flood(triangles: Vec<Triangle>, links: Vec<Link>, radius: f32) -> Vec<Cell> {
        Floor { mesh: &MeshIndex::new(triangles), links }
            .flood(START, radius, 1, &[], |_, _| false)
            .cells
    }

    #[test]
    fn covers_the_floor_once_and_measures_the_way_round_a_wall() {
        let bend = || tiles(&["########", "       #", "########"], 0.0);
        let cells = flood(bend(), Vec::new(), 30.0);
        assert_near(cells.iter().map(|it| it.area).sum(), 17.0, 0.01);
        assert_near(cells.last().unwrap().distance, 14.0, 0.5);
        assert!(flood(bend(), Vec::new(), 6.0).iter().all(|it| it.point.z < 1.0));
    }

    #[test]
    fn reaches_another_floor_only_by_a_link_that_leads_there() {
        let storeys = || [tiles(&["####"], 0.0), tiles(&["####"], 3.0)].concat();
        let (foot, top) = (Vec3::new(3.5, 0.0, 0.5), Vec3::new(3.5, 3.0, 0.5));
        let hop = Hop::Link { is_two_way: false };
        let [up, down] = [(foot, top), (top, foot)].map(|(start, end)| Link { start, end, hop });
        let is_upstairs = |links| flood(storeys(), links, 20.0).iter().any(|it| it.point.y > 1.0);
        assert_eq!([vec![], vec![down], vec![up]].map(is_upstairs), [false, false, true]);
    }

    #[test]
    fn passes_a_gap_that_is_far_narrower_than_a_cell() {
        let neck = Triangle::rectangle(Vec3::new(2.0, 0.0, 0.1), Vec3::new(2.0, 0.0, 0.05));
        let cells = flood([tiles(&["##  ##"], 0.0), neck.into()].concat(), Vec::new(), 20.0);
        assert!(cells.iter().any(|it| it.point.x > 5.0));
    }

    #[test]
    fn a_huge_radius_makes_larger_cells_rather_than_more() {
        let plain = Triangle::rectangle(Vec3::new(-1e4, 0.0, -1e4), Vec3::new(2e4, 0.0, 2e4));
        let counts = [30.0, 3000.0].map(|radius| flood(plain.into(), Vec::new(), radius).len());
        assert!(counts.iter().all(|count| (1000..1300).contains(count)), "{counts:?}");
    }
}
