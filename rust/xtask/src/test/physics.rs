//! Runs the tests that free and move nodes again, under physics settings that change what is safe.

use anyhow::{Result, ensure};

use super::{Session, engine};

const SETTINGS: [&str; 2] = ["3d/run_on_separate_thread=true", "common/physics_interpolation=true"];
/// Patterns for `file::test_name`.
const FILES: &str = "lifetime*::*,handler*::*";

pub fn run(session: &mut Session) -> Result<()> {
    let (project, filter) = (session.workspace.test_project(), session.filter);
    let mut failed = Vec::new();
    for setting in SETTINGS {
        println!("With physics/{setting}");
        let options = [format!("--only={FILES}")];
        match engine::run_with(session, &project, "cases", setting, &options) {
            Ok(tally) => ensure!(tally.passed > 0 || filter.is_some(), "no test matches {FILES}"),
            Err(error) => failed.push(format!("with physics/{setting}: {error:#}")),
        }
    }
    ensure!(failed.is_empty(), "{}", failed.join("\n"));
    Ok(())
}
