//! Exports a project, as Project > Export would.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::destination::Destination;
use super::{Godot, IMPORT_TIMEOUT, ensure_clean, keep_settings_in, official};
use crate::progress::Progress;
use crate::{files, process, workspace};

#[derive(Clone, Copy, PartialEq)]
pub enum Preset {
    /// Godot's defaults.
    Game,
    /// Without textures, materials or meshes.
    DedicatedServer,
    /// With every file, and with scripts as text so that the runner finds them by name.
    Tests,
}

/// The page that a project needs for an export to the web.
pub const PAGE: &str = "page.html";

/// An exported project.
pub struct Game {
    folder: PathBuf,
    executable: PathBuf,
}

impl Game {
    pub fn headless(&self) -> Command {
        Self::without_window(Command::new(&self.executable))
    }

    /// `wine` is a command with no arguments yet.
    pub fn headless_under(&self, mut wine: Command) -> Command {
        wine.arg(&self.executable);
        Self::without_window(wine)
    }

    fn without_window(mut command: Command) -> Command {
        command.env("GODOT_SILENCE_ROOT_WARNING", "1");
        command.args(["--headless", "--no-header", "--fixed-fps", "60"]);
        command
    }

    pub fn copy_to(&self, folder: &Path) -> Result<Self> {
        files::mirror(&self.folder, folder)?;
        let executable = folder.join(self.executable.strip_prefix(&self.folder)?);
        Ok(Self { folder: folder.to_owned(), executable })
    }

    pub fn override_settings(&self, settings: &str) -> Result<()> {
        Ok(fs::write(self.executable.with_file_name("override.cfg"), settings)?)
    }
}

impl Godot {
    /// Exports a release into an empty folder.
    pub fn export(
        &self,
        project: &Path,
        preset: Preset,
        to: Destination,
        folder: &Path,
    ) -> Result<Game> {
        fs::write(project.join("export_presets.cfg"), presets(preset, to, &self.template(to)?))?;
        let progress = Progress::start("Exporting a release");
        let (mut command, home) = (self.headless(project), tempfile::tempdir()?);
        keep_settings_in(&mut command, home.path());
        command.args(["--export-release", "Game"]).arg(folder.join(to.game()));
        let transcript = process::capture(command, IMPORT_TIMEOUT, |line| progress.status(line))?;
        ensure_clean("the export", &transcript)?;
        let mut executable = folder.join(to.game());
        if executable.is_dir() {
            let programs = executable.join("Contents/MacOS");
            executable = programs.join(files::list(&programs)?.first().context("an empty app")?);
        }
        ensure!(executable.is_file(), "the export wrote no {}:\n{}", to.game(), transcript.tail());
        Ok(Game { folder: folder.to_owned(), executable })
    }

    fn template(&self, destination: Destination) -> Result<PathBuf> {
        if let Some(folder) = process::variable("GODOT_TEMPLATES") {
            return Ok(std::path::absolute(folder)?.join(destination.template()));
        }
        if destination == Destination::ThisMachine {
            if let Some(chosen) = process::variable("GODOT_TEMPLATE") {
                return Ok(std::path::absolute(chosen)?);
            }
            // Debian's is beside the editor, or beside what our launcher starts.
            let unpacked = format!("../{}/usr/bin/godot-template-release", super::debian::UNPACKED);
            let debian = ["godot-template-release", &unpacked];
            let editor = fs::canonicalize(&self.executable)?;
            if let Some(found) =
                debian.iter().map(|name| editor.with_file_name(name)).find(|it| it.is_file())
            {
                return Ok(found);
            }
        }
        let cache = workspace::user_cache()?.join("godot-official");
        official::fetch_template(&self.version, destination, &cache).with_context(|| {
            format!(
                "cannot find Godot's export template. To supply it by hand, set GODOT_TEMPLATES to \
                 a folder that holds {}",
                destination.template()
            )
        })
    }
}

fn presets(preset: Preset, destination: Destination, template: &Path) -> String {
    let (platform, cpu) = destination.platform();
    let threads = destination == Destination::Web { threads: true };
    let contents = match preset {
        Preset::Game => "export_filter=\"all_resources\"\ninclude_filter=\"\"",
        Preset::DedicatedServer => {
            "export_filter=\"customized\"\ninclude_filter=\"\"\ndedicated_server=true\n\
             customized_files={\"res://\": \"strip\"}"
        }
        Preset::Tests => {
            "export_filter=\"all_resources\"\ninclude_filter=\"fixtures/*\"\nscript_export_mode=0"
        }
    };
    let template = serde_json::Value::from(template.to_string_lossy());
    format!(
        r#"[preset.0]
name="Game"
platform="{platform}"
runnable=false
exclude_filter=""
{contents}
[preset.0.options]
custom_template/release={template}
binary_format/architecture="{cpu}"
application/modify_resources=false
application/bundle_identifier="org.example.game"
codesign/codesign=0
variant/extensions_support=true
variant/thread_support={threads}
html/custom_html_shell="res://{PAGE}"
"#
    )
}
