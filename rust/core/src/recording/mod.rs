//! Recordings of play: making one, keeping it in a file, reading it, and trying other numbers on it.

mod file;
mod numbers;
mod packed;
mod playback;
mod recorder;
mod replay;
mod sampling;
pub(crate) mod series;
pub(crate) mod sights;
mod stand_in;
pub(crate) mod tracks;
mod what_if;

pub use file::{EXTENSION, FORMAT_VERSION, LARGEST_RECORDING, RecordingError};
pub use numbers::{Numbers, WhatIfError};
pub use playback::{Change, Footprint, GuardHistory, NearMiss};
pub use recorder::Recorder;
pub use tracks::{Recording, guard_name};
pub use what_if::{Difference, Gap, WhatIf};
