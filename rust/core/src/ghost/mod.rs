//! Whether a level can be crossed with every guard left Unaware.
//!
//! The guards' rounds are foreseen on a copy of the world. A search through floor and time keeps a
//! margin from what they would see and hear, and its route is then walked on another copy, by the real rules.

mod danger;
mod floor;
mod forecast;
mod planner;
mod question;
mod search;
mod stage;
mod summary;

pub(crate) use planner::find;
pub use question::{Answer, GhostError, Level, Options, Request, Route};
