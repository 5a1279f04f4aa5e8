//! A profile in words, for a design document.

use serde::Serialize;
use wary_core::brain::{Reason, State, Transition};
use wary_core::hearing::Step;
use wary_core::profile::Profile;
use wary_core::tuning::{IdleBehavior, NoiseReaction, Span, TargetReaction, Tuning};

use crate::report::{Block, Cell, Report, Table, number};
use crate::values::{unit_of, with_unit};
use crate::{Conditions, distinct};

#[derive(Clone, Debug, Serialize)]
pub struct Description {
    pub name: String,
    pub notes: String,
    pub states: [StateRow; 4],
    pub senses: Vec<Sense>,
    /// The names of the checks that it breaks on purpose, with the reasons.
    pub exempt: std::collections::BTreeMap<&'static str, String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct StateRow {
    pub state: &'static str,
    pub enters_when: String,
    pub does: String,
    pub exits_when: String,
    pub duration: String,
    pub signal: String,
    pub pose: &'static str,
    pub barks: Vec<&'static str>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Sense {
    pub group: &'static str,
    pub name: String,
    pub value: String,
    pub unit: &'static str,
    pub meaning: &'static str,
}

pub fn describe(name: &str, profile: &Profile, conditions: &Conditions) -> Description {
    let steps = Step::ALL.map(|step| Sense {
        group: "Footsteps",
        name: step.kind().to_string(),
        value: number(conditions.steps.of(step)),
        unit: "m",
        meaning: "How far it carries. A project setting.",
    });
    Description {
        name: name.into(),
        notes: profile.notes.clone(),
        states: State::ALL.map(|state| state_row(state, profile)),
        senses: [senses(&profile.sensor), steps.into(), senses(&profile.awareness)].concat(),
        exempt: profile.exempt.iter().map(|(check, why)| (check.word(), why.clone())).collect(),
    }
}

fn senses<T: Tuning>(tuning: &T) -> Vec<Sense> {
    let mut group = "";
    let fields = T::setup_and_character().1.iter().map(|field| {
        group = field.starts_group.unwrap_or(group);
        let meaning = field.help.split_inclusive(". ").next().unwrap_or_default().trim_end();
        let (name, value) = (field.name.into(), field.spelled(tuning));
        Sense { group, name, value, unit: unit_of(field), meaning }
    });
    fields.collect()
}

fn state_row(state: State, profile: &Profile) -> StateRow {
    let [enters_when, does, exits_when, duration] = match state {
        State::Unaware => unaware(profile),
        State::Suspicious => suspicious(profile),
        State::Alert => alert(profile),
        State::Searching => searching(profile),
    };
    let reasons =
        [Reason::Sight, Reason::SearchOver, Reason::Detected, Reason::Evidence, Reason::Damage];
    let bark = |reason| Transition { from: state, to: state, reason }.bark();
    let barks = distinct(reasons.into_iter().filter_map(bark));
    let signal = format!("became_{}", state.word().to_lowercase());
    StateRow {
        state: state.word(),
        enters_when,
        does,
        exits_when,
        duration,
        signal,
        pose: state.pose(),
        barks,
    }
}

fn span(span: Span) -> String {
    if span.min == span.max {
        format!("{} s", span.min)
    } else {
        format!("{}–{} s", span.min, span.max)
    }
}

/// What it notices for itself.
fn stimulus(profile: &Profile) -> String {
    let meter = format!("the meter reaches {}", profile.awareness.suspicious_threshold);
    if profile.sensor.hearing_enabled { format!("{meter} or it hears a noise") } else { meter }
}

fn unaware(profile: &Profile) -> [String; 4] {
    let brain = &profile.brain;
    let idle = match brain.idle_behavior {
        IdleBehavior::Post => "holds its post".into(),
        IdleBehavior::Wander => format!("wanders within {} m", brain.wander_radius),
        IdleBehavior::Sweep => {
            format!("sweeps {}° every {} s", brain.sweep_angle, brain.sweep_time)
        }
    };
    let caution = match brain.caution_time {
        0.0 => String::new(),
        seconds => format!("; after a scare it is cautious for {seconds} s"),
    };
    let next = if brain.startles { State::Alert } else { State::Suspicious };
    [
        "the game starts; it calms down".into(),
        format!(
            "walks its route with pauses of {}, or else {idle}{caution}",
            span(brain.waypoint_pause)
        ),
        format!("{} → {}; an ally calls → Suspicious", stimulus(profile), next.word()),
        "until disturbed".into(),
    ]
}

