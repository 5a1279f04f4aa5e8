//! Small things that every layer needs. None of them knows of a running game.

mod answers;
pub mod arguments;
mod convert;
pub mod either;
mod files;
mod plane;
mod properties;
pub mod settings;
mod spatial;
mod threads;
mod tree;
mod watch;

pub use answers::dictionary;
pub use arguments::{accepted, complain, describe, reported};
pub use either::{Either, NodeKind, Twins};
pub(crate) use either::{bound, either};
pub use files::{read_file, replace_file};
pub use plane::{plane, view_of};
pub use settings::{Settings, noise_radius};
pub use {convert::*, properties::*, spatial::*, threads::*, tree::*, watch::Watch};
