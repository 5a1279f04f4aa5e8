//! Assembles the addon and installs it in the repository's Godot projects.

use std::env::consts::DLL_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::manifest::{MANIFEST, Manifest};
use crate::workspace::Workspace;
use crate::{files, test};

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Debug,
    Release,
    /// Optimised, and without the editor's tools.
    Slim,
}

impl Profile {
    pub fn arguments(self) -> &'static [&'static str] {
        match self {
            Self::Debug => &["--package=wary-godot"],
            Self::Release => &["--package=wary-godot", "--release"],
            Self::Slim => &["--package=wary-godot", "--release", "--no-default-features"],
        }
    }
}

pub fn build(workspace: &Workspace, profile: Profile) -> Result<()> {
    let addon = workspace.addon();
    let manifest = Manifest::read(workspace)?;
    let library = manifest.path(manifest.host()?)?;
    let compiled = compile(workspace, profile)?;

    let _lock = files::lock(&workspace.root.join("target").join("xtask"))?;
    files::install(&compiled, &addon.join(library))?;
    files::install(&workspace.root.join("LICENSE"), &addon.join("LICENSE"))?;
    for project in [workspace.demo_project(), workspace.test_project()] {
        files::mirror(&addon, &project.join("addons").join("wary"))?;
        register(&project)?;
    }
    test::share_test_case(workspace)?;
    eprintln!("The addon is ready in {}", addon.display());
    Ok(())
}

/// Asks cargo where the library is, since users can move the target folder.
pub fn compile(workspace: &Workspace, profile: Profile) -> Result<PathBuf> {
    let mut cargo = workspace.cargo();
    cargo.args(["build", "--message-format=json-render-diagnostics"]).args(profile.arguments());
    let output = cargo.stderr(Stdio::inherit()).output().context("cannot start cargo")?;
    ensure!(output.status.success(), "the library did not compile");
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .filter(|message| message["target"]["name"] == "wary")
        .find_map(|message| {
            let mut files = message["filenames"].as_array()?.iter().filter_map(Value::as_str);
            files.find(|file| file.ends_with(DLL_SUFFIX)).map(PathBuf::from)
        })
        .context("cargo built no library named wary")
}

/// Godot crashes at the end of an import during which it first discovers an extension.
fn register(project: &Path) -> Result<()> {
    let entry = format!("res://addons/wary/{MANIFEST}");
    let folder = project.join(".godot");
    let list = folder.join("extension_list.cfg");
    let known = fs::read_to_string(&list).unwrap_or_default();
    if !known.lines().any(|line| line == entry) {
        fs::create_dir_all(folder)?;
        fs::write(list, format!("{entry}\n{known}"))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn registers_once_and_keeps_other_extensions() {
        let project = tempfile::tempdir().unwrap();
        let list = project.path().join(".godot/extension_list.cfg");
        fs::create_dir(list.parent().unwrap()).unwrap();
        fs::write(&list, "res://other.gdextension\n").unwrap();
        register(project.path()).unwrap();
        register(project.path()).unwrap();
        let expected = "res://addons/wary/wary.gdextension\nres://other.gdextension\n";
        assert_eq!(fs::read_to_string(list).unwrap(), expected);
    }
}
