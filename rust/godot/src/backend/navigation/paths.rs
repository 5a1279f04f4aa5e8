//! Asking Godot for a path.

use glam::Vec3;
use godot::classes::navigation_path_query_parameters_3d::{PathMetadataFlags, PathPostProcessing};
use godot::classes::{
    NavigationPathQueryParameters2D, NavigationPathQueryParameters3D, NavigationPathQueryResult2D,
    NavigationPathQueryResult3D, NavigationServer2D, NavigationServer3D,
};
use godot::obj::{EngineBitfield, EngineEnum};
use godot::prelude::*;
use wary_core::navigation::{Hop, Path};

use super::links::Links;
use super::server::Map;
use crate::util::{Either, either, from_vector, to_native};

/// How many times a path is split at its links.
const DEEPEST: u8 = 3;

#[wary_twin::twin]
type Query3D = (Gd<NavigationPathQueryParameters3D>, Gd<NavigationPathQueryResult3D>);

/// The two servers' constants have the same values.
pub(super) struct PathQuery(Either<Query3D, Query2D>);

impl PathQuery {
    pub fn new(map: Map) -> Self {
        let mut query = match map.is_2d {
            true => Either::In2D(Query2D::default()),
            false => Either::In3D(Query3D::default()),
        };
        either!(&mut query, (parameters, _) => {
            parameters.set_map(map.rid);
            parameters.set_metadata_flags(EngineBitfield::from_ord(PathMetadataFlags::RIDS.ord()));
            // From 4.5, Godot otherwise gives up after 4,096 polygons without a word. 4.4 has no such property.
            parameters.set("path_search_max_polygons", &0.to_variant());
        });
        Self(query)
    }

    pub fn corners(&mut self, from: Vec3, to: Vec3, layers: u32) -> Vec<Vec3> {
        self.ask(from, to, layers, PathPostProcessing::CORRIDORFUNNEL)
    }

    /// Godot's usual path leaves out an end of a link that is in line with the rest, as a ladder's is.
    /// So the links are taken from a path that lists every polygon, and the walks between them asked for apart.
    pub fn across_links(&mut self, from: Vec3, to: Vec3, layers: u32, links: &mut Links) -> Path {
        let mut path = Path::default();
        self.add_walk(&mut path, None, [from, to], layers, links, DEEPEST);
        path
    }

    /// Godot's search is not exact, so the walk to one link may take another that the whole path did not.
    fn add_walk(
        &mut self,
        path: &mut Path,
        mut hop: Option<Hop>,
        [from, to]: [Vec3; 2],
        layers: u32,
        links: &mut Links,
        depth: u8,
    ) {
        let points = if depth > 0 {
            self.ask(from, to, layers, PathPostProcessing::EDGECENTERED)
        } else {
            Vec::new()
        };
        let legs = points
            .windows(2)
            .zip(either!(&self.0, (_, it) => it.get_path_rids()).iter_shared().collect::<Vec<_>>());
        let crossed: Vec<_> = legs
            .filter_map(|(ends, owner)| Some((ends[0], ends[1], links.all().get(&owner)?.link.hop)))
            .collect();
        let (mut start, Some(&end), false) = (from, points.last(), crossed.is_empty()) else {
            return path.extend(hop, self.corners(from, to, layers));
        };
        for (entry, exit, next_hop) in crossed {
            self.add_walk(path, hop, [start, entry], layers, links, depth - 1);
            (start, hop) = (exit, Some(next_hop));
        }
        self.add_walk(path, hop, [start, end], layers, links, depth - 1);
    }

    fn ask(&mut self, from: Vec3, to: Vec3, layers: u32, style: PathPostProcessing) -> Vec<Vec3> {
        either!(&mut self.0, (parameters, _) => {
            parameters.set_start_position(to_native(from));
            parameters.set_target_position(to_native(to));
            parameters.set_navigation_layers(layers);
            parameters.set_path_postprocessing(EngineEnum::from_ord(style.ord()));
        });
        match &self.0 {
            Either::In3D((query, result)) => {
                NavigationServer3D::singleton().query_path(query, result)
            }
            Either::In2D((query, result)) => {
                NavigationServer2D::singleton().query_path(query, result)
            }
        }
        either!(&self.0, (_, it) => it.get_path().as_slice().iter().copied().map(from_vector).collect())
    }
}
