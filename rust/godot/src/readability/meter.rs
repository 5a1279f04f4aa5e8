use godot::classes::Engine;
#[twin]
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use wary_core::awareness::FULL;
use wary_core::brain::State;
use wary_core::tuning::{Limits, Scale};
use wary_twin::twin;

use super::guard::state_of;
use super::sheet::{Sheet, hide};
use super::style::{Hint, Style};
use crate::runtime;
use crate::util::{checked_number, guard_above, hint_for, plane, returns_to_main_thread, warnings};

const SHADER_2D: &str = concat!(
    "shader_type canvas_item;\nrender_mode unshaded;\n#define IN_2D\n",
    include_str!("meter.gdshader")
);
/// It is drawn over the sprites around its guard.
const Z_INDEX: i32 = 100;

macro_rules! shader {
    ($more_modes:literal) => {
        concat!(
            "shader_type spatial;\n",
            "render_mode unshaded, skip_vertex_transform, cull_disabled, fog_disabled",
            $more_modes,
            ";\n",
            include_str!("meter.gdshader")
        )
    };
}

const SIZE: Limits = Limits::Number(Scale::metres(2.0));
const SCREEN_SIZE: Limits = Limits::Number(Scale { usual_max: 0.2, step: 0.005, ..Scale::SHARE });
/// The seconds for which it swells after a change of state, to catch the eye.
const POP_TIME: f32 = 0.3;
/// In half sizes. Distance enlarges it, so it may be on screen when its foot is not.
const BOUNDS: Aabb = Aabb::new(Vector3::splat(-8.0), Vector3::splat(16.0));

/// A badge that shows a guard's state and fills with its awareness. Put it just over the head, anywhere below the guard.<<| It stays upright, and at the same side of its parent, however that turns.>>
///
/// It is an eye while an Unaware guard begins to notice, a round question mark when Suspicious, a triangle when Alert and
/// a magnifying glass when Searching. Hide one with `visible`, or all with [method StealthServer.set_hints_visible].
#[twin]
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct StealthMeter {
    base: Base<Node3D>,
    style: Style,
    sheet: Option<Sheet>,
    state: State,
    fill: f32,
    pop_left: f32,
    /// Its width and height when it is near.
    #[export]
    #[var(set, hint = RANGE, hint_string = hint_for(SIZE).as_str())]
    #[init(val = 0.55)]
    size: f64,
    /// However far away it is, it takes at least this share of the screen's height.
    #[export]
    #[var(set, hint = RANGE, hint_string = hint_for(SCREEN_SIZE).as_str())]
    #[init(val = 0.05)]
    min_screen_size: f64,
    #[only_3d]
    /// Draws it even when something stands in front of it.
    #[export]
    #[var(set)]
    through_walls: bool,
    #[only_3d]
    /// The render layers that it is drawn on.
    #[export(flags_3d_render)]
    #[init(val = 1)]
    layers: u32,
}

#[twin]
#[godot_api]
impl INode3D for StealthMeter {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE if !Engine::singleton().is_editor_hint() => {
                let this = self.to_gd();
                self.style.follow(&this);
                self.base_mut().set_process_internal(true);
            }
            Node3DNotification::INTERNAL_PROCESS => {
                let dt = self.base().get_process_delta_time();
                self.refresh(dt as f32);
            }
            Node3DNotification::VISIBILITY_CHANGED => self.refresh(0.0),
            Node3DNotification::EXIT_TREE => hide(&mut self.sheet),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[twin]
#[godot_api]
impl StealthMeter {
    /// Whether it is being drawn. It is not while its guard is Unaware with an empty meter, or has its brain switched off.
    #[func]
    fn is_showing(&self) -> bool {
        self.sheet.as_ref().is_some_and(Sheet::is_shown)
    }

    /// The state whose shape it last drew, as a [StealthBrain] constant.
    #[func]
    fn get_shown_state(&self) -> i64 {
        self.state as i64
    }

    /// How full it was last drawn, from 0 to 1.
    #[func]
    fn get_fill(&self) -> f32 {
        self.fill
    }

