//! The heat map's page, which does a few milliseconds of the work in each frame.

use std::time::{Duration, Instant};

use glam::Vec3;
use godot::classes::control::SizeFlags;
use godot::classes::text_server::AutowrapMode;
use godot::classes::{
    Camera3D, CheckBox, EditorInterface, HBoxContainer, IVBoxContainer, Label, OptionButton,
    ProgressBar, VBoxContainer,
};
use godot::prelude::*;
use wary_core::target::Gait;
use wary_lab::heat::HeatMap;

use super::heat_level::{self, HeatLevel};
use super::heat_tiles::{self, Tiles};
use crate::debugging::controls::{add_children, button};
use crate::editor::common::label;
use crate::util::{Either, from_vector, view_of};

/// The work takes a quarter of the editor's time, within these limits for one frame.
const SLICE: [Duration; 2] = [Duration::from_millis(4), Duration::from_millis(30)];
const GAITS: [Gait; 3] = [Gait::Still, Gait::Walk, Gait::Run];
const INTRODUCTION: &str = "Paints the floor with how long the player could be there before a guard is Alert, from this scene's walls, lights and guards. Sight only: footsteps are not counted.";

#[derive(GodotClass)]
#[class(tool, internal, no_init, base = VBoxContainer)]
pub struct StealthLabHeat {
    base: Base<VBoxContainer>,
    posture: Gd<OptionButton>,
    gait: Gd<OptionButton>,
    rounds: Gd<CheckBox>,
    progress: Gd<ProgressBar>,
    status: Gd<Label>,
    readout: Gd<Label>,
    drawing: Option<Drawing>,
}

struct Drawing {
    level: HeatLevel,
    map: HeatMap,
    tiles: Tiles,
    is_done: bool,
}

#[godot_api]
impl IVBoxContainer for StealthLabHeat {
    fn process(&mut self, delta: f64) {
        let Some(drawing) = &mut self.drawing else { return };
        if !drawing.level.is_of(EditorInterface::singleton().get_edited_scene_root()) {
            return self.clear();
        }
        if drawing.is_done && drawing.level.floors.is_2d() {
            self.point_in_2d();
        } else if !drawing.is_done {
            let end =
                Instant::now() + Duration::from_secs_f64(delta / 4.0).clamp(SLICE[0], SLICE[1]);
            drawing.is_done = !drawing.level.work_on(&mut drawing.map, || Instant::now() < end);
            drawing.tiles.catch_up(&drawing.map);
            self.progress.set_as_ratio(drawing.map.progress().into());
            self.progress.set_visible(!drawing.is_done);
            if drawing.is_done {
                self.status.set_text(&drawing.map.summary());
            }
        }
    }
}

#[godot_api]
impl StealthLabHeat {
    #[func]
    fn start(&mut self) {
        self.clear();
        let root = EditorInterface::singleton().get_edited_scene_root();
        let watchers =
            root.as_ref().map(|root| heat_level::watchers(root, self.rounds.is_pressed()));
        let (Some(root), Some(watchers)) = (root, watchers.filter(|it| !it.is_empty())) else {
            return self
                .status
                .set_text("No guard in this scene can see. Open a level that has one.");
        };
        let is_2d = heat_level::is_2d(&root);
        let Some(level) = HeatLevel::new(&root, &mut self.base_mut().clone().upcast(), is_2d)
        else {
            return;
        };
        let (crouching, gait) =
            (self.posture.get_selected() == 1, GAITS[self.gait.get_selected().max(0) as usize]);
        let map = HeatMap::new(level.space, watchers, heat_level::starts(&root), crouching, gait)
            .in_view(view_of(is_2d));
        let tiles = Tiles::new(&mut level.viewport.clone().upcast(), map.patch_size(), is_2d);
        self.drawing = Some(Drawing { level, map, tiles, is_done: false });
        self.status.set_text("Measuring. You can go on editing.");
    }

    #[func]
    fn start_again(&mut self, _choice: Variant) {
        if self.drawing.is_some() {
            self.start();
        }
    }

    #[func]
    fn clear(&mut self) {
        self.drawing = None;
        self.progress.hide();
        self.readout.set_text("");
        self.status.set_text(INTRODUCTION);
    }
}

impl StealthLabHeat {
    pub fn create() -> Gd<Self> {
        let mut tab = Gd::from_init_fn(|base| Self {
            base,
            posture: menu("Posture", &["Standing", "Crouched"], 0),
            gait: menu("Gait", &["Still", "Walking", "Running"], 1),
            rounds: CheckBox::new_alloc(),
            progress: ProgressBar::new_alloc(),
            status: label(""),
            readout: label(""),
            drawing: None,
        });
        tab.set_name("HeatMap");
        let bar = tab.bind_mut().build_bar();
        let (status, readout) = (tab.bind().status.clone(), tab.bind().readout.clone());
        add_children!(tab => bar, heat_tiles::legend(), status, readout);
        tab.bind_mut().clear();
        tab
    }

    fn build_bar(&mut self) -> Gd<HBoxContainer> {
        let tab = self.to_gd();
        let mut draw = button("Draw", "Draw", "Measure the level as it is now.");
        let mut clear = button("Clear", "Clear", "Take the map off the floor.");
        draw.connect("pressed", &tab.callable("start"));
        clear.connect("pressed", &tab.callable("clear"));
        self.posture.connect("item_selected", &tab.callable("start_again"));
        self.gait.connect("item_selected", &tab.callable("start_again"));
        self.rounds.connect("toggled", &tab.callable("start_again"));
        self.rounds.set_name("Rounds");
        self.rounds.set_text("Whole patrols");
        self.rounds.set_tooltip_text(
            "The worst moment of every route and sweep, and not only where guards stand now.",
        );
        self.progress.set_h_size_flags(SizeFlags::EXPAND_FILL);
        self.progress.set_v_size_flags(SizeFlags::SHRINK_CENTER);
        self.status.set_name("Status");
        self.status.set_autowrap_mode(AutowrapMode::WORD);
        self.readout.set_name("Readout");

        let mut bar = HBoxContainer::new_alloc();
        add_children!(bar => label("The player is"), self.posture, self.gait, self.rounds, draw, clear, self.progress);
        bar
    }

    /// Says what the map has for the floor under the mouse pointer.
    pub fn point_at(&mut self, camera: &Gd<Camera3D>, pixel: Vector2) {
        let Some(Either::In3D(floors)) = self.drawing.as_mut().map(|it| &mut it.level.floors)
        else {
            return;
        };
        let from = camera.project_ray_origin(pixel);
        let hit = floors.hit(from, from + camera.project_ray_normal(pixel) * camera.get_far());
        self.read_out(hit.map(|(point, _)| point));
    }

    fn point_in_2d(&mut self) {
        let viewport = EditorInterface::singleton().get_editor_viewport_2d();
        self.read_out(viewport.map(|it| from_vector(it.get_mouse_position())));
    }

    fn read_out(&mut self, point: Option<Vec3>) {
        let patch = self.drawing.as_ref().zip(point).and_then(|(it, point)| it.map.patch_at(point));
        self.readout.set_text(&match patch {
            Some(patch) if patch.seconds.is_finite() => {
                format!("Under the pointer: {:.1} s", patch.seconds)
            }
            Some(_) => "Under the pointer: never seen".into(),
            None => String::new(),
        });
    }
}

fn menu(name: &str, items: &[&str], selected: i32) -> Gd<OptionButton> {
    let mut menu = OptionButton::new_alloc();
    menu.set_name(name);
    items.iter().for_each(|item| menu.add_item(*item));
    menu.select(selected);
    menu
}
