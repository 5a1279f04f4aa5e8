//! Whether an eye sees a target, and why.

mod cone;
mod explanation;
mod eye;
mod range;
mod sighting;
mod soft_cover;
mod viewer;

pub use cone::OffCone;
pub use explanation::Explanation;
pub(crate) use eye::Focus;
pub use eye::{Attention, Eye};
pub use range::Range;
pub use sighting::{Circumstances, Giveaway, Pass, RayResult, Sighting, Verdict};
#[doc(hidden)]
pub use soft_cover::{SoftCover, SoftCovers};
pub(crate) use viewer::Viewer;
