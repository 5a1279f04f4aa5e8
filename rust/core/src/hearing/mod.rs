//! Noises, and whether they reach a listener.

mod detour;
mod ear;
pub(crate) mod echoes;
mod kinds;
mod noise;
mod walls;

pub use ear::{Audibility, Ear};
pub(crate) use echoes::Echoes;
pub use kinds::{BUILT_IN_NOISES, LOUDEST, Step, StepRadii};
pub use noise::{HeardNoise, Noise};
pub(crate) use walls::Muffling;
