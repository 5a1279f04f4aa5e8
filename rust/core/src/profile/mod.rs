//! All the numbers of one kind of enemy, and the presets.

mod check;
mod decode;
mod read;
mod shapes;
mod tidy;
mod units;
mod values;
mod write;

pub use check::Check;
pub use decode::{LARGEST_PROFILE, ProfileError};
pub use values::{FORMAT_VERSION, Profile, applied};
