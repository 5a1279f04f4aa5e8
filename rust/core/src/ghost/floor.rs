//! The places where the ghost can stand, and the steps between them.

use glam::Vec3;
use pathfinding::directed::dijkstra::dijkstra_all;
use smallvec::SmallVec;

use super::question::{GhostError, Level, Request};
use crate::door::Doorway;
use crate::ids::{Body, SpaceId, View};
use crate::navigation::{Flood, Hop};
use crate::simulation::Store;
use crate::space::{Ray, length, level};
use crate::target::Appearance;

/// Places are this far apart, unless the level is too large for that.
const SPACING: f32 = 0.75;
/// The most places times seconds, which bounds a search's memory to about 200 MB.
const MOST_PLACE_SECONDS: f32 = 2.5e6;
/// Walls are felt for at this height, and floors from it.
const KNEE: Vec3 = Vec3::new(0.0, 0.5, 0.0);
/// A body slides past a corner that it only brushes, so a step needs this share of its width.
const SQUEEZE: f32 = 0.7;
/// A step that has to go round something is at most this many metres longer than the straight line.
const LONGEST_DETOUR: f32 = 2.0;

pub(super) struct Places {
    pub spacing: f32,
    /// The feet's. The first is the start.
    pub points: Vec<Vec3>,
    pub steps: Vec<SmallVec<[Step; 8]>>,
    /// `None` if no walk within the time limit gets there.
    pub goal: Option<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Step {
    pub to: usize,
    pub length: f32,
    /// The corners on the way.
    pub via: Box<[Vec3]>,
}

struct Surveyor<'a> {
    level: &'a mut dyn Level,
    space: SpaceId,
    view: View,
    mask: u32,
    body: Option<Body>,
    half_width: f32,
    closed: Vec<Doorway>,
}

impl Places {
    pub fn survey(
        store: &Store,
        request: &Request,
        (space, figure): (SpaceId, &Appearance),
        level: &mut dyn Level,
    ) -> Result<Self, GhostError> {
        // Whoever has opened a door will close it again.
        let doors = store.doors.values().filter(|it| it.place.stage == Some(space));
        let closed = doors.filter(|it| !it.tuning.open || it.was_opened_by_guard);
        let closed = closed.filter_map(|it| it.doorway()).collect();
        let Appearance { feet, view, body, half_width, .. } = *figure;
        let mut surveyor =
            Surveyor { level, space, view, mask: request.mask, body, half_width, closed };
        let (Flood { cells, marks }, spacing, is_bare) = surveyor.flood(feet, request)?;

        let mut points = vec![feet];
        points.extend(cells.iter().map(|it| surveyor.stand(it.point, is_bare)));
        let mut places =
            Self { spacing, steps: vec![SmallVec::new(); points.len()], points, goal: None };
        let around = |cell: u16| {
            cells[usize::from(cell)]
                .neighbours
                .iter()
                .copied()
                .chain([cell])
                .map(|it| usize::from(it) + 1)
        };
        around(0).for_each(|to| places.join(0, to, &mut surveyor));
        for (from, cell) in (1..).zip(0..cells.len() as u16) {
            around(cell)
                .filter(|to| *to > from)
                .for_each(|to| places.join(from, to, &mut surveyor));
        }
        if let Some(&(mark, cell)) = marks.first() {
            let goal = places.points.len();
            places.points.push(surveyor.stand(mark, false));
            places.steps.push(SmallVec::new());
            around(cell).for_each(|to| places.join(goal, to, &mut surveyor));
            // A goal that is inside something is reached beside it.
            places.goal =
                Some(if places.steps[goal].is_empty() { usize::from(cell) + 1 } else { goal });
        }
        Ok(places)
    }

    fn join(&mut self, a: usize, b: usize, surveyor: &mut Surveyor) {
        if let Some(mut way) = surveyor.way(self.points[a], self.points[b]) {
            for (from, to) in [(a, b), (b, a)] {
                let (length, via) = (length(&way), way[1..way.len() - 1].into());
                self.steps[from].push(Step { to, length, via });
                way.reverse();
            }
        }
    }

