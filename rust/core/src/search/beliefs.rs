//! Which searchers share a belief.

use super::belief::Belief;
use super::claims::SAME_SPOT;
use crate::faction::Relations;
use crate::ids::BrainId;

/// A clue must be this many seconds newer to replace another, since those who saw the same thing look at different times.
const NEWER: f32 = 0.05;

/// They are in the order in which they began, which is the order in which they are worked on.
#[derive(Clone, Debug, Default)]
pub(crate) struct Beliefs(pub Vec<Belief>);

impl Beliefs {
    pub fn of(&mut self, guard: BrainId) -> Option<&mut Belief> {
        self.0.iter_mut().find(|it| it.searchers.contains_key(&guard))
    }

    /// A guard joins the allies who are after the same target nearby, and they all go by the newest clue.
    pub fn join(&mut self, guard: BrainId, own: Belief, relations: &Relations) {
        self.leave(guard);
        let reach = if own.clue.about.is_some() { own.radius } else { SAME_SPOT };
        let is_shared = |it: &Belief| {
            (it.space, it.layers, it.clue.about) == (own.space, own.layers, own.clue.about)
                && it.clue.place.distance(own.clue.place) <= reach.min(it.radius)
                && relations.is_allied(&it.faction, &own.faction)
        };
        let (clue, radius) = (own.clue, own.radius);
        let at = self.0.iter().position(is_shared).unwrap_or_else(|| {
            self.0.push(own);
            self.0.len() - 1
        });
        let belief = &mut self.0[at];
        if clue.age + NEWER < belief.clue.age {
            belief.renew(clue);
            belief.radius = radius;
        }
        belief.searchers.insert(guard, Vec::new());
    }

    pub fn leave(&mut self, guard: BrainId) {
        self.0.retain_mut(|it| {
            it.searchers.swap_remove(&guard).is_none() || !it.searchers.is_empty()
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ids::SpaceId;
    use crate::search::Clue;
    use glam::Vec3;
    use slotmap::SlotMap;

    #[test]
    fn allies_share_the_newest_clue_until_the_last_of_them_leaves() {
        let (mut guards, about) = (SlotMap::with_key(), Some(SlotMap::with_key().insert(())));
        let mut beliefs = Beliefs::default();
        let squad = [("a", 5.0), ("a", 3.0), ("a", 4.0), ("b", 1.0)].map(|(faction, age)| {
            let clue = Clue { about, place: Vec3::X * age, heading: Vec3::ZERO, age };
            let (guard, own) =
                (guards.insert(()), Belief::new(SpaceId(0), faction.into(), 1, 9.0, clue));
            beliefs.join(guard, own, &Relations::default());
            guard
        });
        assert_eq!(squad.map(|it| beliefs.of(it).unwrap().clue.place.x), [3.0, 3.0, 3.0, 1.0]);
        let counts = squad.map(|guard| {
            beliefs.leave(guard);
            beliefs.0.len()
        });
        assert_eq!(counts, [2, 2, 1, 0]);
    }
}
