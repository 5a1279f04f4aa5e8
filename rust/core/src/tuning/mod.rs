//! Every tunable, declared once with its default, unit, limits and help text.
//!
//! Each list is a macro that hands its entries to another macro. Here that makes a struct with a
//! table of [`Field`]s; an engine's adapter makes inspector properties from the same entries.
//! Entries before the first `["Group"]` describe one node in one scene rather than a kind of enemy.

mod awareness;
mod brain;
mod door;
mod field;
mod limits;
mod mover;
mod relevance;
mod sensor;
mod target;
mod value;

pub use awareness::AwarenessTuning;
pub use brain::{BrainTuning, IdleBehavior, NoiseReaction, TargetChoice, TargetReaction};
pub use field::{Field, Tuning};
pub use limits::{Limits, Scale, TuningError};
pub use sensor::SensorTuning;
pub use target::{GaitSetting, TargetTuning};
pub use value::{Flag, Layers, Mask, Number, Span, Text, Tunable, Value, Whole, widen};
#[doc(hidden)]
pub use {
    door::DoorTuning,
    mover::{MoveMode, MoverTuning},
    relevance::Relevance,
};
