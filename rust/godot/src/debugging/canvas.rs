//! A drawing on a 2D canvas, whose lines and labels stay sharp and the same size at any zoom.

use godot::classes::{Control, Font, RenderingServer};
use godot::prelude::*;
use wary_core::drawing::{Drawing, Label, Pen};

use super::controls::colour_of;

const BACKING: Color = Color::from_rgba(0.05, 0.06, 0.08, 0.75);
/// How many lines a label may move up to get out of the way of others, before it is left out.
const MOST_SHIFTS: usize = 4;

/// `on_screen` says where a point of the drawing is on `canvas`.
pub fn paint_shapes(
    canvas: &mut Control,
    drawing: &Drawing,
    on_screen: impl Fn(glam::Vec3) -> Vector2,
) {
    let colour = |pen: &Pen| colour_of(pen.ink).with_alpha(pen.opacity);
    if !drawing.fills.is_empty() {
        let corners =
            drawing.fills.iter().flat_map(|(corners, _)| corners.map(&on_screen)).collect();
        let colours = drawing.fills.iter().flat_map(|(_, pen)| [colour(pen); 3]).collect();
        let (item, indices) = (canvas.get_canvas_item(), PackedInt32Array::new());
        RenderingServer::singleton()
            .canvas_item_add_triangle_array(item, &indices, &corners, &colours);
    }
    if !drawing.lines.is_empty() {
        let ends = drawing.lines.iter().flat_map(|(ends, _)| ends.map(&on_screen)).collect();
        let colours = drawing.lines.iter().map(|(_, pen)| colour(pen)).collect();
        canvas.draw_multiline_colors_ex(&ends, &colours).width(1.0).antialiased(true).done();
    }
}

/// Writes each label above its point, if that is on the `screen`.
pub fn write_labels<'a>(
    canvas: &mut Control,
    screen: Rect2,
    (font, size): (&Gd<Font>, i32),
    labels: impl Iterator<Item = (Vector2, &'a Label)>,
) {
    let margin = Vector2::new(size as f32 / 4.0, 0.0);
    let ascent = Vector2::new(0.0, font.get_ascent_ex().font_size(size).done());
    let mut taken: Vec<Rect2> = Vec::new();
    for (point, label) in labels.filter(|(point, _)| screen.contains_point(*point)) {
        let extent = font.get_string_size_ex(&label.text).font_size(size).done() + margin * 2.0;
        let mut places = (0..MOST_SHIFTS).map(|shift| {
            let rise = (extent.y + 1.0) * (shift as f32 + 1.4);
            let corner = point - Vector2::new(extent.x / 2.0, rise);
            Rect2::new(
                corner.coord_min(screen.end() - extent).coord_max(Vector2::ZERO).round(),
                extent,
            )
        });
        if let Some(place) =
            places.find(|place| !taken.iter().any(|it| it.intersects_exclude_borders(*place)))
        {
            taken.push(place);
            canvas.draw_rect(place, BACKING);
            let text = canvas.draw_string_ex(font, place.position + margin + ascent, &label.text);
            text.font_size(size).modulate(colour_of(label.ink)).done();
        }
    }
}
