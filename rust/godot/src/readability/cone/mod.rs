mod turns;
mod view;
mod walls;

use std::f32::consts::FRAC_PI_2;

use glam::{Vec3, Vec3Swizzles};
use godot::classes::Engine;
#[twin]
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use wary_core::tuning::{Limits, Scale};
use wary_core::{PartId, Pose};
use wary_twin::twin;

use self::turns::Turns;
use self::view::View;
use self::walls::{SPARE_ANGLE, SPARE_RANGE, Walls};

use super::sheet::{Sheet, hide};
use super::style::{Hint, Style};
#[twin]
use crate::nodes::PerceptionSensor;
use crate::runtime::{self, Runtime};
use crate::util::{
    accepted, alive, arguments, checked_number, from_vector, guard_above, hint_for,
    middle_of_screen, plane, returns_to_main_thread, to_native, to_vector, warnings,
};

const OPACITY: Limits = Limits::Number(Scale::factor(3.0));
const DISTANCE: Limits = Limits::Number(Scale::metres(100.0));
/// Metres that a sensor moves before its walls are measured again.
const SWEEP_STRIDE: f32 = 0.15;
/// How quickly the drawn range follows the real one, per second.
const EASING: f32 = 20.0;
/// Metres above the floor, to clear rugs and rounding.
const LIFT: f32 = 0.04;
const BOUNDS: Aabb = Aabb::new(Vector3::new(-1.0, -1.0, -0.01), Vector3::new(2.0, 2.0, 0.02));

const SHADER_3D: &str = concat!(
    "shader_type spatial;\nrender_mode unshaded, cull_disabled, depth_draw_never, fog_disabled;\n",
    include_str!("cone.gdshader")
);
const SHADER_2D: &str = concat!(
    "shader_type canvas_item;\nrender_mode unshaded;\n#define IN_2D\n",
    include_str!("cone.gdshader")
);

/// The walls, and how things stood when they were measured.
struct Outline {
    walls: Walls,
    floor: f32,
    pose: Pose,
    range: f32,
    head: f32,
    is_drawn: bool,
}

impl Outline {
    fn is_stale(&self, view: &View) -> bool {
        self.pose.position.distance(view.pose.position) > SWEEP_STRIDE
            || self.pose.forward.angle_between(view.pose.forward).to_degrees() > SPARE_ANGLE / 2.0
            || view.range > self.range + SPARE_RANGE / 2.0
            || (view.heights(self.floor)[0] - self.head).abs() > 0.1
    }
}

/// Paints the <<floor|level>> wherever a sensor would see the player as the player is now: as lit, as low and as fast.
///
/// It includes the close range and, more faintly, the corner of the eye. It is cut by walls and by cover that would hide the player's head. It is plain when Unaware,
/// ringed when Suspicious, solid when Alert and rayed when Searching. Put it anywhere below a guard, or directly below the
/// [PerceptionSensor] to show. Hide one with `visible`, or all with [method StealthServer.set_hints_visible].
#[twin]
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct StealthCone {
    base: Base<Node3D>,
    style: Style,
    sheet: Option<Sheet>,
    view: Option<View>,
    outline: Option<Outline>,
    turns: Turns,
    drawn_range: f32,
    drawn_periphery: f32,
    target_id: Option<InstanceId>,
    /// The player. If empty, it is the first [StealthTarget] of another faction, preferring this peer's own.
    #[export]
    #[var(get, set)]
    target: PhantomVar<Option<Gd<Node3D>>>,
    /// How strongly it is painted.
    #[export]
    #[var(set, hint = RANGE, hint_string = hint_for(OPACITY).as_str())]
    #[init(val = 1.0)]
    opacity: f64,
    /// When all of it is farther than this from the camera, it is not drawn and casts no rays. 0 is no limit.
    #[export]
    #[var(set, hint = RANGE, hint_string = hint_for(DISTANCE).as_str())]
    #[init(val = 40.0)]
    draw_distance: f64,
    #[only_3d]
    /// The render layers that it is drawn on.
    #[export(flags_3d_render)]
    #[init(val = 1)]
    layers: u32,
}

