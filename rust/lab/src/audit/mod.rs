//! Eight checks of whether an enemy is fair, each with the value to change.

mod behaviour;
mod cues;

use serde::Serialize;
use wary_core::profile::{Check, Profile};

pub use behaviour::transitions;
pub use cues::{Channels, SceneCues};

use crate::Conditions;
use crate::escape::Escape;
use crate::report::{Block, Cell, Report, Table, Tone};
use crate::values::changes;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Audit {
    /// No check failed. Some may not have been checked.
    pub passed: bool,
    pub checks: [Finding; 8],
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    pub number: usize,
    pub name: &'static str,
    pub rule: &'static str,
    pub status: Status,
    /// What was measured.
    pub detail: String,
    /// What to change, when it failed.
    pub fix: Option<String>,
    /// The profile's reason, when it is exempt.
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Passed,
    Failed,
    /// It failed, and the profile says why that is meant.
    Exempt,
    NotChecked,
}

struct Fault {
    detail: String,
    fix: String,
}

/// A simulation, which says what it saw either way.
type Experiment = fn(&Profile, &Conditions) -> Result<String, String>;

/// `escape` is the escape test of this profile. Without a `scene`, the checks that need one cannot pass.
pub fn judge(
    profile: &Profile,
    conditions: &Conditions,
    escape: &Escape,
    scene: Option<&SceneCues>,
) -> Audit {
    let run = |experiment| Some(try_out(experiment, profile, conditions));
    let checks = Check::ALL.map(|check| {
        let shown = |check_cues: fn(&SceneCues) -> Result<String, Fault>| scene.map(check_cues);
        let parts = match check {
            Check::Poses => vec![shown(cues::poses)],
            Check::Signals => vec![shown(cues::signals)],
            Check::Calming => vec![run(behaviour::calms_down), shown(cues::calming)],
            Check::Freezing => vec![run(behaviour::freezing_works)],
            Check::Search => vec![run(behaviour::search_is_capped), Some(fair_escape(escape))],
            Check::Fill => vec![run(behaviour::fill_varies)],
            Check::Sound => {
                let level = scene.filter(|it| it.has_level || it.noises_drawn_by.is_some());
                vec![
                    Some(step_radii(conditions)),
                    run(behaviour::hears_steps),
                    level.map(cues::sound),
                ]
            }
            Check::Calls => vec![run(behaviour::calls_go_one_step)],
        };
        Finding::of(check, parts, profile.exempt.get(&check))
    });
    Audit { passed: checks.iter().all(|it| it.status != Status::Failed), checks }
}

/// Finds the values to blame by experiment: starting from the `guard` preset, it takes on each of
/// the profile's values with which the experiment still succeeds.
fn try_out(
    experiment: Experiment,
    profile: &Profile,
    conditions: &Conditions,
) -> Result<String, Fault> {
    experiment(profile, conditions).map_err(|detail| {
        let (mut sound, mut blamed) = (Profile::default(), Vec::new());
        for change in changes(&sound, profile) {
            let mut tried = sound.clone();
            change.copy(profile, &mut tried);
            if experiment(&tried, conditions).is_ok() {
                sound = tried;
            } else {
                blamed.push(format!(
                    "{}.{} from {} towards {}",
                    change.section, change.name, change.to, change.from
                ));
            }
        }
        let fix = match blamed.is_empty() {
            true => "Change the project settings in wary/noise, or the mover's speeds.".into(),
            false => format!("Change {}.", blamed.join(", and ")),
        };
        Fault { detail, fix }
    })
}

fn fair_escape(escape: &Escape) -> Result<String, Fault> {
    let fix = match escape {
        _ if escape.is_fair() => return Ok(escape.summary()),
        _ if escape.overall.found == escape.overall.runs => {
            "Lower sensor.close_range, sensor.instant_range or brain.search_radius."
        }
        Escape { too_long: true, .. } => "Lower brain.search_time, or raise awareness.drain_ratio.",
        _ => "Raise brain.search_time.",
    };
    Err(Fault { detail: escape.summary(), fix: fix.into() })
}

fn step_radii(conditions: &Conditions) -> Result<String, Fault> {
    let [crouched, walk, run] = conditions.steps.0;
    let detail =
        format!("Steps carry {crouched} m crouched, {walk} m walking and {run} m running.");
    let fix = "Make each of the project settings wary/noise/crouched_step, walk and run larger than the last.";
    if crouched < walk && walk < run { Ok(detail) } else { Err(Fault { detail, fix: fix.into() }) }
}

impl Finding {
    /// A part that is `None` needs a scene.
    fn of(
        check: Check,
        parts: Vec<Option<Result<String, Fault>>>,
        reason: Option<&String>,
    ) -> Self {
        let status =
            if parts.iter().all(Option::is_some) { Status::Passed } else { Status::NotChecked };
        let unchecked = || {
            Ok("Cues are checked on a guard in a level, in the editor or by StealthLab.audit()."
                .into())
        };
        let details: Result<Vec<_>, _> =
            parts.into_iter().map(|it| it.unwrap_or_else(unchecked)).collect();
        let (status, detail, fix) = match details {
            Ok(details) => (status, details.join(" "), None),
            Err(fault) if reason.is_some() => (Status::Exempt, fault.detail, None),
            Err(fault) => (Status::Failed, fault.detail, Some(fault.fix)),
        };
        let reason = if status == Status::Exempt { reason.cloned() } else { None };
        Self {
            number: check as usize + 1,
            name: check.word(),
            rule: check.rule(),
            status,
            detail,
            fix,
            reason,
        }
    }
}

impl Status {
    fn cell(self) -> Cell {
        match self {
            Self::Passed => Cell::toned("passed", Tone::Good),
            Self::Failed => Cell::toned("FAILED", Tone::Bad),
            Self::Exempt => Cell::toned("exempt", Tone::Warning),
            Self::NotChecked => Cell::toned("not checked", Tone::Faint),
        }
    }
}

impl Audit {
    pub fn count(&self, status: Status) -> usize {
        self.checks.iter().filter(|it| it.status == status).count()
    }

    pub fn report(&self) -> Report {
        let row = |it: &Finding| {
            let reason = it.reason.as_ref().map(|reason| format!("On purpose: {reason}"));
            let advice = it.fix.clone().or(reason).unwrap_or_default();
            let finding = format!("{} {advice}", it.detail);
            vec![
                format!("{} {}", it.number, it.name).into(),
                it.rule.into(),
                it.status.cell(),
                finding.trim_end().into(),
            ]
        };
        let counts = [Status::Failed, Status::Passed, Status::Exempt, Status::NotChecked]
            .into_iter()
            .filter(|status| self.count(*status) > 0)
            .map(|status| format!("{} {}", self.count(status), status.cell().text.to_lowercase()));
        let summary = counts.collect::<Vec<_>>().join(", ") + ".";
        Report(vec![
            Block::Table(Table::new(
                &["Check", "Rule", "Result", "Finding"],
                self.checks.iter().map(row),
            )),
            Block::Paragraph(Cell::toned(
                summary,
                if self.passed { Tone::Good } else { Tone::Bad },
            )),
        ])
    }
}
