//! Runs tests written in GDScript, on each physics engine at once.

use std::path::Path;
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::Session;
use super::verdict::{BEGIN, Tally, Verdict};
use crate::progress::Progress;
use crate::workspace::Workspace;
use crate::{files, process};

const TIMEOUT: Duration = Duration::from_secs(900);
const PHYSICS_ENGINES: [&str; 2] = ["Jolt Physics", "GodotPhysics3D"];
const RUNNER: &str = "runner.gd";
const TEST_CASE: &str = "support/test_case.gd";

/// With asynchronous navigation, a mesh takes thousands of unthrottled ticks to appear.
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
    if !has_playthroughs(session.workspace)? {
        println!("godot_project/tests has no tests");
        return Ok(());
    }
    run(session, &session.workspace.demo_project(), "tests")
}

/// Gives the demo the base class of its tests, without which the editor reports them as broken.
pub fn share_test_case(workspace: &Workspace) -> Result<()> {
    if has_playthroughs(workspace)? {
        let original = workspace.test_project().join(TEST_CASE);
        files::install(&original, &workspace.demo_project().join(TEST_CASE))?;
    }
    Ok(())
}

fn has_playthroughs(workspace: &Workspace) -> Result<bool> {
    let files = files::list(&workspace.demo_project().join("tests"))?;
    Ok(files.iter().any(|file| file.to_string_lossy().ends_with("_test.gd")))
}

fn run(session: &mut Session, project: &Path, folder: &str) -> Result<()> {
    let (godot, filter) = (session.godot()?, session.filter);
    let mut runs = Vec::new();
    for physics in PHYSICS_ENGINES {
        let settings = format!("{SETTINGS}[physics]\n3d/physics_engine=\"{physics}\"\n");
        let stage = session.stage(project, &settings)?;
        files::install(&session.workspace.test_project().join(RUNNER), &stage.path().join(RUNNER))?;
        let mut command = godot.script(stage.path(), &format!("res://{RUNNER}"));
        command.args(["--", &format!("--folder=res://{folder}"), &format!("--physics={physics}")]);
        command.arg(format!("--filter={}", filter.unwrap_or_default()));
        runs.push((stage, command));
    }

    let (_stages, commands): (Vec<_>, Vec<_>) = runs.into_iter().unzip();
    let progress = Progress::start(&format!("Running on {}", PHYSICS_ENGINES.join(" and ")));
    let show = |line: &str| line.strip_prefix(BEGIN).into_iter().for_each(|t| progress.status(t));
    let transcripts: Vec<_> = thread::scope(|scope| {
        let start = |command| scope.spawn(|| process::capture(command, TIMEOUT, show));
        let threads: Vec<_> = commands.into_iter().map(start).collect();
        threads.into_iter().map(|thread| thread.join().expect("capture does not panic")).collect()
    });
    drop(progress);

    let mut total = Tally::default();
    for (physics, transcript) in PHYSICS_ENGINES.iter().zip(transcripts) {
        let verdict = Verdict::of(&transcript?);
        verdict.print(physics, filter.is_some());
        total += verdict.tally();
    }
    session.tally += total;
    ensure!(total.failed == 0, "{total}");
    // A filter may be meant for another step's tests, so it is judged after the last step.
    ensure!(total.passed > 0 || filter.is_some(), "{folder}/ has no tests");
    Ok(())
}
