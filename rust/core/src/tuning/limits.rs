//! What a tunable accepts, and what is said when it does not.

use std::fmt;

use super::value::Value;

/// Large enough to mean "never" or "anywhere", and small enough that no sum overflows.
const HUGE: f64 = 1_000_000.0;

/// The relative error that blending animations can leave. Each state machine in an `AnimationTree` adds 1e-5 to a fade.
const ROUNDING: f64 = 2.5e-5;

/// The numbers that a tunable accepts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub min: f64,
    pub max: f64,
    /// Where a slider ends. More can be typed, up to `max`.
    pub usual_max: f64,
    pub step: f64,
    pub unit: &'static str,
}

impl Scale {
    const fn open(usual_max: f64, step: f64, unit: &'static str) -> Self {
        Self { min: 0.0, max: HUGE, usual_max, step, unit }
    }

    pub const fn metres(usual_max: f64) -> Self {
        Self::open(usual_max, 0.05, "m")
    }

    pub const fn speed(usual_max: f64) -> Self {
        Self::open(usual_max, 0.05, "m/s")
    }

    pub const fn seconds(usual_max: f64) -> Self {
        Self::open(usual_max, 0.01, "s")
    }

    pub const fn factor(usual_max: f64) -> Self {
        Self::open(usual_max, 0.01, "×")
    }

    pub const fn degrees(usual_max: f64) -> Self {
        Self { max: 360.0, ..Self::open(usual_max, 0.5, "°") }
    }

    pub const POINTS: Self = Self { max: 100.0, ..Self::open(100.0, 0.5, "points") };
    pub const SHARE: Self = Self { max: 1.0, ..Self::open(1.0, 0.01, "") };

    pub fn contains(&self, number: f64) -> bool {
        (self.min..=self.max).contains(&number)
    }

    /// `number`, or the limit that it misses only by rounding, as a cross-fade between keys does.
    fn admit(&self, number: f64) -> Option<f64> {
        let nearest = number.clamp(self.min, self.max);
        ((number - nearest).abs() <= self.rounding_at(nearest)).then_some(nearest)
    }

    fn rounding_at(&self, number: f64) -> f64 {
        ROUNDING * number.max(self.usual_max)
    }
}

impl fmt::Display for Scale {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "from {} to {}", self.min, self.max)?;
        match self.unit {
            "" | "×" => Ok(()),
            "°" => f.write_str("°"),
            unit => write!(f, " {unit}"),
        }
    }
}

/// The values that a tunable accepts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limits {
    Number(Scale),
    /// A number of which any negative value means "work it out".
    NumberOrNegative(Scale),
    Span(Scale),
    Flag,
    Whole {
        max: i64,
    },
    Mask,
    Text,
    Choice(&'static [&'static str]),
}

impl Limits {
    /// `value` in the form in which it is stored: 21 for a number is 21.0, and a word is its position.
    pub fn admit(&self, name: &str, value: Value) -> Result<Value, TuningError> {
        let admitted = match (self, &value) {
            (Self::Number(scale), _) => {
                number(&value).and_then(|it| scale.admit(it)).map(Value::Number)
            }
            (Self::NumberOrNegative(scale), _) => {
                let admit = |it| scale.admit(it).or((-HUGE..0.0).contains(&it).then_some(it));
                number(&value).and_then(admit).map(Value::Number)
            }
            (Self::Span(scale), Value::Span(min, max)) => {
                let ends = scale.admit(*min).zip(scale.admit(*max));
                let ordered = ends.filter(|(min, max)| min - max <= scale.rounding_at(*max));
                ordered.map(|(min, max)| Value::Span(min.min(max), max))
            }
            (Self::Flag, Value::Flag(_)) | (Self::Text, Value::Text(_)) => Some(value.clone()),
            (Self::Whole { max }, _) => whole_up_to(&value, *max),
            (Self::Mask, _) => whole_up_to(&value, u32::MAX.into()),
            (Self::Choice(words), Value::Text(text)) => words
                .iter()
                .position(|word| word.eq_ignore_ascii_case(text))
                .map(|at| Value::Whole(at as i64)),
            (Self::Choice(words), _) => whole_up_to(&value, words.len() as i64 - 1),
            _ => None,
        };
        admitted.ok_or_else(|| TuningError::Refused { name: name.into(), value, limits: *self })
    }
}

fn number(value: &Value) -> Option<f64> {
    match value {
        Value::Number(number) => Some(*number),
        Value::Whole(whole) => Some(*whole as f64),
        _ => None,
    }
}

fn whole_up_to(value: &Value, max: i64) -> Option<Value> {
    let whole = match value {
        Value::Whole(whole) => *whole,
        Value::Number(number) if number.fract() == 0.0 => *number as i64,
        _ => return None,
    };
    (0..=max).contains(&whole).then_some(Value::Whole(whole))
}

impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(scale) => write!(f, "a number {scale}"),
            Self::NumberOrNegative(scale) => {
                write!(f, "a number {scale}, or -1 to have it measured")
            }
            Self::Span(scale) => write!(f, "two numbers {scale}, the smaller first"),
            Self::Flag => f.write_str("true or false"),
            Self::Whole { max } => write!(f, "a whole number from 0 to {max}"),
            Self::Mask => write!(f, "a layer mask from 0 to {}", u32::MAX),
            Self::Text => f.write_str("a name in quotes"),
            Self::Choice(words) => {
                let numbered = |(at, word)| format!("\"{word}\" ({at})");
                let listed: Vec<_> = words.iter().enumerate().map(numbered).collect();
                write!(f, "one of {}", listed.join(", "))
            }
        }
    }
}

/// Why a value was not taken.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum TuningError {
    #[error("{name} cannot be {value}: use {limits}")]
    Refused { name: String, value: Value, limits: Limits },
    #[error("{name:?} is unknown: the nearest valid name is {nearest:?}")]
    Unknown { name: String, nearest: String },
}

impl TuningError {
    pub fn unknown<'a>(name: &str, valid: impl IntoIterator<Item = &'a str>) -> Self {
        // Enough to recognise, and it keeps the comparison quick.
        let name: String = name.chars().take(60).collect();
        let lower = name.to_lowercase();
        let likeness = |valid: &&str| strsim::jaro_winkler(&lower, valid);
        let nearest = valid.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        Self::Unknown { nearest: nearest.unwrap_or_default().into(), name }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_past_a_limit_gives_the_limit_and_anything_more_is_refused() {
        let admit =
            |it| Limits::Number(Scale::degrees(360.0)).admit("angle", Value::Number(it)).ok();
        assert_eq!(admit(360.000_03), Some(Value::Number(360.0)));
        assert_eq!(admit(360.0036), Some(Value::Number(360.0)));
        assert_eq!(admit(-1e-7), Some(Value::Number(0.0)));
        assert_eq!([360.01, -0.01, f64::NAN, f64::INFINITY].map(admit), [None, None, None, None]);
    }
}