#[twin]
#[godot_api]
impl INode3D for StealthCone {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE if !Engine::singleton().is_editor_hint() => {
                let this = self.to_gd();
                self.style.follow(&this);
                self.base_mut().set_process_internal(true);
                self.base_mut().set_physics_process_internal(true);
            }
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => self.measure(),
            Node3DNotification::INTERNAL_PROCESS => {
                let dt = self.base().get_process_delta_time();
                self.refresh(dt as f32);
            }
            Node3DNotification::VISIBILITY_CHANGED => self.refresh(0.0),
            Node3DNotification::EXIT_TREE => {
                self.view = None;
                self.outline = None;
                hide(&mut self.sheet);
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[twin]
#[godot_api]
impl StealthCone {
    /// Whether it is being drawn. It is not while its sensor or its guard's brain is switched off.
    #[func]
    fn is_showing(&self) -> bool {
        self.sheet.as_ref().is_some_and(Sheet::is_shown)
    }

    /// The range that it is drawn with, in metres. It follows the real one within a fifth of a second.
    #[func]
    fn get_shown_range(&self) -> f32 {
        self.view
            .as_ref()
            .filter(|_| self.is_showing())
            .map_or(0.0, |it| self.drawn_range.min(it.limit))
    }

    /// Whether it covers <<the floor at `point`, whose height is ignored|`point`>>. False while it is not showing.
    #[func]
    fn covers(&self, point: Vector3) -> bool {
        let point = accepted(&self.base(), arguments::point(point, "covers"));
        let (Some(point), Some(view), Some(outline)) = (point, &self.view, &self.outline) else {
            return false;
        };
        let point = view.laid_flat(point);
        view.includes(point.with_y(outline.floor)) && outline.walls.reach(point)
    }

    /// What is wrong with how it is set up, as the editor shows it.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        warnings(&self.base(), || {
            let parent = self.base().get_parent();
            [(
                parent.is_none_or(|it| it.try_cast::<PerceptionSensor>().is_err())
                    && guard_above(&self.base()).is_none(),
                "It has nothing to show. Put it below a PerceptionSensor, or below an enemy that has an AwarenessComponent.",
            )]
        })
    }

    #[func]
    fn get_target(&self) -> Option<Gd<Node3D>> {
        self.target_id.and_then(alive)
    }

    #[func]
    fn set_target(&mut self, target: Option<Gd<Node3D>>) {
        self.target_id = target.map(|it| it.instance_id());
    }

    #[func]
    fn set_opacity(&mut self, opacity: f64) {
        let checked = checked_number(&self.base(), "opacity", OPACITY, opacity);
        self.opacity = checked.unwrap_or(self.opacity);
    }

    #[func]
    fn set_draw_distance(&mut self, metres: f64) {
        let checked = checked_number(&self.base(), "draw_distance", DISTANCE, metres);
        self.draw_distance = checked.unwrap_or(self.draw_distance);
    }
}

#[twin]
impl StealthCone {
    fn read(&self, runtime: &Runtime) -> Option<View> {
        let node = self.base();
        let sensor = match runtime.registry().of_node(node.get_parent()?.instance_id()) {
            Some(PartId::Sensor(id)) => id,
            _ => {
                let awareness = runtime.registry().awareness_above(&node.get_parent()?)?;
                let sensors = runtime.world().awareness(awareness)?.sensors();
                let sees =
                    |id: &_| runtime.world().sensor(*id).is_some_and(|it| it.tuning.sight_enabled);
                sensors.iter().copied().find(sees)?
            }
        };
        let view = View::of(runtime, sensor, self.target_id)?;
        #[only_3d]
        let camera =
            node.get_viewport()?.get_camera_3d().map(|it| from_vector(it.get_global_position()));
        #[only_2d]
        let camera = middle_of_screen(&*node.get_viewport()?);
        let away = camera.map_or(0.0, |it| view.laid_flat(it).distance(view.pose.position));
        (self.draw_distance == 0.0 || away - view.range <= self.draw_distance as f32)
            .then_some(view)
    }

