//! `cargo xtask test`: a list of steps, all of which must pass.

mod api;
mod browser;
mod coop;
mod editor;
mod elsewhere;
mod engine;
mod export;
mod gdtoolkit;
mod install;
mod navigation;
mod outside;
mod physics;
mod runner;
mod rust;
mod session;
mod types;
mod verdict;

use std::time::Instant;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser};

pub use self::engine::share_test_case;
use self::session::Session;
use crate::addon::Profile;
use crate::workspace::Workspace;

struct Step {
    name: &'static str,
    about: &'static str,
    run: fn(&mut Session) -> Result<()>,
}

const STEPS: &[Step] = &[
    Step { name: "rustfmt", about: "Rust is formatted", run: rust::format },
    Step { name: "clippy", about: "Rust has no warnings", run: rust::lint },
    Step { name: "gdlint", about: "GDScript follows the style guide", run: gdtoolkit::lint },
    Step { name: "gdformat", about: "GDScript is formatted", run: gdtoolkit::format },
    Step { name: "rust", about: "Rust tests", run: rust::test },
    Step { name: "types", about: "GDScript is fully and correctly typed", run: types::check },
    Step { name: "api", about: "the API and its reference are as recorded", run: api::run },
    Step { name: "runner", about: "faulty tests in Godot do fail", run: runner::check },
    Step { name: "engine", about: "tests/cases, on both physics engines", run: engine::cases },
    Step { name: "physics", about: "lifetime tests, threaded and interpolated", run: physics::run },
    Step {
        name: "navigation",
        about: "tests with a mesh, built asynchronously",
        run: navigation::run,
    },
    Step { name: "export", about: "tests/cases, in an exported release", run: export::run },
    Step {
        name: "demo",
        about: "godot_project/tests, on both physics engines",
        run: engine::playthroughs,
    },
    Step { name: "coop", about: "a server and two clients agree", run: coop::check },
    Step { name: "editor", about: "tests/editor, in the real editor", run: editor::run },
    Step {
        name: "install",
        about: "the zip works in a new project and its exports",
        run: install::run,
    },
    Step { name: "crates", about: "wary-lab and wary-core install from git", run: outside::run },
];

/// These run only when they are named, since they install and build for many minutes.
const SLOW_STEPS: &[Step] = &[
    Step {
        name: "windows",
        about: "the demo plays under Wine (only if named)",
        run: elsewhere::windows,
    },
    Step {
        name: "web",
        about: "the demo plays in Chromium (only if named)",
        run: |session| elsewhere::web(session, false),
    },
    Step {
        name: "web-threads",
        about: "the same with threads (only if named)",
        run: |session| elsewhere::web(session, true),
    },
];

#[derive(clap::Args)]
pub struct Selection {
    /// Run only these steps, separated by commas
    #[arg(long, value_name = "STEP", value_delimiter = ',', value_parser = step_names())]
    only: Vec<String>,
    /// Of the tests in Godot, run those whose `file::test_name` contains this, and show their output
    filter: Option<String>,
}

fn step_names() -> PossibleValuesParser {
    PossibleValuesParser::new(
        STEPS.iter().chain(SLOW_STEPS).map(|s| PossibleValue::new(s.name).help(s.about)),
    )
}

/// Runs a `folder` of tests that are too long for every run. An empty filter shows their output.
pub fn play_long(workspace: &Workspace, folder: &str) -> Result<()> {
    let (mut session, frames) = (Session::new(workspace, Some("")), "--frames=5000000".to_string());
    session.profile = Profile::Release;
    engine::run_with(&mut session, &workspace.test_project(), folder, "", &[frames]).map(drop)
}

pub fn photograph_light(workspace: &Workspace) -> Result<()> {
    let mut session = Session::new(workspace, Some("rendered_light"));
    engine::run_in_windows(&mut session, &workspace.test_project(), "cases")
}

pub fn run(workspace: &Workspace, selection: &Selection) -> Result<()> {
    let only = &selection.only;
    let mut session = Session::new(workspace, selection.filter.as_deref());
    let (mut summary, mut failed) = (String::new(), Vec::new());
    let is_named = |step: &&Step| only.iter().any(|name| name == step.name);
    let quick = STEPS.iter().filter(|step| only.is_empty() || is_named(step));
    for step in quick.chain(SLOW_STEPS.iter().filter(is_named)) {
        println!("\n== {}: {}", step.name, step.about);
        let start = Instant::now();
        let result = (step.run)(&mut session);
        if let Err(error) = &result {
            println!("{error:#}");
            failed.push(step.name);
        }
        let outcome = if result.is_ok() { "ok" } else { "FAILED" };
        summary +=
            &format!("\n{:<10} {outcome:<6} {:6.1} s", step.name, start.elapsed().as_secs_f32());
    }
    println!("{summary}");
    let tally = session.tally;
    if tally.passed + tally.failed > 0 {
        println!("{tally}");
    }
    ensure!(failed.is_empty(), "these steps failed: {}", failed.join(", "));
    if let Some(filter) = session.filter {
        ensure!(tally.passed > 0, "no test in Godot matches {filter:?}");
    }
    Ok(())
}
