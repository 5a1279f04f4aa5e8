//! The tuning lab, for scripts and for the editor's panel.

pub mod ghost;
#[cfg(feature = "editor")]
pub mod ghost_job;
pub mod recordings;
mod scripting;
mod shown;
pub mod subject;
