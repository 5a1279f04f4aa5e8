//! Uses the crates from outside the workspace, through git, as their users do.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::Session;
use crate::workspace::Workspace;
use crate::{files, process};

const TIMEOUT: Duration = Duration::from_secs(900);

pub fn run(session: &mut Session) -> Result<()> {
    let workspace = session.workspace;
    // A fixed place and a repeatable commit let cargo reuse what it built last time.
    let folder = workspace.root.join("target/xtask/outside");
    let _lock = files::lock(&folder)?;
    let address = publish(workspace, &folder.join("repository"))?;
    install_lab(workspace, &address)?;
    use_core(workspace, &address, &folder.join("crate"))
}

/// Commits the crates as they are now to a new repository, and returns its address.
fn publish(workspace: &Workspace, repository: &Path) -> Result<String> {
    fs::remove_dir_all(repository).ok();
    files::mirror(&workspace.root.join("rust"), &repository.join("rust"))?;
    for file in ["Cargo.toml", "Cargo.lock"] {
        files::install(&workspace.root.join(file), &repository.join(file))?;
    }
    for arguments in ["init", "add --force .", "commit --no-gpg-sign --no-verify --message=Test"] {
        let mut git = Command::new("git");
        git.current_dir(repository).args(arguments.split(' '));
        // A git hook that runs the tests sets these, and they would lead back to the checkout.
        git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
        for role in ["AUTHOR", "COMMITTER"] {
            git.env(format!("GIT_{role}_NAME"), "xtask");
            git.env(format!("GIT_{role}_EMAIL"), "xtask@example.org");
            git.env(format!("GIT_{role}_DATE"), "2000-01-01T00:00:00Z");
        }
        output(git)?;
    }
    let path = repository.to_string_lossy().replace('\\', "/");
    let path = path.replace('%', "%25").replace('#', "%23").replace('?', "%3F");
    Ok(format!("file:///{}", path.trim_start_matches('/')))
}

fn install_lab(workspace: &Workspace, address: &str) -> Result<()> {
    let root = workspace.scratch()?;
    let mut cargo = workspace.cargo();
    cargo.args(["install", "--locked", "--debug", "--git", address, "wary-lab"]);
    cargo.arg("--root").arg(root.path()).arg("--target-dir").arg(workspace.root.join("target"));
    process::run_with_progress("Installing wary-lab", cargo)?;

    let mut lab = Command::new(root.path().join("bin/wary-lab"));
    lab.current_dir(root.path()).args(["detection", "guard", "--json"]);
    let rows: Value = serde_json::from_str(&output(lab)?).context("wary-lab printed no JSON")?;
    let ranges = rows.as_array().into_iter().flatten().filter(|row| row["range"].is_number());
    ensure!(ranges.count() == 8, "wary-lab should give eight ranges, but gave {rows}");
    println!("wary-lab installs and runs");
    Ok(())
}

fn use_core(workspace: &Workspace, address: &str, folder: &Path) -> Result<()> {
    let manifest = format!(
        "[package]\nname = \"outside\"\nedition = \"2024\"\n[workspace]\n\
         [dependencies]\nwary-core = {{ git = {address:?} }}\n[profile.dev]\ndebug = false\n"
    );
    let source = workspace.root.join("rust/xtask/fixtures/outside.rs");
    files::install(&source, &folder.join("src/main.rs"))?;
    files::install(&workspace.root.join("Cargo.lock"), &folder.join("Cargo.lock"))?;
    fs::write(folder.join("Cargo.toml"), manifest)?;
    let mut cargo = workspace.cargo();
    cargo.current_dir(folder).args(["run", "--quiet", "--target-dir"]);
    cargo.arg(workspace.root.join("target"));
    let states = output(cargo)?;
    ensure!(states.ends_with("Unaware\nSuspicious\nAlert"), "the outside crate said:\n{states}");
    println!("An outside crate gets a guard to Alert");
    Ok(())
}

fn output(command: Command) -> Result<String> {
    let name = format!("{command:?}");
    let transcript = process::capture(command, TIMEOUT, |_| {})?;
    transcript.ensure_success(&name)?;
    Ok(transcript.lines.join("\n"))
}
