//! A world's navigation map, which may be empty, late, absent or moving.

mod links;
mod map;
mod paths;
mod regions;
mod server;

pub use map::Navigation;
pub use server::Map;
