//! A search along the edges of the mesh. An engine's own search cannot leave out one doorway.

use glam::{IVec3, Vec3};
use petgraph::algo::astar;
use petgraph::graph::{DiGraph, EdgeReference, NodeIndex};
use petgraph::visit::{EdgeFiltered, EdgeRef};
use rustc_hash::FxHashMap;

use super::path::{Hop, Link, Path};

/// Corners within about this many metres are one.
const WELD: f32 = 0.05;

#[derive(Clone, Copy)]
struct Edge {
    layers: u32,
    hop: Option<Hop>,
}

type Graph = DiGraph<Vec3, Edge>;

pub(super) struct Edges {
    graph: Graph,
    corners: FxHashMap<IVec3, NodeIndex>,
}

pub(super) fn key(corner: Vec3) -> IVec3 {
    (corner / WELD).round().as_ivec3()
}

fn join(graph: &mut Graph, a: NodeIndex, b: NodeIndex, edge: Edge) {
    graph.add_edge(a, b, edge);
    if edge.hop != Some(Hop::Link { is_two_way: false }) {
        graph.add_edge(b, a, edge);
    }
}

impl Edges {
    /// Each triangle goes with its layers.
    pub fn new(triangles: impl Iterator<Item = ([Vec3; 3], u32)>) -> Self {
        let (mut graph, mut corners) = (Graph::default(), FxHashMap::default());
        for (triangle, layers) in triangles {
            let [a, b, c] =
                triangle.map(|it| *corners.entry(key(it)).or_insert_with(|| graph.add_node(it)));
            for (from, to) in [(a, b), (b, c), (c, a)] {
                join(&mut graph, from, to, Edge { layers, hop: None });
            }
        }
        Self { graph, corners }
    }

    /// `corners_around` gives the triangle that a point is on.
    pub fn shortest(
        &self,
        [from, to]: [Vec3; 2],
        layers: u32,
        links: &[Link],
        corners_around: impl Fn(Vec3) -> Option<[Vec3; 3]>,
        is_barred: impl Fn(Vec3, Vec3) -> bool,
    ) -> Option<Path> {
        let mut graph = self.graph.clone();
        let add = |graph: &mut Graph, point: Vec3| {
            let (corners, node) = (corners_around(point)?, graph.add_node(point));
            for corner in corners {
                join(graph, node, *self.corners.get(&key(corner))?, Edge { layers, hop: None });
            }
            Some(node)
        };
        let (start, goal) = (add(&mut graph, from)?, add(&mut graph, to)?);
        for link in links {
            if let (Some(a), Some(b)) = (add(&mut graph, link.start), add(&mut graph, link.end)) {
                join(&mut graph, a, b, Edge { layers, hop: Some(link.hop) });
            }
        }
        let open = EdgeFiltered::from_fn(&graph, |it: EdgeReference<Edge>| {
            it.weight().layers & layers != 0 && !is_barred(graph[it.source()], graph[it.target()])
        });
        let length = |it: EdgeReference<Edge>| graph[it.source()].distance(graph[it.target()]);
        let (_, nodes) = astar(&open, start, |it| it == goal, length, |it| graph[it].distance(to))?;
        let mut path = Path::from(vec![from]);
        for leg in nodes.windows(2) {
            path.extend(graph[graph.find_edge(leg[0], leg[1])?].hop, [graph[leg[1]]]);
        }
        Some(path)
    }
}
