//! The lab for a game's scripts and its CI.

use godot::prelude::*;
use wary_core::recording::Numbers;
use wary_lab::{chart, compare, detection, escape, getaway, playtest, table};

use super::subject::Subject;
use super::{ghost, recordings};
use crate::util::{Settings, dictionary, reported};

/// Tells how an enemy will play, and whether it is fair, by simulating it.
///
/// A `subject` is a guard's node, a [StealthProfile], a profile's path or a preset's name. A guard need not be in the
/// tree, and is not changed.
///
/// Dictionaries are as `wary-lab --json` prints them. A bad subject gives one error and an empty answer.
/// ```gdscript
/// var audit: Dictionary = StealthLab.audit($Level/Guard)
/// get_tree().quit(0 if audit.passed else 1)
/// ```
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

    /// What happened in a file that a [StealthRecorder] has saved: `seconds`, `changes`, `near_misses`, `marks` and `guards`.
    #[func]
    fn playtest(path: GString) -> VarDictionary {
        let path = path.to_string();
        let recording = reported("StealthLab", recordings::read(&path));
        recording.map(|it| dictionary(&playtest::summarise(&[(&path, &it)]))).unwrap_or_default()
    }

    /// The play in a recording with other `numbers`, which are a subject or a dictionary such as `{sight_range = 12}`. They go
    /// to every guard, or to the one with this name. `changes` says when each change of state `was` and `would_be`.
    /// From `same_until` a guard would have moved differently, and `gaps` lists the encounters of which nothing is known.
    #[func]
    fn what_if(
        path: GString,
        numbers: Variant,
        #[opt(default = "")] guard: GString,
    ) -> VarDictionary {
        let guard = (!guard.is_empty()).then(|| guard.to_string());
        let numbers = match numbers.try_to::<VarDictionary>() {
            Ok(values) => {
                Some(Numbers { values: recordings::named_values(&values), guard, profile: None })
            }
            Err(_) => subject_of(&numbers, "what_if").map(|it| Numbers {
                profile: Some(it.profile),
                guard,
                values: Vec::new(),
            }),
        };
        let trial = numbers.and_then(|numbers| {
            let recording = reported("StealthLab", recordings::read(&path.to_string()))?;
            reported("StealthLab", playtest::try_numbers(&recording, &numbers))
        });
        trial.as_ref().map(dictionary).unwrap_or_default()
    }

    /// Searches the running level for a way from where `target` stands to `goal` on which every guard stays Unaware.
    /// It walks, crouches and waits, and changes nothing in the game, which stands still meanwhile. In 2D, places are in pixels.
    ///
    /// The `options` are `walk_speed` (1.5 m/s), `crouch_speed` (1 m/s, or 0 for none), `step_height` (0.5 m), `time_limit` (120 s) and `seeds` (1).
    ///
    /// If `found`, have the feet at `points[i]` at `times[i]` seconds from now, `crouching[i]` on the way there or not.
    /// `peak_awareness` is the highest meter on it, and `slack` how many seconds early or late it can be walked.
    /// If not, `blocked_by` has the guards who close the way. `share` is the share of the seeds that have a route,
    /// and `summary` says all this in words.
    #[func]
    fn find_ghost_route(
        target: Variant,
        goal: Variant,
        #[opt(default = &ghost::GivenOptions::default())] options: ghost::GivenOptions,
    ) -> VarDictionary {
        ghost::for_script(&target, &goal, &options)
    }
}

fn subject_of(given: &Variant, method: &str) -> Option<Subject> {
    let mut settings = Settings::default();
    settings.reload();
    reported("StealthLab", Subject::of(given, method, &settings))
}

fn text(answer: Option<String>) -> GString {
    GString::from(&answer.unwrap_or_default())
}
