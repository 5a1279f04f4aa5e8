//! What is painted on a `TileMapLayer`. Godot does not say when a cell changes, so cells are read as they are needed.

use std::hash::{BuildHasher, Hash};

use godot::classes::{OccluderPolygon2D, TileData, TileMapLayer};
use godot::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use wary_core::light::canvas::Shine;
use wary_core::navigation::Triangle;

use crate::util::{from_pixels, from_vector};

/// A shadow is looked for in at most this many cells along a line.
const MOST_CELLS: f32 = 2048.0;

/// A painted cell.
struct Tile {
    data: Gd<TileData>,
    /// Its middle, in the layer's own space.
    middle: Vector2,
    /// Whether it is flipped across, flipped down and transposed.
    flips: [bool; 3],
}

impl Tile {
    fn in_cell(layer: &TileMapLayer, cell: Vector2i) -> Option<Self> {
        let data = layer.get_cell_tile_data(cell)?;
        let flips = [
            layer.is_cell_flipped_h(cell),
            layer.is_cell_flipped_v(cell),
            layer.is_cell_transposed(cell),
        ];
        Some(Self { data, middle: layer.map_to_local(cell), flips })
    }

    fn at(layer: &TileMapLayer, point: Vector2) -> Option<Self> {
        let is_usable = layer.is_enabled() && layer.get_tile_set().is_some();
        Self::in_cell(layer, is_usable.then(|| layer.local_to_map(layer.to_local(point)))?)
    }

    /// The physics layer and the index of each of its collision polygons that `mask` meets.
    fn colliders(&self, layer: &TileMapLayer, mask: u32) -> Vec<(i32, i32)> {
        let Some(set) = layer.get_tile_set().filter(|_| layer.is_collision_enabled()) else {
            return Vec::new();
        };
        let met = (0..set.get_physics_layers_count())
            .filter(|it| set.get_physics_layer_collision_layer(*it) & mask != 0);
        met.flat_map(|at| (0..self.data.get_collision_polygons_count(at)).map(move |it| (at, it)))
            .collect()
    }
}

pub(super) fn is_painted(layer: &TileMapLayer, point: Vector2) -> bool {
    Tile::at(layer, point).is_some()
}

pub(super) fn is_one_way(layer: &TileMapLayer, point: Vector2) -> bool {
    Tile::at(layer, point).is_some_and(|tile| {
        let colliders = tile.colliders(layer, u32::MAX);
        !colliders.is_empty()
            && colliders.into_iter().all(|(at, it)| tile.data.is_collision_polygon_one_way(at, it))
    })
}

fn has_collider(layer: &TileMapLayer, point: Vector2, mask: u32) -> bool {
    Tile::at(layer, point).is_some_and(|tile| !tile.colliders(layer, mask).is_empty())
}

/// A number that changes when any of the `layers` is moved or painted on.
pub(super) fn stamp(layers: &[&Gd<TileMapLayer>], more: impl Hash) -> u64 {
    let of_layer = |layer: &&Gd<TileMapLayer>| {
        let Transform2D { a, b, origin } = layer.get_global_transform();
        let switches =
            [layer.is_enabled(), layer.is_collision_enabled(), layer.is_navigation_enabled()];
        let place = [a, b, origin].map(|it| it.to_array().map(f32::to_bits));
        FxBuildHasher.hash_one((place, switches, layer.get_tile_map_data_as_array().as_slice()))
    };
    FxBuildHasher.hash_one((layers.iter().map(of_layer).collect::<Vec<_>>(), more))
}

