//! The classes that stand for the core's parts, and those that games use with them.

mod autosaves;
mod awareness;
mod blackboard;
mod brain;
mod door;
mod evidence;
mod mover;
mod noise;
pub mod recorder;
mod relation;
mod replica;
mod sensor;
mod server;
mod target;
mod tuned;

pub use awareness::AnyAwareness;
pub use blackboard::{StealthBlackboard, forget_factions};
pub use brain::AnyBrain;
pub use door::AnyDoor;
pub use mover::AnyMover;
pub use noise::{StealthNoise, StealthNoise2D};
pub use relation::StealthRelation;
pub use sensor::{AnySensor, PerceptionSensor, PerceptionSensor2D, sensors_of};
pub use server::StealthServer;
#[cfg(feature = "editor")]
pub use target::AnyTarget;
pub use tuned::Tuned;
