//! Giving brains their turns, and no turn to one that has nothing to think about.

use super::World;
use crate::BrainId;
use crate::awareness::Awareness;
use crate::brain::{Brain, Turn};
use crate::surroundings::Surroundings;

impl World {
    pub(super) fn fill_meters(&mut self, dt: f32) {
        for awareness in self.awarenesses.values_mut().filter(|it| it.is_busy()) {
            if awareness.place.running_on().is_some() {
                awareness.advance(dt, &self.sensors, &mut self.shared.events);
                awareness
                    .brain
                    .and_then(|id| self.brains.get_mut(id))
                    .into_iter()
                    .for_each(Brain::wake);
            }
        }
    }

    pub(super) fn think(&mut self, dt: f32, around: &mut impl Surroundings) {
        self.each_turn(|brain| !brain.naps_through(dt), |turn| turn.think(dt, around));
    }

    pub(super) fn deliver_calls(&mut self, around: &mut impl Surroundings) {
        if !self.shared.calls.is_empty() {
            let (mut calls, is_crowd) = (std::mem::take(&mut self.shared.calls), self.is_crowd());
            self.each_turn(
                |brain| !is_crowd || brain.may_hear(&calls),
                |turn| turn.hear_calls(&calls, around),
            );
            calls.clear();
            self.shared.calls = calls;
        }
    }

    fn each_turn(
        &mut self,
        mut is_wanted: impl FnMut(&mut Brain) -> bool,
        mut act: impl FnMut(&mut Turn),
    ) {
        // A brain that has no awareness still patrols and feels damage, but remembers nothing.
        let mut blank = None;
        for (id, brain) in &mut self.brains {
            if is_wanted(brain) && brain.is_thinking() {
                let awareness = self.awarenesses.get_mut(brain.awareness.unwrap_or_default());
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

    /// Gives one brain a turn, whether or not it is thinking.
    pub(super) fn turn(&mut self, id: BrainId, act: impl FnOnce(&mut Turn)) {
        if let Some(brain) = self.brains.get_mut(id) {
            let (awareness, mut blank) =
                (self.awarenesses.get_mut(brain.awareness.unwrap_or_default()), None);
            let awareness = awareness.unwrap_or_else(|| blank.insert(Awareness::default()));
            brain.wake();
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
