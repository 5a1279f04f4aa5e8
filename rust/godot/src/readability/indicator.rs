use std::f32::consts::FRAC_PI_2;

use godot::classes::notify::ControlNotification;
use godot::classes::{Control, Engine, IControl};
use godot::prelude::*;
use wary_core::awareness::{Awareness, FULL};
use wary_core::brain::State;
use wary_core::tuning::{Limits, Scale};
use wary_core::{AwarenessId, PartId, TargetId};

use super::guard::{player, state_of};
use super::style::{Hint, Style};
use crate::runtime::{self, Runtime};
use crate::util::{
    alive, checked_number, hint_for, is_2d_space, returns_to_main_thread, space_around, to_native,
};

const RADIUS: Limits = Limits::Number(Scale { usual_max: 0.5, ..Scale::SHARE });
/// More than this would be a ring, which points nowhere.
const MOST_ARCS: usize = 12;
/// Radians from the middle of an arc to either end.
const HALF_ARC: f32 = 0.26;
/// The width of an arc's stroke, as a share of the shorter side.
const STROKE: f32 = 0.011;

#[derive(Clone, Copy, PartialEq)]
struct Arc {
    guard: InstanceId,
    /// Radians clockwise from straight ahead.
    angle: f32,
    meter: f32,
    state: State,
}

/// Arcs round the middle of the screen that point to whoever is noticing the player. Up is where the camera faces, or up the screen in 2D.
///
/// An arc fills with that guard's awareness. It is thin at first, has a dot when Suspicious and a spike when Alert, and is
/// broken when Searching. Put it below the player or in your HUD. With no size of its own it uses the whole screen.
/// Hide one with `visible`, or all with [method StealthServer.set_hints_visible].
#[derive(GodotClass)]
#[class(init, base = Control)]
pub struct StealthIndicator {
    base: Base<Control>,
    style: Style,
    arcs: Vec<Arc>,
    target_id: Option<InstanceId>,
    target_2d_id: Option<InstanceId>,
    /// The player. If empty, it is the one above this node, or else the first [StealthTarget], preferring this peer's own.
    #[export]
    #[var(get, set)]
    target: PhantomVar<Option<Gd<Node3D>>>,
    /// The same, for a player in 2D.
    #[export]
    #[var(get, set)]
    target_2d: PhantomVar<Option<Gd<Node2D>>>,
    /// How far the arcs are from the middle, as a share of its shorter side.
    #[export]
    #[var(set, hint = RANGE, hint_string = hint_for(RADIUS).as_str())]
    #[init(val = 0.24)]
    radius: f64,
}

#[godot_api]
impl IControl for StealthIndicator {
    fn on_notification(&mut self, what: ControlNotification) {
        match what {
            ControlNotification::ENTER_TREE if !Engine::singleton().is_editor_hint() => {
                let this = self.to_gd();
                self.style.follow(&this);
                self.base_mut().set_process_internal(true);
            }
            ControlNotification::INTERNAL_PROCESS | ControlNotification::VISIBILITY_CHANGED => {
                self.refresh(0.0);
            }
            ControlNotification::DRAW => self.paint(),
            _ => {}
        }
    }

    /// It covers the screen, and must not take the game's clicks.
    fn has_point(&self, _point: Vector2) -> bool {
        false
    }
}

#[godot_api]
impl StealthIndicator {
    /// What it is drawing, most dangerous first and at most 12. Each has `guard` (a node), `angle` (radians clockwise from
    /// straight ahead), `awareness` (0 to 100) and `state` (a [StealthBrain] constant).
    #[func]
    fn get_arcs(&self) -> Array<VarDictionary> {
        let describe = |arc: &Arc| {
            let guard = alive::<Node>(arc.guard)?.to_variant();
            Some(vdict! {
                "guard" => &guard, "angle" => arc.angle, "awareness" => arc.meter, "state" => arc.state as i64,
            })
        };
        self.arcs.iter().filter_map(describe).collect()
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
    fn get_target_2d(&self) -> Option<Gd<Node2D>> {
        self.target_2d_id.and_then(alive)
    }

    #[func]
    fn set_target_2d(&mut self, target: Option<Gd<Node2D>>) {
        self.target_2d_id = target.map(|it| it.instance_id());
    }

    #[func]
    fn set_radius(&mut self, radius: f64) {
        let checked = checked_number(&self.base(), "radius", RADIUS, radius);
        self.radius = checked.unwrap_or(self.radius);
    }
}

impl Hint for StealthIndicator {
    fn style(&mut self) -> &mut Style {
        &mut self.style
    }

