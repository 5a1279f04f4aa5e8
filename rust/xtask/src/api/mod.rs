//! The record of the public API, and the reference page. Both come from the running engine.

mod help;
mod reference;
mod snapshot;

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use self::help::Help;
use crate::addon::{self, Profile};
use crate::godot::{self, Godot};
use crate::process;
use crate::workspace::Workspace;

const SNAPSHOT: &str = "tests/api/snapshot.txt";
const REFERENCE: &str = "docs/reference.md";
const TIMEOUT: Duration = Duration::from_secs(120);

/// What `tests/api/describe.gd` writes.
#[derive(Deserialize)]
struct Api {
    classes: Vec<Class>,
    settings: Vec<Member>,
    scenes: Vec<String>,
}

#[derive(Clone, Deserialize)]
struct Class {
    name: String,
    base: String,
    is_singleton: bool,
    members: Vec<Member>,
}

#[derive(Clone, Deserialize)]
struct Member {
    kind: String,
    name: String,
    /// As GDScript would declare it, with any defaults.
    signature: String,
    #[serde(default)]
    unit: String,
}

/// Records what is new. Writes nothing if anything was removed or changed.
pub fn refresh(workspace: &Workspace) -> Result<()> {
    let (godot, project) = (Godot::find()?, workspace.test_project());
    addon::build(workspace, Profile::Debug)?;
    godot.import(&project)?;
    let (api, help) = describe(workspace, &godot, &project)?;
    let (current, page) = (snapshot::of(&api), reference::page(&api, &help)?);
    let added = snapshot::additions(&read(workspace, SNAPSHOT)?, &current)?;
    fs::write(workspace.root.join(SNAPSHOT), current)?;
    fs::write(workspace.root.join(REFERENCE), page)?;
    let fill = godot.script(&project, "res://api/fill_fixture.gd");
    godot::ensure_clean("fill_fixture.gd", &process::capture(fill, TIMEOUT, |_| {})?)?;
    println!("Recorded {} additions in {SNAPSHOT}, and wrote {REFERENCE}", added.len());
    Ok(())
}

/// `project` is an imported copy of the tests.
pub fn check(workspace: &Workspace, godot: &Godot, project: &Path) -> Result<()> {
    let (api, help) = describe(workspace, godot, project)?;
    let added = snapshot::additions(&read(workspace, SNAPSHOT)?, &snapshot::of(&api))?;
    ensure!(
        added.is_empty(),
        "these are new. If they are to stay for ever, run `cargo xtask api`:\n{}",
        added.join("\n")
    );
    let is_fresh = read(workspace, REFERENCE)? == reference::page(&api, &help)?;
    ensure!(is_fresh, "{REFERENCE} differs from the F1 help: run `cargo xtask api`");
    println!("{} classes are as recorded", api.classes.len());
    Ok(())
}

fn read(workspace: &Workspace, file: &str) -> Result<String> {
    fs::read_to_string(workspace.root.join(file)).with_context(|| format!("cannot read {file}"))
}

fn describe(workspace: &Workspace, godot: &Godot, project: &Path) -> Result<(Api, Help)> {
    let folder = workspace.scratch()?;
    let (json, xml) = (folder.path().join("api.json"), folder.path().join("help.xml"));
    let mut command = godot.script(project, "res://api/describe.gd");
    command.env("WARY_HELP_FILE", &xml).arg("--").arg(&json);
    godot::ensure_clean("describe.gd", &process::capture(command, TIMEOUT, |_| {})?)?;
    let api = serde_json::from_str(&fs::read_to_string(json)?)?;
    Ok((api, Help::parse(&fs::read_to_string(xml)?)?))
}