fn suspicious(profile: &Profile) -> [String; 4] {
    let brain = &profile.brain;
    let (hold, budget) = (span(brain.suspicious_hold), span(brain.search_time));
    let (mut does, duration) = match brain.noise_reaction {
        NoiseReaction::Hold => (
            format!(
                "stops and turns; investigates a call, a further noise or one of {} m or more",
                brain.loud_radius
            ),
            format!("a hold of {hold}; {budget} more if it investigates"),
        ),
        NoiseReaction::Investigate => (
            "stops, turns, then walks over".into(),
            format!("a hold of {hold}, the walk, then {budget}"),
        ),
        NoiseReaction::Rush => {
            ("runs there and mills about".into(), format!("the run, then {budget}"))
        }
        NoiseReaction::Watch => ("turns and watches".into(), format!("a hold of {hold}")),
    };
    let options = [
        (brain.hurries, "runs to a call or a loud noise".into()),
        (
            brain.glimpse_threshold < 100.0,
            format!("walks over to a glimpse that reaches {}", brain.glimpse_threshold),
        ),
        (
            brain.investigators > 0,
            format!("leaves a quiet noise to the nearest {}", brain.investigators),
        ),
    ];
    for (_, option) in
        options.iter().filter(|it| it.0 && brain.noise_reaction != NoiseReaction::Watch)
    {
        does = format!("{does}; {option}");
    }
    let (own, alarm) = match brain.startles {
        true => (String::new(), stimulus(profile)),
        false => (format!("{}; ", stimulus(profile)), "the meter reaches 100".into()),
    };
    let calm = format!(
        "the hold or investigation is over and the meter has been under {} for {} s",
        profile.awareness.calm_threshold, brain.calm_time
    );
    [
        format!("{own}an ally calls; a search ends"),
        does,
        format!("{alarm} → Alert; {calm} → Unaware"),
        duration,
    ]
}

fn alert(profile: &Profile) -> [String; 4] {
    let brain = &profile.brain;
    let alarm = if brain.startles { stimulus(profile) } else { "the meter reaches 100".into() };
    let calls = match (brain.alert_radius, brain.call_delay) {
        (0.0, _) => "calls nobody".into(),
        (radius, 0.0) => format!("calls allies within {radius} m"),
        (radius, delay) => format!("calls allies within {radius} m after {delay} s"),
    };
    let unseen = brain.lose_sight_time;
    let until_lost = (
        format!("no sight of its target for {unseen} s"),
        format!("{unseen} s after the last sight"),
    );
    let (moves, (exit, duration)) = match brain.target_reaction {
        TargetReaction::Chase => ("chases".into(), until_lost),
        _ if brain.is_civilian() => (
            "runs to an alarm, or else to an ally, or else away".into(),
            (
                format!("it has got there, with {}", until_lost.0),
                format!("the run, or {}", until_lost.1),
            ),
        ),
        TargetReaction::Stand => ("stays put".into(), until_lost),
        TargetReaction::Ambush => (
            format!("hides within {} m and waits", brain.ambush_radius),
            ("it has waited long enough".into(), span(brain.search_time)),
        ),
    };
    [
        format!("{alarm}; it finds evidence; it is hurt"),
        format!("{calls}; {moves}"),
        format!("{exit} → Searching"),
        duration,
    ]
}

fn searching(Profile { brain, .. }: &Profile) -> [String; 4] {
    let does = match brain.target_reaction {
        TargetReaction::Stand => "sweeps its gaze over the last known position".into(),
        _ => format!(
            "checks the last known position, then likely places within a walk of {} m",
            brain.search_radius
        ),
    };
    [
        "Alert ends".into(),
        does,
        "it sees its target again → Alert; the time is up → Suspicious".into(),
        span(brain.search_time),
    ]
}

impl Description {
    pub fn report(&self) -> Report {
        let state = |it: &StateRow| {
            let signals = format!("{}; pose {}; barks {}", it.signal, it.pose, it.barks.join(", "));
            [it.state, &it.enters_when, &it.does, &it.exits_when, &it.duration, &signals]
                .map(Cell::from)
                .into()
        };
        let sense = |it: &Sense| {
            [it.group, &it.name, &with_unit(&it.value, it.unit), it.meaning].map(Cell::from).into()
        };
        let mut blocks = vec![Block::Title(self.name.clone())];
        blocks.extend(
            (!self.notes.is_empty())
                .then(|| Block::Paragraph(format!("Notes: {}", self.notes).into())),
        );
        let header = ["State", "Enters when", "Does", "Exits when", "Duration", "Signals"];
        blocks.extend([
            Block::Heading("States".into()),
            Block::Table(Table::new(&header, self.states.iter().map(state))),
            Block::Heading("Senses".into()),
            Block::Table(Table::new(
                &["Group", "Name", "Value", "Meaning"],
                self.senses.iter().map(sense),
            )),
        ]);
        if !self.exempt.is_empty() {
            let rows = self.exempt.iter().map(|(check, why)| vec![(*check).into(), why.into()]);
            blocks.push(Block::Heading("Rules broken on purpose".into()));
            blocks.push(Block::Table(Table::new(&["Check", "Reason"], rows)));
        }
        Report(blocks)
    }
}
