//! The result of a look.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::cone::OffCone;
use super::range::Range;
use crate::ids::{Name, View};
use crate::target::{Appearance, Gait, SIGHT_POINT_NAMES};

const TOP_DOWN_POINT_NAMES: [&str; 3] = ["centre", "left", "right"];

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
    #[serde(default, skip_serializing_if = "Circumstances::is_plain")]
    pub circumstances: Circumstances,
}

/// What else had a part in a look.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Circumstances {
    /// With this, the verdict is [`Verdict::Concealed`].
    pub pass: Option<Pass>,
    pub exposed_by: Option<Giveaway>,
    /// The target's own lamp, which shone in the eye.
    pub torch: Option<Name>,
    /// The target was in the corner of the eye, which catches movement this far away.
    pub peripheral_range: Option<f32>,
    /// The target was where the close range is shortened.
    pub is_behind: bool,
    /// The target was above or below the cone, where the guard was looking for it.
    pub is_craning: bool,
    pub is_stooping: bool,
    pub is_touching: bool,
    /// All three rays were blocked, but one to the body's side was clear.
    pub shows_shoulder: bool,
    /// The rays were to its centre and its two sides.
    pub is_top_down: bool,
}

impl Circumstances {
    /// What the three rays went to.
    pub(crate) fn point_names(&self) -> [&'static str; 3] {
        if self.is_top_down { TOP_DOWN_POINT_NAMES } else { SIGHT_POINT_NAMES }
    }

    pub(crate) fn is_plain(&self) -> bool {
        *self == Self::default()
    }
}

/// Why a sensor takes no notice of someone. A name is the faction that it takes them for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Pass {
    Neutral(Name),
    Ally(Name),
    Disguised(Name),
    Asleep,
    KnockedOut,
}

/// Why a sensor takes notice of someone who would otherwise pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Giveaway {
    Attacker,
    KnownDisguise,
    TooNear,
    Hunted,
    HostileDisguise,
}

impl Sighting {
    /// A look that has passed every test so far.
    #[inline]
    pub(super) fn begin(target: &Appearance, distance: f32, range: Range) -> Self {
        Self {
            verdict: Verdict::Seen,
            feet: target.feet,
            distance,
            range,
            light: target.light,
            gait: target.gait,
            instant: false,
            rays: [const { RayResult::NotCast }; 3],
            circumstances: Circumstances {
                is_top_down: target.view == View::TopDown,
                ..Circumstances::default()
            },
        }
    }

    /// Whether it was seen out of the corner of the eye.
    pub fn is_peripheral(&self) -> bool {
        self.is_seen() && self.circumstances.peripheral_range.is_some()
    }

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
        let clear = self.rays.iter().filter(|ray| **ray == RayResult::Clear).count();
        (clear + usize::from(self.circumstances.shows_shoulder)) as f32 / 3.0
    }

    /// 0 at the close range, 1 at the range that applies now.
    pub fn farness(&self) -> f32 {
        let (beyond, depth) =
            (self.distance - self.range.close, self.range.metres() - self.range.close);
        if beyond > 0.0 { (beyond / depth).min(1.0) } else { 0.0 }
    }
}
