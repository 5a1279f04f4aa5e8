//! Reading a recording, and the numbers that a script wants to try on one.

use godot::prelude::*;
use wary_core::recording::{LARGEST_RECORDING, Recording};
use wary_core::tuning::Value;

use crate::util::read_file;

pub fn read(path: &str) -> Result<Recording, String> {
    let bytes = read_file(path, LARGEST_RECORDING).ok_or(format!("cannot read {path}"))?;
    Recording::from_bytes(&bytes).map_err(|error| format!("{path}: {error}"))
}

/// A value of a kind that no tunable has becomes text, for its limits to refuse.
pub fn named_values(given: &VarDictionary) -> Vec<(String, Value)> {
    let value = |it: Variant| match it.get_type() {
        VariantType::BOOL => Value::Flag(it.to()),
        VariantType::INT => Value::Whole(it.to()),
        VariantType::FLOAT => Value::Number(it.to()),
        VariantType::VECTOR2 => {
            Value::Span(it.to::<Vector2>().x.into(), it.to::<Vector2>().y.into())
        }
        _ => Value::Text(it.to_string().into()),
    };
    given.iter_shared().map(|(name, it)| (name.to_string(), value(it))).collect()
}
