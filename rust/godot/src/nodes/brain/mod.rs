mod class;
mod finding;
mod log;
mod orders;
mod told;

pub use class::{AnyBrain, StealthBrain, StealthBrain2D};
