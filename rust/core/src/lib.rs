//! The whole of Wary's model, with no engine: what a guard senses, believes and does.
//!
//! A [`World`] owns sensors, awareness meters, brains, targets and evidence behind ids. Each
//! [`World::tick`] asks the game for positions, rays, light and paths through [`Surroundings`], and
//! leaves [`Event`]s to be drained. The same seeds and inputs always give the same run.
//!
//! Units are metres, seconds and degrees. Y is up.
#![forbid(unsafe_code)]

// The layers, from the bottom up. A module imports only from the groups above its own.
mod envelope;
mod ids;
mod time;

#[doc(hidden)]
pub mod plane;

mod wording;

mod budget;
mod carry;
#[doc(hidden)]
pub mod faction;
mod grid;
#[doc(hidden)]
pub mod hull;
mod route;
#[doc(hidden)]
pub mod space;
mod state;
pub mod tuning;

#[doc(hidden)]
pub mod door;
pub mod light;
mod old_names;
pub mod profile;
mod rng;

#[doc(hidden)]
pub mod navigation;

mod surroundings;

pub mod evidence;
pub mod target;

pub mod hearing;
pub mod sight;

mod event;
pub mod log;
mod recognition;
pub mod search;

pub mod sensor;

pub mod awareness;

pub mod brain;

mod guard;
#[doc(hidden)]
pub mod movement;

mod simulation;

mod inspect;
pub mod save;

#[doc(hidden)]
pub mod recording;

pub mod drawing;
#[doc(hidden)]
pub mod ghost;

mod world;

#[cfg(test)]
mod tests;

pub use event::Event;
pub use glam::Vec3;
pub use ids::{
    AwarenessId, Body, BrainId, EvidenceId, Name, Place, SensorId, SpaceId, TargetId, View,
};
pub use inspect::facts::{FACTION_FACTS, Fact, GUARD_FACTS};
#[expect(deprecated)]
pub use old_names::{Stage, prefetch};
pub use route::Marker;
#[doc(hidden)]
pub use simulation::Command;
pub use simulation::Settings;
pub use space::{Pose, Ray};
pub use surroundings::{Alarm, Build, Figure, Surroundings, Wall};
pub use world::{GuardIds, World};
#[doc(hidden)]
pub use {
    event::Notice,
    ids::{DoorId, MoverId, PartId},
    inspect::sight::Impression,
};