/// The walkable parts of the `layers`, less the cells that another layer has put a collider on, and whether there are any of those.
pub(super) fn floor_of(layers: &[&Gd<TileMapLayer>], mask: u32) -> (Vec<Triangle>, bool) {
    let (mut triangles, mut has_holes) = (Vec::new(), false);
    for layer in layers.iter().filter(|it| it.is_enabled() && it.is_navigation_enabled()) {
        let Some(set) = layer.get_tile_set().filter(|it| it.get_navigation_layers_count() > 0)
        else {
            continue;
        };
        let (placed, mut shapes) = (layer.get_global_transform(), FxHashMap::default());
        let cells = layer.get_used_cells();
        for tile in cells.iter_shared().filter_map(|cell| Tile::in_cell(layer, cell)) {
            let shape = shapes.entry((tile.data.instance_id(), tile.flips)).or_insert_with(|| {
                let layers = 0..set.get_navigation_layers_count();
                layers
                    .map(|at| (set.get_navigation_layer_layers(at), walkable(&tile, at)))
                    .collect::<Vec<_>>()
            });
            if shape.iter().all(|(_, it)| it.is_empty()) {
                continue;
            } else if layers
                .iter()
                .any(|it| it != layer && has_collider(it, placed * tile.middle, mask))
            {
                has_holes = true;
                continue;
            }
            for (layers, own) in shape {
                triangles.extend(own.iter().map(|corners| {
                    let corners = corners.map(|it| from_vector(placed * (tile.middle + it)));
                    Triangle { layers: *layers, is_bare: true, ..Triangle::plain(corners) }
                }));
            }
        }
    }
    (triangles, has_holes)
}

fn walkable(tile: &Tile, layer: i32) -> Vec<[Vector2; 3]> {
    let [across, down, is_transposed] = tile.flips;
    let mesh = tile
        .data
        .get_navigation_polygon_ex(layer)
        .flip_h(across)
        .flip_v(down)
        .transpose(is_transposed);
    let Some(mesh) = mesh.done() else { return Vec::new() };
    let vertices = mesh.get_vertices();
    let polygons: Vec<_> = (0..mesh.get_polygon_count()).map(|at| mesh.get_polygon(at)).collect();
    polygons.iter().flat_map(|it| fan(it.as_slice(), |at| vertices.get(at))).collect()
}

/// The triangles of a convex polygon.
pub(super) fn fan<T>(polygon: &[i32], vertex: impl Fn(usize) -> Option<T>) -> Vec<[T; 3]> {
    let corner = |at: usize| vertex(polygon[at] as usize);
    (2..polygon.len()).filter_map(|at| Some([corner(0)?, corner(at - 1)?, corner(at)?])).collect()
}

/// The occluders on these light layers of the cells along a `shine`, each with where it is.
pub(super) fn occluders_along(
    layer: &TileMapLayer,
    shine: &Shine,
    mask: u32,
) -> Vec<(Gd<OccluderPolygon2D>, Transform2D)> {
    let is_on = layer.is_enabled() && layer.is_occlusion_enabled() && layer.is_visible_in_tree();
    let Some(set) = layer.get_tile_set().filter(|_| is_on) else { return Vec::new() };
    let kinds = (0..set.get_occlusion_layers_count())
        .filter(|it| set.get_occlusion_layer_light_mask(*it) as u32 & mask != 0);
    let (kinds, placed, mut found) =
        (kinds.collect::<Vec<_>>(), layer.get_global_transform(), Vec::new());
    if kinds.is_empty() {
        return found;
    }
    let [from, to] = [shine.to, shine.from].map(|it| layer.to_local(Vector2::new(it.x, it.y)));
    let (stride, used) = (
        from_pixels(set.get_tile_size().to_vector2()).min_element(),
        layer.get_used_rect().grow(1),
    );
    let steps = (from.distance_to(to) / stride).ceil().clamp(1.0, MOST_CELLS);
    let along = (0..=steps as u32).map(|it| layer.local_to_map(from.lerp(to, it as f32 / steps)));
    // An occluder may stick out of its cell, and a line may cut the corner of one.
    let around = |cell| (0..9).map(move |it| cell + Vector2i::new(it % 3 - 1, it / 3 - 1));
    let cells: FxHashSet<_> =
        along.filter(|it| used.contains_point(*it)).flat_map(around).collect();
    for Tile { data, middle, flips } in cells.into_iter().filter_map(|it| Tile::in_cell(layer, it))
    {
        for (kind, at) in kinds
            .iter()
            .flat_map(|kind| (0..data.get_occluder_polygons_count(*kind)).map(|at| (*kind, at)))
        {
            let outline = data
                .get_occluder_polygon_ex(kind, at)
                .flip_h(flips[0])
                .flip_v(flips[1])
                .transpose(flips[2]);
            found.extend(outline.done().map(|it| (it, placed.translated_local(middle))));
        }
    }
    found
}
