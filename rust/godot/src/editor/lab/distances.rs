//! The eight distances at the top of the inspector, which follow a value as it is dragged.

use godot::classes::{
    EditorInspectorPlugin, IEditorInspectorPlugin, IVBoxContainer, RichTextLabel, VBoxContainer,
};
use godot::prelude::*;
use wary_core::profile::Profile;
use wary_lab::detection::{self, Approach, WAYS};
use wary_lab::report::{Block, Cell, Report, Table, Tone};

use super::report_view;
use super::worker::Worker;
use crate::editor::common::guard_around;
use crate::nodes::AnySensor;
use crate::profiles::{Parts, StealthProfile};
use crate::util::{NodeKind, alive, is_either};

const COLUMN_GAP: f32 = 9.0;

#[derive(GodotClass)]
#[class(tool, internal, init, base = EditorInspectorPlugin)]
pub struct StealthLabInspector {
    base: Base<EditorInspectorPlugin>,
}

#[godot_api]
impl IEditorInspectorPlugin for StealthLabInspector {
    fn can_handle(&self, object: Option<Gd<Object>>) -> bool {
        let classes = ["PerceptionSensor", "AwarenessComponent", "StealthProfile"];
        object.is_some_and(|object| classes.iter().any(|class| is_either(&object, class)))
    }

    fn parse_begin(&mut self, object: Option<Gd<Object>>) {
        if let Some(object) = object {
            self.base_mut().add_custom_control(&StealthLabDistances::create(object.instance_id()));
        }
    }
}

#[derive(GodotClass)]
#[class(tool, internal, no_init, base = VBoxContainer)]
struct StealthLabDistances {
    base: Base<VBoxContainer>,
    inspected: InstanceId,
    view: Gd<RichTextLabel>,
    worker: Worker<Profile, Report>,
}

#[godot_api]
impl IVBoxContainer for StealthLabDistances {
    fn process(&mut self, _delta: f64) {
        if let Some(profile) = profile_of(self.inspected) {
            self.worker.ask(profile);
        }
        if let Some(report) = self.worker.take_answer() {
            report_view::show(&mut self.view, &report, COLUMN_GAP);
        }
    }
}

impl StealthLabDistances {
    fn create(inspected: InstanceId) -> Gd<Self> {
        let mut view = report_view::new_view("WaryDistances");
        view.set_fit_content(true);
        view.set_tooltip_text("How near a silent target gets, coming straight at this guard.\nThe Stealth Lab panel has more.");
        // The same size as the answer, so that the properties below do not jump when it comes.
        report_view::show(&mut view, &layout(|_| [Cell::from(""), Cell::from("")]), COLUMN_GAP);
        let worker = Worker::new(|profile: Profile| {
            let approaches = detection::measure(&profile);
            layout(|at| cells(&approaches[at]))
        });
        let mut table =
            Gd::from_init_fn(|base| Self { base, inspected, view: view.clone(), worker });
        table.add_child(&view);
        table
    }
}

/// A sensor is judged with its own eyes, whichever of its guard's sensors it is.
fn profile_of(inspected: InstanceId) -> Option<Profile> {
    if let Some(resource) = alive::<StealthProfile>(inspected) {
        return Some(resource.bind().profile().clone());
    }
    let guard = guard_around(alive(inspected)?);
    let mut profile = guard.map(|guard| Parts::below(&guard).capture()).unwrap_or_default();
    if let Some(sensor) = AnySensor::alive(inspected) {
        profile.sensor = sensor.tuning();
    }
    Some(profile)
}

fn cells(approach: &Approach) -> [Cell; 2] {
    let metres = |distance: Option<f64>| distance.map_or("–".into(), |it| format!("{it:.1}"));
    [
        Cell::toned(metres(approach.suspicious_at), Tone::Warning),
        Cell::toned(metres(approach.alert_at), Tone::Bad),
    ]
}

/// Bright and dark side by side, since the inspector is narrow and its height is precious.
fn layout(cells: impl Fn(usize) -> [Cell; 2]) -> Report {
    let rows = WAYS
        .into_iter()
        .enumerate()
        .map(|(at, way)| [way.into()].into_iter().chain(cells(at)).chain(cells(at + 4)).collect());
    Report(vec![
        Block::Note("Metres at Suspicious, then Alert".into()),
        Block::Table(Table::new(&["", "Bright", "", "Dark", ""], rows).with_numbers_from(1)),
    ])
}
