//! The bottom panel, which holds the open recordings and the time at which one is shown.

use std::sync::Arc;

use godot::classes::control::SizeFlags;
use godot::classes::editor_file_dialog::{Access, FileMode};
use godot::classes::object::ConnectFlags;
use godot::classes::scroll_container::ScrollMode;
use godot::classes::{
    Button, CheckBox, Control, EditorInterface, FileAccess, HBoxContainer, HSplitContainer,
    IHSplitContainer, Label, OptionButton, Os, ResourceLoader, RichTextLabel, ScrollContainer,
    TabContainer, VBoxContainer,
};
use godot::prelude::*;
use wary_core::brain::State;
use wary_core::drawing::Drawing;
use wary_core::recording::{Recording, guard_name};
use wary_lab::playtest::{clock, summarise};
use wary_lab::report::{Block, Cell, Report, Tone, one_line};

use super::ghost_page::StealthGhostPage;
use super::screen::Lens;
use super::timeline::StealthPlaytestTimeline;
use super::what_if_page::StealthWhatIfPage;
use crate::debugging::controls::{add_children, button};
use crate::editor::common::{FileRequest, label, scaled};
use crate::editor::lab::report_view::{new_view, show};
use crate::lab::recordings;
use crate::util::alive;

const INTRODUCTION: &str = "Add a StealthRecorder to a level, and open what it saves here. With several files, you see where all of those players went and where they were caught.";
/// Times that are nearer than this are one moment.
const SAME_MOMENT: f64 = 1e-3;

#[derive(GodotClass)]
#[class(tool, internal, no_init, base = HSplitContainer)]
pub struct StealthPlaytestPanel {
    base: Base<HSplitContainer>,
    menu: Gd<OptionButton>,
    play: Gd<Button>,
    shows_routes: Gd<CheckBox>,
    readout: Gd<Label>,
    timeline: Gd<StealthPlaytestTimeline>,
    why: Gd<RichTextLabel>,
    report: Gd<RichTextLabel>,
    what_if: Gd<StealthWhatIfPage>,
    ghost: Gd<StealthGhostPage>,
    /// Each with its name.
    files: Vec<(String, Arc<Recording>)>,
    /// Those of all the files that are of the chosen one's level.
    routes: Drawing,
    time: f64,
    /// How each view showed the level when it was last painted, and the labels that it was given.
    lenses: Vec<Option<Lens>>,
    texts: PackedStringArray,
}

#[godot_api]
impl IHSplitContainer for StealthPlaytestPanel {
    fn process(&mut self, delta: f64) {
        if !self.base().is_visible_in_tree() {
            return;
        } else if self.play.is_pressed() {
            self.seek(self.time + delta);
        }
        // The editor does not redraw what lies over a view when its camera moves.
        let views = self.ghost.bind().views.clone();
        let lenses: Vec<_> = views.into_iter().map(|id| Lens::under(&alive(id)?)).collect();
        if lenses != self.lenses {
            self.lenses = lenses;
            self.redraw();
        }
    }
}

#[godot_api]
impl StealthPlaytestPanel {
    #[signal]
    fn redraw_wanted();

    #[func]
    fn ask_for_files(&self) {
        let request = FileRequest {
            title: "Open Recordings",
            mode: FileMode::OPEN_FILES,
            access: Access::FILESYSTEM,
            filter: "*.waryrec;Recordings",
            suggestion: &Os::singleton().get_user_data_dir().to_string(),
        };
        request.ask(&self.base().callable("open"));
    }

    /// A file that cannot be read is named, and the others are opened.
    #[func]
    fn open(&mut self, paths: PackedStringArray) {
        let (mut files, mut problems) = (Vec::new(), Vec::new());
        for path in paths.as_slice() {
            match recordings::read(&path.to_string()) {
                Ok(recording) => {
                    files.push((path.get_file().get_basename().to_string(), recording.into()))
                }
                Err(problem) => {
                    problems.push(Block::Paragraph(Cell::toned(problem + ".", Tone::Bad)))
                }
            }
        }
        if !files.is_empty() || problems.is_empty() {
            self.hold(files);
        }
        if !problems.is_empty() {
            show(&mut self.why, &Report(problems), 0.0);
        }
    }

    #[func]
    fn open_ghost_route(&mut self, path: GString) {
        let root = EditorInterface::singleton().get_edited_scene_root();
        let found =
            FileAccess::file_exists(&path).then(|| recordings::read(&path.to_string()).ok());
        if let Some((mut recording, root)) = found.flatten().zip(root) {
            recording.scene = root.get_scene_file_path().to_string();
            self.shows_routes.set_pressed_no_signal(true);
            self.hold(vec![("Ghost route".into(), recording.into())]);
        } else {
            self.hold(Vec::new());
        }
    }

