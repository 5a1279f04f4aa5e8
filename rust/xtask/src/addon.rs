//! Assembles the addon and installs it in the repository's Godot projects.

use std::env::consts::{ARCH, DLL_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::workspace::Workspace;
use crate::{files, godot, test};

pub const MANIFEST: &str = "wary.gdextension";

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Debug,
    Release,
}

pub fn build(workspace: &Workspace, profile: Profile) -> Result<()> {
    let addon = workspace.addon();
    let manifest = manifest(workspace)?;
    let library = library_path(&manifest, OS, ARCH)?;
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

pub fn manifest(workspace: &Workspace) -> Result<String> {
    fs::read_to_string(workspace.addon().join(MANIFEST))
        .with_context(|| format!("cannot read addons/wary/{MANIFEST}"))
}

pub fn compile(workspace: &Workspace, profile: Profile) -> Result<PathBuf> {
    let mut cargo = build_command(workspace);
    if profile == Profile::Release {
        cargo.arg("--release");
    }
    built_library(cargo, DLL_SUFFIX)
}

pub fn build_command(workspace: &Workspace) -> Command {
    let mut cargo = workspace.cargo();
    cargo.args(["build", "--package", "wary-godot", "--message-format=json-render-diagnostics"]);
    cargo
}

/// Runs the build and asks cargo where the library is, since users can move the target folder.
pub fn built_library(mut cargo: Command, suffix: &str) -> Result<PathBuf> {
    let output = cargo.stderr(Stdio::inherit()).output().context("cannot start cargo")?;
    ensure!(output.status.success(), "the library did not compile");
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .filter(|message| message["target"]["name"] == "wary")
        .find_map(|message| {
            let mut files = message["filenames"].as_array()?.iter().filter_map(Value::as_str);
            files.find(|file| file.ends_with(suffix)).map(PathBuf::from)
        })
        .context("cargo built no library named wary")
}

/// Where the manifest tells Godot to look on this platform.
pub fn library_path<'a>(manifest: &'a str, os: &str, rust_arch: &str) -> Result<&'a str> {
    let platform = format!("{os}.{}", godot::architecture(rust_arch));
    manifest
        .lines()
        .filter_map(|line| line.split_once('='))
        .find(|(key, _)| key.trim() == platform || key.trim() == os)
        .map(|(_, path)| path.trim().trim_matches('"'))
        .with_context(|| format!("add a library for {platform} to addons/wary/{MANIFEST}"))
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
    fn the_manifest_names_a_library_for_each_platform() {
        let path = |os, arch| {
            library_path(include_str!("../../../addons/wary/wary.gdextension"), os, arch)
        };
        assert_eq!(path("linux", "x86_64").unwrap(), "bin/linux-x86_64/libwary.so");
        assert_eq!(path("linux", "aarch64").unwrap(), "bin/linux-arm64/libwary.so");
        assert_eq!(path("windows", "x86_64").unwrap(), "bin/windows-x86_64/wary.dll");
        assert_eq!(path("macos", "aarch64").unwrap(), "bin/macos/libwary.dylib");
        assert!(path("haiku", "x86").unwrap_err().to_string().contains("haiku.x86_32"));
    }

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
