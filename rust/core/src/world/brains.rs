//! A world's brains, kept so that a tick never touches one that is asleep.

use glam::Vec3;
use slotmap::DenseSlotMap;

use super::paired::Paired;
use crate::BrainId;
use crate::brain::{Brain, Mind, Nap, State};
use crate::prefetch::with_upcoming;

pub(super) type Brains = Paired<BrainId, Brain, Sleeper>;

/// All that a tick needs to know of a brain, as it was after its last turn.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sleeper {
    pub nap: Nap,
    pub state: State,
    last_located: Option<(Vec3, f32)>,
}

impl Sleeper {
    fn of(mind: &Mind, nap: Nap) -> Self {
        Self { nap, state: mind.state, last_located: mind.last_located() }
    }

    /// Where it was when last asked, and how long ago that was.
    pub fn last_located(&self) -> Option<(Vec3, f32)> {
        self.last_located.map(|(feet, age)| (feet, age + self.nap.slept()))
    }
}

impl Brains {
    /// Wakes it first.
    pub fn get_mut(&mut self, id: BrainId) -> Option<&mut Brain> {
        let (brain, sleeper) = self.pair_mut(id)?;
        brain.mind.wake_from(std::mem::take(sleeper).nap);
        Some(brain)
    }

    pub fn all_mut(&mut self) -> &mut DenseSlotMap<BrainId, Brain> {
        self.dissolve(|brain, sleeper| brain.mind.wake_from(sleeper.nap))
    }

    /// Has it think as soon as brains next do.
    pub fn wake(&mut self, id: Option<BrainId>) {
        if let Some((_, sleeper)) = id.and_then(|id| self.pair_mut(id)) {
            sleeper.nap.end();
        }
    }

    pub fn wake_all(&mut self) {
        self.pairs_mut().for_each(|(.., sleeper)| sleeper.nap.end());
    }

    /// Wakes, in order, each thinking brain that `is_wanted`. `act` is given the rest of its nap,
    /// and returns the nap that it is to take. `listed` is working space.
    pub fn each(
        &mut self,
        listed: &mut Vec<BrainId>,
        mut is_wanted: impl FnMut(&mut Sleeper) -> bool,
        mut act: impl FnMut(BrainId, &mut Brain, Nap) -> Nap,
    ) {
        listed.clear();
        listed.extend(self.pairs_mut().filter_map(|(id, _, it)| is_wanted(it).then_some(id)));
        for (id, upcoming) in with_upcoming(listed) {
            upcoming.iter().for_each(|next| self.prefetch(*next));
            if let Some((brain, sleeper)) = self.pair_mut(id).filter(|(it, _)| it.is_thinking()) {
                brain.mind.wake_from(sleeper.nap);
                let nap = act(id, brain, sleeper.nap.rest());
                *sleeper = Sleeper::of(&brain.mind, nap);
            }
        }
    }

    pub fn mind_to_save(&self, id: BrainId) -> Mind {
        let mut mind = self[id].mind.clone();
        mind.nap = self.summary(id).map(|sleeper| sleeper.nap).unwrap_or_default();
        mind
    }

    /// Takes up the nap that a mind was saved in.
    pub fn resume_nap(&mut self, id: BrainId) {
        let Some((brain, sleeper)) = self.pair_mut(id) else { return };
        let nap = std::mem::take(&mut brain.mind.nap);
        if brain.is_thinking() {
            *sleeper = Sleeper::of(&brain.mind, nap);
        } else {
            brain.mind.wake_from(nap);
        }
    }
}
