//! Walking, climbing, flying and turning. A mover gives a desired velocity, and the game or the lab applies it.

pub(crate) mod aside;
pub(crate) mod avoidance;
pub(crate) mod bypass;
mod course;
pub(crate) mod crossing;
pub(crate) mod crowd;
mod facing;
mod flight;
mod gliding;
mod ground;
pub(crate) mod holdup;
mod mover;
pub(crate) mod neighbours;
mod planning;
mod steering;
pub mod stepping;
pub(crate) mod stride;

pub use course::Course;
pub use ground::{Drive, Footing, Front, Ground, Mesh, Motion, Obstacle, Outcome, Stance};
pub(crate) use mover::Delay;
pub use mover::{MoveState, Mover};
pub use neighbours::{Neighbour, Neighbours};
pub(crate) use planning::{Source, find_path, need_for_path};
pub(crate) use steering::steer;
