//! The licences of everything that is linked into the library.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::workspace::Workspace;

const INTRODUCTION: &str = "\
Wary's libraries contain the software below, unmodified. Ship this file and LICENSE with your game.
The source of each part is at the address given. None of these licences applies to your own code.
";
/// For crates that are published without their licence's text.
const STANDARD_TEXTS: [(&str, &str); 3] = [
    ("MPL-2.0", include_str!("../../licenses/MPL-2.0.txt")),
    ("MIT OR Apache-2.0", APACHE),
    ("Apache-2.0/MIT", APACHE),
];
const APACHE: &str = include_str!("../../licenses/Apache-2.0.txt");
const STANDARD_LIBRARY: &str = "The Rust standard library";

pub fn generate(workspace: &Workspace) -> Result<String> {
    let linked = linked_crates(workspace)?;
    let metadata = cargo_output(workspace, &["metadata", "--locked", "--format-version=1"])?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let mut notices = format!("{INTRODUCTION}\n");
    // Many crates share one text word for word.
    let mut users = BTreeMap::<String, Vec<String>>::new();
    for package in metadata["packages"].as_array().context("cargo listed no packages")? {
        let field = |key: &str| package[key].as_str().unwrap_or_default();
        let title = format!("{} v{}", field("name"), field("version"));
        let is_ours = package["source"].is_null();
        if linked.contains(&title) && !is_ours {
            writeln!(notices, "{title}: {}, {}", field("license"), field("repository"))?;
            let folder = Path::new(field("manifest_path")).with_file_name("");
            for text in texts(&folder, field("license")).with_context(|| title.clone())? {
                users.entry(text).or_default().push(title.clone());
            }
        }
    }
    writeln!(notices, "{STANDARD_LIBRARY}: MIT OR Apache-2.0, https://github.com/rust-lang/rust")?;
    users.entry(standard_library_text()).or_default().push(STANDARD_LIBRARY.into());

    let rule = "=".repeat(80);
    for (text, crates) in users {
        write!(notices, "\n{rule}\n{}\n{rule}\n\n{text}\n", crates.join("\n"))?;
    }
    Ok(notices)
}

/// On any of Godot's platforms. Macros and build scripts leave nothing of themselves in the library.
fn linked_crates(workspace: &Workspace) -> Result<BTreeSet<String>> {
    let arguments = "tree --locked --package wary-godot --edges normal,no-proc-macro --prefix none --no-dedupe \
        --target x86_64-unknown-linux-gnu --target aarch64-linux-android --target wasm32-unknown-emscripten \
        --target x86_64-pc-windows-gnu --target x86_64-pc-windows-msvc --target aarch64-apple-darwin";
    let tree = cargo_output(workspace, &arguments.split_whitespace().collect::<Vec<_>>())?;
    Ok(tree.lines().map(String::from).collect())
}

fn cargo_output(workspace: &Workspace, arguments: &[&str]) -> Result<String> {
    let output = workspace.cargo().args(arguments).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "cargo {} failed", arguments[0]);
    Ok(String::from_utf8(output.stdout)?)
}

fn texts(folder: &Path, license: &str) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        if path.is_file() && ["LICEN", "COPY", "NOTICE"].iter().any(|it| name.starts_with(it)) {
            texts.push(fs::read_to_string(path)?.replace("\r\n", "\n").trim_end().to_owned());
        }
    }
    if texts.is_empty() {
        let (_, text) = (STANDARD_TEXTS.iter().find(|(name, _)| *name == license))
            .with_context(|| format!("it has no licence file: add {license} to {}", file!()))?;
        texts.push(text.trim_end().to_owned());
    }
    Ok(texts)
}

fn standard_library_text() -> String {
    let ours = include_str!("../../../../LICENSE");
    let terms = &ours[ours.find("Permission is").expect("Wary's licence is the MIT licence")..];
    format!("Copyright (c) The Rust Project Contributors\n\n{}", terms.trim_end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crate_needs_a_licence_file_or_a_known_licence() {
        let folder = tempfile::tempdir().unwrap();
        assert!(texts(folder.path(), "MPL-2.0").unwrap()[0].starts_with("Mozilla Public License"));
        assert!(texts(folder.path(), "GPL-3.0").unwrap_err().to_string().contains("add GPL-3.0"));
        fs::write(folder.path().join("Licence.md"), "Its own\r\nterms\r\n").unwrap();
        assert_eq!(texts(folder.path(), "MPL-2.0").unwrap(), ["Its own\nterms"]);
    }
}
