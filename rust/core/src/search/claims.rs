//! What guards have taken for themselves: hiding places to check, and targets' attack slots.

use glam::Vec3;
use slotmap::SecondaryMap;

use crate::grid::Grid;
use crate::ids::{BrainId, SpaceId, TargetId};

/// A claim lasts until its guard changes state, so nobody checks a spot that has just been checked.
#[derive(Clone, Debug, Default)]
pub(crate) struct Claims {
    spots: SecondaryMap<BrainId, Vec<(SpaceId, Vec3)>>,
    spots_by_place: Grid<BrainId>,
    /// The chasers that hold each target's attack slots.
    pub attackers: SecondaryMap<TargetId, Vec<BrainId>>,
}

impl Claims {
    pub fn is_taken(&self, space: SpaceId, spot: Vec3, spacing: f32) -> bool {
        self.spots_by_place.has_any_near(space, spot, spacing)
    }

    pub fn take_spot(&mut self, guard: BrainId, space: SpaceId, spot: Vec3) {
        if let Some(spots) = self.spots.entry(guard) {
            spots.or_default().push((space, spot));
            self.spots_by_place.insert(space, spot, 0.0, guard);
        }
    }

    pub fn release_spots(&mut self, guard: BrainId) {
        for (space, spot) in self.spots.remove(guard).unwrap_or_default() {
            self.spots_by_place.remove(space, spot, guard);
        }
    }

    pub fn move_spots(&mut self, moved: impl Fn(SpaceId, Vec3) -> Vec3) {
        self.spots_by_place.clear();
        for (guard, spots) in &mut self.spots {
            for (space, spot) in spots {
                *spot = moved(*space, *spot);
                self.spots_by_place.insert(*space, *spot, 0.0, guard);
            }
        }
    }

    pub fn spots_of(&self, guard: BrainId) -> impl Iterator<Item = Vec3> {
        self.spots.get(guard).into_iter().flatten().map(|(_, spot)| *spot)
    }

    /// Returns whether `guard` holds one of the target's `slots`. They go to whoever asks first.
    pub fn take_slot(&mut self, guard: BrainId, target: TargetId, slots: usize) -> bool {
        let Some(attackers) = self.attackers.entry(target) else { return true };
        let attackers = attackers.or_default();
        if !attackers.contains(&guard) && attackers.len() < slots {
            attackers.push(guard);
        }
        attackers.contains(&guard)
    }

    pub fn release_slot(&mut self, guard: BrainId, target: Option<TargetId>) {
        if let Some(attackers) = target.and_then(|target| self.attackers.get_mut(target)) {
            attackers.retain(|attacker| *attacker != guard);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use slotmap::SlotMap;

    #[test]
    fn a_slot_that_is_released_goes_to_the_next_who_asks() {
        let (mut guards, target) = (SlotMap::with_key(), SlotMap::with_key().insert(()));
        let (first, second, mut claims) = (guards.insert(()), guards.insert(()), Claims::default());
        assert!(claims.take_slot(first, target, 1) && !claims.take_slot(second, target, 1));
        claims.release_slot(first, Some(target));
        assert!(claims.take_slot(second, target, 1));
    }
}
