//! A drawing's labels, written over a viewport so that they stay sharp and the same size.

use godot::classes::control::{LayoutPreset, MouseFilter};
use godot::classes::{Camera3D, Control, IControl};
use godot::prelude::*;
use wary_core::drawing::Label;

use super::controls::colour_of;
use crate::util::to_vector;

const BACKING: Color = Color::from_rgba(0.05, 0.06, 0.08, 0.75);
/// How many lines a label may move up to get out of the way of others, before it is left out.
const MOST_SHIFTS: usize = 4;

#[derive(GodotClass)]
#[class(tool, internal, init, base = Control)]
pub struct StealthLabels {
    base: Base<Control>,
    labels: Vec<Label>,
    view: Option<(Transform3D, Projection)>,
    font_size: i32,
}

#[godot_api]
impl IControl for StealthLabels {
    fn draw(&mut self) {
        let (Some(camera), Some(font)) = (self.camera(), self.base().get_theme_default_font())
        else {
            return;
        };
        let (size, mut canvas) = (self.font_size, self.to_gd());
        let (screen, margin) = (canvas.get_viewport_rect(), Vector2::new(size as f32 / 4.0, 0.0));
        let ascent = Vector2::new(0.0, font.get_ascent_ex().font_size(size).done());
        let mut taken: Vec<Rect2> = Vec::new();
        for label in self.labels.iter().filter(|it| !camera.is_position_behind(to_vector(it.at))) {
            let point = camera.unproject_position(to_vector(label.at));
            let extent = font.get_string_size_ex(&label.text).font_size(size).done() + margin * 2.0;
            let mut places = (0..MOST_SHIFTS).map(|shift| {
                let rise = (extent.y + 1.0) * (shift as f32 + 1.4);
                let corner = point - Vector2::new(extent.x / 2.0, rise);
                Rect2::new(
                    corner.coord_min(screen.end() - extent).coord_max(Vector2::ZERO).round(),
                    extent,
                )
            });
            let free =
                places.find(|place| !taken.iter().any(|it| it.intersects_exclude_borders(*place)));
            if let (Some(place), true) = (free, screen.contains_point(point)) {
                taken.push(place);
                canvas.draw_rect(place, BACKING);
                let text =
                    canvas.draw_string_ex(&font, place.position + margin + ascent, &label.text);
                text.font_size(size).modulate(colour_of(label.ink)).done();
            }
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
        if self.labels != labels || self.view != view {
            self.labels = labels.to_vec();
            self.view = view;
            self.base_mut().queue_redraw();
        }
    }

    fn camera(&self) -> Option<Gd<Camera3D>> {
        self.base().get_viewport()?.get_camera_3d()
    }
}
