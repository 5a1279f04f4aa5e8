//! The table of fields that a list of tunables becomes.

use super::limits::{Limits, TuningError};
use super::value::Value;

/// One tunable of `T`.
pub struct Field<T> {
    pub name: &'static str,
    /// The group that starts with this field.
    pub starts_group: Option<&'static str>,
    pub help: &'static str,
    pub limits: Limits,
    pub(super) read: fn(&T) -> Value,
    pub(super) write: fn(&mut T, &Value),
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

    /// The value of the field `name`, whose own type holds `stored`. They differ where that type lacks a newer choice.
    #[doc(hidden)]
    fn whole_value(&self, _name: &str, stored: Value) -> Value {
        stored
    }

    /// Keeps what the type of the field `name` could not hold of a `value` that has just been written.
    #[doc(hidden)]
    fn keep_rest(&mut self, _name: &str, _value: &Value) {}

    /// The fields that describe one node in one scene, then those that describe a kind of enemy.
    fn setup_and_character() -> (&'static [Field<Self>], &'static [Field<Self>]) {
        let grouped = Self::FIELDS.iter().position(|field| field.starts_group.is_some());
        Self::FIELDS.split_at(grouped.unwrap_or(Self::FIELDS.len()))
    }
}

macro_rules! declare_tuning {
    (
        { $(#[$meta:meta])* $tuning:ident $(with $(#[$flag_meta:meta])* $flag:ident impl { $($methods:tt)* })? }
        $( $([$group:tt])? $(#[doc = $doc:tt])+ $name:ident : $kind:ident = $default:expr, $limits:expr; )+
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $tuning {
            $( $(#[doc = $doc])+ pub $name: $kind, )+
            $( $(#[$flag_meta])* pub $flag: bool, )?
        }

        impl Default for $tuning {
            fn default() -> Self {
                Self { $( $name: $default, )+ $( $flag: false, )? }
            }
        }

        impl $crate::tuning::field::Tuning for $tuning {
            const FIELDS: &'static [$crate::tuning::field::Field<Self>] = &[$(
                $crate::tuning::field::Field {
                    name: stringify!($name),
                    starts_group: [$(Some($group),)? None][0],
                    help: concat!($($doc),+).trim_ascii(),
                    limits: $limits,
                    read: |tuning| tuning.whole_value(stringify!($name), $crate::tuning::value::Tunable::to_value(&tuning.$name)),
                    write: |tuning, value| {
                        $crate::tuning::value::Tunable::assign(&mut tuning.$name, value);
                        tuning.keep_rest(stringify!($name), value);
                    },
                },
            )+];

            $($($methods)*)?
        }
    };
}

/// An enum that tunes by its position in the inspector and by its word in a profile.
macro_rules! declare_choice {
    ($(#[$meta:meta])* $choice:ident { $( $(#[$variant_meta:meta])* $variant:ident = $word:literal, )+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $choice {
            $( $(#[$variant_meta])* $variant, )+
        }

        impl $choice {
            #[allow(dead_code, reason = "a choice may have more words than variants")]
            const LIMITS: $crate::tuning::limits::Limits = $crate::tuning::limits::Limits::Choice(&[$($word),+]);
        }

        impl $crate::tuning::value::Tunable for $choice {
            fn to_value(&self) -> $crate::tuning::value::Value {
                $crate::tuning::value::Value::Whole(*self as i64)
            }

            fn assign(&mut self, value: &$crate::tuning::value::Value) {
                *self = [$(Self::$variant),+].into_iter().find(|it| it.to_value() == *value).unwrap_or(*self);
            }
        }
    };
}

pub(super) use {declare_choice, declare_tuning};
