//! What guards have taken for themselves: places to check or wait at, noises to look into, and targets' attack slots.

use glam::Vec3;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use slotmap::SecondaryMap;

use crate::faction::Relations;
use crate::grid::Grid;
use crate::ids::{BrainId, Name, SpaceId, TargetId};

/// Noises this near to each other are from the same spot.
pub(crate) const SAME_SPOT: f32 = 3.0;

/// A guard's wish to look into a quiet noise.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Inquiry {
    pub space: SpaceId,
    pub faction: Name,
    pub place: Vec3,
    /// How far the guard was from the noise. It is `None` once it has set out, which puts it before all others.
    pub distance: Option<f32>,
    /// Until it is, the distance is in a straight line.
    pub is_by_path: bool,
}

/// A claim lasts until its guard changes state, so nobody checks a spot that has just been checked.
#[derive(Clone, Debug, Default)]
pub(crate) struct Claims {
    spots: FxHashMap<BrainId, Vec<(SpaceId, Vec3)>>,
    spots_by_place: Grid<BrainId>,
    /// The chasers that hold each target's attack slots.
    pub attackers: SecondaryMap<TargetId, Vec<BrainId>>,
    pub inquiries: IndexMap<BrainId, Inquiry, FxBuildHasher>,
}

impl Claims {
    pub fn is_taken(&self, space: SpaceId, spot: Vec3, spacing: f32) -> bool {
        self.spots_by_place.has_any_near(space, spot, spacing)
    }

    pub fn take_spot(&mut self, guard: BrainId, space: SpaceId, spot: Vec3) {
        self.spots.entry(guard).or_default().push((space, spot));
        self.spots_by_place.insert(space, spot, 0.0, guard);
    }

    pub fn release_spots(&mut self, guard: BrainId) {
        for (space, spot) in self.spots.remove(&guard).unwrap_or_default() {
            self.spots_by_place.remove(space, spot, guard);
        }
    }

    /// Takes back the spots and inquiries of the guards that no longer `keep` them.
    pub fn retain(&mut self, keeps: impl Fn(BrainId) -> bool) {
        self.inquiries.retain(|guard, _| keeps(*guard));
        for guard in self.spots.keys().copied().filter(|it| !keeps(*it)).collect::<Vec<_>>() {
            self.release_spots(guard);
        }
    }

    /// The allies that have a better claim than `own` to look into the same noise.
    pub fn rivals<'a>(
        &'a self,
        guard: BrainId,
        own: &'a Inquiry,
        relations: &'a Relations,
    ) -> impl Iterator<Item = (BrainId, &'a Inquiry)> {
        self.inquiries.iter().map(|(other, it)| (*other, it)).filter(move |(other, it)| {
            *other != guard
                && it.space == own.space
                && it.distance < own.distance
                && it.place.distance(own.place) <= SAME_SPOT
                && relations.is_allied(&it.faction, &own.faction)
        })
    }

    pub fn move_spots(&mut self, moved: impl Fn(SpaceId, Vec3) -> Vec3) {
        self.inquiries.values_mut().for_each(|it| it.place = moved(it.space, it.place));
        self.spots_by_place.clear();
        for (guard, spots) in &mut self.spots {
            for (space, spot) in spots {
                *spot = moved(*space, *spot);
                self.spots_by_place.insert(*space, *spot, 0.0, *guard);
            }
        }
    }

    pub fn spots_of(&self, guard: BrainId) -> impl Iterator<Item = Vec3> {
        self.spots.get(&guard).into_iter().flatten().map(|(_, spot)| *spot)
    }

    /// Whether `guard` holds one of the target's `slots`, or could take one.
    pub fn has_slot_for(&self, guard: BrainId, target: TargetId, slots: usize) -> bool {
        self.attackers.get(target).is_none_or(|it| it.len() < slots || it.contains(&guard))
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
