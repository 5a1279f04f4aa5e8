//! Checks the public API against its record, and the reference page against the F1 help.

use anyhow::Result;

use super::Session;

pub fn run(session: &mut Session) -> Result<()> {
    let stage = session.stage(&session.workspace.test_project(), "")?;
    crate::api::check(session.workspace, &*session.godot()?, stage.path())
}
