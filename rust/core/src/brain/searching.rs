//! Searching: the last known position, then a few hiding places, within a hard budget.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::gaze::Sweep;
use super::{CHEST, Errand, Gaze, Reason, State, Turn};
use crate::Surroundings;
use crate::log::Note;
use crate::metronome::run_down;
use crate::search::{CROUCHED_HEAD, Finding, Purpose, SpotFinder, Wanted};
use crate::tuning::TargetReaction;

/// How long it looks about at each place before going on.
const LOOK: f32 = 1.5;
/// Longer than a tick at any usual rate.
const RIGHT_OF_WAY: f64 = 0.11;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Search {
    budget: f32,
    /// Kept here, so that a search can outlive the memory that began it.
    centre: Vec3,
    spots_left: u8,
    until_next_spot: f32,
    finder: SpotFinder,
}

impl Turn<'_> {
    pub(super) fn start_searching(&mut self, reason: Reason, evidence: Option<Note>) {
        self.enter(State::Searching, reason, evidence);
        self.mind.search.budget = self.roll(self.tuning.search_time);
        self.search_around(self.mind.hunt.place);
    }

    /// Starts the plan again from `centre`, with whatever is left of the budget.
    pub(super) fn search_around(&mut self, centre: Vec3) {
        let budget = self.mind.search.budget;
        self.mind.search = Search { budget, centre, until_next_spot: LOOK, ..Search::default() };
        if self.tuning.target_reaction == TargetReaction::Stand {
            self.mind.gaze.keep_sweeping(Some(centre + CHEST), Sweep::GLANCES);
        } else {
            self.mind.search.spots_left = 2 + u8::from(self.dice().coin());
            self.go(Errand::LastKnown, centre);
        }
    }

    pub(super) fn be_searching(&mut self, dt: f32, around: &mut impl Surroundings) {
        if run_down(&mut self.mind.search.budget, dt) {
            let last_look = self.mind.gaze.at;
            self.become_suspicious(Reason::SearchOver, None);
            self.mind.gaze = last_look.map(Gaze::at).unwrap_or_default();
            return;
        }
        let arrived = self.travel(dt, around);
        let search = &mut self.mind.search;
        if arrived && search.spots_left > 0 && run_down(&mut search.until_next_spot, dt) {
            self.go_to_next_spot(around);
        }
        self.look_about(around);
    }

    /// Guards think in a fixed order, so a milling crowd could otherwise take every path query for ever.
    pub(super) fn claim_next_paths(&mut self) {
        if self.shared.paths == 0 {
            self.shared.strolls_wait_until = self.shared.time + RIGHT_OF_WAY;
        }
    }

    fn go_to_next_spot(&mut self, around: &mut impl Surroundings) {
        let (nearest_to, mask) = (self.locate(around).position, self.senses().sight_mask);
        let search = &mut self.mind.search;
        let wanted = Wanted {
            stage: self.stage,
            centre: search.centre,
            radius: self.tuning.search_radius,
            hidden_from: search.centre,
            height: CROUCHED_HEAD,
            mask,
            nearest_to,
            purpose: Purpose::Search,
            claims: &self.shared.claims,
        };
        match search.finder.find(&wanted, &mut self.shared.paths, around) {
            Finding::StillLooking => self.claim_next_paths(),
            Finding::Nothing => {
                search.spots_left = 0;
                self.note(Note::NoCover);
            }
            Finding::Spot(spot) => {
                (search.spots_left, search.until_next_spot) = (search.spots_left - 1, LOOK);
                self.shared.claims.add(self.id, self.stage, spot);
                self.go(Errand::Cover, spot);
            }
        }
    }
}
