//! The kinds of value that a tunable can have.

use std::fmt;

use crate::ids::Name;

pub type Number = f32;
pub type Flag = bool;
pub type Whole = i64;
/// Collision layers, one to a bit.
pub type Mask = u32;
/// Navigation layers, one to a bit.
#[doc(hidden)]
pub type Layers = u32;
pub type Text = Name;

/// Anything from `min` to `max`, drawn afresh each time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub min: f32,
    pub max: f32,
}

impl Span {
    pub const fn new(min: f32, max: f32) -> Self {
        Self { min, max }
    }
}

/// A tunable's value on its way to or from an inspector or a file.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(f64),
    Span(f64, f64),
    Flag(bool),
    Whole(i64),
    Text(Name),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            // Very large and very small numbers would otherwise be written out in full.
            Self::Number(number) if number.abs() > 1e15 => write!(f, "{number:e}"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Span(min, max) => write!(f, "({}, {})", Self::Number(*min), Self::Number(*max)),
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Whole(whole) => write!(f, "{whole}"),
            Self::Text(text) => write!(f, "{:?}", text.as_str()),
        }
    }
}

/// The `f64` that reads the same as `number`, so that 0.1 does not come back as 0.10000000149.
pub fn widen(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

/// A type that a tunable can have.
pub trait Tunable {
    fn to_value(&self) -> Value;
    /// Takes a value that its [`Limits`](super::Limits) have admitted.
    fn assign(&mut self, value: &Value);
}

macro_rules! tunable {
    ($kind:ty, |$this:ident| $to_value:expr, $pattern:pat => $assigned:expr) => {
        impl Tunable for $kind {
            fn to_value(&self) -> Value {
                let $this = self;
                $to_value
            }

            fn assign(&mut self, value: &Value) {
                if let $pattern = value {
                    *self = $assigned;
                }
            }
        }
    };
}

tunable!(Number, |it| Value::Number(widen(*it)), Value::Number(number) => *number as f32);
tunable!(Flag, |it| Value::Flag(*it), Value::Flag(flag) => *flag);
tunable!(Whole, |it| Value::Whole(*it), Value::Whole(whole) => *whole);
tunable!(Mask, |it| Value::Whole((*it).into()), Value::Whole(whole) => *whole as u32);
tunable!(Text, |it| Value::Text(it.clone()), Value::Text(text) => text.clone());
tunable!(
    Span,
    |it| Value::Span(widen(it.min), widen(it.max)),
    Value::Span(min, max) => Span::new(*min as f32, *max as f32)
);
