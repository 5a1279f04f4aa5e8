//! Small things that every layer needs. None of them knows of a running game.

pub mod arguments;
mod convert;
mod properties;
pub mod settings;
mod threads;
mod tree;
mod watch;

pub use arguments::{accepted, complain, describe, reported};
pub use settings::{Settings, noise_radius};
pub use {convert::*, properties::*, threads::*, tree::*, watch::Watch};
