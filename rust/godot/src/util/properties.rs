//! Turns the core's lists of tunables into inspector properties, with their limits, units and help.

use godot::prelude::*;
use godot::register::info::PropertyHint;
use wary_core::tuning::{self, Limits, Scale, Tunable, Tuning, Value};

use super::arguments::accepted;

/// A kind of tunable as Godot sees it.
pub trait Exposed: Tunable {
    type Godot: Property;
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
        #[allow(dead_code, reason = "a kind may be in no node's list")]
        pub trait HintOfKind {
            const OF_LAYERS_3D: PropertyHint = PropertyHint::LAYERS_3D_NAVIGATION;
            const OF_LAYERS_2D: PropertyHint = PropertyHint::LAYERS_2D_NAVIGATION;
            $(
                #[wary_twin::twin]
                const [<OF_ $kind:upper _3 D>]: PropertyHint = PropertyHint::$hint;
            )+
        }

        $(
            impl Exposed for tuning::$kind {
                type Godot = $godot;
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
    MoveMode as i64, ENUM;
}

impl HintOfKind for PropertyHint {}

pub fn read<T: Exposed>(tuning: &impl Tuning, name: &str, tunable: &T) -> T::Godot
where
    T::Godot: Default,
{
    Property::from_value(tuning.whole_value(name, tunable.to_value())).unwrap_or_default()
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

/// For a number that is not in the core's lists: `value` as `limits` admit it, or else one error from `node`.
pub fn checked_number(node: &Node, name: &str, limits: Limits, value: f64) -> Option<f64> {
    Property::from_value(accepted(node, limits.admit(name, Value::Number(value)))?)
}

/// The lengths of a box's `size`, or else one error from `node`.
pub fn checked_size<const N: usize>(node: &Node, size: [f32; N]) -> Option<[f32; N]> {
    let lengths = size.map(not_negative);
    let problem = || {
        let (given, count) =
            (size.map(|it| it.to_string()).join(", "), if N == 2 { "two" } else { "three" });
        format!("size cannot be ({given}): use {count} lengths of 0 m or more")
    };
    let checked =
        lengths.iter().all(Option::is_some).then(|| lengths.map(Option::unwrap_or_default));
    accepted(node, checked.ok_or_else(problem))
}

/// `number` if it is finite and not negative, or 0 if it is negative only by rounding.
pub fn not_negative(number: f32) -> Option<f32> {
    let limits = Limits::Number(Scale { max: f32::MAX.into(), ..Scale::metres(100.0) });
    f64::from_value(limits.admit("", Value::Number(number.into())).ok()?).map(|it| it as f32)
}
