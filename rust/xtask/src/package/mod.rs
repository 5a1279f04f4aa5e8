//! `cargo xtask package`: the zip that users unpack into their projects.

pub mod cross;
mod library;
mod notices;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use zip::write::{SimpleFileOptions, ZipWriter};

use self::cross::{PLATFORMS, Platform};
use self::library::Library;
use crate::addon::{self, Profile};
use crate::files;
use crate::manifest::{EDITOR, MANIFEST, Manifest};
use crate::workspace::Workspace;

const ROOT: &str = "addons/wary";
/// Godot keeps a file's id beside it, and makes up a new one where that is missing.
const SIDECARS: [(&str, &str); 5] = [
    (".gd", "uid"),
    (".gdshader", "uid"),
    (".gdshaderinc", "uid"),
    (".gdextension", "uid"),
    (".svg", "import"),
];
/// Godot's installer would strip `addons/` if it were alone at the top of the zip.
const SECOND_ENTRY: (&str, &str) = (
    "wary-readme.txt",
    "Wary is in addons/wary. Start with its README.md. You can delete this file.\n",
);

#[derive(clap::Args, Default)]
pub struct Options {
    /// Cross-build every platform that can be built on this machine
    #[arg(long)]
    pub all: bool,
    /// Cross-build these platforms, separated by commas
    #[arg(long, value_delimiter = ',', value_parser = PLATFORMS.map(|it| it.key))]
    pub platform: Vec<String>,
    /// The same as --platform windows.x86_64
    #[arg(long)]
    pub windows: bool,
    /// Include a library built elsewhere. PLATFORM is a key of the manifest, such as `macos`, or
    /// `macos.editor` for the editor's alone
    #[arg(long, value_name = "PLATFORM=FILE", value_parser = parse_library)]
    pub library: Vec<(String, PathBuf)>,
}

fn parse_library(text: &str) -> Result<(String, PathBuf)> {
    let (platform, file) = text.split_once('=').context("write it as macos=libwary.dylib")?;
    Ok((platform.into(), file.into()))
}

/// Files by name.
type Contents = BTreeMap<String, Vec<u8>>;

pub fn run(workspace: &Workspace, options: &Options) -> Result<()> {
    let name = format!("wary-{}.zip", env!("CARGO_PKG_VERSION"));
    let zip = workspace.root.join("target").join("dist").join(name);
    write(workspace, options, &zip)?;
    println!("{}", zip.display());
    Ok(())
}

pub fn write(workspace: &Workspace, options: &Options, zip: &Path) -> Result<()> {
    let manifest = Manifest::read(workspace)?;
    let mut contents = sources(&workspace.addon())?;
    let libraries = libraries(workspace, options, &manifest)?;
    contents
        .insert(MANIFEST.into(), manifest.listing_only(|key| libraries.contains_key(key)).into());
    contents.insert("LICENSE".into(), fs::read(workspace.root.join("LICENSE"))?);
    contents.insert("THIRD_PARTY_NOTICES.txt".into(), notices::generate(workspace)?.into());
    for (key, bytes) in libraries {
        contents.insert(manifest.path(&key)?, bytes);
    }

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
    for name in contents.keys() {
        for (_, sidecar) in SIDECARS.iter().filter(|(end, _)| name.ends_with(end)) {
            ensure!(
                contents.contains_key(&format!("{name}.{sidecar}")),
                "{ROOT}/{name} has no .{sidecar} file: copy it from godot_project/{ROOT} after an import"
            );
        }
    }
    Ok(contents)
}

/// By their keys in the manifest.
fn libraries(workspace: &Workspace, options: &Options, manifest: &Manifest) -> Result<Contents> {
    let mut libraries = Contents::new();
    for (key, file) in &options.library {
        manifest.path(key)?;
        ensure!(
            libraries.insert(key.clone(), read(key, file)?.1).is_none(),
            "{key} is given twice"
        );
    }
    let is_given = |key: &str| options.library.iter().any(|(it, _)| it == key);
    // A library that is given for a platform serves its editor too.
    let builds = |platform: &str, is_desktop: bool| {
        let editor = is_desktop.then(|| (format!("{platform}{EDITOR}"), Profile::Release));
        let all = [(platform.to_owned(), Profile::Slim)].into_iter().chain(editor);
        all.filter(|(key, _)| !is_given(key) && !is_given(platform)).collect::<Vec<_>>()
    };
    for platform in cross_built(options, is_given)? {
        let path = manifest.path(platform.key)?;
        let name = path.rsplit('/').next().unwrap_or_default();
        for (key, profile) in builds(platform.key, platform.is_desktop()) {
            let (library, bytes) = read(&key, &platform.compile(workspace, profile, name)?)?;
            library.ensure_portable().with_context(|| format!("cannot ship {key}"))?;
            libraries.insert(key, bytes);
        }
    }
    if !libraries.contains_key(manifest.host()?) {
        for (key, profile) in builds(manifest.host()?, true) {
            let (_, bytes) = read(&key, &addon::compile(workspace, profile)?)?;
            libraries.insert(key, bytes);
        }
    }
    Ok(libraries)
}

/// Fails now, rather than after the other builds, if one that was asked for cannot be made.
fn cross_built(options: &Options, is_given: impl Fn(&str) -> bool) -> Result<Vec<Platform>> {
    let mut chosen = Vec::new();
    for platform in PLATFORMS.into_iter().filter(|it| !is_given(it.key)) {
        let is_named = options.platform.iter().any(|it| it == platform.key)
            || options.windows && platform.key == "windows.x86_64";
        match platform.ensure_buildable() {
            Ok(()) if is_named || options.all => chosen.push(platform),
            Err(error) if is_named => return Err(error),
            Err(error) if options.all => eprintln!("Left out: {error}"),
            _ => {}
        }
    }
    Ok(chosen)
}

fn read(key: &str, file: &Path) -> Result<(Library, Vec<u8>)> {
    let bytes = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    let library = Library::read(key.strip_suffix(EDITOR).unwrap_or(key), &bytes)
        .with_context(|| format!("cannot use {}", file.display()))?;
    eprintln!("{key}: {library}");
    Ok((library, bytes))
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
    zip.start_file(SECOND_ENTRY.0, SimpleFileOptions::default())?;
    zip.write_all(SECOND_ENTRY.1.as_bytes())?;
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
    fn every_file_of_the_addon_has_its_id() {
        sources(&Workspace::locate().unwrap().addon()).unwrap();
    }

    #[test]
    fn addons_is_not_alone_at_the_top_of_the_zip() {
        let file = tempfile::NamedTempFile::new().unwrap();
        compress(&[("README.md".into(), Vec::new())].into(), file.path()).unwrap();
        let zip = zip::ZipArchive::new(file).unwrap();
        assert_eq!(
            zip.file_names().collect::<Vec<_>>(),
            ["addons/wary/README.md", "wary-readme.txt"]
        );
    }
}
