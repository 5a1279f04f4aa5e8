//! Walking, climbing, flying and turning. A mover gives a desired velocity, and the game or the lab applies it.

pub(crate) mod aside;
pub(crate) mod avoidance;
pub(crate) mod bypass;
mod course;
pub(crate) mod crossing;
mod facing;
mod flight;
mod ground;
pub(crate) mod holdup;
mod mover;
mod planning;
mod steering;
pub mod stepping;

pub use course::Course;
pub use ground::{
    Answer, Drive, Footing, Front, Ground, Mesh, Motion, Obstacle, Outcome, Request, Stance,
};
pub(crate) use mover::Delay;
pub use mover::{MoveState, Mover};
pub(crate) use planning::{find_path, need_for_path};
pub(crate) use steering::steer;
