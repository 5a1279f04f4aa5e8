//! A chart of the last minute: a guard's meter, coloured by its state.

use godot::classes::control::MouseFilter;
use godot::classes::{Control, IControl};
use godot::prelude::*;
use wary_core::awareness::FULL;
use wary_core::drawing::{Detail, Ink, TIMELINE_SECONDS, Timeline};

use super::facts::{ink_on, text_colour};

const SECONDS_PER_MARK: f64 = 10.0;
/// A young game's chart spans this long, and widens until it spans the whole timeline.
const SHORTEST_SPAN: f64 = 20.0;

#[derive(GodotClass)]
#[class(tool, internal, init, base = Control)]
pub struct StealthTimeline {
    base: Base<Control>,
    timeline: Timeline,
    now: f64,
    threshold: f32,
}

#[godot_api]
impl IControl for StealthTimeline {
    fn draw(&mut self) {
        let mut canvas = self.to_gd().upcast::<Control>();
        let Some(font) = canvas.get_theme_default_font() else { return };
        let (size, plain) = (canvas.get_size(), text_colour(&canvas));
        let font_size = canvas.get_theme_default_font_size() * 4 / 5;
        let band = font_size as f32 * 1.4;
        let (top, floor) = (2.0, size.y - band);
        let span = self.now.clamp(SHORTEST_SPAN, TIMELINE_SECONDS);
        let start = (self.now - span).max(0.0);
        let x = |time: f64| ((time - start).max(0.0) / span) as f32 * size.x;
        let y = |awareness: f32| floor + (top - floor) * awareness / FULL;
        let write = |canvas: &mut Gd<Control>, at, text: &str, colour| {
            canvas.draw_string_ex(&font, at, text).font_size(font_size).modulate(colour).done();
        };

        canvas.draw_rect(Rect2::new(Vector2::ZERO, size), plain.with_alpha(0.06));
        let spans: Vec<_> = self.timeline.spans(self.now).collect();
        for stretch in spans.chunk_by(|a, b| a.0.state == b.0.state) {
            let state = stretch[0].0.state;
            let colour = ink_on(&canvas, Ink::State(state));
            let mut curve = Vec::new();
            for (sample, until) in stretch {
                let (left, right, level) = (x(sample.time), x(*until), y(sample.awareness));
                let bar = Rect2::from_components(left, level, right - left, floor - level);
                canvas.draw_rect(bar, colour.with_alpha(0.25));
                curve.extend([Vector2::new(left, level), Vector2::new(right, level)]);
            }
            let (left, right) = (curve[0].x, curve[curve.len() - 1].x);
            canvas.draw_polyline_ex(&curve.into(), colour).width(1.5).done();
            let strip = Rect2::from_components(left, floor + 1.0, right - left, band - 1.0);
            canvas.draw_rect(strip, colour.with_alpha(0.45));
            let needed = font.get_string_size_ex(state.word()).font_size(font_size).done().x;
            if needed + 6.0 < right - left {
                write(
                    &mut canvas,
                    Vector2::new(left + 3.0, size.y - band / 4.0),
                    state.word(),
                    plain,
                );
            }
        }

        let (faint, level) = (plain.with_alpha(0.2), y(self.threshold));
        canvas.draw_dashed_line(Vector2::new(0.0, level), Vector2::new(size.x, level), faint);
        let first = (start / SECONDS_PER_MARK).ceil() as i64;
        let marks = (first..).map(|mark| mark as f64 * SECONDS_PER_MARK);
        for time in marks.take_while(|time| x(*time) < size.x - 2.0 * band) {
            canvas.draw_line(Vector2::new(x(time), 0.0), Vector2::new(x(time), floor), faint);
            let at = Vector2::new(x(time) + 3.0, band * 0.8);
            write(&mut canvas, at, &format!("{time} s"), plain.with_alpha(0.6));
        }
    }
}

#[godot_api]
impl StealthTimeline {
    /// Each sample that it charts, as its time, its awareness and its state.
    #[func]
    fn get_samples(&self) -> PackedVector3Array {
        let samples = self.timeline.spans(self.now).map(|(sample, _)| sample);
        samples
            .map(|it| Vector3::new(it.time as f32, it.awareness, it.state as u8 as f32))
            .collect()
    }
}

impl StealthTimeline {
    pub fn create(height: f32) -> Gd<Self> {
        let mut chart = Self::new_alloc();
        chart.set_name("Timeline");
        chart.set_custom_minimum_size(Vector2::new(0.0, height));
        chart.set_mouse_filter(MouseFilter::IGNORE);
        chart
    }

    pub fn chart(&mut self, guard: &Detail) {
        self.timeline = guard.timeline.clone();
        self.now = guard.time;
        self.threshold = guard.suspicious_threshold;
        self.base_mut().queue_redraw();
    }
}
