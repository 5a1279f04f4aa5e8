//! Runs the tests that use a navigation mesh again with Godot's default, asynchronous navigation.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};

use super::{Session, engine};
use crate::{files, process};

/// The runner waits for the one worker in each tick, which makes a run repeatable.
const SETTINGS: &str = "[threading]
worker_pool/max_threads=1
[navigation]
world/map_use_async_iterations=true
world/region_use_async_iterations=true";
/// A test script that uses a mesh holds one of these.
const MARKS: [&str; 3] = ["add_navigation(", "add_ground(", "saved_games.gd"];

pub fn run(session: &mut Session) -> Result<()> {
    let (project, mut patterns) = (session.workspace.test_project(), Vec::new());
    for file in files::list(&project.join("cases"))? {
        let text = fs::read_to_string(project.join("cases").join(&file))?;
        if MARKS.iter().any(|mark| text.contains(mark)) {
            patterns.push(format!("{}::*", file.with_extension("").display()));
        }
    }
    // On a busy Linux, a worker that is woken may otherwise finish before the tick that woke it does.
    if cfg!(target_os = "linux") {
        let id = std::process::id().to_string();
        process::run(Command::new("chrt").args(["--batch", "--pid", "0", &id]))
            .unwrap_or_else(|error| eprintln!("The run may not be repeatable: {error}"));
    }
    let only = format!("--only={}", patterns.join(","));
    let tally = engine::run_with(session, &project, "cases", SETTINGS, &[only])?;
    ensure!(tally.passed > 0 || session.filter.is_some(), "no test uses a navigation mesh");
    Ok(())
}
