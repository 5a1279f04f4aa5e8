//! The lab's answers as a script gets them, which is as its JSON has them.

use godot::prelude::*;
use serde::Serialize;
use serde_json::Value;

pub fn dictionary(answer: &impl Serialize) -> VarDictionary {
    to_variant(serde_json::to_value(answer).unwrap_or_default()).try_to().unwrap_or_default()
}

fn to_variant(value: Value) -> Variant {
    match value {
        Value::Null => Variant::nil(),
        Value::Bool(flag) => flag.to_variant(),
        Value::Number(number) => match number.as_i64() {
            Some(whole) => whole.to_variant(),
            None => number.as_f64().unwrap_or_default().to_variant(),
        },
        Value::String(text) => text.to_variant(),
        Value::Array(items) => items.into_iter().map(to_variant).collect::<VarArray>().to_variant(),
        Value::Object(entries) => {
            let mut dictionary = VarDictionary::new();
            entries.into_iter().for_each(|(key, value)| dictionary.set(key, &to_variant(value)));
            dictionary.to_variant()
        }
    }
}
