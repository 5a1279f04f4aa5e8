//! Keeping one of a crowd on the floor with no physics. A mesh is at no exact height, so a ray finds each new level.

use glam::Vec3;

use super::ground::Ground;
use super::mover::Mover;
use crate::space::level;

/// The floor is felt for from this far up, and to this far down on a walk and after being put somewhere.
const FEEL_FROM: f32 = 0.6;
const DEEPEST_STEP: f32 = 2.0;
const DEEPEST_FALL: f32 = 100.0;
/// It is felt for again once the height has changed this much, or will within this many metres.
const NEW_HEIGHT: f32 = 0.02;
const AHEAD: f32 = 1.5;
/// A mesh may be level across a kerb, so it is also felt for after this many metres, and at a stop.
const LONGEST_UNFELT: f32 = 0.75;
/// It makes for the floor at least this fast in metres a second, and this steeply as it walks.
const SETTLING: f32 = 0.6;
const STEEPEST: f32 = 0.7;
const FALLING: f32 = 6.0;

/// How far one that has been put somewhere falls within `dt`. `None` once it has landed.
pub(super) fn fall(
    mover: &mut Mover,
    feet: Vec3,
    dt: f32,
    ground: &mut impl Ground,
) -> Option<f32> {
    (!mover.stride.has_landed).then_some(())?;
    let floor = ground.floor_below(mover.id, feet + Vec3::Y * FEEL_FROM, DEEPEST_FALL);
    let drop = floor.map(|it| feet.y - it).filter(|it| *it > mover.tuning.step_height);
    mover.stride.has_landed = drop.is_none();
    let drop = drop?;
    // A path from mid-air may start on any floor.
    mover.course.clear();
    mover.course.lift = None;
    Some(drop.min(FALLING * dt))
}

/// How far to rise at the end of a `stride` from `feet` that takes `dt`.
pub(super) fn rise_to_floor(
    mover: &mut Mover,
    [feet, stride]: [Vec3; 2],
    dt: f32,
    ground: &mut impl Ground,
) -> f32 {
    let (to, course) = (feet + stride, &mover.course);
    let is_level = |height: f32| (height - to.y).abs() < NEW_HEIGHT;
    mover.stride.unfelt += stride.length();
    let longest = if stride == Vec3::ZERO { 0.0 } else { LONGEST_UNFELT };
    if mover.stride.floor.is_some_and(is_level)
        && course.ahead(to, AHEAD).all(|(_, _, corner, hop)| hop.is_some() || is_level(corner.y))
        && mover.stride.unfelt <= longest
    {
        return 0.0;
    }
    mover.stride.unfelt = 0.0;
    let floor = ground.floor_below(mover.id, to + Vec3::Y * FEEL_FROM, FEEL_FROM + DEEPEST_STEP);
    let left = floor.map_or(0.0, |it| it - to.y);
    let most = if left < -mover.tuning.step_height {
        FALLING * dt
    } else {
        (SETTLING * dt).max(STEEPEST * level(stride).length())
    };
    let rise = left.clamp(-most, most);
    mover.stride.floor = (rise == left).then_some(to.y + rise);
    mover.course.raise(rise);
    rise
}
