//! The checks that cargo runs.

use std::fs;

use anyhow::{Result, ensure};

use super::Session;
use crate::process;

pub fn format(session: &mut Session) -> Result<()> {
    process::run(session.workspace.cargo().args(["fmt", "--all", "--check"]))
}

pub fn lint(session: &mut Session) -> Result<()> {
    for_each_crate(session, "clippy", &["--all-targets", "--", "-D", "warnings"])?;
    let without_editor = "clippy --package wary-godot --no-default-features -- -D warnings";
    process::run(session.workspace.cargo().args(without_editor.split(' ')))
}

pub fn test(session: &mut Session) -> Result<()> {
    for_each_crate(session, "test", &["--no-fail-fast", "--", "--quiet"])
}

/// `--workspace` would merge the crates' features, and so compile Godot's bindings a second time.
fn for_each_crate(session: &Session, command: &str, arguments: &[&str]) -> Result<()> {
    let crates = fs::read_dir(session.workspace.root.join("rust"))?;
    let mut folders: Vec<_> = crates.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    folders.sort();
    let mut failed = Vec::new();
    for folder in folders.iter().filter(|folder| folder.join("Cargo.toml").is_file()) {
        let mut cargo = session.workspace.cargo();
        if !cargo.current_dir(folder).arg(command).args(arguments).status()?.success() {
            failed.push(folder.display().to_string());
        }
    }
    ensure!(failed.is_empty(), "cargo {command} failed in {}", failed.join(" and "));
    Ok(())
}
