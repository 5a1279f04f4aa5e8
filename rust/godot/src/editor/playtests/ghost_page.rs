//! Picking two points, and having the level run out of sight to look for a ghost route between them.

use glam::Vec3;
use godot::classes::control::{CursorShape, LayoutPreset, MouseFilter, SizeFlags};
use godot::classes::text_server::AutowrapMode;
use godot::classes::{
    Button, Control, EditorInterface, EditorSpinSlider, GridContainer, HBoxContainer,
    IVBoxContainer, InputEvent, InputEventMouseButton, Label, Os, ProgressBar, ProjectSettings,
    VBoxContainer,
};
use godot::global::MouseButton;
use godot::prelude::*;
use wary_core::drawing::{Drawing, Ink};
use wary_core::ghost::Options;
use wary_core::plane::Plane;
use wary_core::tuning::widen;

use super::screen::Lens;
use crate::debugging::controls::{add_children, button};
use crate::editor::common::label;
use crate::lab::ghost_job::{Job, PROGRESS, QUESTION, Question, RECORDING, SUMMARY};
use crate::util::{alive, plane, settings};

const ENDS: [&str; 2] = ["Start", "Goal"];
const INTRODUCTION: &str = "Pick a goal in the level, and a start if not where the player stands. Find Route saves the scene, runs it out of sight, and looks for a way on which every guard stays Unaware.";
/// A level that has not answered after this many frames has none of Wary's nodes.
const LAST_FRAME: &str = "2000";

#[derive(GodotClass)]
#[class(tool, internal, no_init, base = VBoxContainer)]
pub struct StealthGhostPage {
    base: Base<VBoxContainer>,
    options: [Gd<EditorSpinSlider>; Options::LIMITS.len()],
    find: Gd<Button>,
    cancel: Gd<Button>,
    progress: Gd<ProgressBar>,
    status: Gd<Label>,
    /// The controls that lie over the editor's views.
    pub views: Vec<InstanceId>,
    /// Controls over those, while it waits for a click.
    catchers: Vec<InstanceId>,
    /// The start and the goal, with the scene that they are in and whether that is 2D.
    ends: [Option<Vec3>; 2],
    level: Option<(InstanceId, bool)>,
    /// With its process.
    job: Option<(Job, i32)>,
}

#[godot_api]
impl IVBoxContainer for StealthGhostPage {
    fn process(&mut self, _delta: f64) {
        let root = EditorInterface::singleton().get_edited_scene_root().map(|it| it.instance_id());
        if self.level.take_if(|(id, _)| Some(*id) != root).is_some() {
            self.ends = [None; 2];
            self.cancel();
        }
        let Some((job, process)) = &self.job else { return };
        if Os::singleton().is_process_running(*process) {
            let percent = job.read(PROGRESS).and_then(|it| it.parse().ok());
            return percent.into_iter().for_each(|it| self.progress.set_value(it));
        }
        let Some((job, _)) = self.job.take() else { return };
        let summary = job.read(SUMMARY);
        self.base_mut().emit_signal("answered", &[job.path(RECORDING).to_variant()]);
        job.clear();
        self.say(
            summary
                .as_deref()
                .unwrap_or("The level gave no answer. Check that it runs, and has guards."),
        );
    }

    fn exit_tree(&mut self) {
        self.stop();
    }
}

#[godot_api]
impl StealthGhostPage {
    /// The file lasts only until this has been emitted, and is missing if there is nothing to play.
    #[signal]
    fn answered(recording: GString);

    #[signal]
    fn picked();

    /// Waits for a click in the level, for the start (0) or the goal (1).
    #[func]
    fn pick(&mut self, end: i32) {
        self.stop();
        for mut view in self.views.iter().copied().filter_map(alive::<Control>) {
            let mut catcher = Control::new_alloc();
            catcher.set_name("WaryPick");
            catcher.set_anchors_preset(LayoutPreset::FULL_RECT);
            catcher.set_mouse_filter(MouseFilter::PASS);
            catcher.set_default_cursor_shape(CursorShape::CROSS);
            let arguments = [view.to_variant(), end.to_variant()];
            catcher.connect("gui_input", &self.base().callable("take_click").bind(&arguments));
            view.add_child(&catcher);
            self.catchers.push(catcher.instance_id());
        }
        self.say("Click on the floor.");
    }

    #[func]
    fn take_click(&mut self, event: Gd<InputEvent>, mut view: Gd<Control>, end: i32) {
        let Ok(click) = event.try_cast::<InputEventMouseButton>() else { return };
        let root = EditorInterface::singleton().get_edited_scene_root();
        let (Some(lens), Some(root)) = (Lens::under(&view), root) else { return };
        if click.get_button_index() != MouseButton::LEFT || !click.is_pressed() {
            return;
        }
        view.accept_event();
        settings::reload_plane();
        let Some(place) = lens.place_at(click.get_position(), view.get_size(), plane()) else {
            return self.status.set_text("Nothing solid is there. Click on the floor.");
        };
        self.ends[usize::from(end != 0)] = Some(place);
        self.level = Some((root.instance_id(), matches!(lens, Lens::In2D(_))));
        self.cancel();
        self.base_mut().emit_signal("picked", &[]);
    }

