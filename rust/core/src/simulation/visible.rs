//! What there is to see in one tick, and which of it a sensor has to look at.

use glam::Vec3;
use rustc_hash::FxHashMap;
use slotmap::{DenseSlotMap, SecondaryMap};
use smallvec::SmallVec;

use super::store::Targets;
use crate::evidence::Evidence;
use crate::faction::Relations;
use crate::grid::Grid;
use crate::ids::{EvidenceId, Name, SpaceId, TargetId};
use crate::sensor::Sensor;
use crate::sight::Range;
use crate::target::{Appearance, Guise};

/// A sensor with no more hostile targets than this looks at them wherever they are, so that the log
/// of an ordinary game says why a distant player is not seen.
const MOST_WATCHED: usize = 8;
/// The look-up reaches a little further than any range, so that rounding hides nothing.
const MARGIN: f32 = 1.01;

#[derive(Clone, Debug)]
pub(super) struct VisibleTarget {
    pub guise: Guise,
    pub has_torch: bool,
    space: SpaceId,
    pub appearance: Appearance,
}

/// Targets and evidence go by their places in the lists, which is the order in which they are looked at.
#[derive(Clone, Debug, Default)]
pub(super) struct Visible {
    targets: Vec<VisibleTarget>,
    target_places: SecondaryMap<TargetId, usize>,
    targets_by_place: Grid<usize>,
    evidence_by_place: Grid<(usize, EvidenceId)>,
    largest_scale: f32,
    /// Each faction's first few hostile targets, found when one of its sensors first looks.
    hostiles: FxHashMap<(SpaceId, Name), SmallVec<[usize; MOST_WATCHED + 1]>>,
    near_targets: Vec<usize>,
    near_evidence: Vec<(usize, EvidenceId)>,
    /// With short cuts off, everything counts as near.
    pub is_all_near: bool,
}

impl Visible {
    pub fn rebuild(&mut self, targets: &Targets, evidence: &DenseSlotMap<EvidenceId, Evidence>) {
        self.targets.clear();
        self.target_places.clear();
        self.targets_by_place.clear();
        self.evidence_by_place.clear();
        self.hostiles.clear();
        self.largest_scale = 0.0;
        for (id, target) in targets {
            if let (Some(space), Some(appearance)) = (target.place.stage, target.appearance()) {
                self.largest_scale = self.largest_scale.max(appearance.range_scale);
                self.targets_by_place.insert(space, appearance.chest(), 0.0, self.targets.len());
                self.target_places.insert(id, self.targets.len());
                let (guise, has_torch) = (target.guise(id), !target.state.torches.is_empty());
                self.targets.push(VisibleTarget { guise, has_torch, space, appearance });
            }
        }
        for (at, (id, evidence)) in evidence.iter().enumerate() {
            if let (Some(space), Some(point)) = (evidence.place.stage, evidence.state.point) {
                self.evidence_by_place.insert(space, point, 0.0, (at, id));
            }
        }
    }

    /// The targets that may be hostile, and that a sensor at `eye` must look at, each with whether it is watched at any distance.
    pub fn targets_for(
        &mut self,
        sensor: &Sensor,
        space: SpaceId,
        eye: Vec3,
        caution: f32,
        relations: &Relations,
    ) -> impl Iterator<Item = (&VisibleTarget, bool)> {
        let reach = self.reach(sensor, self.largest_scale * caution);
        let (targets, near) = (&self.targets, &mut self.near_targets);
        let faction = &sensor.tuning.faction;
        let is_wanted = move |at: &usize| {
            let Guise { faction: real, disguise, .. } = &targets[*at].guise;
            targets[*at].space == space
                && (relations.is_hostile(faction, real)
                    || !disguise.is_empty() && relations.is_hostile(faction, disguise))
        };
        let first_few = || (0..targets.len()).filter(is_wanted).take(MOST_WATCHED + 1).collect();
        let hostiles = &*self.hostiles.entry((space, faction.clone())).or_insert_with(first_few);
        near.clear();
        let are_watched = hostiles.len() <= MOST_WATCHED;
        if are_watched {
            near.extend(hostiles);
        } else {
            near.extend(sensor.state.seen.iter().filter_map(|id| self.target_places.get(*id)));
            self.targets_by_place.near(space, eye, reach, |at| near.push(at));
            near.retain(is_wanted);
            near.sort_unstable();
            near.dedup();
        }
        for attacker in sensor.known.attackers.iter().filter_map(|id| self.target_places.get(*id)) {
            if targets[*attacker].space == space && !near.contains(attacker) {
                near.push(*attacker);
            }
        }
        near.iter().map(move |at| (&targets[*at], are_watched))
    }

    pub fn evidence_for(
        &mut self,
        sensor: &Sensor,
        space: SpaceId,
        eye: Vec3,
        caution: f32,
    ) -> impl Iterator<Item = EvidenceId> + use<'_> {
        let (reach, near) = (self.reach(sensor, caution), &mut self.near_evidence);
        near.clear();
        self.evidence_by_place.near(space, eye, reach, |evidence| near.push(evidence));
        near.sort_unstable();
        near.iter().map(|(_, id)| *id)
    }

    fn reach(&self, sensor: &Sensor, scale: f32) -> f32 {
        if self.is_all_near {
            f32::INFINITY
        } else {
            MARGIN * Range::longest(&sensor.tuning, scale)
        }
    }
}
