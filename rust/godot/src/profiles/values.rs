//! A profile's values as properties such as `sensor/sight_range`, for the inspector and for scripts.

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};
use wary_core::profile::Profile;
use wary_core::tuning::{Limits, Tuning, TuningError, Value};

use crate::util::{Property, hint_for};

pub fn list() -> Vec<PropertyInfo> {
    let Profile { sensor, awareness, brain, .. } = &Profile::default();
    let senses = listed("sensor", sensor).chain(listed("awareness", awareness));
    senses.chain(listed("brain", brain)).collect()
}

pub fn get(profile: &Profile, property: &str) -> Option<Variant> {
    match property.split_once('/')? {
        ("sensor", name) => read(&profile.sensor, name),
        ("awareness", name) => read(&profile.awareness, name),
        ("brain", name) => read(&profile.brain, name),
        _ => None,
    }
}

/// `None` for a property that is in none of the sections.
pub fn set(
    profile: &mut Profile,
    property: &str,
    value: &Variant,
) -> Option<Result<(), TuningError>> {
    Some(match property.split_once('/')? {
        ("sensor", name) => profile.sensor.set(name, to_value(value)),
        ("awareness", name) => profile.awareness.set(name, to_value(value)),
        ("brain", name) => profile.brain.set(name, to_value(value)),
        _ => return None,
    })
}

fn listed<T: Tuning>(section: &str, usual: &T) -> impl Iterator<Item = PropertyInfo> {
    T::setup_and_character().1.iter().map(move |field| {
        let hint = match field.limits {
            Limits::Number(_) | Limits::Span(_) => PropertyHint::RANGE,
            Limits::Choice(_) => PropertyHint::ENUM,
            _ => PropertyHint::NONE,
        };
        let hint_string = hint_for(field.limits).as_str().into();
        PropertyInfo {
            variant_type: to_variant(field.get(usual)).get_type(),
            hint_info: PropertyHintInfo { hint, hint_string },
            // They are saved together, as `ron`.
            usage: PropertyUsageFlags::EDITOR,
            ..PropertyInfo::new_var::<f64>(&format!("{section}/{}", field.name))
        }
    })
}

fn read<T: Tuning>(tuning: &T, name: &str) -> Option<Variant> {
    T::field(name).ok().map(|field| to_variant(field.get(tuning)))
}

fn to_variant(value: Value) -> Variant {
    match value {
        Value::Number(number) => number.to_variant(),
        Value::Span(min, max) => Vector2::new(min as f32, max as f32).to_variant(),
        Value::Flag(flag) => flag.to_variant(),
        Value::Whole(whole) => whole.to_variant(),
        Value::Text(text) => StringName::from(text.as_str()).to_variant(),
    }
}

fn to_value(variant: &Variant) -> Value {
    (variant.try_to().map(Value::Whole))
        .or_else(|_| variant.try_to().map(Value::Number))
        .or_else(|_| variant.try_to().map(Value::Flag))
        .or_else(|_| variant.try_to().map(Vector2::into_value))
        .unwrap_or_else(|_| Value::Text(variant.to_string().into()))
}
