//! Whether an eye sees a target, and why.

mod cone;
mod explanation;
mod eye;
mod range;
mod sighting;

pub use cone::OffCone;
pub use explanation::Explanation;
pub use eye::{Attention, Eye};
pub use range::Range;
pub use sighting::{RayResult, Sighting, Verdict};
