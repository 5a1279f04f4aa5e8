//! Small things that every layer needs. None of them knows of a running game.

pub mod arguments;
mod convert;
pub mod either;
mod plane;
mod properties;
pub mod settings;
mod spatial;
mod threads;
mod tree;
mod watch;

pub use arguments::{accepted, complain, describe, reported};
pub use either::{Either, NodeKind, Twins};
pub(crate) use either::{bound, either};
pub use plane::{plane, view_of};
pub use settings::{Settings, noise_radius};
pub use {convert::*, properties::*, spatial::*, threads::*, tree::*, watch::Watch};
