//! Finds and runs the engine.

mod debian;
pub mod destination;
pub mod export;
pub mod log;
mod official;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

pub use self::debian::is_host as is_debian;
use crate::process::{self, Transcript};
use crate::progress::Progress;
use crate::{files, workspace};

const OLDEST: (u32, u32) = (4, 4);
const VERSION_TIMEOUT: Duration = Duration::from_secs(60);
const IMPORT_TIMEOUT: Duration = Duration::from_secs(300);
const BY_HAND: &str = "To supply Godot by hand, download version 4.4 or later from \
    https://godotengine.org/download and set GODOT_BIN to its executable \
    (on macOS, Godot.app/Contents/MacOS/Godot).";

pub struct Godot {
    executable: PathBuf,
    /// As `--version` gives it.
    version: String,
}

impl Godot {
    /// Takes `$GODOT_BIN`, else one on `PATH`, else one fetched into the user's cache.
    pub fn find() -> Result<Self> {
        Self::search().map_err(|error| anyhow!("{error:#}\n\n{BY_HAND}"))
    }

    fn search() -> Result<Self> {
        if let Some(chosen) = process::variable("GODOT_BIN") {
            let executable = which::which(&chosen)
                .map_err(|_| anyhow!("GODOT_BIN is {chosen:?}, which is not an executable"))?;
            return Self::checked(executable).context("cannot use GODOT_BIN");
        }
        let on_path = ["godot", "godot4", "Godot"].into_iter().flat_map(which::which_all).flatten();
        if let Some(godot) = on_path.flat_map(Self::checked).next() {
            return Ok(godot);
        }
        let cache = workspace::user_cache()?;
        let fetched = if is_debian() {
            debian::fetch(&cache.join("godot-debian"))
        } else {
            official::fetch(&cache.join("godot-official"))
        };
        Self::checked(fetched.context("cannot fetch Godot")?)
    }

    fn checked(executable: PathBuf) -> Result<Self> {
        let mut command = Command::new(&executable);
        command.arg("--version");
        let transcript = process::capture(command, VERSION_TIMEOUT, |_| {})?;
        let Some(version) = transcript.lines.iter().find(|line| is_supported(line)) else {
            bail!(
                "{} is not Godot 4.4 or later: it gives its version as {:?}",
                executable.display(),
                transcript.lines.first().map_or("", String::as_str)
            );
        };
        Ok(Self { executable, version: version.clone() })
    }

    pub fn windowed(&self, project: &Path) -> Command {
        let mut command = Command::new(&self.executable);
        command.env("GODOT_SILENCE_ROOT_WARNING", "1").arg("--path").arg(project);
        command
    }

    pub fn headless(&self, project: &Path) -> Command {
        let mut command = self.windowed(project);
        command.args(["--headless", "--no-header"]);
        command
    }

    /// Runs a `SceneTree` script as fast as the machine allows.
    pub fn script(&self, project: &Path, script: &str) -> Command {
        let mut command = self.headless(project);
        command.args(["--fixed-fps", "60", "-s", script]);
        command
    }

    /// Imports a project's assets and indexes its classes, as opening it in the editor would.
    pub fn import(&self, project: &Path) -> Result<()> {
        ensure!(project.join("project.godot").is_file(), "no project in {}", project.display());
        let _lock = files::lock(&project.join(".godot"))?;
        let progress = Progress::start(&format!("Importing {}", project.display()));
        let mut command = self.headless(project);
        let home = tempfile::tempdir()?;
        keep_settings_in(command.arg("--import"), home.path());
        let transcript = process::capture(command, IMPORT_TIMEOUT, |line| progress.status(line))?;
        ensure_clean("the import", &transcript)
    }
}

/// Keeps a run of the editor away from the user's own editor settings and list of projects.
pub fn keep_settings_in(command: &mut Command, folder: &Path) {
    let variables: &[&str] = match env::consts::OS {
        "windows" => &["APPDATA"],
        "macos" => &["HOME"],
        _ => &["XDG_CONFIG_HOME", "XDG_DATA_HOME"],
    };
    command.envs(variables.iter().map(|variable| (variable, folder)));
}

/// Godot exits with 0 after most errors, so its output has to be read too.
pub fn ensure_clean(what: &str, transcript: &Transcript) -> Result<()> {
    let problems = log::problems(&transcript.lines);
    let first: Vec<_> = problems.iter().take(20).map(ToString::to_string).collect();
    ensure!(problems.is_empty(), "Godot reported problems in {what}:\n{}", first.join("\n"));
    transcript.ensure_success(what)
}

/// Godot's name for one of Rust's CPU architectures.
pub fn architecture(rust_name: &str) -> &str {
    match rust_name {
        "x86" => "x86_32",
        "aarch64" => "arm64",
        "arm" => "arm32",
        "riscv64" => "rv64",
        "powerpc64" => "ppc64",
        same => same,
    }
}

fn is_supported(version: &str) -> bool {
    let mut numbers = version.split('.').map_while(|part| part.parse::<u32>().ok());
    numbers.next().zip(numbers.next()).is_some_and(|found| found.0 == OLDEST.0 && found >= OLDEST)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accepts_godot_4_from_4_4_on() {
        for version in ["4.4.stable.official.4c311cbee", "4.6.3.stable.debian", "4.10.dev"] {
            assert!(is_supported(version), "{version}");
        }
        for version in ["4.3.stable", "3.6.stable", "5.0.dev", "4", "", "Python 4.4"] {
            assert!(!is_supported(version), "{version}");
        }
    }
}
