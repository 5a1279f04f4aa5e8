//! Turns the core's lists of tunables into inspector properties, with their limits, units and help.

use godot::prelude::*;
use godot::register::info::PropertyHint;
use wary_core::tuning::{self, Limits, Scale, Tunable, Tuning, Value};

/// A kind of tunable as Godot sees it.
pub trait Exposed: Tunable {
    type Godot: Property;
    const HINT: PropertyHint;
}

/// A Godot type that can carry a tunable.
pub trait Property: Sized {
    fn into_value(self) -> Value;
    fn from_value(value: Value) -> Option<Self>;
}

macro_rules! properties {
    ($($godot:ty: |$it:ident| $into:expr, $pattern:pat => $from:expr;)+) => {$(
        impl Property for $godot {
            fn into_value(self) -> Value {
                let $it = self;
                $into
            }

            fn from_value(value: Value) -> Option<Self> {
                if let $pattern = value { Some($from) } else { None }
            }
        }
    )+};
}

properties! {
    f64: |it| Value::Number(it), Value::Number(number) => number;
    bool: |it| Value::Flag(it), Value::Flag(flag) => flag;
    i64: |it| Value::Whole(it), Value::Whole(whole) => whole;
    StringName: |it| Value::Text(it.to_string().into()), Value::Text(text) => text.as_str().into();
    Vector2: |it| Value::Span(tuning::widen(it.x), tuning::widen(it.y)), Value::Span(min, max) => Vector2::new(min as f32, max as f32);
}

macro_rules! exposed {
    ($($kind:ident as $godot:ty, $hint:ident;)+) => { pastey::paste! {
        /// Lets a property's `hint`, which must be a constant of `PropertyHint`, be named for its kind.
        pub trait HintOfKind {
            $( const [<OF_ $kind:upper>]: PropertyHint = <tuning::$kind as Exposed>::HINT; )+
        }

        $(
            impl Exposed for tuning::$kind {
                type Godot = $godot;
                const HINT: PropertyHint = PropertyHint::$hint;
            }
        )+
    }};
}

exposed! {
    Number as f64, RANGE;
    Span as Vector2, RANGE;
    Flag as bool, NONE;
    Whole as i64, RANGE;
    Mask as i64, LAYERS_3D_PHYSICS;
    Text as StringName, NONE;
    IdleBehavior as i64, ENUM;
    NoiseReaction as i64, ENUM;
    TargetReaction as i64, ENUM;
    TargetChoice as i64, ENUM;
    GaitSetting as i64, ENUM;
}

impl HintOfKind for PropertyHint {}

pub fn read<T: Exposed>(tunable: &T) -> T::Godot
where
    T::Godot: Default,
{
    Property::from_value(tunable.to_value()).unwrap_or_default()
}

pub fn hint_of<T: Tuning>(name: &str) -> String {
    T::field(name).map(|field| hint_for(field.limits)).unwrap_or_default()
}

pub fn hint_for(limits: Limits) -> String {
    match limits {
        Limits::Number(scale) | Limits::Span(scale) => slider(scale),
        Limits::NumberOrNegative(scale) => slider(Scale { min: -1.0, ..scale }),
        Limits::Whole { .. } => "0,10,1,or_greater".into(),
        Limits::Choice(words) => words
            .iter()
            .map(|word| GString::from(*word).capitalize().to_string())
            .collect::<Vec<_>>()
            .join(","),
        Limits::Flag | Limits::Mask | Limits::Text => String::new(),
    }
}

fn slider(scale: Scale) -> String {
    let beyond = if scale.max > scale.usual_max { ",or_greater" } else { "" };
    let unit =
        if scale.unit.is_empty() { String::new() } else { format!(",suffix:{}", scale.unit) };
    format!("{},{},{}{beyond}{unit}", scale.min, scale.usual_max, scale.step)
}

