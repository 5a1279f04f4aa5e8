//! Plays the demo, or opens it in the editor.

use std::time::Duration;

use anyhow::{Result, ensure};

use crate::addon::{self, Profile};
use crate::godot::{self, Godot};
use crate::process;
use crate::workspace::Workspace;

const MUSEUM: &str = "res://demo/museum/museum.tscn";
const SCRIPTED_RUN: &str = "res://demo/scripted_run.gd";
const SCRIPTED_RUN_TIMEOUT: Duration = Duration::from_secs(300);

pub fn play(workspace: &Workspace, headless: bool) -> Result<()> {
    let (godot, project) = (prepare(workspace)?, workspace.demo_project());
    if !headless && has_display() {
        return process::run(&mut godot.windowed(&project));
    }
    if !headless {
        eprintln!("There is no display, so this is a scripted run.");
    }
    let command = godot.script(&project, SCRIPTED_RUN);
    let transcript = process::capture(command, SCRIPTED_RUN_TIMEOUT, |line| println!("{line}"))?;
    godot::ensure_clean("the scripted run", &transcript)
}

pub fn play_2d(workspace: &Workspace) -> Result<()> {
    ensure!(
        has_display(),
        "the 2D demo needs a display, but DISPLAY and WAYLAND_DISPLAY are unset"
    );
    process::run(prepare(workspace)?.windowed(&workspace.demo_project()).arg(MUSEUM))
}

pub fn edit(workspace: &Workspace) -> Result<()> {
    ensure!(has_display(), "the editor needs a display, but DISPLAY and WAYLAND_DISPLAY are unset");
    let godot = Godot::find()?;
    addon::build(workspace, Profile::Release)?;
    // The editor imports for itself, and must open a broken project so that it can be mended.
    process::run(godot.windowed(&workspace.demo_project()).arg("--editor"))
}

fn prepare(workspace: &Workspace) -> Result<Godot> {
    // Godot comes first, so that its absence is known before a build of several minutes.
    let godot = Godot::find()?;
    addon::build(workspace, Profile::Release)?;
    godot.import(&workspace.demo_project())?;
    Ok(godot)
}

fn has_display() -> bool {
    let is_set = |name| process::variable(name).is_some();
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}
