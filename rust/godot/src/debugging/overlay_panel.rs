//! All that an open overlay shows. None of it exists while the overlay is closed.

use godot::builtin::Side;
use godot::classes::control::{LayoutPreset, MouseFilter};
use godot::classes::geometry_instance_3d::{GiMode, ShadowCastingSetting};
use godot::classes::node::AutoTranslateMode;
use godot::classes::{
    CanvasLayer, MeshInstance3D, PanelContainer, ProjectSettings, RichTextLabel, StyleBoxFlat,
    Theme, ThemeDb, Time, VBoxContainer,
};
use godot::prelude::*;
use wary_core::{BrainId, Command};

use super::controls::{add_children, text_box};
use super::facts::{show_blackboard, show_why};
use super::labels::StealthLabels;
use super::log_view::StealthLogView;
use super::mesh::Paints;
use super::recorder::Recorder;
use super::timeline::StealthTimeline;
use crate::runtime;
use crate::util::{from_vector, middle_of_screen, space_around, view_of};

const LAYER: i32 = 120;
const FONT_SIZE: i32 = 13;
/// As a share of the screen.
const WIDTH: f32 = 0.34;
/// Laying out more would make the game stutter.
const LOG_LINES: usize = 40;
/// The text is rewritten once in this many frames, which is as fast as it can be read.
const TEXT_FRAMES: u32 = 12;

pub struct OverlayPanel {
    layer: Gd<CanvasLayer>,
    shapes: Gd<MeshInstance3D>,
    labels: Gd<StealthLabels>,
    why: Gd<RichTextLabel>,
    blackboard: Gd<RichTextLabel>,
    timeline: Gd<StealthTimeline>,
    log: Gd<StealthLogView>,
    paints: Paints,
    recorder: Recorder,
    guard: Option<BrainId>,
    frames: u32,
}

impl OverlayPanel {
    pub fn open(parent: &mut Node) -> Self {
        runtime::with(|runtime| runtime.apply(Command::WatchNoises(true)));
        let mut it = Self {
            layer: CanvasLayer::new_alloc(),
            shapes: MeshInstance3D::new_alloc(),
            labels: StealthLabels::create(FONT_SIZE),
            why: text_box("Why"),
            blackboard: text_box("Blackboard"),
            timeline: StealthTimeline::create(70.0),
            log: StealthLogView::create(LOG_LINES),
            paints: Paints::default(),
            recorder: Recorder::default(),
            guard: None,
            frames: 0,
        };
        it.shapes.set_name("Shapes");
        it.shapes.set_cast_shadows_setting(ShadowCastingSetting::OFF);
        it.shapes.set_gi_mode(GiMode::DISABLED);
        // So that it shows whichever layers the camera sees.
        it.shapes.set_layer_mask((1 << 20) - 1);
        it.labels.set_theme(&theme());
        let panel = it.lay_out();
        it.layer.set_layer(LAYER);
        add_children!(it.layer => it.shapes, it.labels, panel);
        parent.add_child(&it.layer);
        it
    }

    /// A game that clears out canvas layers or controls may free these too.
    pub fn is_intact(&self) -> bool {
        let (layer, shapes, labels) = (&self.layer, &self.shapes, &self.labels);
        layer.is_instance_valid()
            && shapes.is_instance_valid()
            && labels.is_instance_valid()
            && self.why.is_instance_valid()
            && self.blackboard.is_instance_valid()
            && self.timeline.is_instance_valid()
            && self.log.is_instance_valid()
    }

