//! The tuning lab, for scripts and for the editor's panel.

mod scripting;
mod shown;
pub mod subject;