    fn refresh(&mut self, _dt: f32) {
        if returns_to_main_thread(self.base().instance_id()) {
            return;
        }
        let is_on =
            self.style.visible && self.base().is_inside_tree() && self.base().is_visible_in_tree();
        let arcs = is_on.then(|| runtime::with(|runtime| self.read(runtime))?).flatten();
        let before = std::mem::replace(&mut self.arcs, arcs.unwrap_or_default());
        if !(before.is_empty() && self.arcs.is_empty()) {
            self.base_mut().queue_redraw();
        }
    }
}

impl StealthIndicator {
    fn read(&self, runtime: &Runtime) -> Option<Vec<Arc>> {
        let this = self.to_gd().upcast::<Node>();
        let spaces = [false, true].map(|is_2d| space_around(&this, is_2d));
        let chosen = self.target_id.or(self.target_2d_id);
        let above = if chosen.is_none() { runtime.registry().target_above(&this) } else { None };
        let id =
            above.or_else(|| player(runtime, chosen, |it| spaces.contains(&it.place.stage)))?;
        let (target, viewport) = (runtime.world().target(id)?, this.get_viewport()?);
        let (feet, is_2d) = (target.feet()?, is_2d_space(target.place.stage?));
        // In 3D it goes by the camera's right, which is level even when it looks straight down.
        let right = if is_2d {
            Vector3::RIGHT
        } else {
            viewport.get_camera_3d()?.get_global_basis().col_a()
        };
        let (up, to_screen) =
            (Vector2::new(right.x, right.z).orthogonal(), viewport.get_canvas_transform());

        let arc = |(guard, awareness): (AwarenessId, &Awareness)| {
            let state = state_towards(runtime, awareness, id)?;
            let body = runtime.backend().anchor(PartId::Awareness(guard))?.body.as_ref()?;
            let offset = body.position() - feet;
            let angle = up.angle_to(if is_2d {
                to_screen.basis_xform(to_native(offset))
            } else {
                Vector2::new(offset.x, offset.z)
            });
            let arc = Arc { guard: body.id(), angle, meter: awareness.of(id), state };
            angle.is_finite().then_some(arc)
        };
        let mut arcs: Vec<_> = runtime.world().awarenesses().filter_map(arc).collect();
        arcs.sort_by(|a, b| {
            b.state.danger().cmp(&a.state.danger()).then(b.meter.total_cmp(&a.meter))
        });
        arcs.truncate(MOST_ARCS);
        Some(arcs)
    }

    fn paint(&self) {
        let mut canvas = self.to_gd().upcast::<Control>();
        let mut area = Rect2::new(Vector2::ZERO, canvas.get_size());
        let to_screen = canvas.get_global_transform_with_canvas();
        if !area.has_area() && to_screen.is_finite() && to_screen.determinant().abs() > 1e-9 {
            area = to_screen.affine_inverse() * canvas.get_viewport_rect();
        }
        let side = area.size.x.min(area.size.y);
        let (centre, radius, stroke) = (area.center(), side * self.radius as f32, side * STROKE);
        if !(stroke > 0.0 && centre.is_finite()) {
            return;
        }
        for arc in self.arcs.iter().rev() {
            let heading = arc.angle - FRAC_PI_2;
            let mut pen = Pen { canvas: &mut canvas, centre, radius, stroke, heading };
            pen.arc(arc, self.style.color(arc.state));
        }
    }
}

/// How a guard stands towards one target, or `None` if it has nothing to do with it.
fn state_towards(runtime: &Runtime, awareness: &Awareness, target: TargetId) -> Option<State> {
    awareness.place.stage?;
    let state = state_of(runtime, awareness)?;
    let brain = awareness.brain().and_then(|id| runtime.world().brain(id));
    if brain.is_some_and(|brain| brain.target() == Some(target)) {
        return Some(state);
    }
    let meter = awareness.of(target);
    (meter > 0.0).then(|| awareness.tuning.state_at(meter))
}

struct Pen<'a> {
    canvas: &'a mut Gd<Control>,
    centre: Vector2,
    radius: f32,
    stroke: f32,
    heading: f32,
}

impl Pen<'_> {
    fn arc(&mut self, arc: &Arc, color: Color) {
        let (fill, shade) = (arc.meter / FULL, Color::BLACK.with_alpha(0.45 * color.a));
        let (spans, weight): (&[_], _) = match arc.state {
            State::Unaware => (&[(-fill, fill)], 0.6),
            State::Suspicious => (&[(-fill, fill)], 1.0),
            State::Alert => (&[(-1.0, 1.0)], 1.3),
            State::Searching => (&[(-1.0, -0.52), (-0.24, 0.24), (0.52, 1.0)], 1.0),
        };
        if matches!(arc.state, State::Unaware | State::Suspicious) {
            self.span((-1.0, 1.0), weight + 0.4, shade);
            self.span((-1.0, 1.0), weight, color.with_alpha(0.25 * color.a));
        }
        for span in spans {
            self.span(*span, weight + 0.4, shade);
            self.span(*span, weight, color);
        }
        if arc.state == State::Suspicious {
            let (at, size) = (self.point(0.0, 2.0), self.stroke * 0.7);
            self.canvas.draw_circle_ex(at, size * 1.3, shade).antialiased(true).done();
            self.canvas.draw_circle_ex(at, size, color).antialiased(true).done();
        } else if arc.state == State::Alert {
            let spike = [self.point(-0.3, 0.3), self.point(0.0, 4.2), self.point(0.3, 0.3)];
            let spike = PackedVector2Array::from(spike);
            self.canvas.draw_primitive(&spike, &[color; 3].into(), &PackedVector2Array::new());
            self.canvas.draw_polyline_ex(&spike, color).width(1.0).antialiased(true).done();
        }
    }

    /// `along` is -1 to 1 from end to end of the arc, and `out` is in strokes.
    fn point(&self, along: f32, out: f32) -> Vector2 {
        let direction = Vector2::from_angle(self.heading + along * HALF_ARC);
        self.centre + direction * (self.radius + out * self.stroke)
    }

    fn span(&mut self, (from, to): (f32, f32), weight: f32, color: Color) {
        let [from, to] = [from, to].map(|along| self.heading + along * HALF_ARC);
        if to > from {
            let arc = self.canvas.draw_arc_ex(self.centre, self.radius, from, to, 12, color);
            arc.width(self.stroke * weight).antialiased(true).done();
        }
    }
}
