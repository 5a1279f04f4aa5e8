//! Between the level and the control that lies over one of the editor's views of it.

use glam::Vec3;
use godot::classes::{Camera3D, Control, EditorInterface};
use godot::prelude::*;
use wary_core::drawing::Drawing;
use wary_core::plane::Plane;

use crate::backend::{FloorFinder, characters_below};
use crate::debugging::canvas::{paint_shapes, write_labels};
use crate::editor::canvas::to_screen;
use crate::editor::common::scaled;
use crate::util::{from_pixels, to_vector};

const VIEWS_IN_3D: i32 = 4;

/// How a view shows the level.
#[derive(Clone, PartialEq)]
pub enum Lens {
    /// With the way from the level to the camera's own space, and from there to the screen.
    In3D(Gd<Camera3D>, Transform3D, Projection),
    In2D(Transform2D),
}

impl Lens {
    pub fn under(canvas: &Gd<Control>) -> Option<Self> {
        let (editor, view) = (EditorInterface::singleton(), canvas.get_parent()?);
        let mut viewports =
            (0..VIEWS_IN_3D).filter_map(|at| editor.get_editor_viewport_3d_ex().idx(at).done());
        let Some(viewport) = viewports.find(|it| view.is_ancestor_of(it)) else {
            return to_screen().map(Self::In2D);
        };
        let camera = viewport.get_camera_3d()?;
        let (inward, projection) =
            (camera.get_camera_transform().affine_inverse(), camera.get_camera_projection());
        Some(Self::In3D(camera, inward, projection))
    }

    /// Dims the level and its gizmos, so that a recording stands out.
    pub fn veil(&self, canvas: &mut Gd<Control>, plane: Option<Plane>) {
        if matches!(self, Self::In2D(_)) == plane.is_some() {
            let whole = Rect2::new(Vector2::ZERO, canvas.get_size());
            canvas.draw_rect(whole, Color::BLACK.with_alpha(0.5));
        }
    }

    /// It is drawn over everything, so that no roof or upper floor hides it. `plane` is for a 2D level.
    pub fn paint(&self, canvas: &mut Gd<Control>, drawing: &Drawing, plane: Option<Plane>) {
        let size = canvas.get_size();
        let on_screen = |point: Vec3| match (self, plane) {
            (Self::In2D(to_screen), Some(plane)) => {
                Some(*to_screen * Vector2::from_array(plane.to_pixels(point).into()))
            }
            (Self::In3D(_, inward, projection), None) => {
                let Vector3 { x, y, z } = *inward * to_vector(point);
                let Vector4 { x, y, w, .. } = *projection * Vector4::new(x, y, z, 1.0);
                (w > 0.05).then(|| Vector2::new(1.0 + x / w, 1.0 - y / w) * size / 2.0)
            }
            _ => None,
        };
        let is_shown = |points: &[Vec3]| points.iter().all(|it| on_screen(*it).is_some());
        let shapes = Drawing {
            lines: drawing.lines.iter().filter(|it| is_shown(&it.0)).copied().collect(),
            fills: drawing.fills.iter().filter(|it| is_shown(&it.0)).copied().collect(),
            ..Drawing::default()
        };
        paint_shapes(canvas, &shapes, |it| on_screen(it).unwrap_or_default());
        if let Some(font) = canvas.get_theme_default_font() {
            let labels = drawing.labels.iter().filter_map(|it| Some((on_screen(it.at)?, it)));
            write_labels(
                canvas,
                Rect2::new(Vector2::ZERO, size),
                (&font, scaled(13.0) as i32),
                labels,
            );
        }
    }

    /// The place in the edited level that is under a `pixel` of a view of this `size`.
    pub fn place_at(&self, pixel: Vector2, size: Vector2, plane: Plane) -> Option<Vec3> {
        match self {
            Self::In2D(to_screen) => {
                Some(plane.to_metres(from_pixels(to_screen.affine_inverse() * pixel)))
            }
            Self::In3D(camera, ..) => {
                let root = EditorInterface::singleton().get_edited_scene_root()?;
                let pixel = pixel / size * camera.get_viewport()?.get_visible_rect().size;
                let from = camera.project_ray_origin(pixel);
                let mut floors = FloorFinder::new(camera.get_world_3d()?, &characters_below(&root));
                Some(
                    floors.hit(from, from + camera.project_ray_normal(pixel) * camera.get_far())?.0,
                )
            }
        }
    }
}
