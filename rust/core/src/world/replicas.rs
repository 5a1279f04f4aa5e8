//! Guards that another machine thinks for.

use super::World;
use crate::awareness::FULL;
use crate::{AwarenessId, BrainId, TargetId};

impl World {
    /// A guard that changes hands starts afresh, since plans and timers are not sent.
    pub fn hand_over(&mut self, id: BrainId, replica: bool) {
        let Some(brain) = self.brains.get_mut(id).filter(|brain| brain.place.replica != replica)
        else {
            return;
        };
        brain.place.replica = replica;
        brain.report_arrived();
        self.has_replicas |= replica;
        if !replica {
            brain.mirror = Default::default();
            self.reset(id);
        }
    }

    /// Sets a replica's one meter, which counts against `target`.
    pub fn mirror_awareness(&mut self, id: AwarenessId, value: f32, target: Option<TargetId>) {
        if let Some(awareness) =
            self.awarenesses.get_mut(id).filter(|_| (0.0..=FULL).contains(&value))
        {
            awareness.mirror(value, target, &mut self.shared.events);
        }
    }

    pub(super) fn follow_authority(&mut self) {
        self.has_replicas =
            self.has_replicas && self.brains.values().any(|brain| brain.place.replica);
        if !self.has_replicas {
            return;
        }
        let replicas = self
            .brains
            .iter()
            .filter(|(_, brain)| brain.place.replica && brain.mirror.state.is_some());
        for id in replicas.map(|(id, _)| id).collect::<Vec<_>>() {
            let mut mirror = self.brains[id].mirror;
            self.turn(id, |turn| turn.follow(&mut mirror));
            self.brains.get_mut(id).into_iter().for_each(|brain| brain.mirror = mirror);
        }
    }
}
