//! Runs the tests of `tests/editor` inside the real editor, on a copy of the demo.

use std::fs;
use std::path::{self, Path};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::Session;
use super::verdict::Verdict;
use crate::godot::{self, Godot};
use crate::progress::Progress;
use crate::{files, process};

const TIMEOUT: Duration = Duration::from_secs(400);
/// Names a folder for pictures. With it, the editor opens a window, and so needs a display.
const SCREENSHOTS: &str = "WARY_SCREENSHOTS";
/// Every virtual display gets this warning.
const NO_VSYNC: &str = "Could not set V-Sync mode";

/// Added to `project.godot`, since the editor ignores `override.cfg`. With no main scene, the
/// editor starts empty.
const SETTINGS: &str = r#"
[application]
run/main_scene=""
[debug]
gdscript/warnings/untyped_declaration=0
[editor]
run/main_run_args="--headless"
[editor_plugins]
enabled=PackedStringArray("res://editor/support/plugin.cfg")
"#;

pub fn run(session: &mut Session) -> Result<()> {
    let (godot, filter) = (session.godot()?, session.filter);
    let stage = session.stage(&session.workspace.demo_project(), "")?;
    let project = stage.path();
    add_tests(&session.workspace.test_project(), project)?;

    let home = session.workspace.scratch()?;
    let mut command = editor(&godot, project)?;
    godot::keep_settings_in(&mut command, home.path());
    command.args(["--folder=res://editor", &format!("--filter={}", filter.unwrap_or_default())]);

    let progress = Progress::start("Running in the editor");
    let show = |line: &str| super::engine::show_test(&progress, line);
    let mut transcript = process::capture(command, TIMEOUT, show)?;
    transcript.lines.retain(|line| !line.contains(NO_VSYNC));
    let verdict = Verdict::of(&transcript);
    drop(progress);

    verdict.print("editor", filter.is_some());
    let tally = verdict.tally();
    session.tally += tally;
    ensure!(tally.failed == 0, "{tally}");
    ensure!(tally.passed > 0 || filter.is_some(), "tests/editor has no tests");
    Ok(())
}

fn add_tests(tests: &Path, project: &Path) -> Result<()> {
    files::install(&tests.join("runner.gd"), &project.join("runner.gd"))?;
    for folder in ["support", "editor", "fixtures/recordings"] {
        files::mirror(&tests.join(folder), &project.join(folder))?;
    }
    // Whatever was open when someone last edited the demo would be opened again.
    fs::remove_file(project.join(".godot/editor/editor_layout.cfg")).ok();
    files::append(&project.join("project.godot"), SETTINGS)
}

/// The command, up to and including the first of the runner's own arguments.
fn editor(godot: &Godot, project: &Path) -> Result<Command> {
    let start = ["--editor", "--language", "en", "--"];
    let Some(folder) = process::variable(SCREENSHOTS) else {
        let mut command = godot.headless(project);
        command.args(start);
        return Ok(command);
    };
    fs::create_dir_all(&folder)?;
    let mut command = godot.windowed(project);
    command.env(SCREENSHOTS, path::absolute(folder)?);
    command.args(["--audio-driver", "Dummy", "--rendering-method", "gl_compatibility"]);
    command.arg("--single-window").args(start);
    Ok(command)
}
