//! Walking and turning. A mover gives a desired velocity, and the game or the lab applies it.

pub(crate) mod avoidance;
mod course;
mod facing;
mod ground;
mod mesh;
mod mover;
mod steering;

pub use course::Course;
pub use ground::{Answer, Front, Ground, Mesh, Motion, Outcome, Request, Stance};
pub use mesh::MeshIndex;
pub use mover::{MoveState, Mover};
pub(crate) use steering::steer;
