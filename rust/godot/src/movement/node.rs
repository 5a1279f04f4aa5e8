use godot::classes::notify::NodeNotification;
use godot::classes::{CharacterBody3D, RigidBody3D};
use godot::prelude::*;
use wary_core::tuning::{Limits, Scale};

use super::listed::{Listed, SharedWalker};
use crate::arguments::complain;
use crate::convert::{alive, to_vector};
use crate::nodes::{StealthBrain, child_of, show_change, warnings};
use crate::properties::{checked_number, hint_for};
use crate::runtime;
use crate::scene::{body_of, bounds_of};

const SPEED: Limits = Limits::Number(Scale { max: 1000.0, ..Scale::speed(12.0) });
const TURN_SPEED: Limits =
    Limits::Number(Scale { unit: "°/s", step: 1.0, ..Scale::speed(1080.0) });
const PITCH: Limits = Limits::Number(Scale { max: 89.0, ..Scale::degrees(89.0) });
const RADIUS: Limits = Limits::Number(Scale { max: 100.0, ..Scale::metres(2.0) });

#[derive(Clone, Copy)]
pub(super) struct Options {
    pub enabled: bool,
    pub walk_speed: f64,
    pub run_speed: f64,
    pub turn_speed: f64,
    pub turn_node: Option<InstanceId>,
    pub pitch_limit: f64,
    pub use_model_front: bool,
    pub navigation_layers: u32,
    pub avoidance_enabled: bool,
    pub avoidance_radius: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            enabled: true,
            walk_speed: 1.5,
            run_speed: 4.0,
            turn_speed: 360.0,
            turn_node: None,
            pitch_limit: 0.0,
            use_model_front: false,
            navigation_layers: 1,
            avoidance_enabled: true,
            avoidance_radius: 0.4,
        }
    }
}

/// Walks and turns its parent as the sibling [StealthBrain] wishes.
///
/// It follows the navigation mesh and steers round other guards, or goes in straight lines where there is no mesh.
/// A [CharacterBody3D] collides and falls, a [RigidBody3D] is given a velocity, and any other [Node3D] glides.
/// It moves nothing while the brain is disabled, or on a peer that is not its multiplayer authority.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct StealthMover {
    base: Base<Node>,
    walker: SharedWalker,
    /// When off, it neither moves nor turns the guard, and applies no gravity, so that your own code can.
    #[export]
    #[var(get, set)]
    enabled: PhantomVar<bool>,
    /// Its speed on patrol, and when it investigates or searches.
    #[export]
    #[var(get, set, hint = RANGE, hint_string = hint_for(SPEED).as_str())]
    walk_speed: PhantomVar<f64>,
    /// Its speed when it chases, rushes to a noise or makes for an ambush.
    #[export]
    #[var(get, set, hint = RANGE, hint_string = hint_for(SPEED).as_str())]
    run_speed: PhantomVar<f64>,
    /// How fast it turns. 0 leaves turning to your own code.
    #[export_group(name = "Turning")]
    #[export]
    #[var(get, set, hint = RANGE, hint_string = hint_for(TURN_SPEED).as_str())]
    turn_speed: PhantomVar<f64>,
    /// A node to turn instead of the parent, such as a model that turns alone or a camera's head. Put the sensor below it.
    #[export]
    #[var(get, set)]
    turn_node: PhantomVar<Option<Gd<Node3D>>>,
    /// How far above or below level `turn_node` may look. 0 never pitches it, which suits a whole model; raise it for a head.
    #[export]
    #[var(get, set, hint = RANGE, hint_string = hint_for(PITCH).as_str())]
    pitch_limit: PhantomVar<f64>,
    /// When on, the front is +Z. When off, it is the side to which the sensor looks, or -Z if there is no sensor.
    #[export]
    #[var(get, set)]
    use_model_front: PhantomVar<bool>,
    /// The navigation layers on which it may walk. With none, it goes in straight lines.
    #[export_group(name = "Navigation")]
    #[export(flags_3d_navigation)]
    #[var(get, set)]
    navigation_layers: PhantomVar<u32>,
    /// Steers round other movers, and round every [NavigationAgent3D] and [NavigationObstacle3D] on avoidance layer 1.
    #[export]
    #[var(get, set)]
    avoidance_enabled: PhantomVar<bool>,
    /// The room that it keeps around its middle. Make it a little more than the radius of its collider.
    #[export]
    #[var(get, set, hint = RANGE, hint_string = hint_for(RADIUS).as_str())]
    avoidance_radius: PhantomVar<f64>,
}