    /// In the physics tick, the only time at which rays may be cast.
    fn measure(&mut self) {
        if returns_to_main_thread(self.base().instance_id()) {
            return;
        }
        let Some(view) = &self.view else { return };
        let is_stale = self.outline.as_ref().is_none_or(|outline| outline.is_stale(view));
        let engine = Engine::singleton();
        if self.turns.is_due(
            engine.get_physics_frames(),
            engine.get_physics_ticks_per_second() as f32,
            is_stale,
        ) {
            let range = view.range.max(self.drawn_range);
            let found = runtime::with(|runtime| view.outline(runtime, range)).flatten();
            self.outline = found.map(|(floor, walls)| {
                let (pose, head) = (view.pose, view.heights(floor)[0]);
                Outline { walls, floor, pose, range, head, is_drawn: false }
            });
        }
    }
}

#[twin]
impl Hint for StealthCone {
    fn style(&mut self) -> &mut Style {
        &mut self.style
    }

    fn refresh(&mut self, dt: f32) {
        if returns_to_main_thread(self.base().instance_id()) {
            return;
        }
        let node = self.to_gd().upcast::<Node3D>();
        let is_on = self.style.visible && node.is_inside_tree() && node.is_visible_in_tree();
        self.view = is_on.then(|| runtime::with(|runtime| self.read(runtime))?).flatten();
        let (Some(view), Some(outline)) = (&self.view, &mut self.outline) else {
            return hide(&mut self.sheet);
        };
        #[only_3d]
        let sheet = self.sheet.get_or_insert_with(|| Sheet::new_3d(SHADER_3D, BOUNDS, -1));
        #[only_2d]
        let sheet = self.sheet.get_or_insert_with(|| Sheet::new_2d(SHADER_2D, 0));
        let share = if sheet.is_shown() { 1.0 - (-EASING * dt).exp() } else { 1.0 };
        self.drawn_range += (view.range - self.drawn_range) * share;

        if !std::mem::replace(&mut outline.is_drawn, true) {
            let reaches = outline.walls.reaches.iter();
            let reaches =
                reaches.map(|it| Vector4::new(it.clear_to, it.again_from, it.again_to, 0.0));
            sheet.set("walls", reaches.collect::<PackedVector4Array>());
        }
        let (Pose { position, forward, up }, tuning) = (view.pose, &view.tuning);
        let [right, up, forward] = [forward.cross(up), up, forward].map(to_vector);
        let [wide, high] =
            [tuning.sight_angle, tuning.sight_angle_vertical].map(|it| it.to_radians() / 2.0);
        let high = if view.hunted { FRAC_PI_2 } else { high };
        let [close, behind] = view.close_ranges();
        self.drawn_periphery += (view.peripheral_share() - self.drawn_periphery) * share;
        let (color, origin) = (self.style.color(view.state), outline.walls.origin - position.xz());
        sheet.set("state", view.state as i32);
        sheet.set("color", color.with_alpha(color.a * self.opacity as f32));
        sheet.set("axes", Basis::from_cols(right, up, forward));
        sheet.set("view", Vector4::new(self.drawn_range, close, wide, high));
        let corner =
            (self.drawn_range * self.drawn_periphery, tuning.peripheral_angle.to_radians() / 2.0);
        sheet.set("options", Vector4::new(corner.0, corner.1, behind, view.limit.min(1e6)));
        sheet.set("rise", view.heights(outline.floor)[1] - position.y);
        sheet.set("walls_origin", Vector2::new(origin.x, origin.y));

        let radius = self.drawn_range.max(close) + 0.1;
        #[only_3d]
        sheet.show_3d(&node, self.layers, on_floor(position.with_y(outline.floor + LIFT), radius));
        #[only_2d]
        sheet.set("radius", radius);
        #[only_2d]
        sheet.show_2d(&node, on_screen(position, radius));
    }
}

fn on_floor(centre: Vec3, radius: f32) -> Transform3D {
    let flat = Basis::from_cols(Vector3::RIGHT * radius, Vector3::FORWARD * radius, Vector3::UP);
    Transform3D::new(flat, to_vector(centre))
}

fn on_screen(centre: Vec3, radius: f32) -> Transform2D {
    let [a, b, origin] =
        [Vec3::X * radius, Vec3::Z * radius, centre].map(|it| to_native(plane().stand_up(it)));
    Transform2D { a, b, origin }
}
