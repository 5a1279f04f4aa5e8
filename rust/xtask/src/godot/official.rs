//! Downloads Godot's official release and verifies it.

use std::env::consts::{ARCH, OS};
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use indicatif::HumanBytes;
use sha2::{Digest, Sha512};
use ureq::Agent;

use super::destination::Destination;
use crate::files;
use crate::progress::Progress;

const RELEASES: &str = "https://github.com/godotengine/godot/releases/download";
const VERSION: &str = "4.6.3-stable";
const CHECKSUMS: &str = "SHA512-SUMS.txt";

/// One platform's part of the release.
struct Build {
    /// The archive's name without its extension.
    name: String,
    extension: &'static str,
    executable: String,
    /// The archive's files that are needed, unless all are.
    only: Option<Vec<String>>,
}

impl Build {
    fn for_platform(os: &str, rust_arch: &str) -> Result<Self> {
        let file = |ending: &str| format!("Godot_v{VERSION}_{ending}");
        let windows = |tag| (file(&format!("{tag}.exe")), file(&format!("{tag}_console.exe")));
        let (name, executable) = match (os, super::architecture(rust_arch)) {
            ("linux", arch @ ("x86_64" | "x86_32" | "arm64" | "arm32")) => {
                (file(&format!("linux.{arch}")), file(&format!("linux.{arch}")))
            }
            ("macos", _) => (file("macos.universal"), "Godot.app/Contents/MacOS/Godot".into()),
            ("windows", "x86_64") => windows("win64"),
            ("windows", "x86_32") => windows("win32"),
            ("windows", "arm64") => windows("windows_arm64"),
            (os, arch) => bail!("Godot has no official release for {os} on {arch}"),
        };
        Ok(Self { name, extension: "zip", executable, only: None })
    }

    /// The archive is over a gigabyte, so one download keeps the template of every destination.
    fn template(release: &str, destination: Destination) -> Self {
        let path = |it: Destination| format!("templates/{}", it.template());
        let name = format!("Godot_v{release}_export_templates");
        let only = Some(Destination::ALL.map(path).into());
        Self { name, extension: "tpz", executable: path(destination), only }
    }
}

/// Returns the executable, downloading it first unless it is already in the folder.
pub fn fetch(folder: &Path) -> Result<PathBuf> {
    fetch_from(&agent(), &format!("{RELEASES}/{VERSION}"), &Build::for_platform(OS, ARCH)?, folder)
}

/// Likewise the release template for the editor whose `--version` is given.
pub fn fetch_template(version: &str, destination: Destination, folder: &Path) -> Result<PathBuf> {
    let release = release_of(version)?;
    let template = Build::template(&release, destination);
    fetch_from(&agent(), &format!("{RELEASES}/{release}"), &template, folder)
}

fn release_of(version: &str) -> Result<String> {
    let (number, _) = (version.split_once(".stable"))
        .with_context(|| format!("Godot {version} is not a stable release"))?;
    Ok(format!("{number}-stable"))
}

fn agent() -> Agent {
    let config = Agent::config_builder()
        .timeout_connect(Some(Duration::from_secs(30)))
        .timeout_recv_response(Some(Duration::from_secs(1800)))
        .timeout_recv_body(Some(Duration::from_secs(1800)));
    config.build().into()
}

fn fetch_from(agent: &Agent, release: &str, build: &Build, folder: &Path) -> Result<PathBuf> {
    let _lock = files::lock(folder)?;
    let home = folder.join(&build.name);
    let executable = home.join(&build.executable);
    if executable.is_file() {
        return Ok(executable);
    }
    let archive_name = format!("{}.{}", build.name, build.extension);
    let progress = Progress::start(&format!("Downloading {archive_name}. This happens once."));
    let address = format!("{release}/{CHECKSUMS}");
    let checksums = (agent.get(&address).call())
        .and_then(|mut response| response.body_mut().read_to_string())
        .with_context(|| format!("cannot download {address}"))?;
    let expected = checksum_of(&archive_name, &checksums)
        .with_context(|| format!("{CHECKSUMS} does not list {archive_name}"))?;

    let address = format!("{release}/{archive_name}");
    let mut archive = tempfile::tempfile_in(folder)?;
    let actual = download(agent, &address, &mut archive, &progress)
        .with_context(|| format!("cannot download {address}"))?;
    ensure!(
        actual.eq_ignore_ascii_case(expected),
        "{archive_name} does not match its SHA-512 checksum, so it was discarded"
    );

    // Renaming last means that an interrupted fetch leaves nothing that looks finished.
    let unpacked = tempfile::tempdir_in(folder)?;
    unpack(archive, build, unpacked.path())
        .with_context(|| format!("cannot unpack {archive_name}"))?;
    let inner = &build.executable;
    ensure!(unpacked.path().join(inner).is_file(), "{archive_name} does not hold {inner}");
    if home.exists() {
        fs::remove_dir_all(&home)?;
    }
    fs::rename(unpacked.path(), home)?;
    Ok(executable)
}

fn unpack(archive: File, build: &Build, folder: &Path) -> Result<()> {
    let mut archive = zip::ZipArchive::new(archive)?;
    let Some(only) = &build.only else { return Ok(archive.extract(folder)?) };
    for name in only {
        if let Ok(mut wanted) = archive.by_name(name) {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            std::io::copy(&mut wanted, &mut File::create(path)?)?;
        }
    }
    Ok(())
}

fn checksum_of<'a>(file: &str, checksums: &'a str) -> Option<&'a str> {
    let mut rows = checksums.lines().filter_map(|line| line.split_once(' '));
    rows.find(|(_, name)| name.trim().trim_start_matches('*') == file).map(|(sum, _)| sum)
}

/// Returns the SHA-512 of what was downloaded.
fn download(agent: &Agent, address: &str, file: &mut File, progress: &Progress) -> Result<String> {
    let body = agent.get(address).call()?.into_body();
    let total = body.content_length().map(|size| format!(" of {}", HumanBytes(size)));
    let (mut reader, mut hash) = (body.into_reader(), Sha512::new());
    let (mut buffer, mut received) = (vec![0; 1 << 16], 0);
    loop {
        let count = reader.read(&mut buffer)?;
        if count == 0 {
            return Ok(format!("{:x}", hash.finalize()));
        }
        hash.update(&buffer[..count]);
        file.write_all(&buffer[..count])?;
        received += count as u64;
        progress.status(&format!("{}{}", HumanBytes(received), total.as_deref().unwrap_or("")));
    }
}

#[cfg(test)]
mod tests;
