//! Sliders for a guard's numbers, and what they would have done to the recorded play.

use std::sync::Arc;

use godot::classes::control::SizeFlags;
use godot::classes::{
    EditorSpinSlider, GridContainer, HBoxContainer, IVBoxContainer, OptionButton, RichTextLabel,
    VBoxContainer,
};
use godot::prelude::*;
use wary_core::profile::Profile;
use wary_core::recording::{Numbers, Recording, guard_name};
use wary_core::tuning::{AwarenessTuning, BrainTuning, Limits, SensorTuning, Tuning, Value};
use wary_lab::playtest::{Trial, try_numbers};
use wary_lab::report::{Block, Cell, Report, Tone};

use super::timeline::StealthPlaytestTimeline;
use crate::debugging::controls::{add_children, button};
use crate::editor::common::label;
use crate::editor::lab::report_view;
use crate::editor::lab::worker::Worker;

const NUMBERS: [&str; 9] = [
    "sight_range",
    "sight_angle",
    "close_range",
    "range_in_dark",
    "range_crouched",
    "fill_time",
    "suspicious_threshold",
    "lose_sight_time",
    "alert_radius",
];
const HINT: &str = "Drag a number to see what it would have done to this play.";

#[derive(GodotClass)]
#[class(tool, internal, no_init, base = VBoxContainer)]
pub struct StealthWhatIfPage {
    base: Base<VBoxContainer>,
    guards: Gd<OptionButton>,
    sliders: [Gd<EditorSpinSlider>; NUMBERS.len()],
    view: Gd<RichTextLabel>,
    timeline: Gd<StealthPlaytestTimeline>,
    recording: Option<Arc<Recording>>,
    /// Each guard's path and numbers, as the menu lists them after "All guards".
    profiles: Vec<(String, Profile)>,
    /// Only the sliders that have been moved change anything, since guards differ.
    numbers: Numbers,
    worker: Worker<Question, (Question, Result<Trial, String>)>,
}

#[derive(Clone)]
struct Question(Arc<Recording>, Numbers);

impl PartialEq for Question {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) && self.1 == other.1
    }
}

#[godot_api]
impl IVBoxContainer for StealthWhatIfPage {
    fn process(&mut self, _delta: f64) {
        let Some((Question(recording, _), answer)) = self.worker.take_answer() else { return };
        if self.numbers.values.is_empty()
            || self.recording.as_ref().is_none_or(|it| !Arc::ptr_eq(it, &recording))
        {
            return;
        }
        let refusal = |why: &String| {
            Report(vec![Block::Paragraph(Cell::toned(format!("No answer: {why}."), Tone::Bad))])
        };
        report_view::show(
            &mut self.view,
            &answer.as_ref().map_or_else(refusal, Trial::report),
            12.0,
        );
        self.timeline.bind_mut().show_trial(answer.ok());
    }
}

#[godot_api]
impl StealthWhatIfPage {
    #[func]
    fn try_number(&mut self, number: f64, name: String) {
        self.numbers.values.retain(|it| it.0 != name);
        self.numbers.values.push((name, Value::Number(number)));
        if let Some(recording) = self.recording.clone() {
            self.worker.ask(Question(recording, self.numbers.clone()));
        }
    }

    /// Puts the sliders where the chosen guard had them, or else the first.
    #[func]
    fn reset(&mut self) {
        let chosen = usize::try_from(self.guards.get_selected() - 1)
            .ok()
            .and_then(|at| self.profiles.get(at));
        self.numbers = Numbers { guard: chosen.map(|it| it.0.clone()), ..Numbers::default() };
        let profile = chosen.or(self.profiles.first()).map(|it| it.1.clone()).unwrap_or_default();
        for (slider, name) in self.sliders.iter_mut().zip(NUMBERS) {
            tune::<SensorTuning>(slider, name, &profile.sensor);
            tune::<AwarenessTuning>(slider, name, &profile.awareness);
            tune::<BrainTuning>(slider, name, &profile.brain);
            slider.set_read_only(self.recording.is_none());
        }
        self.worker.forget();
        report_view::show(&mut self.view, &Report(vec![Block::Note(HINT.into())]), 0.0);
        self.timeline.bind_mut().show_trial(None);
    }
}

impl StealthWhatIfPage {
    pub fn create(timeline: Gd<StealthPlaytestTimeline>) -> Gd<Self> {
        let (mut guards, mut view) = (OptionButton::new_alloc(), report_view::new_view("Trial"));
        let mut sliders = NUMBERS.map(|_| EditorSpinSlider::new_alloc());
        let mut page = Gd::from_init_fn(|base| Self {
            base,
            guards: guards.clone(),
            sliders: sliders.clone(),
            view: view.clone(),
            timeline,
            recording: None,
            profiles: Vec::new(),
            numbers: Numbers::default(),
            worker: Worker::new(|question| {
                let answer = try_numbers(&question.0, &question.1).map_err(|it| it.to_string());
                (question, answer)
            }),
        });
        page.set_name("What If");
        let (mut bar, mut grid) = (HBoxContainer::new_alloc(), GridContainer::new_alloc());
        let mut reset = button("Reset", "Reset", "Go back to the recorded numbers.");
        reset.connect("pressed", &page.callable("reset"));
        guards.set_name("Guards");
        guards.connect("item_selected", &page.callable("reset").unbind(1));
        grid.set_columns(3);
        for (slider, name) in sliders.iter_mut().zip(NUMBERS) {
            slider.set_name(name);
            slider.set_label(&GString::from(name.trim_start_matches("suspicious_")).capitalize());
            slider.set_h_size_flags(SizeFlags::EXPAND_FILL);
            slider
                .connect("value_changed", &page.callable("try_number").bind(&[name.to_variant()]));
            grid.add_child(&*slider);
        }
        view.set_v_size_flags(SizeFlags::EXPAND_FILL);
        add_children!(bar => label("Change"), guards, reset);
        add_children!(page => bar, grid, view);
        page
    }

    pub fn take_up(&mut self, recording: Option<Arc<Recording>>) {
        let guards = recording.iter().flat_map(|it| it.guards());
        self.profiles = guards.map(|it| (it.path.to_owned(), it.profile)).collect();
        self.guards.clear();
        self.guards.add_item("All guards");
        self.profiles.iter().for_each(|(path, _)| self.guards.add_item(guard_name(path)));
        self.recording = recording;
        self.reset();
    }
}

/// Does nothing unless `name` is a number of this tuning.
fn tune<T: Tuning>(slider: &mut Gd<EditorSpinSlider>, name: &str, tuning: &T) {
    if let Ok(field) = T::field(name)
        && let (Limits::Number(scale), Value::Number(number)) = (field.limits, field.get(tuning))
    {
        // A new range would otherwise move it, and tell of that.
        slider.set_block_signals(true);
        slider.set_max(scale.usual_max.max(number));
        slider.set_step(scale.step);
        slider.set_value(number);
        slider.set_block_signals(false);
        slider.set_suffix(scale.unit);
        slider.set_tooltip_text(field.help);
    }
}
