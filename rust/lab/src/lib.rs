//! Tells how an enemy will play before anyone plays it.
//!
//! Every answer comes from running [`wary_core::World`] in simple rooms, so no rule is repeated here.
#![forbid(unsafe_code)]

pub mod audit;
pub mod chart;
pub mod compare;
pub mod detection;
pub mod escape;
pub mod getaway;
pub mod heat;
pub mod playtest;
pub mod report;
mod rooms;
pub mod table;
mod trial;
pub mod values;

pub use trial::Conditions;

/// Each item once, in the order in which they first come.
fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}
