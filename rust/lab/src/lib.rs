//! Tells how an enemy will play before anyone plays it.
//!
//! Every answer comes from running [`wary_core::World`] in simple rooms, so no rule is repeated here.
#![forbid(unsafe_code)]

pub mod audit;
pub mod chart;
pub mod compare;
pub mod detection;
pub mod escape;
pub mod heat;
pub mod report;
mod rooms;
pub mod table;
mod trial;
pub mod values;

pub use trial::Conditions;
