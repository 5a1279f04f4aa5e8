//! Where a lost target could be, hiding places, and what each guard has taken for itself.

pub(crate) mod belief;
mod beliefs;
mod claims;
mod places;
mod spots;

pub(crate) use belief::{Belief, Clue, Spread};
pub(crate) use beliefs::Beliefs;
pub(crate) use claims::{Claims, Inquiry, SAME_SPOT};
pub(crate) use places::Leg;
pub(crate) use spots::{
    CROUCHED_HEAD, FOUND_SPACING, Finding, MARKED_SPACING, Purpose, SpotFinder, Wanted,
};

pub use crate::space::length;
