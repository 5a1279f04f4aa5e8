//! Does what a user does: unzips the package into a new project, plays it and exports it.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::Session;
use crate::addon::Profile;
use crate::godot::destination::Destination;
use crate::godot::export::Preset;
use crate::godot::{self, Godot};
use crate::manifest::{EDITOR, MANIFEST, Manifest};
use crate::process::Transcript;
use crate::workspace::Workspace;
use crate::{addon, files, package, process};

const TIMEOUT: Duration = Duration::from_secs(120);
/// What `fixtures/game/game.gd` prints, in order, when all is well.
const EXPECTED: [&str; 3] = ["sight range 21.0", "bounced light 0.226", "alert"];

pub fn run(session: &mut Session) -> Result<()> {
    let (godot, workspace) = (Godot::find()?, session.workspace);
    let outside = tempfile::Builder::new().prefix("wary install é ").tempdir()?;
    let project = outside.path().join("project");
    lay_out_game(workspace, &project)?;
    unzip_addon(workspace, &[], &project)?;
    check_contents(&project.join("addons/wary"))?;

    godot.import(&project)?;
    let mut command = godot.headless(&project);
    command.args(["--fixed-fps", "60"]);
    play("the project", command, "editor")?;
    for (name, preset, feature) in [
        ("the release", Preset::Game, "template_release"),
        ("the dedicated server", Preset::DedicatedServer, "dedicated_server"),
    ] {
        let folder = tempfile::tempdir()?;
        play(
            name,
            godot.export(&project, preset, Destination::ThisMachine, folder.path())?.headless(),
            feature,
        )?;
    }
    Ok(())
}

/// Takes the zip that `$WARY_ZIP` names, or else makes one for this machine and those `platforms`.
pub fn unzip_addon(workspace: &Workspace, platforms: &[&str], project: &Path) -> Result<()> {
    let scratch = workspace.scratch()?;
    let zip = match process::variable("WARY_ZIP") {
        Some(chosen) => chosen.into(),
        None => {
            // A second optimised build would add minutes to every run.
            let editor = format!("{}{EDITOR}", Manifest::read(workspace)?.host()?);
            let options = package::Options {
                platform: platforms.iter().map(|it| it.to_string()).collect(),
                library: vec![(editor, addon::compile(workspace, Profile::Debug)?)],
                ..Default::default()
            };
            let zip = scratch.path().join("wary.zip");
            package::write(workspace, &options, &zip)?;
            zip
        }
    };
    Ok(zip::ZipArchive::new(File::open(zip)?)?.extract(project)?)
}

fn lay_out_game(workspace: &Workspace, project: &Path) -> Result<()> {
    files::mirror(&workspace.root.join("rust/xtask/fixtures/game"), project)?;
    // The bake names its texture by this path.
    let baked = "fixtures/baked";
    files::mirror(&workspace.test_project().join(baked), &project.join(baked))
}

fn check_contents(addon: &Path) -> Result<()> {
    let read = |name| fs::read_to_string(addon.join(name)).unwrap_or_default();
    for (name, text) in [
        ("README.md", "PerceptionSensor"),
        ("LICENSE", "MIT License"),
        ("THIRD_PARTY_NOTICES.txt", "godot-core v"),
        ("THIRD_PARTY_NOTICES.txt", "Mozilla Public License Version 2.0"),
        ("wary.gdextension.uid", "uid://"),
    ] {
        ensure!(read(name).contains(text), "the zip's {name} lacks {text:?}");
    }
    let manifest = read(MANIFEST);
    for path in manifest.split('"').skip(1).step_by(2).filter(|value| value.contains('/')) {
        let file = addon.join(path.trim_start_matches("res://addons/wary/"));
        ensure!(file.is_file(), "the manifest names {path}, which is not in the zip");
    }
    Ok(())
}

/// `feature` is the tag that shows which kind of build is running.
fn play(name: &str, mut command: Command, feature: &str) -> Result<()> {
    command.args(["--", feature]);
    let transcript = process::capture(command, TIMEOUT, |_| {})?;
    godot::ensure_clean(name, &transcript)?;
    ensure_said(name, &transcript, &EXPECTED)?;
    println!("A guard became Alert in {name}");
    Ok(())
}

pub fn ensure_said(name: &str, transcript: &Transcript, expected: &[&str]) -> Result<()> {
    let said: Vec<_> = transcript.lines.iter().filter_map(|it| it.strip_prefix("game: ")).collect();
    ensure!(said == expected, "{name} should say {expected:?}, but said:\n{}", transcript.tail());
    Ok(())
}
