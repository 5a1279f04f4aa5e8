//! A drawing's labels, written over a viewport so that they stay sharp and the same size.

use godot::classes::control::{LayoutPreset, MouseFilter};
use godot::classes::{Camera3D, Control, IControl};
use godot::prelude::*;
use wary_core::drawing::{Drawing, Label};

use super::canvas::{paint_shapes, write_labels};
use crate::util::{to_native, to_vector};

#[derive(GodotClass)]
#[class(tool, internal, init, base = Control)]
pub struct StealthLabels {
    base: Base<Control>,
    labels: Vec<Label>,
    /// In 2D it draws the shapes too.
    shapes_2d: Option<Drawing>,
    view: Option<(Transform3D, Projection)>,
    font_size: i32,
}

#[godot_api]
impl IControl for StealthLabels {
    fn draw(&mut self) {
        let (mut canvas, camera) = (self.to_gd().upcast::<Control>(), self.camera());
        let (Some(font), Some(viewport)) = (canvas.get_theme_default_font(), canvas.get_viewport())
        else {
            return;
        };
        let (screen, font) = (canvas.get_viewport_rect(), (&font, self.font_size));
        if let Some(shapes) = &self.shapes_2d {
            let to_screen = viewport.get_canvas_transform();
            let on_screen = |point| to_screen * to_native::<Vector2>(point);
            paint_shapes(&mut canvas, shapes, on_screen);
            write_labels(
                &mut canvas,
                screen,
                font,
                self.labels.iter().map(|it| (on_screen(it.at), it)),
            );
        } else if let Some(camera) = camera {
            let ahead =
                self.labels.iter().filter(|it| !camera.is_position_behind(to_vector(it.at)));
            write_labels(
                &mut canvas,
                screen,
                font,
                ahead.map(|it| (camera.unproject_position(to_vector(it.at)), it)),
            );
        }
    }
}

#[godot_api]
impl StealthLabels {
    /// What it has been given to write, on the screen or off it.
    #[func]
    fn get_texts(&self) -> PackedStringArray {
        self.labels.iter().map(|label| GString::from(&label.text)).collect()
    }
}

impl StealthLabels {
    pub fn create(font_size: i32) -> Gd<Self> {
        let mut labels = Self::new_alloc();
        labels.bind_mut().font_size = font_size;
        labels.set_name("WaryLabels");
        labels.set_mouse_filter(MouseFilter::IGNORE);
        labels.set_anchors_preset(LayoutPreset::FULL_RECT);
        labels
    }

    /// Redraws only if they or the camera have changed, which lets an idle editor sleep.
    pub fn write(&mut self, labels: &[Label]) {
        let camera = if labels.is_empty() { None } else { self.camera() };
        let view = camera.map(|it| (it.get_camera_transform(), it.get_camera_projection()));
        if self.shapes_2d.take().is_some() || self.labels != labels || self.view != view {
            self.labels = labels.to_vec();
            self.view = view;
            self.base_mut().queue_redraw();
        }
    }

    pub fn draw_in_2d(&mut self, mut drawing: Drawing) {
        self.labels = std::mem::take(&mut drawing.labels);
        self.shapes_2d = Some(drawing);
        self.base_mut().queue_redraw();
    }

    fn camera(&self) -> Option<Gd<Camera3D>> {
        self.base().get_viewport()?.get_camera_3d()
    }
}
