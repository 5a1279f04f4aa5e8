//! Giving brains their turns, and no turn to one that has nothing to think about.

use super::World;
use super::brains::Sleeper;
use crate::awareness::Awareness;
use crate::brain::{Nap, Turn};
use crate::surroundings::Surroundings;
use crate::{AwarenessId, BrainId};

/// Working space, kept between ticks so that none is allocated in them.
#[derive(Clone, Debug, Default)]
pub(super) struct Turns {
    awarenesses: Vec<AwarenessId>,
    brains: Vec<BrainId>,
}

impl World {
    pub(super) fn fill_meters(&mut self, dt: f32) {
        self.awarenesses.each_moving(&mut self.turns.awarenesses, |awareness| {
            awareness.hushed_for -= dt;
            if awareness.place.running_on().is_some() {
                let was_calm = awareness.is_calm();
                awareness.advance(dt, &self.sensors, &mut self.shared.events);
                if awareness.just_looked || awareness.is_calm() != was_calm {
                    self.brains.wake(awareness.brain);
                }
            }
        });
    }

    pub(super) fn think(&mut self, dt: f32, around: &mut impl Surroundings) {
        let is_crowd = self.is_crowd();
        self.each_turn(
            |sleeper| !sleeper.nap.lasts_through(dt),
            |turn, _| {
                turn.think(dt, around);
                turn.nap(is_crowd)
            },
        );
    }

    pub(super) fn deliver_calls(&mut self, around: &mut impl Surroundings) {
        if !self.shared.calls.is_empty() {
            let (mut calls, is_crowd) = (std::mem::take(&mut self.shared.calls), self.is_crowd());
            self.each_turn(
                |sleeper| !is_crowd || sleeper.may_heed(&calls),
                |turn, nap| if turn.hear_calls(&calls, around) { Nap::default() } else { nap },
            );
            calls.clear();
            self.shared.calls = calls;
        }
    }

    fn each_turn(
        &mut self,
        is_wanted: impl FnMut(&mut Sleeper) -> bool,
        mut act: impl FnMut(&mut Turn, Nap) -> Nap,
    ) {
        // A brain that has no awareness still patrols and feels damage, but remembers nothing.
        let mut blank = None;
        self.brains.each(&mut self.turns.brains, is_wanted, |id, brain, nap| {
            let awareness = self.awarenesses.get_mut(brain.awareness.unwrap_or_default());
            let awareness = awareness.unwrap_or_else(|| blank.insert(Awareness::default()));
            let (sensors, targets) = (&self.sensors, &mut self.targets);
            act(&mut Turn::new(id, brain, awareness, sensors, targets, &mut self.shared), nap)
        });
    }

    /// Gives one brain a turn, whether or not it is thinking.
    pub(super) fn turn(&mut self, id: BrainId, act: impl FnOnce(&mut Turn)) {
        if let Some(brain) = self.brains.get_mut(id) {
            let (awareness, mut blank) =
                (self.awarenesses.get_mut(brain.awareness.unwrap_or_default()), None);
            let awareness = awareness.unwrap_or_else(|| blank.insert(Awareness::default()));
            act(&mut Turn::new(
                id,
                brain,
                awareness,
                &self.sensors,
                &mut self.targets,
                &mut self.shared,
            ));
        }
    }
}