    /// The least cost from each place to the goal. `None` where there is no way.
    pub fn costs_to_goal(&self, cost: impl Fn(&Step) -> u32) -> Vec<Option<u32>> {
        let Some(goal) = self.goal else { return vec![None; self.points.len()] };
        let found = dijkstra_all(&goal, |at| self.steps[*at].iter().map(|it| (it.to, cost(it))));
        let cost_of = |at| found.get(&at).map(|it| it.1).or((at == goal).then_some(0));
        (0..self.points.len()).map(cost_of).collect()
    }
}

impl Surveyor<'_> {
    /// Also returns the spacing, and whether the mesh runs right up to the walls.
    fn flood(&mut self, start: Vec3, request: &Request) -> Result<(Flood, f32, bool), GhostError> {
        let (options, marks) = (request.options, [request.goal]);
        let radius = options.walk_speed.max(options.crouch_speed) * options.time_limit;
        let floor = self.level.floor_around(self.space, u32::MAX, start, radius);
        let mut floor = floor.ok_or(GhostError::NoMesh)?;
        floor.links.retain(|it| it.hop == Hop::Door);
        let most = (MOST_PLACE_SECONDS / options.time_limit).min(20_000.0) as u16;
        let is_barred = |a, b| self.closed.iter().any(|it| it.crossing(a, b).is_some());
        let mut spacing = SPACING;
        loop {
            let flood = floor.flood_by((spacing, most), start, radius, u32::MAX, &marks, is_barred);
            let furthest = flood.cells.last().ok_or(GhostError::NoMesh)?.distance;
            // What is twice as far as the goal is seldom on the way to it.
            let is_wide =
                |(_, cell): &(Vec3, u16)| furthest > 2.0 * flood.cells[usize::from(*cell)].distance;
            if flood.cells.len() < most.into()
                || flood.marks.iter().any(is_wide)
                || spacing > radius
            {
                return Ok((flood, spacing, floor.mesh.is_bare));
            }
            spacing *= 1.5;
        }
    }

    fn ray(&self, from: Vec3, to: Vec3) -> Ray {
        Ray { ends: [self.body, None], ..Ray::new(self.space, from, to, self.mask) }
    }

    /// Where the feet go for a point on the mesh, which floats over the floor and may touch the walls.
    fn stand(&mut self, mut point: Vec3, is_bare: bool) -> Vec3 {
        for way in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].into_iter().filter(|_| is_bare) {
            let side = point + KNEE + way * self.half_width;
            point += self
                .level
                .wall_front(&self.ray(point + KNEE, side))
                .map_or(Vec3::ZERO, |it| level(it - side));
        }
        if self.view == View::TopDown {
            return level(point);
        } else if self.view == View::Side {
            point.z = 0.0;
        }
        let floor = self.level.wall_front(&self.ray(point + KNEE, point - 3.0 * KNEE));
        floor.map_or(point, |it| point.with_y(it.y))
    }

    /// The corners of a step, with both its ends.
    fn way(&mut self, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
        if self.is_clear(from, to, SQUEEZE) {
            return Some(vec![from, to]);
        }
        let path = self.level.path_on(self.space, from, to, u32::MAX);
        let corners = path.get(1..path.len().checked_sub(1)?)?;
        let corners: Vec<_> = corners.iter().map(|it| self.stand(*it, true)).collect();
        let way = [&[from], &corners[..], &[to]].concat();
        let is_short = !corners.is_empty() && length(&way) <= from.distance(to) + LONGEST_DETOUR;
        (is_short && way.windows(2).all(|it| self.is_clear(it[0], it[1], SQUEEZE / 2.0)))
            .then_some(way)
    }

    /// Whether this `share` of the body's width gets from one point to another.
    fn is_clear(&mut self, from: Vec3, to: Vec3, share: f32) -> bool {
        let side = (to - from).cross(Vec3::Y).normalize_or_zero() * self.half_width * share;
        let sides = if self.view == View::Side { &[0.0][..] } else { &[0.0, -1.0, 1.0] };
        self.closed.iter().all(|it| it.crossing(from, to).is_none())
            && sides.iter().map(|it| KNEE + side * *it).all(|offset| {
                from == to || self.level.obstacle(&self.ray(from + offset, to + offset)).is_none()
            })
    }
}