    /// What is wrong with how it is set up, as the editor shows it.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        warnings(&self.base(), || {
            [(
                guard_above(&self.base()).is_none(),
                "It has nothing to show. Put it below an enemy that has an AwarenessComponent.",
            )]
        })
    }

    #[func]
    fn set_size(&mut self, size: f64) {
        let checked = checked_number(&self.base(), "size", SIZE, size);
        self.size = checked.unwrap_or(self.size);
    }

    #[func]
    fn set_min_screen_size(&mut self, share: f64) {
        let checked = checked_number(&self.base(), "min_screen_size", SCREEN_SIZE, share);
        self.min_screen_size = checked.unwrap_or(self.min_screen_size);
    }

    #[only_3d]
    #[func]
    fn set_through_walls(&mut self, through_walls: bool) {
        if std::mem::replace(&mut self.through_walls, through_walls) != through_walls {
            self.sheet = None;
        }
    }
}

#[twin]
impl StealthMeter {
    fn read(&self) -> Option<(State, f32)> {
        let node = self.base();
        if !(self.style.visible && node.is_inside_tree() && node.is_visible_in_tree()) {
            return None;
        }
        runtime::with(|runtime| {
            let id = runtime.registry().awareness_above(&node.get_parent()?)?;
            let awareness = runtime.world().awareness(id)?;
            Some((state_of(runtime, awareness)?, awareness.highest() / FULL))
        })?
    }
}

#[twin]
impl Hint for StealthMeter {
    fn style(&mut self) -> &mut Style {
        &mut self.style
    }

    fn refresh(&mut self, dt: f32) {
        if returns_to_main_thread(self.base().instance_id()) {
            return;
        }
        let (state, fill) = self.read().unwrap_or_default();
        self.pop_left = if state == self.state { (self.pop_left - dt).max(0.0) } else { POP_TIME };
        self.state = state;
        self.fill = fill;
        if state == State::Unaware && fill == 0.0 {
            return hide(&mut self.sheet);
        }
        let (color, pop) =
            (self.style.color(state), 1.0 + 0.5 * (self.pop_left / POP_TIME).powi(2));
        let sheet = self.place_sheet(pop);
        sheet.set("state", state as i32);
        sheet.set("fill", fill);
        sheet.set("color", color);
    }
}

impl StealthMeter {
    fn place_sheet(&mut self, pop: f32) -> &mut Sheet {
        let mut node = self.to_gd().upcast::<Node3D>();
        let code = if self.through_walls { shader!(", depth_test_disabled") } else { shader!("") };
        let sheet = self.sheet.get_or_insert_with(|| Sheet::new_3d(code, BOUNDS, 1));
        sheet.set("min_screen_size", self.min_screen_size);
        sheet.set("pop", pop);
        let basis = Basis::from_scale(Vector3::splat((self.size as f32 / 2.0).max(0.001)));
        let foot = node.get_global_transform_interpolated().origin;
        sheet.show_3d(&node, self.layers, Transform3D::new(basis, foot));
        sheet
    }
}

impl StealthMeter2D {
    fn place_sheet(&mut self, pop: f32) -> &mut Sheet {
        let node = self.to_gd().upcast::<Node2D>();
        let screen = node.get_viewport_rect().size.y / node.get_canvas_transform().b.length();
        let size =
            (self.size as f32 * plane().pixels_per_meter).max(self.min_screen_size as f32 * screen);
        let parent = node.get_parent().and_then(|it| it.try_cast::<Node2D>().ok());
        let foot = parent.map_or(node.get_global_position(), |it| {
            let Transform2D { a, b, origin } = it.get_global_transform();
            origin + node.get_position() * Vector2::new(a.length(), b.length())
        });
        let (radius, sheet) =
            (size * pop / 2.0, self.sheet.get_or_insert_with(|| Sheet::new_2d(SHADER_2D, Z_INDEX)));
        sheet.show_2d(
            &node,
            Transform2D::from_cols(
                Vector2::RIGHT * radius,
                Vector2::UP * radius,
                foot + Vector2::UP * radius,
            ),
        );
        sheet
    }
}