    /// Takes up the file that the menu shows, and opens its level.
    #[func]
    fn choose(&mut self) {
        let chosen = self.chosen();
        self.routes = Drawing::default();
        for (_, recording) in &self.files {
            if chosen.as_ref().is_some_and(|it| it.scene == recording.scene) {
                self.routes.add_routes(recording, self.files.len() == 1);
            }
        }
        self.timeline.bind_mut().chart(chosen.as_deref());
        self.what_if.bind_mut().take_up(chosen.clone());
        self.play.set_disabled(chosen.is_none());
        self.seek(0.0);
        let Some(recording) = chosen else { return };
        let mut editor = EditorInterface::singleton();
        if is_scene(&recording.scene) && !is_edited(&recording) {
            editor.call_deferred("open_scene_from_path", &[recording.scene.to_variant()]);
        }
        let screen = if recording.plane().is_some() { "2D" } else { "3D" };
        editor.call_deferred("set_main_screen_editor", &[screen.to_variant()]);
    }

    #[func]
    fn seek(&mut self, time: f64) {
        let (chosen, seconds) = (self.chosen(), self.chosen().map_or(0.0, |it| it.seconds()));
        self.time = time.clamp(0.0, seconds);
        if time >= seconds {
            self.play.set_pressed_no_signal(false);
        }
        self.readout.set_text(&clock(self.time));
        self.timeline.bind_mut().show_time(self.time);
        let blocks = chosen
            .map_or_else(|| vec![Block::Note(INTRODUCTION.into())], |it| caption(&it, self.time));
        show(&mut self.why, &Report(blocks), 0.0);
        self.redraw();
    }

    /// Goes to the next moment at which a guard noticed something or a note was made, or to the one before.
    #[func]
    fn jump(&mut self, is_forward: bool) {
        let Some(recording) = self.chosen() else { return };
        let rises =
            recording.changes().filter(|it| it.to == State::Alert || it.from == State::Unaware);
        let times = rises.map(|it| it.time).chain(recording.marks().map(|it| it.0));
        self.play.set_pressed_no_signal(false);
        self.seek(match is_forward {
            true => times.filter(|it| *it > self.time + SAME_MOMENT).fold(f64::MAX, f64::min),
            false => times.filter(|it| *it < self.time - SAME_MOMENT).fold(0.0, f64::max),
        });
    }

    #[func]
    fn redraw(&mut self) {
        self.base_mut().call_deferred("emit_signal", &["redraw_wanted".to_variant()]);
    }

    /// The labels that it last drew over the level, on the screen or off it.
    #[func]
    fn get_texts(&self) -> PackedStringArray {
        self.texts.clone()
    }
}

impl StealthPlaytestPanel {
    pub fn create() -> Gd<Self> {
        let timeline = StealthPlaytestTimeline::new_alloc();
        let mut panel = Gd::from_init_fn(|base| Self {
            base,
            menu: OptionButton::new_alloc(),
            play: button("Play", "Play", "Play the recording over its level."),
            shows_routes: CheckBox::new_alloc(),
            readout: label(""),
            what_if: StealthWhatIfPage::create(timeline.clone()),
            timeline,
            why: new_view("Why"),
            report: new_view("Report"),
            ghost: StealthGhostPage::create(),
            files: Vec::new(),
            routes: Drawing::default(),
            time: 0.0,
            lenses: Vec::new(),
            texts: PackedStringArray::new(),
        });
        panel.set_name("StealthPlaytests");
        panel.set_custom_minimum_size(Vector2::new(0.0, scaled(280.0)));
        let (player, pages) = panel.bind_mut().build();
        add_children!(panel => player, pages);
        panel.bind_mut().hold(Vec::new());
        let redraw = panel.callable("redraw");
        panel.connect("visibility_changed", &redraw);
        panel
    }

    fn build(&mut self) -> (Gd<VBoxContainer>, Gd<TabContainer>) {
        let panel = self.to_gd();
        let pressing = |mut button: Gd<Button>, method, arguments: &[Variant]| {
            button.connect("pressed", &panel.callable(method).bind(arguments));
            button
        };
        let open = pressing(
            button("Open", "Open...", "Open one recording or several."),
            "ask_for_files",
            &[],
        );
        let close = pressing(
            button("Close", "Close", "Close them all."),
            "open",
            &[PackedStringArray::new().to_variant()],
        );
        let back = pressing(
            button("Previous", "<", "Go to the last detection, suspicion or note."),
            "jump",
            &[false.to_variant()],
        );
        let next = pressing(
            button("Next", ">", "Go to the next detection, suspicion or note."),
            "jump",
            &[true.to_variant()],
        );
        self.play.set_toggle_mode(true);
        self.menu.set_name("Files");
        self.menu.set_fit_to_longest_item(false);
        self.menu.set_clip_text(true);
        self.menu.set_custom_minimum_size(Vector2::new(scaled(120.0), 0.0));
        self.menu.set_h_size_flags(SizeFlags::EXPAND_FILL);
        self.menu.connect("item_selected", &panel.callable("choose").unbind(1));
        self.shows_routes.set_name("Routes");
        self.shows_routes.set_text("Routes");
        self.shows_routes.set_tooltip_text(
            "Blue is walking, violet is crouching, and red is where a guard became Alert.",
        );
        self.shows_routes.set_pressed(true);
        self.shows_routes.connect("toggled", &panel.callable("redraw").unbind(1));
        self.timeline.set_name("Timeline");
        self.timeline.set_h_size_flags(SizeFlags::EXPAND_FILL);
        self.timeline.set_v_size_flags(SizeFlags::EXPAND_FILL);
        // It is still busy with the click when it tells of it.
        self.timeline.connect_flags("scrubbed", &panel.callable("seek"), ConnectFlags::DEFERRED);
        self.why.set_custom_minimum_size(Vector2::new(0.0, scaled(64.0)));
        self.ghost.connect("answered", &panel.callable("open_ghost_route"));
        self.ghost.connect("picked", &panel.callable("redraw"));

        let (mut bar, mut scroll) = (HBoxContainer::new_alloc(), ScrollContainer::new_alloc());
        add_children!(bar => open, close, self.menu, back, self.play, next, self.readout, self.shows_routes);
        scroll.set_horizontal_scroll_mode(ScrollMode::DISABLED);
        scroll.set_v_size_flags(SizeFlags::EXPAND_FILL);
        scroll.add_child(&self.timeline);
        let (mut player, mut pages) = (VBoxContainer::new_alloc(), TabContainer::new_alloc());
        add_children!(player => bar, scroll, self.why);
        add_children!(pages => self.report, self.what_if, self.ghost);
        pages.set_name("Pages");
        player.set_h_size_flags(SizeFlags::EXPAND_FILL);
        pages.set_h_size_flags(SizeFlags::EXPAND_FILL);
        (player, pages)
    }

