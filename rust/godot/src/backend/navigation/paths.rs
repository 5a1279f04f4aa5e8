//! Asking Godot for a path.

use glam::Vec3;
use godot::classes::navigation_path_query_parameters_3d::{PathMetadataFlags, PathPostProcessing};
use godot::classes::{
    NavigationPathQueryParameters3D, NavigationPathQueryResult3D, NavigationServer3D,
};
use godot::prelude::*;
use wary_core::navigation::{Hop, Path};

use super::links::Links;
use crate::util::{from_vector, to_vector};

/// How many times a path is split at its links.
const DEEPEST: u8 = 3;

pub(super) struct PathQuery {
    parameters: Gd<NavigationPathQueryParameters3D>,
    result: Gd<NavigationPathQueryResult3D>,
}

impl PathQuery {
    pub fn new(map: Rid) -> Self {
        let mut parameters = NavigationPathQueryParameters3D::new_gd();
        parameters.set_map(map);
        parameters.set_metadata_flags(PathMetadataFlags::RIDS);
        // From 4.5, Godot otherwise gives up after 4,096 polygons without a word. 4.4 has no such property.
        parameters.set("path_search_max_polygons", &0.to_variant());
        Self { parameters, result: NavigationPathQueryResult3D::new_gd() }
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
        let legs =
            points.windows(2).zip(self.result.get_path_rids().iter_shared().collect::<Vec<_>>());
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
        self.parameters.set_start_position(to_vector(from));
        self.parameters.set_target_position(to_vector(to));
        self.parameters.set_navigation_layers(layers);
        self.parameters.set_path_postprocessing(style);
        NavigationServer3D::singleton().query_path(&self.parameters, &self.result);
        self.result.get_path().as_slice().iter().copied().map(from_vector).collect()
    }
}
