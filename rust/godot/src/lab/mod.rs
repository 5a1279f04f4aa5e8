//! The tuning lab, from scripts and in the editor, and profiles as files.

mod editor;
pub mod profile_files;
pub mod profile_values;
pub mod reload;
mod scripting;
mod shown;
mod subject;

pub use profile_files::{
    register as register_profile_files, unregister as unregister_profile_files,
};
