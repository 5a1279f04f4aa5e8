//! A search for a ghost route that the editor has a second Godot do, in the level as it really starts.
//!
//! They talk through files that share a name, which the command line gives.

use glam::Vec3;
use godot::classes::{DirAccess, Os};
use serde::{Deserialize, Serialize};

use crate::util::{read_file, replace_file};
use godot::prelude::*;

const ARGUMENT: &str = "--wary-ghost=";
const LONGEST_TEXT: usize = 1 << 16;

#[derive(Serialize, Deserialize)]
pub struct Question {
    /// `None` is where the player stands.
    pub start: Option<Vec3>,
    pub goal: Vec3,
    pub options: Vec<(String, f64)>,
}

/// Each is the extension of its file.
pub const QUESTION: &str = "json";
pub const PROGRESS: &str = "percent";
pub const RECORDING: &str = "waryrec";
pub const SUMMARY: &str = "txt";

pub struct Job(pub String);

impl Job {
    /// The one that this Godot was started for.
    pub fn given() -> Option<Self> {
        let arguments = Os::singleton().get_cmdline_user_args();
        let given = arguments.as_slice().iter().map(GString::to_string);
        given.filter_map(|it| Some(Self(it.strip_prefix(ARGUMENT)?.into()))).next()
    }

    pub fn argument(&self) -> String {
        format!("{ARGUMENT}{}", self.0)
    }

    pub fn path(&self, part: &str) -> String {
        format!("{}.{part}", self.0)
    }

    pub fn read(&self, part: &str) -> Option<String> {
        String::from_utf8(read_file(&self.path(part), LONGEST_TEXT)?).ok()
    }

    pub fn write(&self, part: &str, bytes: impl AsRef<[u8]>) -> Option<()> {
        replace_file(&self.path(part), bytes.as_ref()).ok()
    }

    pub fn clear(&self) {
        for part in [QUESTION, PROGRESS, RECORDING, SUMMARY] {
            DirAccess::remove_absolute(&self.path(part));
        }
    }
}
