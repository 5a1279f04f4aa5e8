//! Where one can walk: the mesh, paths on it, and the floor as cells.

mod cells;
mod clearance;
mod detour;
mod flow;
mod funnel;
mod mesh;
mod path;
mod platforms;
mod triangle;

pub use cells::Floor;
pub(crate) use cells::{Cell, Flood};
pub use mesh::MeshIndex;
pub use path::{Hop, Link, Path};
pub use platforms::{Platforms, Terrain};
pub use triangle::Triangle;
