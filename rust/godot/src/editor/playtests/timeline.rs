//! A band for each guard, coloured by its state, with a playhead to drag.

use godot::classes::{Control, IControl, InputEvent, InputEventMouse, InputEventMouseButton};
use godot::global::{MouseButton, MouseButtonMask};
use godot::prelude::*;
use wary_core::brain::State;
use wary_core::drawing::Ink;
use wary_core::recording::{Recording, guard_name};
use wary_lab::playtest::{Trial, clock};

use crate::debugging::facts::{ink_on, text_colour};
use crate::editor::common::{editor_colour, scaled};

const NAMES_WIDTH: f32 = 120.0;
const ROW_HEIGHT: f32 = 17.0;
/// The steps of the ruler, in seconds.
const STEPS: [f64; 8] = [1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 300.0, 1800.0];
/// A crowd has bands only for those with the most to show.
const MOST_ROWS: usize = 40;

#[derive(GodotClass)]
#[class(tool, internal, init, base = Control)]
pub struct StealthPlaytestTimeline {
    base: Base<Control>,
    seconds: f64,
    rows: Vec<Row>,
    marks: Vec<f64>,
    trial: Option<Trial>,
    time: f64,
}

struct Row {
    path: String,
    states: Vec<(Option<State>, [f64; 2])>,
    near_misses: Vec<f64>,
}

#[godot_api]
impl IControl for StealthPlaytestTimeline {
    fn draw(&mut self) {
        let mut canvas = self.to_gd().upcast::<Control>();
        let Some(font) = canvas.get_theme_default_font().filter(|_| self.seconds > 0.0) else {
            return;
        };
        let (size, plain, height) = (canvas.get_size(), text_colour(&canvas), scaled(ROW_HEIGHT));
        let write = |canvas: &mut Gd<Control>, at: Vector2, text: &str, colour| {
            let text = canvas.draw_string_ex(&font, at + Vector2::new(0.0, height * 0.75), text);
            text.width(scaled(NAMES_WIDTH - 6.0))
                .font_size(scaled(12.0) as i32)
                .modulate(colour)
                .done();
        };
        let span = |[start, end]: [f64; 2], top: f32, height: f32| {
            Rect2::from_components(
                self.x(start),
                top,
                (self.x(end) - self.x(start)).max(2.0),
                height,
            )
        };
        let is_roomy = |step: &f64| self.x(*step) - self.x(0.0) >= scaled(60.0);
        let step = STEPS.into_iter().find(is_roomy).unwrap_or(self.seconds);
        for time in
            (0..).map(|it| f64::from(it) * step).take_while(|it| *it < self.seconds - step / 2.0)
        {
            let x = self.x(time);
            canvas.draw_line(Vector2::new(x, 0.0), Vector2::new(x, size.y), plain.with_alpha(0.12));
            write(
                &mut canvas,
                Vector2::new(x + 3.0, 0.0),
                clock(time).trim_end_matches(".0"),
                plain.with_alpha(0.6),
            );
        }
        for (row, top) in self.rows.iter().zip((1..).map(|it| it as f32 * height)) {
            write(&mut canvas, Vector2::new(0.0, top), guard_name(&row.path), plain);
            for (state, times) in &row.states {
                let opacity = if *state == Some(State::Unaware) { 0.12 } else { 0.85 };
                let colour =
                    ink_on(&canvas, state.map_or(Ink::Off, Ink::State)).with_alpha(opacity);
                canvas.draw_rect(span(*times, top + 1.0, height - 2.0), colour);
            }
            for time in &row.near_misses {
                canvas.draw_circle(
                    Vector2::new(self.x(*time), top + height / 2.0),
                    scaled(2.5),
                    plain,
                );
            }
            let changes = self
                .trial
                .iter()
                .flat_map(|it| &it.changes)
                .filter(|it| it.guard == row.path && !it.is_same());
            for (state, time) in changes.filter_map(|it| Some((it.state, it.would_be?))) {
                let (at, colour) = (
                    Vector2::new(self.x(time), top + height / 2.0),
                    ink_on(&canvas, Ink::State(state)),
                );
                canvas.draw_circle(at, height * 0.4, plain);
                canvas.draw_circle(at, height * 0.3, colour);
            }
        }
        for gap in self.trial.iter().flat_map(|it| &it.gaps) {
            let times = [gap.from, gap.until.unwrap_or(self.seconds)];
            canvas.draw_rect(span(times, 0.0, size.y), plain.with_alpha(0.15));
        }
        for x in self.marks.iter().map(|it| self.x(*it)) {
            let flag = [(0.0, 1.0), (-0.3, 0.5), (0.3, 0.5)]
                .map(|(dx, y)| Vector2::new(x + dx * height, y * height));
            let colour = ink_on(&canvas, Ink::Route);
            canvas.draw_colored_polygon(&flag.into(), colour);
        }
        canvas.draw_rect(span([self.time; 2], 0.0, size.y), editor_colour("accent_color"));
    }

    fn gui_input(&mut self, event: Gd<InputEvent>) {
        let Ok(mouse) = event.try_cast::<InputEventMouse>() else { return };
        // The mask of a quick click may already say that the button is up.
        let click = mouse.clone().try_cast::<InputEventMouseButton>();
        let is_held = click.is_ok_and(|it| it.get_button_index() == MouseButton::LEFT)
            || mouse.get_button_mask().is_set(MouseButtonMask::LEFT);
        if is_held && self.seconds > 0.0 {
            let share =
                (mouse.get_position().x - self.x(0.0)) / (self.x(self.seconds) - self.x(0.0));
            let time = f64::from(share) * self.seconds;
            self.base_mut().emit_signal("scrubbed", &[time.to_variant()]);
        }
    }
}

#[godot_api]
impl StealthPlaytestTimeline {
    #[signal]
    fn scrubbed(time: f64);
}

impl StealthPlaytestTimeline {
    pub fn chart(&mut self, recording: Option<&Recording>) {
        let rows = recording.into_iter().flat_map(Recording::guards).map(|it| Row {
            path: it.path.into(),
            states: it.states,
            near_misses: it.near_misses.iter().map(|it| it.time).collect(),
        });
        self.rows = rows.collect();
        self.rows.sort_by_key(|it| std::cmp::Reverse((it.states.len(), it.near_misses.len())));
        self.rows.truncate(MOST_ROWS);
        self.marks = recording.into_iter().flat_map(Recording::marks).map(|it| it.0).collect();
        self.seconds = recording.map_or(0.0, Recording::seconds);
        let height = (self.rows.len() + 1) as f32 * scaled(ROW_HEIGHT);
        self.base_mut().set_custom_minimum_size(Vector2::new(scaled(2.0 * NAMES_WIDTH), height));
        self.show_trial(None);
    }

    pub fn show_trial(&mut self, trial: Option<Trial>) {
        self.trial = trial;
        self.base_mut().queue_redraw();
    }

    pub fn show_time(&mut self, time: f64) {
        self.time = time;
        self.base_mut().queue_redraw();
    }

    fn x(&self, time: f64) -> f32 {
        let left = scaled(NAMES_WIDTH);
        left + (self.base().get_size().x - left - 4.0) * (time / self.seconds) as f32
    }
}
