//! Every tunable, declared once with its default, unit, limits and help text.
//!
//! Each list is a macro that hands its entries to another macro. Here that makes a struct with a
//! table of [`Field`]s; an engine's adapter makes inspector properties from the same entries.
//! Entries before the first `["Group"]` describe one node in one scene rather than a kind of enemy.

mod awareness;
mod brain;
mod limits;
mod sensor;
mod target;
mod value;

pub use awareness::AwarenessTuning;
pub use brain::{BrainTuning, IdleBehavior, NoiseReaction, TargetChoice, TargetReaction};
pub use limits::{Limits, Scale, TuningError};
pub use sensor::SensorTuning;
pub use target::{GaitSetting, TargetTuning};
pub use value::{Flag, Mask, Number, Span, Text, Tunable, Value, Whole, widen};

/// One tunable of `T`.
pub struct Field<T> {
    pub name: &'static str,
    /// The group that starts with this field.
    pub starts_group: Option<&'static str>,
    pub help: &'static str,
    pub limits: Limits,
    read: fn(&T) -> Value,
    write: fn(&mut T, &Value),
}

impl<T> Field<T> {
    pub fn get(&self, tuning: &T) -> Value {
        (self.read)(tuning)
    }

    pub fn copy(&self, from: &T, to: &mut T) {
        (self.write)(to, &self.get(from));
    }

    /// Changes nothing unless `value` is within the limits.
    pub fn set(&self, tuning: &mut T, value: Value) -> Result<(), TuningError> {
        (self.write)(tuning, &self.limits.admit(self.name, value)?);
        Ok(())
    }
}

/// A set of tunables that can be listed, and read and written by name.
pub trait Tuning: Clone + Default + 'static {
    const FIELDS: &'static [Field<Self>];

    fn field(name: &str) -> Result<&'static Field<Self>, TuningError> {
        let known = Self::FIELDS.iter().find(|field| field.name == name);
        known.ok_or_else(|| TuningError::unknown(name, Self::FIELDS.iter().map(|field| field.name)))
    }

    fn set(&mut self, name: &str, value: Value) -> Result<(), TuningError> {
        Self::field(name)?.set(self, value)
    }

    /// The fields that describe one node in one scene, then those that describe a kind of enemy.
    fn setup_and_character() -> (&'static [Field<Self>], &'static [Field<Self>]) {
        let grouped = Self::FIELDS.iter().position(|field| field.starts_group.is_some());
        Self::FIELDS.split_at(grouped.unwrap_or(Self::FIELDS.len()))
    }
}

macro_rules! declare_tuning {
    (
        { $(#[$meta:meta])* $tuning:ident }
        $( $([$group:tt])? $(#[doc = $doc:tt])+ $name:ident : $kind:ident = $default:expr, $limits:expr; )+
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $tuning {
            $( $(#[doc = $doc])+ pub $name: $kind, )+
        }

        impl Default for $tuning {
            fn default() -> Self {
                Self { $( $name: $default, )+ }
            }
        }

        impl $crate::tuning::Tuning for $tuning {
            const FIELDS: &'static [$crate::tuning::Field<Self>] = &[$(
                $crate::tuning::Field {
                    name: stringify!($name),
                    starts_group: [$(Some($group),)? None][0],
                    help: concat!($($doc),+).trim_ascii(),
                    limits: $limits,
                    read: |tuning| $crate::tuning::Tunable::to_value(&tuning.$name),
                    write: |tuning, value| $crate::tuning::Tunable::assign(&mut tuning.$name, value),
                },
            )+];
        }
    };
}
use declare_tuning;

/// An enum that tunes by its position in the inspector and by its word in a profile.
macro_rules! declare_choice {
    ($(#[$meta:meta])* $choice:ident { $( $(#[$variant_meta:meta])* $variant:ident = $word:literal, )+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $choice {
            $( $(#[$variant_meta])* $variant, )+
        }

        impl $choice {
            const LIMITS: $crate::tuning::Limits = $crate::tuning::Limits::Choice(&[$($word),+]);
        }

        impl $crate::tuning::Tunable for $choice {
            fn to_value(&self) -> $crate::tuning::Value {
                $crate::tuning::Value::Whole(*self as i64)
            }

            fn assign(&mut self, value: &$crate::tuning::Value) {
                *self = [$(Self::$variant),+].into_iter().find(|it| it.to_value() == *value).unwrap_or(*self);
            }
        }
    };
}
use declare_choice;
