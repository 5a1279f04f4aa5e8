//! The `wary-lab` command.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, Parser, Subcommand};
use serde::Serialize;
use wary_core::profile::{LARGEST_PROFILE, Profile};
use wary_core::recording::{EXTENSION, LARGEST_RECORDING, Numbers, Recording};
use wary_core::tuning::Value;
use wary_lab::report::one_line;
use wary_lab::{Conditions, audit, chart, compare, detection, escape, getaway, playtest, table};

const AFTER_HELP: &str =
    "A PROFILE is a RON file or a preset: guard, veteran, civilian, horde, ambusher, screamer, stalker or camera.
Exit codes: 0 done, 1 the audit failed, 2 bad input.";

/// Tells how an enemy will play, and whether it is fair, without running the game.
#[derive(Parser)]
#[command(name = "wary-lab", version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    question: Question,
    /// Print JSON, for scripts
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Question {
    /// How near a target gets before Suspicious and Alert, in eight ways of approaching
    Detection {
        #[command(flatten)]
        subject: Subject,
        /// Also write a chart of the meter against distance
        #[arg(long, value_name = "FILE")]
        svg: Option<PathBuf>,
    },
    /// How long a guard takes to give up on someone who hides, and how often it finds them
    Escape {
        #[command(flatten)]
        subject: Subject,
        #[command(flatten)]
        runs: Runs,
    },
    /// Eight checks of fairness, each with the value to change. Exits 1 if one fails
    Audit {
        #[command(flatten)]
        subject: Subject,
        #[command(flatten)]
        runs: Runs,
    },
    /// The states and the senses' numbers, as Markdown for a design document
    Table(Subject),
    /// What differs between two profiles and what that does, as Markdown for a tuning log
    Compare {
        /// The profile before
        a: PathBuf,
        /// The profile after
        b: PathBuf,
        #[command(flatten)]
        runs: Runs,
    },
    /// Each detection in recordings of play and why, the near misses, and which guard catches most
    Playtest {
        /// Files that a StealthRecorder has saved, or folders of them
        #[arg(required = true)]
        files: Vec<PathBuf>,
        /// Also write a map of where players went and were caught
        #[arg(long, value_name = "FILE")]
        svg: Option<PathBuf>,
    },
    /// What other numbers would have done to a recorded play
    WhatIf {
        /// A file that a StealthRecorder has saved
        file: PathBuf,
        /// A RON file or a preset's name, in place of each guard's own numbers
        #[arg(required_unless_present = "set")]
        profile: Option<PathBuf>,
        /// Change one value, as in sight_range=12, startles=true or search_time=10,20
        #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
        set: Vec<(String, Value)>,
        /// Change only the guard that has this name or path
        #[arg(long, value_name = "NAME")]
        guard: Option<String>,
    },
}

fn setting(text: &str) -> Result<(String, Value)> {
    let (name, value) = text.split_once('=').context("write it as sight_range=12")?;
    let value = value.trim();
    let span = value.trim_matches(['(', ')']).split_once(',');
    let span = span.and_then(|(min, max)| {
        Some(Value::Span(min.trim().parse().ok()?, max.trim().parse().ok()?))
    });
    let parsed =
        span.or(value.parse().ok().map(Value::Flag)).or(value.parse().ok().map(Value::Number));
    Ok((name.trim().into(), parsed.unwrap_or(Value::Text(value.into()))))
}

#[derive(Args)]
struct Subject {
    /// A RON file or a preset's name
    profile: PathBuf,
}

#[derive(Args)]
struct Runs {
    /// How many escapes to run in each of the three layouts
    #[arg(long, default_value_t = Conditions::default().seeds)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(Conditions::MOST_SEEDS)))]
    seeds: u32,
}

impl Runs {
    fn conditions(&self) -> Conditions {
        Conditions { seeds: self.seeds, ..Conditions::default() }
    }
}

fn main() -> ExitCode {
    answer(Arguments::parse()).unwrap_or_else(|error| {
        eprintln!("error: {}", one_line(&format!("{error:#}")));
        ExitCode::from(2)
    })
}

