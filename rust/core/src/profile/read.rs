//! Reading a profile, with errors that say where and what to change.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{FORMAT_VERSION, Profile};
use crate::tuning::{
    AwarenessTuning, BrainTuning, Field, SensorTuning, Tuning, TuningError, Value,
};

/// In bytes.
pub const LARGEST_PROFILE: usize = 1 << 20;
const KEYS: [&str; 6] = ["version", "base", "notes", "sensor", "awareness", "brain"];

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ProfileError {
    pub line: usize,
    pub cause: String,
}

impl Profile {
    /// What the text leaves out comes from its `base` preset.
    pub fn from_ron(text: &str) -> Result<Self, ProfileError> {
        if text.len() > LARGEST_PROFILE {
            return Err(ProfileError {
                line: 1,
                cause: "a profile cannot be larger than 1 MB".into(),
            });
        }
        let written = ron::Options::default()
            .from_str_seed(text.trim_start_matches('\u{feff}'), Record(Written::default()));
        written.map(Written::resolve).map_err(|error| ProfileError {
            line: error.span.end.line,
            cause: error.code.to_string(),
        })
    }
}

/// A profile as it is written, where `base` may come last.
#[derive(Default)]
struct Written {
    base: Option<&'static Profile>,
    notes: String,
    sensor: Changes<SensorTuning>,
    awareness: Changes<AwarenessTuning>,
    brain: Changes<BrainTuning>,
}

impl Written {
    fn resolve(self) -> Profile {
        let base = self.base.cloned().unwrap_or_default();
        Profile {
            notes: self.notes,
            sensor: self.sensor.over(base.sensor),
            awareness: self.awareness.over(base.awareness),
            brain: self.brain.over(base.brain),
        }
    }
}

#[derive(Default)]
struct Changes<T: Tuning> {
    values: T,
    named: Vec<&'static Field<T>>,
}

impl<T: Tuning> Changes<T> {
    fn over(self, mut base: T) -> T {
        self.named.iter().for_each(|field| field.copy(&self.values, &mut base));
        base
    }
}

/// Something written as `(name: value, ...)`.
trait Entries {
    fn read<'de, M: MapAccess<'de>>(&mut self, key: &str, map: &mut M) -> Result<(), M::Error>;
}

impl Entries for Written {
    fn read<'de, M: MapAccess<'de>>(&mut self, key: &str, map: &mut M) -> Result<(), M::Error> {
        match key {
            "version" => match map.next_value_seed(AnyValue)? {
                Value::Whole(1..=FORMAT_VERSION) => {}
                other => {
                    return Err(de::Error::custom(format!(
                        "version {other} is not known: this Wary reads up to {FORMAT_VERSION}"
                    )));
                }
            },
            "base" => {
                self.base =
                    Some(Profile::preset(&map.next_value::<String>()?).map_err(de::Error::custom)?)
            }
            "notes" => self.notes = map.next_value()?,
            "sensor" => self.sensor = map.next_value_seed(Record(Changes::default()))?,
            "awareness" => self.awareness = map.next_value_seed(Record(Changes::default()))?,
            "brain" => self.brain = map.next_value_seed(Record(Changes::default()))?,
            _ => return Err(de::Error::custom(TuningError::unknown(key, KEYS))),
        }
        Ok(())
    }
}

impl<T: Tuning> Entries for Changes<T> {
    fn read<'de, M: MapAccess<'de>>(&mut self, key: &str, map: &mut M) -> Result<(), M::Error> {
        let field = T::field(key).map_err(de::Error::custom)?;
        field.set(&mut self.values, map.next_value_seed(AnyValue)?).map_err(de::Error::custom)?;
        self.named.push(field);
        Ok(())
    }
}

struct Record<T>(T);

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
struct AnyValue;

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
                "a range is two numbers, such as (2.5, 5), with a point for decimals",
            )),
        }
    }
}
