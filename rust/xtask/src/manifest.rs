//! The file that tells Godot which library to load on each platform.

use std::env::consts::{ARCH, OS};
use std::fs;

use anyhow::{Context, Result};

use crate::godot;
use crate::workspace::Workspace;

pub const MANIFEST: &str = "wary.gdextension";
/// Ends the key of a platform's library for the editor. Godot takes the key with the most tags that apply.
pub const EDITOR: &str = ".editor";

/// A platform is known by its key here, such as `linux.x86_64`.
pub struct Manifest(String);

impl Manifest {
    pub fn read(workspace: &Workspace) -> Result<Self> {
        let text = fs::read_to_string(workspace.addon().join(MANIFEST));
        text.map(Self).with_context(|| format!("cannot read addons/wary/{MANIFEST}"))
    }

    pub fn host(&self) -> Result<&str> {
        self.platform(OS, ARCH)
    }

    fn platform(&self, os: &str, rust_arch: &str) -> Result<&str> {
        let platform = format!("{os}.{}", godot::architecture(rust_arch));
        (self.entries().map(|(key, _)| key).find(|key| *key == platform || *key == os))
            .with_context(|| format!("add a library for {platform} to addons/wary/{MANIFEST}"))
    }

    /// Where a library goes in the addon.
    pub fn path(&self, key: &str) -> Result<String> {
        let platform = key.strip_suffix(EDITOR).unwrap_or(key);
        let (_, path) = self.entries().find(|(it, _)| *it == platform).with_context(|| {
            let keys: Vec<_> = self.entries().map(|(key, _)| key).collect();
            format!("there is no platform {key:?}: use one of {}", keys.join(", "))
        })?;
        Ok(if platform == key { path.into() } else { editor_path(path) })
    }

    /// Godot gives a clear error on a platform that is not listed, and a puzzling one for a missing file.
    pub fn listing_only(&self, has: impl Fn(&str) -> bool) -> String {
        let mut text = String::new();
        for line in self.0.lines() {
            let Some((platform, path)) = entry(line) else {
                text += &format!("{line}\n");
                continue;
            };
            let editor = (format!("{platform}{EDITOR}"), editor_path(path));
            for (key, path) in [(platform.into(), path.into()), editor] {
                if has(&key) {
                    text += &format!("{key} = \"{path}\"\n");
                }
            }
        }
        text
    }

    fn entries(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.lines().filter_map(entry)
    }
}

/// The platform and path on a line that names a library.
fn entry(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once('=')?;
    let path = value.trim().trim_matches('"');
    path.starts_with("bin/").then_some((key.trim(), path))
}

fn editor_path(path: &str) -> String {
    path.replacen('.', &format!("{EDITOR}."), 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    const OURS: &str = include_str!("../../../addons/wary/wary.gdextension");

    #[test]
    fn names_a_library_for_each_platform() {
        let manifest = Manifest(OURS.into());
        let path = |os, arch| manifest.path(manifest.platform(os, arch)?);
        assert_eq!(path("linux", "x86_64").unwrap(), "bin/linux-x86_64/libwary.so");
        assert_eq!(path("linux", "aarch64").unwrap(), "bin/linux-arm64/libwary.so");
        assert_eq!(path("windows", "x86_64").unwrap(), "bin/windows-x86_64/wary.dll");
        assert_eq!(path("macos", "aarch64").unwrap(), "bin/macos/libwary.dylib");
        assert!(path("haiku", "x86").unwrap_err().to_string().contains("haiku.x86_32"));
        assert_eq!(manifest.path("macos.editor").unwrap(), "bin/macos/libwary.editor.dylib");
        let error = manifest.path("windows").unwrap_err().to_string();
        assert!(error.contains("use one of linux.x86_64, "), "{error}");
    }

    #[test]
    fn keeps_only_the_libraries_that_are_there() {
        let text = "[libraries]\nlinux = \"bin/l.so\"\nwindows = \"bin/w.dll\"\nweb = \"bin/w.wasm\"\n\
                    [icons]\nA = \"icons/a.svg\"\n";
        let has = |key: &str| ["windows", "windows.editor", "web"].contains(&key);
        assert_eq!(
            Manifest(text.into()).listing_only(has),
            "[libraries]\nwindows = \"bin/w.dll\"\nwindows.editor = \"bin/w.editor.dll\"\n\
             web = \"bin/w.wasm\"\n[icons]\nA = \"icons/a.svg\"\n"
        );
    }

    #[test]
    fn the_minimum_is_the_api_level_that_is_built_for() {
        let minimum = OURS.lines().find_map(|it| it.strip_prefix("compatibility_minimum = "));
        let feature = format!("api-{}", minimum.unwrap().trim_matches('"').replace('.', "-"));
        assert!(include_str!("../../godot/Cargo.toml").contains(&format!("\"{feature}\"")));
    }
}
