//! Which rays from an eye to a target are clear, whatever its range and cone, as the bits of a number.
//!
//! The lowest are for the three sight points and then either shoulder.

use crate::light::Lamp;
use crate::sight::{Attention, Focus, Range, RayResult, Viewer};
use crate::surroundings::Surroundings;
use crate::target::Appearance;
use crate::tuning::{BrainTuning, SensorTuning};

/// Rays are recorded out to this many times a sensor's longest range.
pub(super) const REACH: f32 = 1.5;
/// How far up the same four bits are for a guard that stoops.
pub(super) const STOOPED: u16 = 4;
/// A lamp that the target carries shines on the eye.
pub(super) const TORCH: u16 = 1 << 8;
pub(super) const TOUCH: u16 = 1 << 9;

/// The bit of a look's first, second or later ray.
pub(crate) fn bit_of(ray: usize) -> u16 {
    1 << ray.min(3)
}

/// The furthest that a guard sees a target that has this `range_scale`, were it cautious.
pub(super) fn longest(sensor: &SensorTuning, brain: &BrainTuning, range_scale: f32) -> f32 {
    Range::longest(sensor, range_scale * brain.caution_range.max(1.0))
}

/// A sensor that casts the same rays, and has everything in view.
pub(crate) fn all_seeing(tuning: &SensorTuning) -> SensorTuning {
    SensorTuning {
        close_range: f32::MAX,
        close_range_behind: 1.0,
        instant_range: 0.0,
        sight_angle: 360.0,
        ..tuning.clone()
    }
}

/// The `viewer` is [all-seeing](all_seeing).
pub(crate) fn cast(
    viewer: &mut Viewer,
    target: &Appearance,
    torches: &[Lamp],
    touches: bool,
    around: &mut impl Surroundings,
) -> u16 {
    // These get a ray to someone who is concealed.
    let attention = Attention { was_seen: true, hunted: true, one_ray_is_enough: false };
    let look =
        viewer.look(target, torches, attention, Focus { touches, ..Focus::default() }, around);
    let [head, chest, feet] = look.rays.map(|ray| ray == RayResult::Clear);
    let flags = [
        (head, bit_of(0)),
        (chest, bit_of(1)),
        (feet, bit_of(2)),
        (look.circumstances.shows_shoulder, bit_of(3)),
        (look.circumstances.torch.is_some(), TORCH),
        (touches, TOUCH),
    ];
    flags.into_iter().filter(|(is_set, _)| *is_set).map(|(_, bit)| bit).sum()
}
