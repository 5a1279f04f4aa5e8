//! Copies files safely while Godot may be using them.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

/// Every file under a folder, relative to it and sorted. A missing folder has none.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    if folder.is_dir() {
        for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                files.push(entry.path().strip_prefix(folder)?.to_owned());
            }
        }
    }
    Ok(files)
}

/// Copies by renaming into place: writing into a loaded library crashes whoever loaded it.
pub fn install(from: &Path, to: &Path) -> Result<()> {
    let replace = || -> Result<()> {
        let content = fs::read(from)?;
        if fs::read(to).is_ok_and(|old| old == content) {
            return Ok(());
        }
        let folder = to.parent().context("it has no folder")?;
        fs::create_dir_all(folder)?;
        let temporary = || tempfile::Builder::new().prefix(TEMPORARY).tempfile_in(folder);
        let new = temporary()?.into_temp_path();
        fs::copy(from, &new)?;
        if fs::rename(&new, to).is_err() {
            // Windows refuses to replace a loaded library, but lets it be moved aside.
            let aside = temporary()?.into_temp_path();
            fs::rename(to, &aside)?;
            fs::rename(&new, to)?;
        }
        Ok(())
    };
    replace().with_context(|| format!("cannot copy {} to {}", from.display(), to.display()))
}

pub fn append(file: &Path, text: &str) -> Result<()> {
    Ok(File::options().append(true).open(file)?.write_all(text.as_bytes())?)
}

/// Starts the name of a file that may be in use. Godot names its copy of a DLL the same way.
const TEMPORARY: &str = "~";

/// Makes `to` hold what `from` holds, keeping the files that Godot writes beside each one.
pub fn mirror(from: &Path, to: &Path) -> Result<()> {
    for file in list(from)? {
        install(&from.join(&file), &to.join(&file))?;
    }
    for file in list(to)? {
        let is_sidecar = file.extension().is_some_and(|end| end == "uid" || end == "import");
        if from.join(&file).is_file() || is_sidecar && from.join(&file).with_extension("").is_file()
        {
            continue;
        }
        let stale = to.join(&file);
        let removed = fs::remove_file(&stale);
        if !file.file_name().unwrap_or_default().to_string_lossy().starts_with(TEMPORARY) {
            removed.with_context(|| format!("cannot remove {}", stale.display()))?;
        }
    }
    for entry in WalkDir::new(to).min_depth(1).contents_first(true).into_iter().flatten() {
        if entry.file_type().is_dir() {
            // Only an empty folder can be removed this way.
            fs::remove_dir(entry.path()).ok();
        }
    }
    Ok(())
}

pub const LOCK: &str = "xtask.lock";

/// Creates a folder and keeps other runs of xtask out of it until the result is dropped.
pub fn lock(folder: &Path) -> Result<File> {
    let open = fs::create_dir_all(folder).and_then(|()| File::create(folder.join(LOCK)));
    let file = open.with_context(|| format!("cannot write in {}", folder.display()))?;
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        eprintln!("Waiting for another xtask to finish with {}", folder.display());
        file.lock()?;
    }
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for (name, content) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        folder
    }

    #[test]
    fn mirror_updates_files_and_drops_stale_ones_with_their_sidecars() {
        let from = folder_with(&[("a.gd", "new"), ("bin/lib.so", "")]);
        let to = folder_with(&[("a.gd", ""), ("a.gd.uid", ""), ("x/b.gd", ""), ("x/b.gd.uid", "")]);
        mirror(from.path(), to.path()).unwrap();
        assert_eq!(list(to.path()).unwrap(), ["a.gd", "a.gd.uid", "bin/lib.so"].map(PathBuf::from));
        assert_eq!(fs::read_to_string(to.path().join("a.gd")).unwrap(), "new");
        assert!(!to.path().join("x").exists());
    }

    #[test]
    fn whoever_has_the_old_file_open_keeps_its_content() {
        let folder = folder_with(&[("new", "new"), ("loaded", "old")]);
        let loaded = folder.path().join("loaded");
        let open = File::open(&loaded).unwrap();
        install(&folder.path().join("new"), &loaded).unwrap();
        assert_eq!(std::io::read_to_string(open).unwrap(), "old");
        assert_eq!(fs::read_to_string(loaded).unwrap(), "new");
    }
}
