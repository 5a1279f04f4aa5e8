//! `cargo xtask package`: the zip that users unpack into their projects.

mod library;
mod notices;
mod windows;

use std::collections::BTreeMap;
use std::env::consts::{ARCH, OS};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use zip::write::{SimpleFileOptions, ZipWriter};

use self::library::Library;
use crate::addon::{self, MANIFEST, Profile};
use crate::files;
use crate::workspace::Workspace;

const ROOT: &str = "addons/wary";
/// Godot keeps these files' ids in a `.uid` beside them, and makes up new ids where that is missing.
const NEED_UIDS: [&str; 4] = [".gd", ".gdshader", ".gdshaderinc", ".gdextension"];

#[derive(clap::Args, Default)]
pub struct Options {
    /// Also cross-build the Windows library, with MinGW
    #[arg(long)]
    windows: bool,
    /// Include a library built elsewhere. PLATFORM is a key of the manifest, such as `macos`
    #[arg(long, value_name = "PLATFORM=FILE", value_parser = library::parse_argument)]
    library: Vec<(String, PathBuf)>,
}

/// The addon's files, by their paths inside it.
type Contents = BTreeMap<String, Vec<u8>>;

pub fn run(workspace: &Workspace, options: &Options) -> Result<()> {
    let name = format!("wary-{}.zip", env!("CARGO_PKG_VERSION"));
    let zip = workspace.root.join("target").join("dist").join(name);
    write(workspace, options, &zip)?;
    println!("{}", zip.display());
    Ok(())
}

pub fn write(workspace: &Workspace, options: &Options, zip: &Path) -> Result<()> {
    let manifest = addon::manifest(workspace)?;
    let mut contents = sources(&workspace.addon())?;
    let libraries = libraries(workspace, options, &manifest)?;
    contents.insert(MANIFEST.into(), library::listing_only(&manifest, &libraries).into());
    contents.insert("LICENSE".into(), fs::read(workspace.root.join("LICENSE"))?);
    contents.insert("THIRD_PARTY_NOTICES.txt".into(), notices::generate(workspace)?.into());
    contents.extend(libraries.into_iter().map(|library| (library.path, library.bytes)));

    let draft = workspace.scratch()?;
    compress(&contents, &draft.path().join("zip"))?;
    files::install(&draft.path().join("zip"), zip)
}

/// Leaves out `bin/`, which holds whatever was last built, and may be a debug build.
fn sources(addon: &Path) -> Result<Contents> {
    let mut contents = Contents::new();
    for file in files::list(addon)? {
        let name = file.to_string_lossy().replace('\\', "/");
        if !file.starts_with("bin") && !name.split('/').any(|part| part.starts_with(['.', '~'])) {
            contents.insert(name, fs::read(addon.join(file))?);
        }
    }
    for name in contents.keys().filter(|name| NEED_UIDS.iter().any(|end| name.ends_with(end))) {
        ensure!(
            contents.contains_key(&format!("{name}.uid")),
            "{ROOT}/{name} has no .uid file: copy it from godot_project/{ROOT} after an import"
        );
    }
    Ok(contents)
}

fn libraries(workspace: &Workspace, options: &Options, manifest: &str) -> Result<Vec<Library>> {
    let mut libraries: Vec<Library> = Vec::new();
    for (platform, file) in &options.library {
        let library = Library::read(manifest, platform, file)?;
        ensure!(libraries.iter().all(|it| it.path != library.path), "{platform} is given twice");
        libraries.push(library);
    }
    let mut build_unless_given = |os, arch, compile: &dyn Fn() -> Result<PathBuf>| -> Result<()> {
        let path = addon::library_path(manifest, os, arch)?;
        if libraries.iter().all(|library| library.path != path) {
            libraries.push(Library { path: path.into(), bytes: fs::read(compile()?)? });
        }
        Ok(())
    };
    build_unless_given(OS, ARCH, &|| addon::compile(workspace, Profile::Release))?;
    if options.windows {
        build_unless_given("windows", "x86_64", &|| windows::compile(workspace))?;
    }
    Ok(libraries)
}

/// Sorted and undated, so that the same contents give the same zip.
fn compress(contents: &Contents, path: &Path) -> Result<()> {
    let file = File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
    let mut zip = ZipWriter::new(file);
    for (name, bytes) in contents {
        let mode = if name.starts_with("bin/") { 0o755 } else { 0o644 };
        let options = SimpleFileOptions::default().unix_permissions(mode);
        zip.start_file(format!("{ROOT}/{name}"), options)?;
        zip.write_all(bytes)?;
    }
    zip.finish()?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_neither_old_builds_nor_hidden_files_and_insists_on_uids() {
        let addon = tempfile::tempdir().unwrap();
        fs::create_dir(addon.path().join("bin")).unwrap();
        for name in ["bin/old.so", ".DS_Store", "cone.gdshader"] {
            fs::write(addon.path().join(name), "").unwrap();
        }
        let error = sources(addon.path()).unwrap_err().to_string();
        assert!(error.contains("cone.gdshader has no .uid"), "{error}");
        fs::write(addon.path().join("cone.gdshader.uid"), "").unwrap();
        let names: Vec<_> = sources(addon.path()).unwrap().into_keys().collect();
        assert_eq!(names, ["cone.gdshader", "cone.gdshader.uid"]);
    }

    #[test]
    fn the_manifests_minimum_is_the_api_level_that_is_built_for() {
        let manifest = include_str!("../../../../addons/wary/wary.gdextension");
        let minimum = manifest.lines().find_map(|it| it.strip_prefix("compatibility_minimum = "));
        let feature = format!("api-{}", minimum.unwrap().trim_matches('"').replace('.', "-"));
        assert!(include_str!("../../../godot/Cargo.toml").contains(&format!("\"{feature}\"")));
    }
}
