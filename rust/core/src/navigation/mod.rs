//! Where one can walk: the mesh, paths on it, and the floor as cells.

mod cells;
mod detour;
mod mesh;
mod path;

pub use cells::Floor;
pub(crate) use cells::{Cell, Flood, centimetres};
pub use mesh::{MeshIndex, Triangle};
pub use path::{Hop, Link, Path};
