//! The whole of Wary's model, with no engine: what a guard senses, believes and does.
//!
//! A [`World`] owns sensors, awareness meters, brains, targets and evidence behind ids. Each
//! [`World::tick`] asks the game for positions, rays, light and paths through [`Surroundings`], and
//! leaves [`Event`]s to be drained. The same seeds and inputs always give the same run.
//!
//! Units are metres, seconds and degrees. Y is up.
#![forbid(unsafe_code)]

pub mod awareness;
pub mod brain;
pub mod drawing;
mod event;
pub mod evidence;
pub mod hearing;
mod ids;
pub mod light;
pub mod log;
mod metronome;
mod prefetch;
pub mod profile;
pub mod save;
pub mod search;
pub mod sensor;
pub mod sight;
mod surroundings;
pub mod target;
pub mod tuning;
mod wording;
mod world;

pub use event::Event;
pub use glam::Vec3;
pub use ids::{AwarenessId, Body, BrainId, EvidenceId, Place, SensorId, Stage, TargetId};
pub use prefetch::prefetch;
pub use surroundings::{Figure, Pose, Ray, Surroundings};
pub use world::{FACTION_FACTS, Fact, GUARD_FACTS, GuardIds, Settings, World};

/// Text that is cheap to copy: a node's name, a faction, a kind of noise.
pub type Name = arcstr::ArcStr;
