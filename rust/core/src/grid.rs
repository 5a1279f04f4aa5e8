//! Look-up by place, so that cost follows what is near.
//!
//! Everything in it moves, and a tick must not allocate, which rules out an R-tree.

use glam::{IVec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ids::SpaceId;

type Cell<T> = SmallVec<[Entry<T>; 2]>;

#[derive(Clone, Copy, Debug)]
struct Entry<T> {
    point: Vec3,
    radius: f32,
    item: T,
}

/// Spheres, each of which stands for an item. A cell is `SIDE` metres wide, which by default is about the range of a look.
#[derive(Clone, Debug, Default)]
pub(crate) struct Grid<T, const SIDE: u8 = 24> {
    cells: FxHashMap<(SpaceId, IVec2), Cell<T>>,
    largest_radius: f32,
}

impl<T: Copy + PartialEq, const SIDE: u8> Grid<T, SIDE> {
    fn cell_of(point: Vec3) -> IVec2 {
        (point.xz() / f32::from(SIDE)).floor().as_ivec2()
    }

    /// The cells that were in use keep their memory, since they will most likely be filled again.
    pub fn clear(&mut self) {
        self.cells.retain(|_, cell| !cell.is_empty());
        self.cells.values_mut().for_each(Cell::clear);
        self.largest_radius = 0.0;
    }

    pub fn insert(&mut self, space: SpaceId, point: Vec3, radius: f32, item: T) {
        self.cells.entry((space, Self::cell_of(point))).or_default().push(Entry {
            point,
            radius,
            item,
        });
        self.largest_radius = self.largest_radius.max(radius);
    }

    /// Takes `item` out of the cell around `point`.
    pub fn remove(&mut self, space: SpaceId, point: Vec3, item: T) {
        if let Some(cell) = self.cells.get_mut(&(space, Self::cell_of(point))) {
            cell.retain(|entry| entry.item != item);
        }
    }

    pub fn has_any_near(&self, space: SpaceId, centre: Vec3, radius: f32) -> bool {
        let mut has_any = false;
        self.near(space, centre, radius, |_| has_any = true);
        has_any
    }

    /// Visits every item whose sphere touches the one given, in no particular order.
    pub fn near(&self, space: SpaceId, centre: Vec3, radius: f32, mut visit: impl FnMut(T)) {
        let mut search = |cell: &Cell<T>| {
            for entry in cell {
                if entry.point.distance_squared(centre) <= (radius + entry.radius).powi(2) {
                    visit(entry.item);
                }
            }
        };
        let reach = radius + self.largest_radius;
        if (2.0 * reach / f32::from(SIDE) + 1.0).powi(2) >= self.cells.len() as f32 {
            // The sphere covers more cells than are in use, so it is quicker to try those.
            self.cells.iter().filter(|(key, _)| key.0 == space).for_each(|(_, cell)| search(cell));
            return;
        }
        let (low, high) = (Self::cell_of(centre - reach), Self::cell_of(centre + reach));
        for x in low.x..=high.x {
            for y in low.y..=high.y {
                if let Some(cell) = self.cells.get(&(space, IVec2::new(x, y))) {
                    search(cell);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_exactly_what_a_scan_finds_at_any_radius() {
        let point = |at: usize| {
            Vec3::new(
                (at * 37 % 400) as f32 - 200.0,
                (at % 5) as f32,
                (at * 91 % 399) as f32 - 200.0,
            )
        };
        let own_radius = |at: usize| (at % 3) as f32 * 10.0;
        let mut grid = Grid::<usize>::default();
        (0..500).for_each(|at| grid.insert(SpaceId(0), point(at), own_radius(at), at));
        grid.insert(SpaceId(1), point(7), 0.0, 500);
        for radius in [0.0, 5.0, 30.0, 1e6] {
            let mut found = Vec::new();
            grid.near(SpaceId(0), point(7), radius, |at| found.push(at));
            found.sort_unstable();
            let expected =
                (0..500).filter(|at| point(*at).distance(point(7)) <= radius + own_radius(*at));
            assert_eq!(found, expected.collect::<Vec<_>>());
        }
    }
}
