//! The values in which two profiles differ.

use serde::Serialize;
use wary_core::profile::Profile;
use wary_core::tuning::{Field, Limits, Tuning};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    pub section: &'static str,
    pub name: &'static str,
    /// As a profile spells them.
    pub from: String,
    pub to: String,
    pub unit: &'static str,
}

impl Change {
    /// Gives `profile` the value that this one has in `source`.
    pub fn copy(&self, source: &Profile, profile: &mut Profile) {
        fn copy<T: Tuning>(name: &str, from: &T, to: &mut T) {
            if let Ok(field) = T::field(name) {
                field.copy(from, to);
            }
        }
        match self.section {
            "sensor" => copy(self.name, &source.sensor, &mut profile.sensor),
            "awareness" => copy(self.name, &source.awareness, &mut profile.awareness),
            _ => copy(self.name, &source.brain, &mut profile.brain),
        }
    }
}

pub fn changes(from: &Profile, to: &Profile) -> Vec<Change> {
    let sensor = section("sensor", &from.sensor, &to.sensor);
    let awareness = section("awareness", &from.awareness, &to.awareness);
    sensor.chain(awareness).chain(section("brain", &from.brain, &to.brain)).collect()
}

/// The preset from which `profile` differs in the fewest values, and whether it is that kind of enemy exactly.
pub fn nearest_preset(profile: &Profile) -> (&'static str, bool) {
    fn count<T: Tuning>(a: &T, b: &T) -> usize {
        T::setup_and_character().1.iter().filter(|field| field.get(a) != field.get(b)).count()
    }
    let distances = Profile::presets().filter_map(|name| {
        let Profile { sensor, awareness, brain, .. } = Profile::preset(name).ok()?;
        let senses = count(sensor, &profile.sensor) + count(awareness, &profile.awareness);
        Some((name, senses + count(brain, &profile.brain)))
    });
    distances
        .min_by_key(|(_, count)| *count)
        .map_or(("guard", false), |(name, count)| (name, count == 0))
}

fn section<T: Tuning>(section: &'static str, from: &T, to: &T) -> impl Iterator<Item = Change> {
    T::FIELDS.iter().filter(|field| field.get(from) != field.get(to)).map(move |field| Change {
        section,
        name: field.name,
        from: field.spelled(from),
        to: field.spelled(to),
        unit: unit_of(field),
    })
}

pub(crate) fn unit_of<T>(field: &Field<T>) -> &'static str {
    match field.limits {
        Limits::Number(scale) | Limits::Span(scale) => scale.unit,
        _ => "",
    }
}

pub(crate) fn with_unit(value: &str, unit: &str) -> String {
    if ["", "°", "×"].contains(&unit) {
        format!("{value}{unit}")
    } else {
        format!("{value} {unit}")
    }
}
