//! Lints GDScript and checks its format.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow};

use super::Session;
use crate::workspace::Workspace;
use crate::{process, tools};

/// Pinned because versions format differently.
const VERSION: &str = "4.5.0";

pub fn lint(session: &mut Session) -> Result<()> {
    run(session.workspace, &mut Command::new(find("gdlint")?))
}

pub fn format(session: &mut Session) -> Result<()> {
    let gdformat = find("gdformat")?;
    run(session.workspace, Command::new(&gdformat).arg("--check"))
        .map_err(|error| anyhow!("{error:#}\nTo format a script, run {} FILE", gdformat.display()))
}

fn run(workspace: &Workspace, tool: &mut Command) -> Result<()> {
    process::run(tool.current_dir(&workspace.root).args(scripts(&workspace.root)?))
}

/// Every script in the repository, without the copies that xtask makes.
fn scripts(root: &Path) -> Result<Vec<PathBuf>> {
    let copies =
        ["godot_project/addons/wary", "tests/addons/wary", "godot_project/support/test_case.gd"];
    let mut scripts = Vec::new();
    let wanted = |path: &Path| {
        let path = path.strip_prefix(root).unwrap_or(path);
        let is_hidden =
            path.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'));
        !is_hidden && !path.ends_with("target") && !copies.iter().any(|copy| path.starts_with(copy))
    };
    for entry in walkdir::WalkDir::new(root)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|e| wanted(e.path()))
    {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "gd") {
            scripts.push(path.strip_prefix(root)?.to_owned());
        }
    }
    Ok(scripts)
}

fn find(tool: &str) -> Result<PathBuf> {
    if let Ok(path) = which::which(tool)
        && let Ok(output) = Command::new(&path).arg("--version").output()
        && String::from_utf8_lossy(&output.stdout).split_whitespace().any(|word| word == VERSION)
    {
        return Ok(path);
    }
    let programs = tools::from_pypi(&[&format!("gdtoolkit=={VERSION}")])
        .with_context(|| format!("cannot install gdtoolkit: put version {VERSION} on PATH"))?;
    Ok(programs.join(tool))
}
