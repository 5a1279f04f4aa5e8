//! The places where the ghost can stand, and the steps between them.

use glam::Vec3;
use pathfinding::directed::dijkstra::dijkstra_all;
use smallvec::SmallVec;

use super::question::{GhostError, Level, Request};
use crate::door::Doorway;
use crate::ids::{Body, Name, SpaceId, View};
use crate::navigation::{Flood, Hop};
use crate::simulation::Store;
use crate::space::{Ray, length, level};
use crate::target::Appearance;

/// Places are this far apart, unless the level is too large for that.
const SPACING: f32 = 0.75;
/// The most places times seconds, which bounds a search's memory to about 200 MB.
const MOST_PLACE_SECONDS: f32 = 2.5e6;
/// Room beside a place is felt for at this height, and the floor to three times as far below.
const KNEE: Vec3 = Vec3::new(0.0, 0.5, 0.0);
/// A rise is felt for in pieces this long. One that is no higher than that in each is a slope.
const TREAD: f32 = 0.1;
/// A body slides past a corner that it only brushes, so a step needs this share of its width.
const SQUEEZE: f32 = 0.9;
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
    step_height: f32,
    closed: Vec<Doorway>,
}

/// A door that a guard has opened counts, since it will be closed again.
pub(super) fn closed_doors(
    store: &Store,
    space: SpaceId,
) -> impl Iterator<Item = (&Name, Doorway)> {
    let doors = store.doors.values().filter(move |it| it.place.stage == Some(space));
    let closed = doors.filter(|it| !it.tuning.open || it.was_opened_by_guard);
    closed.filter_map(|it| Some((&it.name, it.doorway()?)))
}

impl Places {
    pub fn survey(
        store: &Store,
        request: &Request,
        (space, figure): (SpaceId, &Appearance),
        level: &mut dyn Level,
    ) -> Result<Self, GhostError> {
        let closed = closed_doors(store, space).map(|(_, doorway)| doorway).collect();
        let Appearance { feet, view, body, half_width, .. } = *figure;
        let (mask, step_height) = (request.mask, request.options.step_height.max(TREAD));
        let mut surveyor =
            Surveyor { level, space, view, mask, body, half_width, step_height, closed };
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
            let height = cells[usize::from(cell)].point.y;
            places.points.push(surveyor.stand(mark.with_y(height), false));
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
        if self.is_clear(from, to) {
            return Some(vec![from, to]);
        }
        let path = self.level.path_on(self.space, from, to, u32::MAX);
        let corners = path.get(1..path.len().checked_sub(1)?)?;
        let corners: Vec<_> = corners.iter().map(|it| self.stand(*it, true)).collect();
        let way = [&[from], &corners[..], &[to]].concat();
        let is_short = !corners.is_empty() && length(&way) <= from.distance(to) + LONGEST_DETOUR;
        (is_short && way.windows(2).all(|it| self.is_clear(it[0], it[1]))).then_some(way)
    }

    /// Whether the body gets straight from one point to another.
    fn is_clear(&mut self, from: Vec3, to: Vec3) -> bool {
        let side = (to - from).cross(Vec3::Y).normalize_or_zero() * self.half_width * SQUEEZE;
        let sides = if self.view == View::Side { &[0.0][..] } else { &[0.0, -1.0, 1.0] };
        let over_steps = Vec3::Y * (self.step_height + TREAD / 2.0);
        self.closed.iter().all(|it| it.crossing(from, to).is_none())
            && sides.iter().map(|it| over_steps + side * *it).all(|offset| {
                from == to || self.level.obstacle(&self.ray(from + offset, to + offset)).is_none()
            })
            && self.can_climb(from, to)
    }

    /// Whether the floor between two points rises and falls only by slopes and low steps.
    fn can_climb(&mut self, from: Vec3, to: Vec3) -> bool {
        let (rise, most) = ((to.y - from.y).abs(), self.step_height + TREAD / 10.0);
        let (pieces, mut height) = ((level(to - from).length() / TREAD).ceil().max(1.0), from.y);
        rise <= most
            || (1..=pieces as u32).all(|piece| {
                let point = from.lerp(to, piece as f32 / pieces);
                let reach = Vec3::Y * (rise + TREAD);
                let floor = self.level.wall_front(&self.ray(point + reach, point - reach));
                floor.is_some_and(|it| (it.y - std::mem::replace(&mut height, it.y)).abs() <= most)
            })
    }
}
