//! The classes that stand for the core's parts, and those that games use with them.

mod awareness;
mod blackboard;
mod brain;
mod door;
mod evidence;
mod mover;
mod noise;
mod relation;
mod replica;
mod sensor;
mod server;
mod target;
mod tuned;

pub use awareness::AwarenessComponent;
pub use blackboard::{StealthBlackboard, forget_factions};
pub use brain::StealthBrain;
pub use door::StealthDoor;
pub use mover::StealthMover;
pub use noise::StealthNoise;
pub use relation::StealthRelation;
pub use sensor::{PerceptionSensor, sensors_of};
pub use server::StealthServer;
#[cfg(feature = "editor")]
pub use target::StealthTarget;
pub use tuned::Tuned;