#[godot_api]
impl INode for StealthMover {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => self.join(),
            NodeNotification::EXIT_TREE => self.walker.lock().leave(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

/// Declares the accessors of the options, which must share one block with the other methods.
macro_rules! with_accessors {
    (
        plain { $($plain:ident: $kind:ty),+ }
        numbers { $($number:ident: $limits:expr),+ }
        $($items:tt)*
    ) => { pastey::paste! {
        #[godot_api]
        impl StealthMover {
            $($items)*
            $(
                #[func]
                fn [<get_ $plain>](&self) -> $kind {
                    self.options().$plain
                }

                #[func]
                fn [<set_ $plain>](&mut self, value: $kind) {
                    self.retune(Options { $plain: value, ..self.options() });
                }
            )+
            $(
                #[func]
                fn [<get_ $number>](&self) -> f64 {
                    self.options().$number
                }

                #[func]
                fn [<set_ $number>](&mut self, value: f64) {
                    let checked = checked_number(&self.base(), stringify!($number), $limits, value);
                    if let Some($number) = checked {
                        self.retune(Options { $number, ..self.options() });
                    }
                }
            )+
        }
    }};
}

with_accessors! {
    plain { enabled: bool, use_model_front: bool, navigation_layers: u32, avoidance_enabled: bool }
    numbers {
        walk_speed: SPEED, run_speed: SPEED, turn_speed: TURN_SPEED, pitch_limit: PITCH, avoidance_radius: RADIUS
    }

    /// How fast the guard really moved in the last physics tick, in metres a second, for blending its walk.
    #[func]
    fn get_velocity(&self) -> Vector3 {
        to_vector(self.walker.lock().outcome.velocity)
    }

    /// The corners that it has yet to pass, in global space. Empty while it has nowhere to go, or waits for a path.
    #[func]
    fn get_remaining_path(&self) -> PackedVector3Array {
        self.walker.lock().course.remaining().iter().copied().map(to_vector).collect()
    }

    /// What is wrong with how it is set up, as the editor shows it.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        self.check_setup()
    }

    #[func]
    fn get_turn_node(&self) -> Option<Gd<Node3D>> {
        self.options().turn_node.and_then(alive)
    }

    #[func]
    fn set_turn_node(&mut self, node: Option<Gd<Node3D>>) {
        let guard = self.base().get_parent();
        if node.as_ref().zip(guard).is_some_and(|(node, guard)| node.is_ancestor_of(&guard)) {
            return complain(&self.base(), "turn_node is above the guard: choose a node below it");
        }
        self.retune(Options { turn_node: node.map(|it| it.instance_id()), ..self.options() });
    }
}

impl StealthMover {
    fn join(&mut self) {
        runtime::start(&self.base());
        let node = self.to_gd().upcast::<Node>();
        let parent = node.get_parent().map(|parent| parent.instance_id());
        self.walker.lock().enter(parent);
        if !self.walker.lock().is_listed {
            let listed = Listed::new(node, self.walker.clone());
            let is_listed = runtime::with(|runtime| runtime.movers.listed.push(listed)).is_some();
            self.walker.lock().is_listed = is_listed;
        }
    }

    fn options(&self) -> Options {
        self.walker.lock().options
    }

    fn retune(&mut self, options: Options) {
        self.walker.lock().retune(options);
        show_change(&self.to_gd().upcast());
    }

    fn check_setup(&self) -> PackedStringArray {
        let guard = self.base().get_parent();
        let body = guard.as_ref().map(body_of);
        let character = body.clone().and_then(|body| body.try_cast::<CharacterBody3D>().ok());
        let rigid = body.and_then(|body| body.try_cast::<RigidBody3D>().ok());
        let topples = |body: Gd<RigidBody3D>| {
            let is_locked = |axis| body.get(axis).booleanize();
            let is_upright = is_locked("axis_lock_angular_x") && is_locked("axis_lock_angular_z");
            !(is_upright || body.is_lock_rotation_enabled() || body.is_freeze_enabled())
        };
        warnings([
            (
                guard.as_ref().and_then(child_of::<StealthBrain>).is_none(),
                "Nothing tells it where to go. Add a StealthBrain beside it, under the same parent.",
            ),
            (
                guard.as_ref().and_then(child_of::<Self>).is_some_and(|it| it != self.to_gd()),
                "The guard already has a StealthMover, and both would move it. Remove this one.",
            ),
            (
                character
                    .is_some_and(|it| it.is_inside_tree() && bounds_of(&it.upcast()).is_none()),
                "The guard will fall through the floor. Give its CharacterBody3D a CollisionShape3D.",
            ),
            (
                rigid.is_some_and(topples),
                "The guard will topple as it walks. Turn on Lock Rotation on its RigidBody3D.",
            ),
            (
                self.get_turn_node().is_some_and(|node| {
                    let sensors = guard.iter().flat_map(crate::nodes::sensors_of);
                    let mut sensors = sensors.map(Gd::upcast::<Node3D>).peekable();
                    sensors.peek().is_some()
                        && !sensors.any(|it| it == node || node.is_ancestor_of(&it))
                }),
                "Turn Node will not turn the guard's eyes. Move the PerceptionSensor below it.",
            ),
        ])
    }
}
