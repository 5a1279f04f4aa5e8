//! A heat map's colours: as tiles on the floor, and as a legend.

use glam::Vec3;
use godot::classes::canvas_item_material::LightMode;
use godot::classes::control::SizeFlags;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::{
    CanvasItemMaterial, ColorRect, HBoxContainer, MultiMesh, MultiMeshInstance2D,
    MultiMeshInstance3D, PlaneMesh, QuadMesh, RenderingServer,
};
use godot::prelude::*;
use wary_lab::heat::HeatMap;

use crate::debugging::mesh::vertex_paint;
use crate::editor::common::{label, scaled};
use crate::util::{plane, to_native, to_vector};

/// Clears rugs and the lower edge of a gentle slope.
const LIFT: f32 = 0.08;
const OPACITY: f32 = 0.85;
/// The seconds under which each colour is used. They darken steadily, so they read without hue too.
const BANDS: [(f32, &str, Color); 5] = [
    (1.0, "under 1 s", Color::from_rgb(0.55, 0.0, 0.3)),
    (2.0, "1–2 s", Color::from_rgb(0.88, 0.1, 0.12)),
    (3.0, "2–3 s", Color::from_rgb(0.98, 0.48, 0.12)),
    (5.0, "3–5 s", Color::from_rgb(1.0, 0.78, 0.25)),
    (f32::INFINITY, "over 5 s", Color::from_rgb(1.0, 0.98, 0.72)),
];
const UNSEEN: Color = Color::from_rgba(0.1, 0.5, 0.8, 0.4);

pub struct Tiles {
    tiles: Gd<MultiMesh>,
    laid: usize,
}

impl Tiles {
    pub fn new(parent: &mut Gd<Node>, size: f32, is_2d: bool) -> Self {
        let mut tiles = MultiMesh::new_gd();
        tiles.set_use_colors(true);
        let mut node = if is_2d { on_canvas(&mut tiles, size) } else { on_floor(&mut tiles, size) };
        node.set_name("HeatTiles");
        parent.add_child(&node);
        Self { tiles, laid: 0 }
    }

    /// Lays a tile on each patch that has been timed since the last call.
    pub fn catch_up(&mut self, map: &HeatMap) {
        if self.laid == map.patches().len() {
            return;
        }
        if self.laid == 0 {
            self.tiles.set_instance_count(map.patch_count() as i32);
        }
        for (at, patch) in map.patches().iter().enumerate().skip(self.laid) {
            let band = BANDS.iter().find(|(under, ..)| patch.seconds < *under);
            if self.tiles.get_transform_format() == TransformFormat::TRANSFORM_2D {
                let lift = Vec3::Y * map.patch_size() / 2.0;
                self.tiles.set_instance_transform_2d(
                    at as i32,
                    Transform2D::IDENTITY.translated(to_native(patch.middle + lift)),
                );
            } else {
                self.tiles.set_instance_transform(
                    at as i32,
                    Transform3D::IDENTITY.translated(to_vector(patch.middle + Vec3::Y * LIFT)),
                );
            }
            self.tiles
                .set_instance_color(at as i32, band.map_or(UNSEEN, |it| it.2.with_alpha(OPACITY)));
        }
        self.laid = map.patches().len();
        self.tiles.set_visible_instance_count(self.laid as i32);
    }
}

fn on_floor(tiles: &mut Gd<MultiMesh>, size: f32) -> Gd<Node> {
    let mut paint = vertex_paint();
    // Under the gizmos.
    paint.set_render_priority(-100);
    let mut square = PlaneMesh::new_gd();
    square.set_size(Vector2::splat(size));
    square.set_material(&paint);
    tiles.set_transform_format(TransformFormat::TRANSFORM_3D);
    tiles.set_mesh(&square);
    let mut node = MultiMeshInstance3D::new_alloc();
    node.set_cast_shadows_setting(ShadowCastingSetting::OFF);
    node.set_multimesh(&*tiles);
    node.upcast()
}

fn on_canvas(tiles: &mut Gd<MultiMesh>, size: f32) -> Gd<Node> {
    let (mut paint, mut square) = (CanvasItemMaterial::new_gd(), QuadMesh::new_gd());
    paint.set_light_mode(LightMode::UNSHADED);
    square.set_size(Vector2::from_array((plane().metre() * size).into()));
    tiles.set_transform_format(TransformFormat::TRANSFORM_2D);
    tiles.set_mesh(&square);
    let mut node = MultiMeshInstance2D::new_alloc();
    node.set_material(&paint);
    node.set_z_index(RenderingServer::CANVAS_ITEM_Z_MAX);
    // It covers the sprites, which a floor's tiles do not.
    node.set_modulate(Color::WHITE.with_alpha(0.7));
    node.set_multimesh(&*tiles);
    node.upcast()
}

pub fn legend() -> Gd<HBoxContainer> {
    let mut legend = HBoxContainer::new_alloc();
    legend.add_child(&label("Seconds until Alert:"));
    let entries = BANDS.map(|(_, text, colour)| (text, colour));
    for (text, colour) in entries.into_iter().chain([("never seen", UNSEEN.with_alpha(OPACITY))]) {
        let mut swatch = ColorRect::new_alloc();
        swatch.set_color(colour);
        swatch.set_custom_minimum_size(Vector2::splat(scaled(16.0)));
        swatch.set_v_size_flags(SizeFlags::SHRINK_CENTER);
        legend.add_child(&swatch);
        legend.add_child(&label(text));
    }
    legend
}
