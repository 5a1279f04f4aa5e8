//! A world's navigation map, which may be empty, late, absent or moving.

mod links;
mod map;
mod paths;
mod regions;

pub use links::is_on_mesh;
pub use map::Navigation;
