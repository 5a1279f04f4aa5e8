//! Small things that every layer needs. None of them knows of a running game.

pub mod arguments;
pub mod convert;
pub mod properties;
pub mod settings;
pub mod threads;
pub mod tree;
pub mod watch;
