//! Paths from flow fields over the triangles, which all who are going to the same place share.
//!
//! An engine's query visits every polygon, so a horde would queue for seconds.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::detour::key;
use super::funnel::pulled_tight;
use super::path::{Hop, Link, Path};
use super::triangle::Triangle;
use crate::space::{beside, centimetres};

/// This many fields are kept, and the one that was used longest ago makes room.
const MOST_FIELDS: usize = 64;

/// A triangle's index, and a point on it.
pub(super) type Spot = (usize, Vec3);

#[derive(Default)]
pub(super) struct Flow {
    vertices: Vec<Vec3>,
    faces: Vec<Face>,
    by_corners: FxHashMap<[[u32; 3]; 3], usize>,
    /// The links for which `arrivals` and `fields` were made. `None` in place of the arrivals if one is off the mesh.
    links: Vec<Link>,
    arrivals: Option<FxHashMap<usize, Vec<Arrival>>>,
    fields: VecDeque<Field>,
}

struct Face {
    corners: [u32; 3],
    layers: u32,
    /// Each is across the edge that starts at the same corner.
    neighbours: [Option<u32>; 3],
}

/// A way of taking a link.
#[derive(Clone, Copy)]
struct Arrival {
    entry: Spot,
    exit: Vec3,
    hop: Hop,
}

/// A search outwards from a goal, which goes only as far as it has been needed. What it finds does not depend on that.
struct Field {
    goal: usize,
    layers: u32,
    steps: FxHashMap<usize, Step>,
    open: BinaryHeap<Reverse<(u64, usize)>>,
}

/// How to leave one triangle for the goal.
#[derive(Clone, Copy)]
struct Step {
    cost: u64,
    at: Vec3,
    next: usize,
    way: Way,
    is_final: bool,
}

#[derive(Clone, Copy)]
enum Way {
    Edge([u32; 2]),
    Link(Vec3, Hop),
}

fn bits(triangle: &Triangle) -> [[u32; 3]; 3] {
    triangle.corners.map(|corner| corner.to_array().map(f32::to_bits))
}

impl Flow {
    pub fn new<'a>(triangles: impl Iterator<Item = &'a Triangle>) -> Self {
        let mut flow = Self { arrivals: Some(FxHashMap::default()), ..Self::default() };
        let (mut welded, mut edges) = (FxHashMap::default(), FxHashMap::default());
        for (at, triangle) in triangles.enumerate() {
            let corners = triangle.corners.map(|corner| {
                *welded.entry(key(corner)).or_insert_with(|| {
                    flow.vertices.push(corner);
                    flow.vertices.len() as u32 - 1
                })
            });
            flow.by_corners.insert(bits(triangle), at);
            flow.faces.push(Face { corners, layers: triangle.layers, neighbours: [None; 3] });
            for side in 0..3 {
                let (a, b) = (corners[side], corners[(side + 1) % 3]);
                if let Some((other, its_side)) = edges.insert((a.min(b), a.max(b)), (at, side)) {
                    flow.faces[at].neighbours[side] = Some(other as u32);
                    flow.faces[other].neighbours[its_side] = Some(at as u32);
                }
            }
        }
        flow
    }

    /// `None` if an end of the path or of a link is off the mesh, or there is no way. `locate` finds the triangle at a point.
    pub fn path<'a>(
        &mut self,
        [from, to]: [Vec3; 2],
        layers: u32,
        links: &[Link],
        locate: impl Fn(Vec3) -> Option<(&'a Triangle, Vec3)>,
    ) -> Option<Path> {
        let spot = |point| locate(point).map(|(it, at)| (self.by_corners[&bits(it)], at));
        let (start, goal) = (spot(from)?, spot(to)?);
        if self.links != links {
            (self.arrivals, self.links) = (arrivals(links, spot), links.to_vec());
            self.fields.clear();
        }
        self.arrivals.as_ref()?;
        let known = self.fields.iter().position(|it| (it.goal, it.layers) == (goal.0, layers));
        let mut field = known
            .and_then(|at| self.fields.remove(at))
            .unwrap_or_else(|| self.field(goal.0, layers));
        let path = self.spread(&mut field, start.0).map(|()| self.follow(&field, start, goal.1));
        self.fields.truncate(MOST_FIELDS - 1);
        self.fields.push_front(field);
        path
    }

    fn field(&self, goal: usize, layers: u32) -> Field {
        let at =
            self.faces[goal].corners.iter().map(|it| self.vertices[*it as usize]).sum::<Vec3>();
        let step =
            Step { cost: 0, at: at / 3.0, next: goal, way: Way::Edge([0; 2]), is_final: false };
        let (steps, open) = ([(goal, step)].into_iter().collect(), [Reverse((0, goal))].into());
        Field { goal, layers, steps, open }
    }

    /// Goes on with Dijkstra's search until it has settled `start`. Each triangle is left at the point nearest to the next.
    fn spread(&self, field: &mut Field, start: usize) -> Option<()> {
        while !field.steps.get(&start).is_some_and(|it| it.is_final) {
            let Reverse((_, next)) = field.open.pop()?;
            let step = field.steps.get_mut(&next)?;
            if std::mem::replace(&mut step.is_final, true) {
                continue;
            }
            let (Step { cost, at: onward, .. }, face) = (*step, &self.faces[next]);
            let across = (0..3).filter_map(|side| {
                let edge = [face.corners[side], face.corners[(side + 1) % 3]];
                let [a, b] = edge.map(|it| self.vertices[it as usize]);
                let at = beside(a, b, onward);
                Some(((face.neighbours[side]? as usize, at), at.distance(onward), Way::Edge(edge)))
            });
            let links = self.arrivals.as_ref()?.get(&next).into_iter().flatten().map(|it| {
                let metres = it.entry.1.distance(it.exit) + it.exit.distance(onward);
                (it.entry, metres, Way::Link(it.exit, it.hop))
            });
            for ((face, at), metres, way) in across.chain(links) {
                let cost = cost.saturating_add(centimetres(metres));
                let is_better = |old: &Step| !old.is_final && cost < old.cost;
                if self.faces[face].layers & field.layers != 0
                    && field.steps.get(&face).is_none_or(is_better)
                {
                    field.steps.insert(face, Step { cost, at, next, way, is_final: false });
                    field.open.push(Reverse((cost, face)));
                }
            }
        }
        Some(())
    }

    fn follow(&self, field: &Field, (mut face, mut from): Spot, to: Vec3) -> Path {
        let (mut path, mut hop, mut gates) = (Path::default(), None, Vec::new());
        let mut last: Option<[u32; 2]> = None;
        while face != field.goal {
            let step = field.steps[&face];
            match step.way {
                Way::Edge(edge) => {
                    let gate = self.sides(face, edge, last);
                    gates.push(gate.map(|it| self.vertices[it as usize]));
                    last = Some(gate);
                }
                Way::Link(exit, next_hop) => {
                    path.extend(hop, pulled_tight(from, &gates, step.at));
                    (from, hop, last) = (exit, Some(next_hop), None);
                    gates.clear();
                }
            }
            face = step.next;
        }
        path.extend(hop, pulled_tight(from, &gates, to));
        path
    }

    /// The left and the right end of the `edge` by which a walk leaves `face`.
    /// An end that it shares with the `last` edge stays on its side, which holds even for a triangle with no area.
    fn sides(&self, face: usize, [a, b]: [u32; 2], last: Option<[u32; 2]>) -> [u32; 2] {
        let is_in_order = last.map_or_else(
            || {
                let vertex = |it: u32| self.vertices[it as usize];
                let middle = self.faces[face].corners.map(vertex).iter().sum::<Vec3>() / 3.0;
                (vertex(a) - middle).cross(vertex(b) - middle).y < 0.0
            },
            |[left, right]| a == left || b == right,
        );
        if is_in_order { [a, b] } else { [b, a] }
    }
}

