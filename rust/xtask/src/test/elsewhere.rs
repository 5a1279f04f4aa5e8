//! Plays the demo's exports for other platforms: Windows under Wine, and the web in Chromium.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use tempfile::TempDir;

use super::{Session, browser, install};
use crate::godot::destination::Destination;
use crate::godot::export::{PAGE, Preset};
use crate::godot::{self, Godot};
use crate::package::cross;
use crate::process::{self, Transcript};
use crate::workspace::{self, Workspace};
use crate::{files, tools};

const TIMEOUT: Duration = Duration::from_secs(900);
const FIXTURES: &str = "rust/xtask/fixtures/elsewhere";
/// What `playthrough.gd` prints, in order, when all is well.
const EXPECTED: [&str; 3] =
    ["loaded in the background", "went through all four states", "searching again after a load"];
/// Not every template has Jolt, and the driver that makes no sound plays no samples.
const SETTINGS: &str = r#"
[application]
run/main_scene="res://playthrough.tscn"
run/flush_stdout_on_print=true
[audio]
general/default_playback_type.web=0
[physics]
3d/physics_engine="GodotPhysics3D"
"#;

pub fn windows(session: &mut Session) -> Result<()> {
    let (godot, workspace) = (Godot::find()?, session.workspace);
    let mut wine = Command::new(tools::from_system("wine")?);
    let (project, folder) = (demo(&godot, workspace, "windows.x86_64")?, workspace.scratch()?);
    let game = godot.export(project.path(), Preset::Game, Destination::Windows, folder.path())?;

    let mut zig = Command::new(cross::zig_folder()?.join("python-zig"));
    zig.args(["cc", "-target", "x86_64-windows-gnu", "-shared", "-ladvapi32", "-o"]);
    zig.arg(folder.path().join("bcryptprimitives.dll"));
    process::run(zig.arg(workspace.root.join(FIXTURES).join("bcryptprimitives.c")))?;

    wine.env("WINEPREFIX", workspace::user_cache()?.join("wary").join("wine"));
    // Wine would otherwise offer to download .NET and a browser.
    wine.env("WINEDEBUG", "-all").env("WINEDLLOVERRIDES", "mscoree,mshtml=");
    judge("Windows", &process::capture(game.headless_under(wine), TIMEOUT, |_| {})?)
}

pub fn web(session: &mut Session, threads: bool) -> Result<()> {
    let (godot, workspace) = (Godot::find()?, session.workspace);
    let chromium = tools::from_system("chromium")?;
    let platform = if threads { "web.threads.wasm32" } else { "web.nothreads.wasm32" };
    let (project, folder) = (demo(&godot, workspace, platform)?, workspace.scratch()?);
    godot.export(project.path(), Preset::Game, Destination::Web { threads }, folder.path())?;
    judge("the web", &browser::play(&chromium, folder.path(), TIMEOUT)?)
}

/// A copy of the demo that plays itself, with the addon as users get it.
fn demo(godot: &Godot, workspace: &Workspace, platform: &str) -> Result<TempDir> {
    let copy = workspace.scratch()?;
    let (demo, project) = (workspace.demo_project(), copy.path());
    let fixtures = workspace.root.join(FIXTURES);
    let take = |folder: &Path, name: &str| fs::copy(folder.join(name), project.join(name));
    for name in ["playthrough.gd", "playthrough.tscn", PAGE] {
        take(&fixtures, name)?;
    }
    take(&demo, "project.godot")?;
    files::append(&project.join("project.godot"), SETTINGS)?;
    files::mirror(&demo.join("demo"), &project.join("demo"))?;
    install::unzip_addon(workspace, &[platform], project)?;
    godot.import(project)?;
    Ok(copy)
}

fn judge(name: &str, transcript: &Transcript) -> Result<()> {
    godot::ensure_clean(name, transcript)?;
    install::ensure_said(name, transcript, &EXPECTED)?;
    println!("On {name}, the guards went through all four states, and a save loaded");
    Ok(())
}
