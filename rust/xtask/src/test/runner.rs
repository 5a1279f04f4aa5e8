//! Proves that tests in Godot can fail. The judging reads the engine's wording, which may change.

use std::fs;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::Session;
use super::verdict::Verdict;
use crate::process;

const TIMEOUT: Duration = Duration::from_secs(120);

/// Faults that belong to no single test, or whose wording matters.
const MUST_REPORT: [&str; 4] = [
    "broken_test.gd does not load",
    "ObjectDB instance",
    "RID allocations",
    "res://must_fail/faults_test.gd",
];

pub fn check(session: &mut Session) -> Result<()> {
    let godot = session.godot()?;
    let stage = session.stage(&session.workspace.test_project(), "")?;
    // Kept out of the repository, where it would fail the linter.
    fs::write(stage.path().join("must_fail/broken_test.gd"), "func (\n")?;
    let mut command = godot.script(stage.path(), "res://runner.gd");
    command.args(["--", "--folder=res://must_fail"]);
    let verdict = Verdict::of(&process::capture(command, TIMEOUT, |_| {})?);

    let passed: Vec<_> = verdict.passed().collect();
    ensure!(passed.is_empty(), "these faulty tests passed: {}", passed.join(", "));
    for text in MUST_REPORT {
        ensure!(verdict.faults().any(|fault| fault.contains(text)), "nothing reported {text:?}");
    }
    println!("Every faulty test failed");
    Ok(())
}
