//! The short cuts that a crowd takes. None changes an outcome, unless a guard outruns `TOP_SPEED`.

use glam::Vec3;
use slotmap::DenseSlotMap;

use super::World;
use super::brains::Sleeper;
use super::look::OnShow;
use super::sensors::Watch;
use crate::brain::{Call, State};
use crate::evidence::Evidence;
use crate::sensor::Sensor;
use crate::sight::Range;
use crate::target::{Appearance, Gait};
use crate::{AwarenessId, EvidenceId};

/// Up to this many sensors take no short cuts, so that every explanation is complete and current.
const CROWD: usize = 64;
/// Faster than any guard, for judging how far one may have gone since its position was read.
pub(crate) const TOP_SPEED: f32 = 12.0;
/// No position is trusted for longer, which bounds how late a guard is after being teleported.
const LONGEST_TRUST: f32 = 1.0;
/// For how long a meter that nobody listens to is taken to have no listener.
const HUSH: f32 = 0.1;

impl World {
    /// Whether there are so many sensors that short cuts are taken.
    pub fn is_crowd(&self) -> bool {
        self.sensors.len() > CROWD
    }

    /// Says that nobody listens to a meter. In a crowd, it then tells of no change for a moment,
    /// other than of becoming empty or full.
    pub fn hush_meter(&mut self, id: AwarenessId) {
        if self.is_crowd()
            && let Some((awareness, _)) = self.awarenesses.pair_mut(id)
        {
            awareness.hushed_for = HUSH;
        }
    }
}

/// What there is to see in this tick.
pub(super) struct Sights<'a> {
    pub targets: &'a [OnShow],
    pub evidence: &'a DenseSlotMap<EvidenceId, Evidence>,
}

impl Sights<'_> {
    /// Whether all is out of a sensor's range, wherever it may have gone in the `age` since its last look.
    pub fn are_beyond(&self, sensor: &Sensor, watch: &Watch, age: f32) -> bool {
        let Some(eye) = watch.position.filter(|_| watch.is_alone && age < LONGEST_TRUST) else {
            return false;
        };
        let is_beyond = |point: Vec3, reach: f32| {
            point.distance_squared(eye) > (reach + TOP_SPEED * age).powi(2)
        };
        // Read only for what is near, since the watch alone rules out the rest.
        let tuning = &sensor.tuning;
        let is_out_of_range = |it: &Appearance| {
            // As if it were hunted, which never shortens a range.
            let reach = Range::of(tuning, it, true).metres().max(tuning.instant_range);
            is_beyond(it.chest(), reach)
        };
        self.targets.iter().all(|it| {
            is_beyond(it.chest, watch.longest_sight * it.appearance.range_scale.max(1.0))
                || it.faction == tuning.faction
                || is_out_of_range(&it.appearance)
        }) && self.evidence.values().all(|it| {
            it.state.point.is_none_or(|point| {
                let standing = || Appearance::person(point, false, Gait::Walk, it.light_level());
                is_beyond(point, watch.longest_sight)
                    || it.is_found_by(&tuning.faction)
                    || is_out_of_range(&Appearance { height: 0.0, ..standing() })
            })
        })
    }
}

impl Sleeper {
    /// Whether any of `calls` could matter to it, judged without asking where it is.
    pub(super) fn may_heed(&self, calls: &[Call]) -> bool {
        if self.state == State::Alert {
            // It naps only while it sees its target, when no call is news.
            return self.nap.is_over();
        }
        let Some((feet, age)) = self.last_located() else { return true };
        let reaches = |call: &Call| {
            call.from.distance_squared(feet) <= (call.radius + TOP_SPEED * age).powi(2)
        };
        age > LONGEST_TRUST || calls.iter().any(reaches)
    }
}
