//! Advice for a number that was typed with a unit. The advice always keeps the value.

use crate::tuning::{AwarenessTuning, BrainTuning, Limits, SensorTuning, Tuning};

/// Spellings of a unit, the unit of the tunables that it can be for, and how many of those it is.
const UNITS: [(&[&str], &str, f64); 14] = [
    (&["m", "metre", "meter"], "m", 1.0),
    (&["cm"], "m", 0.01),
    (&["mm"], "m", 0.001),
    (&["km"], "m", 1000.0),
    (&["ft", "feet"], "m", 0.3048),
    (&["s", "sec", "second"], "s", 1.0),
    (&["ms"], "s", 0.001),
    (&["min", "minute"], "s", 60.0),
    (&["°", "deg", "degree"], "°", 1.0),
    (&["rad", "radian"], "°", 180.0 / std::f64::consts::PI),
    (&["×", "x"], "×", 1.0),
    (&["%"], "×", 0.01),
    (&["%"], "", 0.01),
    // A meter runs to 100, so its points are already a percentage.
    (&["%", "point"], "points", 1.0),
];

/// The advice for the value of `key` that starts as `number` and goes on as `after`, if it has a unit.
pub(super) fn unit_slip(key: &str, number: &str, after: &str) -> Option<String> {
    let digits = number.trim_end_matches(char::is_alphabetic);
    let amount: f64 = digits.parse().ok()?;
    let mut typed = number[digits.len()..].to_lowercase();
    if typed.is_empty() {
        let mut words = after.trim_start_matches(' ').split([',', ')', ']', '\n', ' ', '/']);
        typed = words.next()?.chars().take(20).collect::<String>().to_lowercase();
    }
    let singular = typed.strip_suffix('s').filter(|word| word.len() > 2).unwrap_or(&typed);
    let mut meanings = UNITS.iter().filter(|(words, ..)| words.contains(&singular)).peekable();
    // Any other word after a space is more likely the next name, with a comma missing.
    if digits.len() == number.len() && meanings.peek().is_none() || number.starts_with("0x") {
        return None;
    }
    let wanted = unit_of(key);
    let advice = match meanings.find(|(_, unit, _)| Some(*unit) == wanted) {
        Some((.., size)) => format!("write {} with no unit", (amount * size) as f32),
        None => "write the number with no unit".into(),
    };
    Some(format!("{advice}: values are in metres, seconds and degrees, and a share is from 0 to 1"))
}

fn unit_of(key: &str) -> Option<&'static str> {
    let limits = (SensorTuning::field(key).map(|field| field.limits))
        .or_else(|_| AwarenessTuning::field(key).map(|field| field.limits))
        .or_else(|_| BrainTuning::field(key).map(|field| field.limits));
    match limits {
        Ok(Limits::Number(scale) | Limits::Span(scale)) => Some(scale.unit),
        _ => None,
    }
}
