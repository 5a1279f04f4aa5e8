//! Draws the lab's chart in the editor's colours.

use godot::classes::{Control, IControl};
use godot::prelude::*;
use wary_core::profile::Profile;
use wary_lab::chart::{self, Ink, Mark, SERIES_COLOURS};
use wary_lab::detection::Approach;

use crate::editor::common::{editor_colour, scaled};

const FONT_SIZE: f32 = 13.0;
const SMALLEST: glam::Vec2 = glam::Vec2::new(300.0, 140.0);

#[derive(GodotClass)]
#[class(tool, internal, init, base = Control)]
pub struct StealthLabChart {
    base: Base<Control>,
    data: Option<(Profile, [Approach; 8])>,
}

#[godot_api]
impl IControl for StealthLabChart {
    fn draw(&mut self) {
        let scale = scaled(1.0);
        let size = glam::Vec2::from(self.base().get_size().to_array()) / scale;
        let font = self.base().get_theme_default_font();
        let (Some((profile, approaches)), Some(font)) = (&self.data, font) else { return };
        if size.cmplt(SMALLEST).any() {
            return;
        }
        let marks = chart::marks(profile, approaches, size);
        let place = |point: glam::Vec2| Vector2::new(point.x, point.y) * scale;
        let font_size = (FONT_SIZE * scale) as i32;
        let mut canvas = self.base_mut();
        for mark in marks {
            match mark {
                Mark::Line { points, width, ink } if points.len() > 1 => {
                    let points: PackedVector2Array = points.into_iter().map(place).collect();
                    let line = canvas.draw_polyline_ex(&points, colour(ink));
                    line.width(width * scale * 0.8).antialiased(true).done();
                }
                Mark::Line { .. } => {}
                Mark::Dot { at, radius, ink } => {
                    let dot = canvas.draw_circle_ex(place(at), radius * scale, colour(ink));
                    dot.antialiased(true).done();
                }
                Mark::Label { at, text, anchor, ink } => {
                    let width = font.get_string_size_ex(&text).font_size(font_size).done().x;
                    let start =
                        place(at) - Vector2::RIGHT * width * [0.0, 0.5, 1.0][anchor as usize];
                    let text = canvas.draw_string_ex(&font, start.round(), &text);
                    text.font_size(font_size).modulate(colour(ink)).done();
                }
            }
        }
    }
}

impl StealthLabChart {
    pub fn plot(&mut self, profile: &Profile, approaches: &[Approach; 8]) {
        self.data = Some((profile.clone(), approaches.clone()));
        self.base_mut().queue_redraw();
    }
}

fn colour(ink: Ink) -> Color {
    let text = editor_colour("font_color");
    match ink {
        Ink::Text => text,
        Ink::Faint => text.with_alpha(0.5),
        Ink::Grid => text.with_alpha(0.08),
        Ink::Series(at) => Color::from_html(SERIES_COLOURS[at]).unwrap_or(text),
    }
}
