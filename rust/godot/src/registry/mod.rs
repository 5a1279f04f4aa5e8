//! Which node stands for which part of the core, and what has happened to those nodes.

mod by_part;
pub mod inbox;
mod links;

pub use by_part::ByPart;
pub use links::Registry;
