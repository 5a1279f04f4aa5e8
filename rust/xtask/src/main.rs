//! `cargo xtask`: builds, tests and runs Wary on Linux, Windows and macOS.

mod addon;
mod api;
mod bench;
mod demo;
mod files;
mod godot;
mod manifest;
mod package;
mod process;
mod progress;
mod test;
mod tools;
mod workspace;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::addon::Profile;
use crate::workspace::Workspace;

/// Builds, tests and runs Wary.
///
/// Godot is $GODOT_BIN, else a Godot 4.4 or later on PATH, else fetched into your cache folder.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the optimised addon and run the demo
    Demo {
        /// Play a scripted run and print its transitions, as happens with no display
        #[arg(long)]
        headless: bool,
        /// Play the top-down heist, which needs a display
        #[arg(long = "2d", conflicts_with = "headless")]
        in_2d: bool,
    },
    /// Run every check: format, lint, Rust tests and tests in Godot
    Test(test::Selection),
    /// Leave a complete, loadable addon in addons/wary/
    Build {
        /// Build the optimised library
        #[arg(long)]
        release: bool,
    },
    /// Build the optimised addon and open the demo in Godot's editor
    Editor,
    /// Write the zip that users install, in target/dist/
    Package(package::Options),
    /// Measure Wary against hand-written GDScript, on both physics engines
    Bench(bench::Options),
    /// Send guards through 200 random levels, on both physics engines, and list every late leg
    Levels,
    /// Play hunts in random levels, and an hour among 50 veterans, on both physics engines
    Hunts,
    /// Check what-if in 100 random plays and ghost routes in 100 random levels, on both physics engines
    Playtests,
    /// Photograph the scenes of the light tests with the real renderer, which needs a display
    Light,
    /// Record additions to the public API, and write docs/reference.md
    Api,
}

fn run(task: Task) -> Result<()> {
    let workspace = Workspace::locate()?;
    match task {
        Task::Demo { in_2d: true, .. } => demo::play_2d(&workspace),
        Task::Demo { headless, .. } => demo::play(&workspace, headless),
        Task::Test(selection) => test::run(&workspace, &selection),
        Task::Build { release: true } => addon::build(&workspace, Profile::Release),
        Task::Build { release: false } => addon::build(&workspace, Profile::Debug),
        Task::Bench(options) => bench::run(&workspace, &options),
        Task::Levels => test::play_long(&workspace, "levels"),
        Task::Hunts => test::play_long(&workspace, "hunts"),
        Task::Playtests => test::play_long(&workspace, "playtests"),
        Task::Light => test::photograph_light(&workspace),
        Task::Editor => demo::edit(&workspace),
        Task::Package(options) => package::run(&workspace, &options),
        Task::Api => api::refresh(&workspace),
    }
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
