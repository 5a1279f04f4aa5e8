//! Where things are in the repository.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use tempfile::TempDir;

pub struct Workspace {
    pub root: PathBuf,
}

impl Workspace {
    pub fn locate() -> Result<Self> {
        // The value at run time stays right when the checkout is moved or copied.
        let xtask = env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
        let root = Path::new(&xtask).ancestors().nth(2).context("xtask is not in rust/xtask")?;
        Ok(Self { root: root.to_owned() })
    }

    pub fn addon(&self) -> PathBuf {
        self.root.join("addons").join("wary")
    }

    pub fn demo_project(&self) -> PathBuf {
        self.root.join("godot_project")
    }

    pub fn test_project(&self) -> PathBuf {
        self.root.join("tests")
    }

    /// An empty folder that is deleted when dropped.
    pub fn scratch(&self) -> Result<TempDir> {
        let parent = self.root.join("target").join("xtask");
        fs::create_dir_all(&parent)?;
        Ok(tempfile::Builder::new().prefix("run-").tempdir_in(parent)?)
    }

    pub fn cargo(&self) -> Command {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.current_dir(&self.root);
        // Build scripts watch these, so passing on xtask's own would cause needless rebuilds.
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
                cargo.env_remove(&name);
            }
        }
        cargo
    }
}

/// The user's cache folder, which every checkout shares.
pub fn user_cache() -> Result<PathBuf> {
    dirs::cache_dir().context("cannot find your cache folder: is HOME set?")
}
