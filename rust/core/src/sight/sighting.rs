//! The result of a look.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::cone::OffCone;
use super::range::Range;
use crate::ids::Name;
use crate::target::Gait;

/// The first test that a target failed, or that it passed them all.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    Seen,
    Concealed,
    OutOfRange,
    OutsideCone(OffCone),
    Blocked,
}

/// What became of the ray to one sight point.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum RayResult {
    /// It could not have changed the outcome.
    #[default]
    NotCast,
    Clear,
    Blocked(Name),
}

/// One look at one target, with everything that decided it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    pub verdict: Verdict,
    /// Where the target stood.
    pub feet: Vec3,
    /// From the eye to the chest.
    pub distance: f32,
    pub range: Range,
    pub light: f32,
    pub gait: Gait,
    /// Seen within the instant range.
    pub instant: bool,
    /// To the head, chest and feet.
    pub rays: [RayResult; 3],
}

impl Sighting {
    pub fn is_seen(&self) -> bool {
        self.verdict == Verdict::Seen
    }

    /// Whether it is near enough to be seen, were nothing else to prevent it.
    pub(crate) fn is_in_range(&self) -> bool {
        match self.verdict {
            Verdict::OutOfRange => false,
            Verdict::Concealed => self.distance <= self.range.metres(),
            Verdict::Seen | Verdict::OutsideCone(_) | Verdict::Blocked => true,
        }
    }

    /// The share of its rays that are clear.
    pub fn exposure(&self) -> f32 {
        self.rays.iter().filter(|ray| **ray == RayResult::Clear).count() as f32 / 3.0
    }

    /// 0 at the close range, 1 at the range that applies now.
    pub fn farness(&self) -> f32 {
        let depth = self.range.metres() - self.range.close;
        if depth > 0.0 { ((self.distance - self.range.close) / depth).clamp(0.0, 1.0) } else { 0.0 }
    }
}
