//! Unpacks Debian testing's Godot into a private folder, since Debian stable has only Godot 3.
//!
//! It needs no root and leaves the system's packages alone. The folder holds `root/`, the unpacked
//! packages, and `bin/godot`, a launcher that is written last and so marks a finished fetch.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::Godot;
use crate::progress::Progress;
use crate::{files, process};

/// The folder, beside the launcher's, into which the packages are unpacked.
pub(super) const UNPACKED: &str = "root";
const SUITE: &str = "forky";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";
const PACKAGES: [&str; 10] = [
    "godot",
    "godot-template-debug",
    "godot-template-release",
    // The system's graphics drivers may not load beside testing's C library.
    "libgl1",
    "libegl1",
    "libglx-mesa0",
    "libgl1-mesa-dri",
    "libvulkan1",
    "mesa-vulkan-drivers",
    "patchelf",
];

pub fn is_host() -> bool {
    fs::read_to_string("/etc/os-release").is_ok_and(|text| text.lines().any(|l| l == "ID=debian"))
}

/// Returns the launcher, fetching everything first unless an earlier fetch finished.
pub fn fetch(folder: &Path) -> Result<PathBuf> {
    let launcher = folder.join("bin/godot");
    let _lock = if launcher.is_file() { None } else { Some(files::lock(folder)?) };
    if launcher.is_file() {
        return Ok(launcher);
    }
    eprintln!("Fetching Godot from Debian testing into {}. This happens once.", folder.display());
    let (apt, root) = (folder.join("apt"), folder.join(UNPACKED));
    for leftover in [&apt, &root].into_iter().filter(|path| path.exists()) {
        fs::remove_dir_all(leftover)?;
    }
    unpack(&download(&apt)?, &root)?;
    fs::remove_dir_all(&apt)?;
    let system = System::inspect(root)?;
    system.relocate()?;

    let draft = folder.join("bin/godot.new");
    fs::create_dir_all(folder.join("bin"))?;
    fs::write(&draft, system.launcher()?)?;
    #[cfg(unix)]
    fs::set_permissions(&draft, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Godot::checked(draft.clone())?;
    fs::rename(draft, &launcher)?;
    Ok(launcher)
}

/// Has apt verify and download the packages with all they depend on, using state of its own.
fn download(apt: &Path) -> Result<Vec<PathBuf>> {
    for folder in ["sources.list.d", "preferences.d", "lists/partial", "cache/archives/partial"] {
        fs::create_dir_all(apt.join(folder))?;
    }
    let suite = env::var("GODOT_SUITE").unwrap_or(SUITE.into());
    let source = format!("deb [signed-by={KEYRING}] {} {suite} main\n", host_mirror()?);
    fs::write(apt.join("sources.list"), source)?;
    fs::write(apt.join("status"), "")?;

    let apt_get = |arguments: &[&str]| {
        let mut command = Command::new("apt-get");
        for (setting, path) in [
            ("Dir::Etc::SourceList", "sources.list"),
            ("Dir::Etc::SourceParts", "sources.list.d"),
            ("Dir::Etc::Preferences", "preferences"),
            ("Dir::Etc::PreferencesParts", "preferences.d"),
            ("Dir::State::Lists", "lists"),
            ("Dir::State::Status", "status"),
            ("Dir::State::extended_states", "extended_states"),
            ("Dir::Cache", "cache"),
        ] {
            let mut option = OsString::from(format!("{setting}="));
            option.push(apt.join(path));
            command.arg("-o").arg(option);
        }
        command.args(["-q", "-o", "Acquire::Retries=3", "-o", "APT::Default-Release="]);
        command.args(arguments);
        command
    };
    let update = apt_get(&["update", "--error-on=any"]);
    process::run_with_progress("Reading Debian's package list", update)?;
    let mut install = apt_get(&["install", "--yes", "--download-only", "--no-install-recommends"]);
    install.args(PACKAGES);
    process::run_with_progress("Downloading Godot and its libraries", install)?;
    entries(&apt.join("cache/archives"), |name| name.ends_with(".deb"))
}

fn host_mirror() -> Result<String> {
    let output = Command::new("apt-get")
        .args(["indextargets", "--no-release-info", "--format", "$(COMPONENT) $(REPO_URI)"])
        .output()
        .context("cannot start apt-get")?;
    let targets = String::from_utf8_lossy(&output.stdout);
    main_archive(&targets).map(String::from).context("apt's sources name no Debian mirror")
}

/// Tells Debian's own archive from its security updates and from other vendors' repositories.
fn main_archive(targets: &str) -> Option<&str> {
    targets.lines().filter_map(|line| line.strip_prefix("main ")).find(|address| {
        matches!(address.trim_end_matches('/').rsplit('/').next(), Some("debian" | "debian.list"))
    })
}

fn unpack(packages: &[PathBuf], root: &Path) -> Result<()> {
    let progress = Progress::start("Unpacking");
    for (index, package) in packages.iter().enumerate() {
        progress.status(&format!("{} of {} packages", index + 1, packages.len()));
        process::run(Command::new("dpkg-deb").arg("--extract").arg(package).arg(root))?;
    }
    Ok(())
}

/// The unpacked packages.
struct System {
    root: PathBuf,
    libraries: PathBuf,
    loader: PathBuf,
}

impl System {
    /// Looks the names up, since they differ with the CPU architecture.
    fn inspect(root: PathBuf) -> Result<Self> {
        let libraries = entries(&root.join("usr/lib"), |name| name.contains("-linux-"))?
            .into_iter()
            .find(|folder| folder.join("libc.so.6").exists())
            .context("the packages hold no C library")?;
        let loader = entries(&libraries, |name| name.starts_with("ld") && name.contains(".so"))?
            .pop()
            .context("the packages hold no dynamic loader")?;
        Ok(Self { root, libraries, loader })
    }

    /// Runs the unpacked patchelf, so that the system needs none.
    fn patchelf(&self) -> Command {
        let mut command = Command::new(&self.loader);
        command.arg("--library-path").arg(&self.libraries).arg(self.root.join("usr/bin/patchelf"));
        command
    }

    /// Points Godot at the unpacked libraries. `LD_LIBRARY_PATH` would do that too, but would also
    /// reach the system's programs that Godot starts, and break them.
    fn relocate(&self) -> Result<()> {
        let _progress = Progress::start("Linking Godot to its libraries");
        let folders = [self.libraries.clone(), self.libraries.join("pulseaudio")];
        for program in entries(&self.root.join("usr/bin"), |name| name.starts_with("godot"))? {
            let mut patchelf = self.patchelf();
            patchelf.arg("--set-interpreter").arg(&self.loader);
            patchelf.args(["--force-rpath", "--set-rpath"]).arg(env::join_paths(&folders)?);
            process::run(patchelf.arg(program))?;
        }
        // The loader ignores the program's search path for any library that has its own.
        for entry in walkdir::WalkDir::new(&self.libraries).max_depth(2) {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy();
            if entry.file_type().is_file() && name.starts_with("lib") && name.contains(".so") {
                let path = self.patchelf().arg("--print-rpath").arg(entry.path()).output()?.stdout;
                if !path.trim_ascii().is_empty() {
                    process::run(self.patchelf().arg("--remove-rpath").arg(entry.path()))?;
                }
            }
        }
        Ok(())
    }

    fn launcher(&self) -> Result<String> {
        let drivers = self.root.join("usr/share/vulkan/icd.d");
        let software_vulkan = entries(&drivers, |name| name.starts_with("lvp_icd"))?;
        ensure!(!software_vulkan.is_empty(), "the packages hold no software Vulkan driver");
        Ok(format!(
            "#!/bin/sh\nexec env GODOT_SILENCE_ROOT_WARNING=1 LIBGL_DRIVERS_PATH={} \
             VK_DRIVER_FILES={} {} \"$@\"\n",
            quoted(&self.libraries.join("dri")),
            quoted(&software_vulkan[0]),
            quoted(&self.root.join("usr/bin/godot")),
        ))
    }
}

fn quoted(path: &Path) -> String {
    format!("'{}'", path.to_string_lossy().replace('\'', r"'\''"))
}

fn entries(folder: &Path, wanted: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in
        fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?
    {
        let entry = entry?;
        if wanted(&entry.file_name().to_string_lossy()) {
            found.push(entry.path());
        }
    }
    found.sort();
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_main_archive_among_other_repositories() {
        let others = "stable https://vendor.example/linux/debian/\n\
                      main http://mirror.example/debian-security/\n";
        assert_eq!(main_archive(others), None);
        for archive in ["http://mirror.example/debian/", "mirror+file:/etc/mirrors/debian.list/"] {
            assert_eq!(main_archive(&format!("{others}main {archive}\n")), Some(archive));
        }
    }

    #[test]
    fn a_path_stays_text_in_the_launcher() {
        assert_eq!(quoted(Path::new("/o'neil/$x y")), r"'/o'\''neil/$x y'");
    }
}
