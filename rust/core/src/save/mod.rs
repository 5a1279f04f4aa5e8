//! Saved games.
//!
//! A save has types of its own, whose field names are the format, so the model's private names can
//! change freely. It holds a type of the model only where every name in it is public, and so fixed.
//! A new field takes `#[serde(default)]`. Any other change needs a new version and a migration.

mod beliefs;
mod bytes;
mod doors;
mod game;
mod mind;
mod record;
mod roster;
mod senses;
mod states;
mod walks;

pub use bytes::{FORMAT_VERSION, LARGEST_SAVE, SaveError};
pub(crate) use game::{load, save};
pub use roster::{Loaded, Roster};
pub(crate) use walks::Walks;
