//! Hiding places, and which guard has taken each.

mod claims;
mod spots;

pub(crate) use claims::Claims;
pub(crate) use spots::{CROUCHED_HEAD, Finding, Purpose, SpotFinder, Wanted};

pub use crate::space::length;