    fn hold(&mut self, files: Vec<(String, Arc<Recording>)>) {
        self.menu.clear();
        files.iter().for_each(|(name, _)| self.menu.add_item(name));
        let named: Vec<_> =
            files.iter().map(|(name, recording)| (name.as_str(), &**recording)).collect();
        let report = if files.is_empty() { Report::default() } else { summarise(&named).report() };
        show(&mut self.report, &report, 12.0);
        self.files = files;
        self.choose();
    }

    fn chosen(&self) -> Option<Arc<Recording>> {
        Some(self.files.get(usize::try_from(self.menu.get_selected()).ok()?)?.1.clone())
    }

    /// Draws over one of the editor's views, for as long as the panel is open.
    pub fn paint(&mut self, mut canvas: Gd<Control>) {
        let mut ghost = self.ghost.bind_mut();
        if !ghost.views.contains(&canvas.instance_id()) {
            ghost.views.push(canvas.instance_id());
        }
        let (ends, plane) = ghost.drawing();
        drop(ghost);
        self.texts.clear();
        let Some(lens) = Lens::under(&canvas).filter(|_| self.base().is_visible_in_tree()) else {
            return;
        };
        if let Some(recording) = self.chosen().filter(|it| is_edited(it) || !is_scene(&it.scene)) {
            let mut drawing = if self.shows_routes.is_pressed() {
                self.routes.clone()
            } else {
                Drawing::default()
            };
            let waits = std::mem::take(&mut drawing.labels);
            drawing.add_moment(&recording, self.time);
            drawing.labels.extend(waits);
            lens.veil(&mut canvas, recording.plane());
            lens.paint(&mut canvas, &drawing, recording.plane());
            self.texts = drawing.labels.iter().map(|it| GString::from(&it.text)).collect();
        }
        lens.paint(&mut canvas, &ends, plane);
    }
}

/// A file names its level, and may name only a scene of this project.
fn is_scene(path: &str) -> bool {
    path.starts_with("res://")
        && !path.contains("..")
        && ResourceLoader::singleton().exists_ex(path).type_hint("PackedScene").done()
}

fn is_edited(recording: &Recording) -> bool {
    let root = EditorInterface::singleton().get_edited_scene_root();
    root.is_some_and(|it| it.get_scene_file_path() == recording.scene.as_str())
}

/// What last happened by `time`.
fn caption(recording: &Recording, time: f64) -> Vec<Block> {
    let mut lines: Vec<_> =
        recording.marks().map(|(at, text)| (at, format!("Note: {text}"))).collect();
    lines.extend(recording.changes().take_while(|it| it.time <= time + SAME_MOMENT).map(|it| {
        (it.time, format!("{} became {}: {}", guard_name(it.guard), it.to.word(), it.why))
    }));
    lines.retain(|(at, _)| *at <= time + SAME_MOMENT);
    let latest = lines.iter().map(|it| it.0).fold(0.0, f64::max);
    lines.retain(|(at, _)| *at == latest);
    let mut blocks: Vec<_> = lines
        .iter()
        .take(8)
        .map(|(at, text)| Block::Paragraph(one_line(&format!("{}  {text}", clock(*at))).into()))
        .collect();
    if !is_scene(&recording.scene) {
        let scene = if recording.scene.is_empty() { "Its level" } else { &recording.scene };
        blocks.push(Block::Note(format!(
            "{scene} is no scene of this project, so it is shown over whatever is open."
        )));
    } else if blocks.is_empty() {
        blocks.push(Block::Note("Drag along the timeline, or press Play.".into()));
    }
    blocks
}