fn answer(Arguments { question, json }: Arguments) -> Result<ExitCode> {
    match question {
        Question::Detection { subject, svg } => {
            let (name, profile) = load(&subject.profile)?;
            let approaches = detection::measure(&profile);
            if let Some(path) = svg {
                write(&path, chart::to_svg(&name, &profile, &approaches))?;
            }
            print(json, &approaches, detection::report(&profile, &approaches).to_text())?;
        }
        Question::Escape { subject, runs } => {
            let (_, profile) = load(&subject.profile)?;
            let escape = escape::measure(&profile, &runs.conditions());
            let getaways = getaway::measure(&profile, &runs.conditions(), escape);
            print(json, &getaways, getaways.report(&profile).to_text())?;
        }
        Question::Audit { subject, runs } => {
            let ((_, profile), conditions) = (load(&subject.profile)?, runs.conditions());
            let escape = escape::measure(&profile, &conditions);
            let audit = audit::judge(&profile, &conditions, &escape, None);
            print(json, &audit, audit.report().to_text())?;
            return Ok(ExitCode::from(u8::from(!audit.passed)));
        }
        Question::Table(subject) => {
            let (name, profile) = load(&subject.profile)?;
            let description = table::describe(&name, &profile, &Conditions::default());
            print(json, &description, description.report().to_markdown())?;
        }
        Question::Compare { a, b, runs } => {
            let (mut first, mut second) = (load(&a)?, load(&b)?);
            if first.0 == second.0 {
                (first.0, second.0) = (a.display().to_string(), b.display().to_string());
            }
            let comparison =
                compare::measure((&first.0, &first.1), (&second.0, &second.1), &runs.conditions());
            print(json, &comparison, comparison.report().to_markdown())?;
        }
        Question::Playtest { files, svg } => {
            let files =
                files.iter().map(|it| recordings_at(it)).collect::<Result<Vec<_>>>()?.concat();
            let recordings = files.iter().map(|it| open(it)).collect::<Result<Vec<_>>>()?;
            let names: Vec<_> = files.iter().map(|it| short_name(it)).collect();
            let named: Vec<_> = names.iter().map(String::as_str).zip(&recordings).collect();
            if let Some(path) = svg {
                write(&path, playtest::to_svg(&named))?;
            }
            let summary = playtest::summarise(&named);
            print(json, &summary, summary.report().to_text())?;
        }
        Question::WhatIf { file, profile, set, guard } => {
            let recording = open(&file)?;
            let profile = profile.map(|it| load(&it)).transpose()?.map(|it| it.1);
            let trial =
                playtest::try_numbers(&recording, &Numbers { profile, values: set, guard })?;
            print(json, &trial, trial.report().to_text())?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// The profile and its name. A file comes before a preset of the same name.
fn load(path: &Path) -> Result<(String, Profile)> {
    let typed = path.to_string_lossy();
    if !typed.contains(['.', '/', '\\']) && !path.is_file() {
        let preset = Profile::preset(&typed)
            .map_err(|unknown| anyhow!("no such file or preset: {unknown}"))?;
        return Ok((typed.trim().to_lowercase(), preset.clone()));
    }
    let bytes = read(path, LARGEST_PROFILE)?;
    let profile = Profile::from_bytes(&bytes).map_err(|error| anyhow!("{typed}, {error}"))?;
    Ok((short_name(path), profile))
}

/// The file itself, or those in a folder.
fn recordings_at(path: &Path) -> Result<Vec<PathBuf>> {
    let Ok(folder) = path.read_dir() else { return Ok(vec![path.into()]) };
    let mut files: Vec<_> =
        folder.flatten().map(|it| it.path()).filter(|it| is_recording(it)).collect();
    ensure!(!files.is_empty(), "{} holds no .{EXTENSION} file", path.display());
    files.sort();
    Ok(files)
}

fn is_recording(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(EXTENSION))
}

fn open(path: &Path) -> Result<Recording> {
    Recording::from_bytes(&read(path, LARGEST_RECORDING)?)
        .with_context(|| path.display().to_string())
}

fn short_name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// At most one byte more than `largest`, which is enough to have it refused.
fn read(path: &Path, largest: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(largest as u64 + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(bytes)
}

fn write(path: &Path, text: String) -> Result<()> {
    ensure!(
        !is_recording(path),
        "--svg would write over {}: give it a name such as map.svg",
        path.display()
    );
    fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}

fn print(json: bool, data: &impl Serialize, text: String) -> Result<()> {
    let output = if json { serde_json::to_string_pretty(data)? + "\n" } else { text };
    match io::stdout().write_all(output.as_bytes()) {
        // Whoever reads it, such as `head`, has had enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot print the answer"),
    }
}
