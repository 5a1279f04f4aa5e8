//! The lab for a game's scripts and its CI.

use godot::prelude::*;
use serde::Serialize;
use serde_json::Value;
use wary_lab::{chart, compare, detection, escape, getaway, table};

use super::subject::Subject;
use crate::util::Settings;

/// Tells how an enemy will play, and whether it is fair, by simulating it.
///
/// A `subject` is a guard's node, a [StealthProfile], a profile's path or a preset's name. A guard need not be in the
/// tree, and is not changed.
///
/// Dictionaries are as `wary-lab --json` prints them. A bad subject gives one error and an empty answer.
/// [codeblock]
/// var audit: Dictionary = StealthLab.audit($Level/Guard)
/// get_tree().quit(0 if audit.passed else 1)
/// [/codeblock]
#[derive(GodotClass)]
#[class(tool, no_init, base = Object)]
struct StealthLab {}

#[godot_api]
impl StealthLab {
    /// The eight distances. Each has `light`, `posture`, `gait`, `range`, `start`, `suspicious_at` and `alert_at`, the
    /// last two null if the target reaches the guard first.
    #[func]
    fn detection(subject: Variant) -> Array<VarDictionary> {
        let approaches =
            subject_of(&subject, "detection").map(|it| detection::measure(&it.profile));
        approaches.iter().flatten().map(dictionary).collect()
    }

    /// A chart of the meter against distance, as the text of an SVG file.
    #[func]
    fn chart(subject: Variant) -> GString {
        text(subject_of(&subject, "chart").map(|Subject { name, profile, .. }| {
            chart::to_svg(&name, &profile, &detection::measure(&profile))
        }))
    }

    /// How long it takes to give up on someone who hides, and how often it finds them: `layouts`, `overall`, `too_short`
    /// and `too_long`. `players` says how many runners, hiders and players who double back get away.
    #[func]
    fn escape(subject: Variant) -> VarDictionary {
        let escape = subject_of(&subject, "escape").map(|it| {
            getaway::measure(
                &it.profile,
                &it.conditions,
                escape::measure(&it.profile, &it.conditions),
            )
        });
        escape.as_ref().map(dictionary).unwrap_or_default()
    }

    /// The eight checks of fairness: `passed`, and `checks`, each with `name`, `status`, `detail` and `fix`. Cues are only
    /// checked for a guard's node. `based_on` is the preset or the profile's path whose exemptions hold; without it, a guard
    /// has those of a preset that it matches exactly. `passed` is false for a bad argument.
    #[func]
    fn audit(subject: Variant, #[opt(default = "")] based_on: GString) -> VarDictionary {
        let subject = subject_of(&subject, "audit").and_then(|mut subject| {
            if !based_on.is_empty() {
                subject.profile.exempt =
                    subject_of(&based_on.to_variant(), "audit")?.profile.exempt;
            }
            Some(subject)
        });
        match subject {
            Some(it) => dictionary(&it.audit(&escape::measure(&it.profile, &it.conditions))),
            None => vdict! { "passed" => false, "checks" => &VarArray::new() },
        }
    }

    /// The states and the senses' numbers, as Markdown for a design document.
    #[func]
    fn table(subject: Variant) -> GString {
        let described = subject_of(&subject, "table")
            .map(|it| table::describe(&it.name, &it.profile, &it.conditions));
        text(described.map(|it| it.report().to_markdown()))
    }

    /// Which values differ between two subjects and what that does, as Markdown for a tuning log.
    #[func]
    fn compare(before: Variant, after: Variant) -> GString {
        let both =
            subject_of(&before, "compare").and_then(|a| Some((a, subject_of(&after, "compare")?)));
        text(both.map(|(a, b)| {
            let comparison =
                compare::measure((&a.name, &a.profile), (&b.name, &b.profile), &b.conditions);
            comparison.report().to_markdown()
        }))
    }
}

fn subject_of(given: &Variant, method: &str) -> Option<Subject> {
    let mut settings = Settings::default();
    settings.reload();
    crate::util::reported("StealthLab", Subject::of(given, method, &settings))
}

fn text(answer: Option<String>) -> GString {
    GString::from(&answer.unwrap_or_default())
}

fn dictionary(answer: &impl Serialize) -> VarDictionary {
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
