//! Where one can walk: the mesh, paths on it, and the floor as cells.

mod cells;
mod clearance;
mod detour;
mod flow;
mod funnel;
mod mesh;
mod path;
mod platforms;

pub use cells::Floor;
pub(crate) use cells::{Cell, Flood, centimetres};
pub use mesh::{MeshIndex, Triangle};
pub use path::{Hop, Link, Path};
pub use platforms::{Platforms, Terrain};
