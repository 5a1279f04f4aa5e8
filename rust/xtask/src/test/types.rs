//! Has Godot compile the demo's and the addon's scripts with untyped declarations as errors.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::Session;
use crate::godot::{self, log};
use crate::{files, process};

const TIMEOUT: Duration = Duration::from_secs(120);

/// Addons are exempt by default: through `exclude_addons` until Godot 4.5, then `directory_rules`.
const STRICT: &str = "[debug]
gdscript/warnings/enable=true
gdscript/warnings/untyped_declaration=2
gdscript/warnings/exclude_addons=false
gdscript/warnings/directory_rules={}
";

const CANARY: &str = "addons/wary/untyped_canary.gd";

pub fn check(session: &mut Session) -> Result<()> {
    let godot = session.godot()?;
    // The demo holds a copy of the addon, so one project covers both.
    let stage = session.stage(&session.workspace.demo_project(), STRICT)?;
    let project = stage.path();
    let scripts: Vec<_> = files::list(project)?.into_iter().filter(|f| needs_types(f)).collect();
    fs::write(project.join("load_scripts.gd"), include_str!("../../scripts/load_scripts.gd"))?;
    let load = |scripts: &[&Path]| {
        let mut command = godot.script(project, "res://load_scripts.gd");
        command.arg("--").args(scripts);
        process::capture(command, TIMEOUT, |_| {})
    };

    let transcript = load(&scripts.iter().map(AsRef::as_ref).collect::<Vec<_>>())?;
    godot::ensure_clean("the type check", &transcript)?;

    // Godot ignores settings that it does not know, so a renamed one would pass every script.
    fs::write(project.join(CANARY), "extends Node\n\nvar untyped = 1\n")?;
    let problems = log::problems(&load(&[Path::new(CANARY)])?.lines);
    ensure!(
        problems.iter().any(|problem| problem.message.contains("\"untyped\"")),
        "this Godot accepted an untyped variable: update the settings in {}",
        file!()
    );
    println!("{} scripts are typed", scripts.len());
    Ok(())
}

fn needs_types(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "gd") && !file.starts_with("tests")
}
