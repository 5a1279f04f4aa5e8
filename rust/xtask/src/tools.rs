//! Installs the programs that some tasks need, into the user's cache where that is possible.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{files, godot, process, workspace};

/// Returns the folder of programs in a virtual environment that has these packages from PyPI.
pub fn from_pypi(packages: &[&str]) -> Result<PathBuf> {
    let programs = if cfg!(windows) { "Scripts" } else { "bin" };
    // The link to Python breaks when the system's Python is replaced.
    let works = |venv: &Path| which::which(venv.join(programs).join("python")).is_ok();
    let install = |venv: &Path| {
        let names = if cfg!(windows) { ["py", "python"] } else { ["python3", "python"] };
        let python = names.into_iter().flat_map(which::which).next().context("found no Python")?;
        let mut create = Command::new(python);
        create.args(["-m", "venv"]).arg(venv);
        process::run_with_progress(&format!("Creating {}", venv.display()), create)?;
        let mut pip = Command::new(venv.join(programs).join("python"));
        pip.args(["-m", "pip", "install"]).args(packages);
        process::run_with_progress(&format!("Installing {}", packages.join(" and ")), pip)
    };
    let venv = cached(packages, works, install)
        .context("it takes Python 3 with its venv module (python3-venv on Debian)")?;
    Ok(venv.join(programs))
}

/// Returns an environment that has this package from conda-forge.
pub fn from_conda(package: &str) -> Result<PathBuf> {
    let install = |prefix: &Path| {
        let mut create = Command::new(which::which("micromamba").context("found no micromamba")?);
        create.args(["create", "--yes", "--channel=conda-forge", package, "--prefix"]).arg(prefix);
        process::run_with_progress(&format!("Installing {package}"), create)
    };
    cached(&[package], |_| true, install)
}

/// Returns the program, having apt install the package of that name on a Debian that lacks it.
pub fn from_system(program: &str) -> Result<PathBuf> {
    if which::which(program).is_err() {
        ensure!(godot::is_debian(), "{program} is not on PATH: install it");
        for arguments in
            [&["update"][..], &["install", "--yes", "--no-install-recommends", program]]
        {
            let mut apt = Command::new("apt-get");
            apt.env("DEBIAN_FRONTEND", "noninteractive").args(arguments);
            process::run_with_progress(&format!("Installing {program}"), apt)
                .with_context(|| format!("run `apt-get install {program}` as root"))?;
        }
    }
    Ok(which::which(program)?)
}

fn cached(
    packages: &[&str],
    works: impl Fn(&Path) -> bool,
    install: impl Fn(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let name = packages.join("-").replace("==", "-").replace('=', "-");
    let folder = workspace::user_cache()?.join("wary").join(name);
    let _lock = files::lock(&folder)?;
    let home = folder.join("env");
    let finished = home.join("finished");
    if !finished.exists() || !works(&home) {
        if home.exists() {
            fs::remove_dir_all(&home)?;
        }
        install(&home)?;
        fs::write(finished, "")?;
    }
    Ok(home)
}
