//! Runs `tests/cases` in an exported release with the slim library. A release lacks the
//! editor's checks, so some mistakes crash only there.

use std::fs;

use anyhow::{Result, ensure};

use super::Session;
use super::engine::{self, PHYSICS_ENGINES};
use crate::addon::{self, Profile};
use crate::files;
use crate::godot::destination::Destination;
use crate::godot::export::Preset;
use crate::manifest::Manifest;

/// A release takes no script from the command line, so the runner becomes the main loop. It keeps
/// what it prints in a buffer, which would put it out of order with errors. A Mac needs ASTC.
const SETTINGS: &str = r#"
[application]
run/main_loop_type="ExportedRunner"
run/main_scene="res://empty.tscn"
run/flush_stdout_on_print=true
[debug]
file_logging/enable_file_logging.pc=false
[rendering]
textures/vram_compression/import_etc2_astc=true
"#;
const MAIN_LOOP: &str = "class_name ExportedRunner\nextends \"res://runner.gd\"\n";
const EMPTY_SCENE: &str = "[gd_scene format=3]\n[node name=\"Empty\" type=\"Node\"]\n";

pub fn run(session: &mut Session) -> Result<()> {
    let (godot, workspace) = (session.godot()?, session.workspace);
    let stage = session.stage(&workspace.test_project(), "")?;
    let project = stage.path();
    let manifest = Manifest::read(workspace)?;
    let library = project.join("addons/wary").join(manifest.path(manifest.host()?)?);
    files::install(&addon::compile(workspace, Profile::Slim)?, &library)?;
    fs::write(project.join("exported_runner.gd"), MAIN_LOOP)?;
    fs::write(project.join("empty.tscn"), EMPTY_SCENE)?;
    files::append(&project.join("project.godot"), SETTINGS)?;

    let folders = [workspace.scratch()?, workspace.scratch()?];
    let game = godot.export(project, Preset::Tests, Destination::ThisMachine, folders[0].path())?;
    let games = [game.copy_to(folders[1].path())?, game];

    let mut commands = Vec::new();
    for (physics, game) in PHYSICS_ENGINES.iter().zip(games) {
        game.override_settings(&engine::settings(physics))?;
        let mut command = game.headless();
        command.arg("--");
        commands.push(command);
    }
    let tally = engine::judge(session, commands)?;
    ensure!(tally.passed > 0 || session.filter.is_some(), "the export has no tests");
    Ok(())
}
