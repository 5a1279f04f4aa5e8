//! What a designer is shown, as data: lines, fills and labels in the level's own coordinates.
//!
//! Gizmos and the overlay show the same drawings, whose sizes come from the rules themselves.

mod canvas;
mod fixtures;
mod flat;
mod handle;
mod ink;
pub(crate) mod live;
mod places;
mod recorded;
mod sensor;
#[cfg(test)]
mod tests;

pub use canvas::{Drawing, Label};
#[doc(hidden)]
pub use fixtures::Fixture;
pub use handle::{Handle, Setting};
pub use ink::{Ink, Pen};
pub use places::Subject;
pub use sensor::SensorPlan;

pub use crate::hearing::echoes::Echoes;
pub use crate::inspect::report::{
    Detail, Line, Report, Sample, Summary, TIMELINE_SECONDS, Timeline,
};