/// The ways of taking the `links`, by the triangle at which each ends.
fn arrivals(
    links: &[Link],
    spot: impl Fn(Vec3) -> Option<Spot>,
) -> Option<FxHashMap<usize, Vec<Arrival>>> {
    let mut arrivals = FxHashMap::<_, Vec<_>>::default();
    for &Link { start, end, hop } in links {
        let (start, end) = (spot(start)?, spot(end)?);
        arrivals.entry(end.0).or_default().push(Arrival { entry: start, exit: end.1, hop });
        if hop != (Hop::Link { is_two_way: false }) {
            arrivals.entry(start.0).or_default().push(Arrival { entry: end, exit: start.1, hop });
        }
    }
    Some(arrivals)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::navigation::MeshIndex;
    use crate::rng::Rng;
    use crate::space::length;
    use crate::tests::{assert_near, tiles};

    fn at(x: f32, z: f32) -> Vec3 {
        Vec3::new(x, 0.0, z)
    }

    #[test]
    fn goes_tightly_round_a_wall_and_nowhere_that_is_cut_off() {
        let mesh = MeshIndex::new(tiles(&["# # #", "# #  ", "###  "], 0.0));
        let path = mesh.flow_path([at(0.5, 0.5), at(2.5, 0.5)], 1, &[]).unwrap();
        assert_eq!(path.corners, [at(0.5, 0.5), at(1.0, 2.0), at(2.0, 2.0), at(2.5, 0.5)]);
        assert_eq!(mesh.flow_path([at(0.5, 0.5), at(4.5, 0.5)], 1, &[]), None);
    }

    #[test]
    fn takes_a_one_way_link_one_way() {
        let mesh = MeshIndex::new([tiles(&["###"], 0.0), tiles(&["###"], 3.0)].concat());
        let (hop, above) = (Hop::Link { is_two_way: false }, at(0.5, 0.5).with_y(3.0));
        let links = [Link { start: above.with_x(2.5), end: at(2.5, 0.5), hop }];
        let path = mesh.flow_path([above, at(0.5, 0.5)], 1, &links).unwrap();
        assert_near(length(&path.corners), 7.0, 1e-4);
        assert_eq!(path.hops, [(2, hop)]);
        assert_eq!(mesh.flow_path([at(0.5, 0.5), above], 1, &links), None);
    }

    #[test]
    fn in_random_mazes_a_path_keeps_to_the_mesh_whatever_was_asked_before() {
        let (mut random, mut found) = (Rng::new(1), 0);
        for _ in 0..40 {
            let mut row = || {
                (0..12).map(|_| if random.coin() || random.coin() { '#' } else { ' ' }).collect()
            };
            let rows: Vec<String> = (0..12).map(|_| row()).collect();
            let floor = tiles(&rows.iter().map(String::as_str).collect::<Vec<_>>(), 0.0);
            let mut point = || random.near(at(6.0, 6.0), 6.0);
            let (used, goal) = (MeshIndex::new(floor.clone()), point());
            for ends in (0..8).map(|_| [point(), goal]) {
                let path = used.flow_path(ends, 1, &[]);
                assert_eq!(path, MeshIndex::new(floor.clone()).flow_path(ends, 1, &[]));
                for leg in path.iter().flat_map(|it| it.corners.windows(2)) {
                    assert_eq!(used.edge_along([leg[0], leg[1]], 1), None, "{rows:#?} {leg:?}");
                    found += 1;
                }
            }
        }
        assert!(found > 500, "{found}");
    }
}
