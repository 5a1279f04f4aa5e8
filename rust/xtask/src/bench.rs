//! `cargo xtask bench`: runs tests/bench with the optimised library, one physics engine at a time.

use std::fs;
use std::time::Duration;

use anyhow::Result;

use crate::addon::{self, Profile};
use crate::godot::{self, Godot};
use crate::workspace::Workspace;
use crate::{files, process};

const TIMEOUT: Duration = Duration::from_secs(3600);

#[derive(clap::Args)]
pub struct Options {
    /// Run only these parts, separated by commas
    #[arg(long, value_delimiter = ',', value_parser = ["memory", "crowd", "flat", "gunshot", "lights", "walkers", "growth", "search"])]
    only: Vec<String>,
    /// The sizes of the crowd
    #[arg(long, value_delimiter = ',', default_value = "100,1000,10000", value_parser = 1..=100_000)]
    guards: Vec<i64>,
    /// The physics engines
    #[arg(long, value_delimiter = ',', default_value = "jolt,godot", value_parser = ["jolt", "godot"])]
    physics: Vec<String>,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<()> {
    let godot = Godot::find()?;
    addon::build(workspace, Profile::Release)?;
    godot.import(&workspace.test_project())?;
    let copy = workspace.scratch()?;
    files::mirror(&workspace.test_project(), copy.path())?;
    let guards: Vec<_> = options.guards.iter().map(i64::to_string).collect();
    for physics in &options.physics {
        let physics = if physics == "jolt" { "Jolt Physics" } else { "GodotPhysics3D" };
        fs::write(
            copy.path().join("override.cfg"),
            format!("[physics]\n3d/physics_engine=\"{physics}\"\n"),
        )?;
        let mut command = godot.script(copy.path(), "res://bench/bench.gd");
        command.args(["--", &format!("--guards={}", guards.join(","))]);
        command
            .args((!options.only.is_empty()).then(|| format!("--only={}", options.only.join(","))));
        println!("\n## {physics}");
        let transcript = process::capture(command, TIMEOUT, |line| println!("{line}"))?;
        godot::ensure_clean("the benchmark", &transcript)?;
    }
    Ok(())
}
