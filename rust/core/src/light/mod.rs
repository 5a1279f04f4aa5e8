//! How lit a place is, by the formulas of Godot's renderer, on the CPU.

mod bake_file;
#[doc(hidden)]
pub mod canvas;
mod lamp;
mod lighting;
mod meter;
mod probes;
mod reading;
mod sky;
mod zone;

pub use lamp::{Beam, Lamp, srgb_to_linear};
pub use lighting::Lighting;
pub(crate) use meter::LightMeter;
pub use meter::MEASURE_INTERVAL;
pub use probes::{BakeError, BakedProbes, LARGEST_BAKE};
pub use reading::{LightReading, LightScale, luminance};
pub use sky::{SkyGradient, panorama_mean};
pub use zone::{Zone, ZoneEffect};
