//! The core's world, joined to the nodes that stand for its parts. It lives on the main thread.
//!
//! No game code runs while the runtime is borrowed: nodes post their changes to an inbox, and
//! signals are emitted after the tick. That is what lets a handler free or call anything.

mod authority;
mod game;
mod linking;
mod member;
mod roster;

pub use authority::is_replica;
pub use game::{Runtime, install, is_installed, uninstall, with};
pub use member::Member;