    #[func]
    fn find(&mut self) {
        self.stop();
        // Saving draws its progress, and so runs the editor's frame from in here.
        let released = self.base_mut();
        EditorInterface::singleton().save_all_scenes();
        drop(released);
        match self.start_job() {
            Some(job) => {
                self.job = Some(job);
                self.say("Searching. You can go on editing.");
            }
            None => self.say("The level could not be run. Save the scene to a file first."),
        }
    }

    #[func]
    fn cancel(&mut self) {
        self.stop();
        self.say(INTRODUCTION);
    }
}

impl StealthGhostPage {
    pub fn create() -> Gd<Self> {
        let mut page = Gd::from_init_fn(|base| Self {
            base,
            options: Options::LIMITS.map(|_| EditorSpinSlider::new_alloc()),
            find: button("Find", "Find Route", "Save the scene, and search it."),
            cancel: button("Cancel", "Cancel", "Stop the search."),
            progress: ProgressBar::new_alloc(),
            status: label(""),
            views: Vec::new(),
            catchers: Vec::new(),
            ends: [None; 2],
            level: None,
            job: None,
        });
        page.set_name("Ghost Route");
        page.bind_mut().build();
        page
    }

    fn build(&mut self) {
        let (mut page, mut bar, mut grid) =
            (self.to_gd(), HBoxContainer::new_alloc(), GridContainer::new_alloc());
        for (end, name) in (0_i32..).zip(ENDS) {
            let mut pick = button(name, &format!("Pick {name}"), "Then click on the floor.");
            pick.connect("pressed", &page.callable("pick").bind(&[end.to_variant()]));
            bar.add_child(&pick);
        }
        self.find.connect("pressed", &page.callable("find"));
        self.cancel.connect("pressed", &page.callable("cancel"));
        self.progress.set_h_size_flags(SizeFlags::EXPAND_FILL);
        self.progress.set_v_size_flags(SizeFlags::SHRINK_CENTER);
        add_children!(bar => self.find, self.cancel, self.progress);
        let Options { walk_speed, crouch_speed, step_height, time_limit, seeds, .. } =
            Options::default();
        let usual = [walk_speed, crouch_speed, step_height, time_limit, seeds as f32];
        for ((slider, (name, scale)), usual) in
            self.options.iter_mut().zip(Options::LIMITS).zip(usual)
        {
            slider.set_name(name);
            slider.set_label(&GString::from(name).capitalize());
            slider.set_suffix(scale.unit);
            slider.set_min(scale.min);
            slider.set_max(scale.max);
            slider.set_step(scale.step);
            slider.set_value(widen(usual));
            slider.set_h_size_flags(SizeFlags::EXPAND_FILL);
            grid.add_child(&*slider);
        }
        grid.set_columns(2);
        self.status.set_name("Status");
        self.status.set_autowrap_mode(AutowrapMode::WORD);
        add_children!(page => bar, grid, self.status);
        self.say(INTRODUCTION);
    }

    /// The two points, and the plane of a 2D level.
    pub fn drawing(&self) -> (Drawing, Option<Plane>) {
        let (mut drawing, plane) =
            (Drawing::default(), self.level.is_some_and(|it| it.1).then(plane));
        for (end, name) in self.ends.iter().zip(ENDS) {
            end.iter().for_each(|at| drawing.add_pin(*at, name, Ink::Cover, plane));
        }
        (drawing, plane)
    }

    fn start_job(&self) -> Option<(Job, i32)> {
        let (editor, mut os) = (EditorInterface::singleton(), Os::singleton());
        let scene = Some(editor.get_edited_scene_root()?.get_scene_file_path())
            .filter(|it| !it.is_empty())?;
        let job = Job(format!(
            "{}/wary_ghost_{}",
            editor.get_editor_paths()?.get_cache_dir(),
            os.get_process_id()
        ));
        let options = Options::LIMITS
            .iter()
            .zip(&self.options)
            .map(|((name, _), it)| (name.to_string(), it.get_value()));
        let question =
            Question { start: self.ends[0], goal: self.ends[1]?, options: options.collect() };
        job.clear();
        job.write(QUESTION, serde_json::to_string(&question).ok()?)?;
        let [project, scene] =
            [ProjectSettings::singleton().globalize_path("res://"), scene].map(|it| it.to_string());
        let arguments = [
            "--headless",
            "--quiet",
            "--quit-after",
            LAST_FRAME,
            "--path",
            &project,
            &scene,
            "--",
            &job.argument(),
        ];
        let executable = os.get_executable_path();
        let process = os.create_process(&executable, &arguments.map(GString::from).into());
        (process > 0).then_some((job, process))
    }

    fn stop(&mut self) {
        self.catchers.drain(..).filter_map(alive::<Node>).for_each(|mut it| it.queue_free());
        if let Some((job, process)) = self.job.take() {
            Os::singleton().kill(process);
            job.clear();
        }
    }

    /// Shows a `status`, and the buttons that go with what it is doing.
    fn say(&mut self, status: &str) {
        let is_searching = self.job.is_some();
        self.status.set_text(status);
        self.find.set_disabled(is_searching || self.ends[1].is_none());
        self.cancel.set_visible(is_searching || !self.catchers.is_empty());
        self.progress.set_visible(is_searching);
        self.progress.set_value(0.0);
    }
}