    pub fn refresh(&mut self) {
        let (Some(viewport), shown) = (self.layer.get_viewport(), self.guard) else { return };
        let camera = viewport.get_camera_3d().map(|it| from_vector(it.get_global_position()));
        let drawn = runtime::with(|runtime| {
            let (world, flat) = (runtime.world(), space_around(&viewport, true)?);
            let has_2d = world.sensors().any(|(_, it)| it.place().stage == Some(flat));
            let is_2d = has_2d && (camera.is_none() || viewport.get_camera_2d().is_some());
            let (space, viewpoint) = match is_2d {
                true => (flat, middle_of_screen(&viewport)?),
                false => (space_around(&viewport, false)?, camera.unwrap_or_default()),
            };
            self.guard = world.nearest_guard(space, viewpoint, shown);
            Some((world.draw_in(view_of(is_2d), space, viewpoint, self.guard), is_2d))
        });
        let (drawing, is_2d) = drawn.flatten().unwrap_or_default();
        self.shapes.set_visible(!is_2d);
        if is_2d {
            self.labels.bind_mut().draw_in_2d(drawing);
        } else {
            self.shapes.set_mesh(&self.paints.mesh(&drawing, Transform3D::IDENTITY, true));
            self.labels.bind_mut().write(&drawing.labels);
        }
        self.recorder.record();
        self.frames = (self.frames + 1) % TEXT_FRAMES;
        if self.frames == 1 || self.guard != shown {
            let detail =
                self.guard.and_then(|guard| self.recorder.detail(guard)).unwrap_or_default();
            show_why(&mut self.why, &detail);
            show_blackboard(&mut self.blackboard, &detail, "    ");
            self.timeline.bind_mut().chart(&detail);
            self.log.bind_mut().follow(&detail);
            if self.guard.is_none() {
                self.why.clear();
                self.why.add_text("No guard with a StealthBrain is in this world.");
            }
        }
    }

    fn lay_out(&mut self) -> Gd<PanelContainer> {
        for text in [&mut self.why, &mut self.blackboard] {
            text.set_fit_content(true);
            text.set_mouse_filter(MouseFilter::IGNORE);
        }
        // Room for the usual sentences, so that the rest does not jump as they change.
        self.why.set_custom_minimum_size(Vector2::new(0.0, 11.5 * FONT_SIZE as f32));
        let mut saved = text_box("Saved");
        saved.set_fit_content(true);
        saved.hide();
        let mut column = VBoxContainer::new_alloc();
        column.add_theme_constant_override("separation", 8);
        add_children!(column => self.why, self.timeline, self.blackboard, self.log, saved);
        let log = self.log.clone();
        let save =
            Callable::from_linked_fn("wary_save_log", &self.log, move |_| save(&log, &mut saved));
        self.log.connect("save_pressed", &save);

        let mut backing = StyleBoxFlat::new_gd();
        backing.set_bg_color(Color::from_rgba(0.05, 0.06, 0.08, 0.88));
        backing.set_content_margin_all(10.0);
        let mut panel = PanelContainer::new_alloc();
        panel.set_theme(&theme());
        panel.set_auto_translate_mode(AutoTranslateMode::DISABLED);
        panel.add_theme_stylebox_override("panel", &backing);
        panel.set_mouse_filter(MouseFilter::IGNORE);
        panel.set_anchors_preset(LayoutPreset::RIGHT_WIDE);
        panel.set_anchor_and_offset(Side::LEFT, 1.0 - WIDTH, 0.0);
        panel.add_child(&column);
        panel
    }
}

impl Drop for OverlayPanel {
    fn drop(&mut self) {
        runtime::with(|runtime| runtime.apply(Command::WatchNoises(false)));
        if self.layer.is_instance_valid() {
            self.layer.queue_free();
        }
    }
}

/// Godot's own look, whatever the game's theme is.
fn theme() -> Gd<Theme> {
    let mut theme = Theme::new_gd();
    theme.set_default_font(ThemeDb::singleton().get_fallback_font().as_ref());
    theme.set_default_font_size(FONT_SIZE);
    theme.set_color("default_color", "RichTextLabel", Color::WHITE);
    for (state, opacity) in
        [("normal", 0.06), ("hover", 0.16), ("pressed", 0.24), ("hover_pressed", 0.3)]
    {
        let mut look = StyleBoxFlat::new_gd();
        look.set_bg_color(Color::WHITE.with_alpha(opacity));
        look.set_content_margin_all(4.0);
        look.set_corner_radius_all(3);
        theme.set_stylebox(state, "Button", &look);
    }
    theme
}

fn save(log: &Gd<StealthLogView>, notice: &mut Gd<RichTextLabel>) {
    let time = Time::singleton().get_datetime_string_from_system().replace(":", "-");
    let path = GString::from(&format!("user://wary_log_{time}.txt"));
    let outcome = if log.bind().save_to(path.clone()) { "Saved to" } else { "Could not write" };
    notice.clear();
    notice.add_text(&format!("{outcome} {}", ProjectSettings::singleton().globalize_path(&path)));
    notice.show();
}
