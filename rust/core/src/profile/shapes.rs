//! The two shapes in a profile: named entries in brackets, and single values.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::tuning::Value;

/// Something written as `(name: value, ...)`.
pub(super) trait Entries {
    fn read<'de, M: MapAccess<'de>>(&mut self, key: &str, map: &mut M) -> Result<(), M::Error>;
}

pub(super) struct Record<T>(pub T);

impl<'de, T: Entries> DeserializeSeed<'de> for Record<T> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        deserializer.deserialize_struct("", &[], self)
    }
}

impl<'de, T: Entries> Visitor<'de> for Record<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("names and values in round brackets")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<T, M::Error> {
        let mut keys = Vec::new();
        while let Some(Key::Any(key)) = map.next_key()? {
            if keys.contains(&key) {
                return Err(de::Error::custom(format!("{key} is given twice: keep one")));
            }
            self.0.read(&key, &mut map)?;
            keys.push(key);
        }
        Ok(self.0)
    }
}

#[derive(serde::Deserialize)]
#[serde(field_identifier)]
enum Key {
    Any(String),
}

/// A number, a pair of numbers, a flag or a word.
pub(super) struct AnyValue;

impl<'de> DeserializeSeed<'de> for AnyValue {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number, two numbers in round brackets, true, false, or a word in quotes")
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Flag(flag))
    }

    fn visit_i64<E>(self, whole: i64) -> Result<Value, E> {
        Ok(Value::Whole(whole))
    }

    fn visit_u64<E>(self, whole: u64) -> Result<Value, E> {
        Ok(i64::try_from(whole).map_or(Value::Number(whole as f64), Value::Whole))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(text.into()))
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut pair: S) -> Result<Value, S::Error> {
        match (pair.next_element()?, pair.next_element()?, pair.next_element::<f64>()?) {
            (Some(min), Some(max), None) => Ok(Value::Span(min, max)),
            _ => Err(de::Error::custom(
                "a range is two numbers, such as (2.5, 5): use a point for decimals, never a decimal comma",
            )),
        }
    }
}
