//! Runs tests written in GDScript, on each physics engine at once.

use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::Session;
use super::verdict::{BEGIN, Tally, Verdict};
use crate::progress::Progress;
use crate::workspace::Workspace;
use crate::{files, godot, process};

const TIMEOUT: Duration = Duration::from_secs(3600);
pub const PHYSICS_ENGINES: [&str; 2] = ["Jolt Physics", "GodotPhysics3D"];
const RUNNER: &str = "runner.gd";
const TEST_CASE: &str = "support/test_case.gd";

/// Synchronous navigation lets the tests run flat out. The `navigation` step tries the default.
const SETTINGS: &str = "[debug]
gdscript/warnings/untyped_declaration=0
[navigation]
world/map_use_async_iterations=false
world/region_use_async_iterations=false
";

pub fn cases(session: &mut Session) -> Result<()> {
    run(session, &session.workspace.test_project(), "cases")
}

pub fn playthroughs(session: &mut Session) -> Result<()> {
    run(session, &session.workspace.demo_project(), "tests")
}

/// Gives the demo the base class of its tests, without which the editor reports them as broken.
pub fn share_test_case(workspace: &Workspace) -> Result<()> {
    let original = workspace.test_project().join(TEST_CASE);
    files::install(&original, &workspace.demo_project().join(TEST_CASE))
}

fn run(session: &mut Session, project: &Path, folder: &str) -> Result<()> {
    let filter = session.filter;
    let total = run_with(session, project, folder, "", &[])?;
    // A filter may be meant for another step's tests, so it is judged after the last step.
    ensure!(total.passed > 0 || filter.is_some(), "{folder}/ has no tests");
    Ok(())
}

/// `setting` is a further line for the project's physics settings, and `options` are the
/// runner's.
pub fn run_with(
    session: &mut Session,
    project: &Path,
    folder: &str,
    setting: &str,
    options: &[String],
) -> Result<Tally> {
    let godot = session.godot()?;
    run_on(session, project, folder, setting, options, |stage| godot.headless(stage))
}

/// Tests that look at what is drawn need this.
pub fn run_in_windows(session: &mut Session, project: &Path, folder: &str) -> Result<()> {
    let godot = session.godot()?;
    let windowed = |stage: &Path| {
        let mut command = godot.windowed(stage);
        command.args(["--audio-driver", "Dummy", "--resolution", "64x64"]);
        // Two that start at once would otherwise race to make one shader cache.
        godot::keep_settings_in(&mut command, &stage.join(".home"));
        command
    };
    run_on(session, project, folder, "", &[], windowed).map(drop)
}

fn run_on(
    session: &mut Session,
    project: &Path,
    folder: &str,
    setting: &str,
    options: &[String],
    godot: impl Fn(&Path) -> Command,
) -> Result<Tally> {
    let (mut stages, mut commands) = (Vec::new(), Vec::new());
    for physics in PHYSICS_ENGINES {
        let stage = session.stage(project, &format!("{}{setting}\n", settings(physics)))?;
        files::install(&session.workspace.test_project().join(RUNNER), &stage.path().join(RUNNER))?;
        let mut command = godot(stage.path());
        command.args(["--fixed-fps", "60", "-s", &format!("res://{RUNNER}")]);
        command.args(["--", &format!("--folder=res://{folder}")]).args(options);
        stages.push(stage);
        commands.push(command);
    }
    judge(session, commands)
}

pub fn settings(physics: &str) -> String {
    format!("{SETTINGS}[physics]\n3d/physics_engine=\"{physics}\"\n")
}

/// Runs one command for each physics engine, all at once. Each ends with the runner's arguments.
pub fn judge(session: &mut Session, mut commands: Vec<Command>) -> Result<Tally> {
    for (physics, command) in PHYSICS_ENGINES.iter().zip(&mut commands) {
        command.arg(format!("--physics={physics}"));
        command.arg(format!("--filter={}", session.filter.unwrap_or_default()));
    }
    let progress = Progress::start(&format!("Running on {}", PHYSICS_ENGINES.join(" and ")));
    let show = |line: &str| show_test(&progress, line);
    let transcripts: Vec<_> = thread::scope(|scope| {
        let start = |command| scope.spawn(|| process::capture(command, TIMEOUT, show));
        let threads: Vec<_> = commands.into_iter().map(start).collect();
        threads.into_iter().map(|thread| thread.join().expect("capture does not panic")).collect()
    });
    drop(progress);

    let mut total = Tally::default();
    for (physics, transcript) in PHYSICS_ENGINES.iter().zip(transcripts) {
        let verdict = Verdict::of(&transcript?);
        verdict.print(physics, session.filter.is_some());
        total += verdict.tally();
    }
    session.tally += total;
    ensure!(total.failed == 0, "{total}");
    Ok(total)
}

/// Shows the name of the test that a line of output begins.
pub fn show_test(progress: &Progress, line: &str) {
    if let Some(test) = line.strip_prefix(BEGIN) {
        progress.status(test);
    }
}
