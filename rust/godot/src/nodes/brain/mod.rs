mod class;
mod log;
mod orders;

pub use class::StealthBrain;
