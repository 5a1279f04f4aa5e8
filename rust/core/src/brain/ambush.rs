//! An ambusher's way of being Alert: hiding nearby and waiting.

use serde::{Deserialize, Serialize};

use super::{Errand, Turn};
use crate::Surroundings;
use crate::log::Note;
use crate::metronome::run_down;
use crate::search::{Finding, Purpose, SpotFinder, Wanted};

/// Cover must be this high to hide someone who stands.
const STANDING_COVER: f32 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Ambush {
    budget: f32,
    /// `None` once it has chosen where to wait.
    finder: Option<SpotFinder>,
}

impl Turn<'_> {
    /// Returns whether it has waited as long as it will.
    pub(super) fn lie_in_wait(&mut self, dt: f32, around: &mut impl Surroundings) -> bool {
        let mut ambush = match self.mind.hunt.ambush {
            Some(ambush) => ambush,
            None => Ambush {
                budget: self.roll(self.tuning.search_time),
                finder: Some(SpotFinder::default()),
            },
        };
        ambush.finder = ambush.finder.and_then(|finder| self.find_hideout(finder, around));
        let over = run_down(&mut ambush.budget, dt);
        self.mind.hunt.ambush = Some(ambush);
        over
    }

    /// Hands the finder back while it has more to try.
    fn find_hideout(
        &mut self,
        mut finder: SpotFinder,
        around: &mut impl Surroundings,
    ) -> Option<SpotFinder> {
        let feet = self.locate(around).position;
        let wanted = Wanted {
            stage: self.stage,
            centre: feet,
            radius: self.tuning.ambush_radius,
            hidden_from: self.mind.hunt.place,
            height: STANDING_COVER,
            mask: self.senses().sight_mask,
            nearest_to: feet,
            purpose: Purpose::Hide,
            claims: &self.shared.claims,
        };
        match finder.find(&wanted, &mut self.shared.paths, around) {
            Finding::StillLooking => {
                self.claim_next_paths();
                return Some(finder);
            }
            Finding::Nothing => self.note(Note::NoCover),
            Finding::Spot(spot) => {
                self.shared.claims.add(self.id, self.stage, spot);
                self.go(Errand::Ambush, spot);
            }
        }
        None
    }
}
