mod class;
mod finding;
mod log;
mod orders;

pub use class::StealthBrain;
