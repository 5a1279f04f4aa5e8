//! A profile as RON that a person can read and edit.

use super::values::{FORMAT_VERSION, Profile};
use crate::tuning::{Field, Limits, Tuning, Value};

impl Profile {
    /// Only what differs from the `guard` preset is written.
    pub fn to_ron(&self) -> String {
        let notes = if self.notes.is_empty() {
            String::new()
        } else {
            format!("    notes: {},\n", quoted(&self.notes))
        };
        let exempt = self.exempt.iter().map(|(check, reason)| (check.word(), quoted(reason)));
        let sections = [
            bracketed("exempt", exempt),
            section("sensor", &self.sensor),
            section("awareness", &self.awareness),
            section("brain", &self.brain),
        ];
        format!("(\n    version: {FORMAT_VERSION},\n{notes}{})\n", sections.concat())
    }
}

fn section<T: Tuning>(name: &str, tuning: &T) -> String {
    let usual = T::default();
    let changed = T::FIELDS.iter().filter(|field| field.get(tuning) != field.get(&usual));
    bracketed(name, changed.map(|field| (field.name, field.spelled(tuning))))
}

fn bracketed(name: &str, entries: impl Iterator<Item = (&'static str, String)>) -> String {
    let lines: String = entries.map(|(key, value)| format!("        {key}: {value},\n")).collect();
    if lines.is_empty() { lines } else { format!("    {name}: (\n{lines}    ),\n") }
}

impl<T> Field<T> {
    /// Its value as a profile spells it.
    pub fn spelled(&self, tuning: &T) -> String {
        match (self.limits, self.get(tuning)) {
            (Limits::Choice(words), Value::Whole(at)) => quoted(words[at as usize]),
            (_, Value::Text(text)) => quoted(&text),
            (_, value) => value.to_string(),
        }
    }
}

fn quoted(text: &str) -> String {
    ron::to_string(text).unwrap_or_default()
}