/// For a number that is not in the core's lists: `value` if `limits` admit it, or else one error from `node`.
pub fn checked_number(node: &Node, name: &str, limits: Limits, value: f64) -> Option<f64> {
    crate::arguments::accepted(node, limits.admit(name, Value::Number(value))).map(|_| value)
}

/// A node whose properties are one of the core's sets of tunables.
pub trait Tuned {
    type Tuning: Tuning;
    type Id;

    /// Its id in the core, once it has been in the tree of a running game.
    fn id(&self) -> Option<Self::Id>;
    fn tuning(&self) -> &Self::Tuning;
    /// Takes effect at once.
    fn retune(&mut self, tuning: Self::Tuning);
}

/// Declares a node class, followed by one of the core's lists of tunables.
///
/// Signals, constants and the accessors of its other properties go in the `impl` given here, since
/// Godot's bindings want them in one block. Its methods go in `#[godot_api(secondary)]` blocks.
macro_rules! tuned_node {
    (
        {
            $(#[$($attribute:tt)*])*
            pub struct $class:ident($tuning:ident, $id:ident): $base:ident { $($fields:tt)* }
            impl { $($items:tt)* }
        }
        $( $([$group:tt])? $(#[doc = $doc:tt])+ $name:ident : $kind:ident = $default:expr, $limits:expr; )+
    ) => { pastey::paste! {
        use $crate::properties::HintOfKind as _;

        #[derive(GodotClass)]
        $(#[$($attribute)*])*
        #[class(tool, init, base = $base)]
        pub struct $class {
            base: Base<$base>,
            tuning: wary_core::tuning::$tuning,
            member: $crate::runtime::Member<wary_core::$id>,
            $($fields)*
            $(
                $(#[export_group(name = $group)])?
                $(#[doc = $doc])+
                #[export]
                #[var(
                    get = [<get_ $name>],
                    set = [<set_ $name>],
                    hint = [<OF_ $kind:upper>],
                    hint_string = $crate::properties::hint_of::<wary_core::tuning::$tuning>(stringify!($name)).as_str()
                )]
                $name: PhantomVar<<wary_core::tuning::$kind as $crate::properties::Exposed>::Godot>,
            )+
        }

        #[godot_api]
        impl $class {
            $($items)*
            $(
                #[func]
                fn [<get_ $name>](&self) -> <wary_core::tuning::$kind as $crate::properties::Exposed>::Godot {
                    $crate::properties::read(&self.tuning.$name)
                }

                #[func]
                fn [<set_ $name>](&mut self, value: <wary_core::tuning::$kind as $crate::properties::Exposed>::Godot) {
                    self.tune(stringify!($name), $crate::properties::Property::into_value(value));
                }
            )+
        }

        impl $class {
            /// From a notification rather than `enter_tree`, which a game's script would override.
            fn follow(&mut self, notification: i32) {
                let entering = notification == i32::from(godot::classes::notify::NodeNotification::ENTER_TREE);
                if entering && self.member.join(self.to_gd().upcast()) {
                    self.member.with(|runtime, id| self.configure(runtime, id));
                }
                self.member.follow(notification);
            }

            fn tune(&mut self, name: &str, value: wary_core::tuning::Value) {
                let mut tuning = self.tuning.clone();
                let outcome = wary_core::tuning::Tuning::set(&mut tuning, name, value);
                if $crate::arguments::accepted(&self.base(), outcome).is_some() && tuning != self.tuning {
                    $crate::properties::Tuned::retune(self, tuning);
                }
            }
        }

        impl $crate::properties::Tuned for $class {
            type Tuning = wary_core::tuning::$tuning;
            type Id = wary_core::$id;

            fn id(&self) -> Option<Self::Id> {
                self.member.id()
            }

            fn tuning(&self) -> &Self::Tuning {
                &self.tuning
            }

            fn retune(&mut self, tuning: Self::Tuning) {
                self.tuning = tuning;
                self.member.with(|runtime, id| self.configure(runtime, id));
                $crate::nodes::show_change(&self.to_gd().upcast());
            }
        }
    }};
}
pub(crate) use tuned_node;
