//! Searching: the last known position, then a few hiding places, within a hard budget.

use glam::Vec3;

use super::context::Context;
use super::gaze::{CHEST, Sweep};
use super::stoop;
use crate::log::Note;
use crate::search::{CROUCHED_HEAD, Finding, Purpose, SpotFinder, Wanted};
use crate::state::{MoveReason, Reason};
use crate::surroundings::Surroundings;
use crate::time::Timer;
use crate::tuning::TargetReaction;

/// How long it looks about at each place before going on.
const LOOK: f32 = 1.5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Search {
    pub budget: Timer,
    /// The centre is kept here, so that a search can outlive the memory that began it.
    pub centre: Vec3,
    pub spots_left: u8,
    pub until_next_spot: Timer,
    pub finder: SpotFinder,
}

impl Search {
    pub(super) fn enter(centre: Vec3, cx: &mut Context) -> Self {
        let mut search = Self { budget: cx.random_timer(cx.tuning.search_time), ..Self::default() };
        search.restart_at(centre, cx);
        search
    }

    /// Returns the reason to leave the state, once there is one.
    pub(super) fn step(
        &mut self,
        cx: &mut Context,
        around: &mut impl Surroundings,
    ) -> Option<Reason> {
        if self.budget.run(&mut cx.clock) {
            return Some(Reason::SearchOver);
        }
        let is_ready = cx.check_arrival(around) && self.spots_left > 0;
        if self.until_next_spot.run_while(is_ready, &mut cx.clock) {
            self.go_to_next_spot(cx, around);
        }
        stoop::step(self.centre, cx, around);
        cx.look_about(around);
        None
    }

    pub(super) fn exit(&self, cx: &mut Context) {
        cx.shared.claims.release_spots(cx.id);
    }

    /// Starts the plan again from `centre`, with whatever is left of the budget.
    pub(super) fn restart_at(&mut self, centre: Vec3, cx: &mut Context) {
        *self = Self {
            budget: self.budget,
            centre,
            until_next_spot: Timer::new(LOOK),
            ..Self::default()
        };
        if cx.tuning.target_reaction == TargetReaction::Stand {
            cx.plan.gaze.keep_sweeping(Some(centre + CHEST), Sweep::GLANCES);
        } else {
            self.spots_left = 2 + u8::from(cx.rng().coin());
            cx.go(MoveReason::LastKnown, centre);
        }
    }

    fn go_to_next_spot(&mut self, cx: &mut Context, around: &mut impl Surroundings) {
        let wanted = Wanted {
            space: cx.space,
            centre: self.centre,
            radius: cx.tuning.search_radius,
            hidden_from: self.centre,
            height: CROUCHED_HEAD,
            mask: cx.sight_mask(),
            layers: cx.legs.layers,
            nearest_to: cx.locate(around).position,
            purpose: Purpose::Search,
            claims: &cx.shared.claims,
        };
        match self.finder.find(&wanted, &mut cx.shared.paths, around) {
            Finding::StillLooking => cx.shared.paths.hold_back_strolls(),
            Finding::Nothing => {
                self.spots_left = 0;
                cx.note(Note::NoCover);
            }
            Finding::Spot(spot) => {
                self.spots_left -= 1;
                self.until_next_spot = Timer::new(LOOK);
                cx.shared.claims.take_spot(cx.id, cx.space, spot);
                cx.go(MoveReason::Cover, spot);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::state::State;
    use crate::tests::Scene;
    use glam::Vec3;

    #[test]
    fn a_noise_moves_the_search_but_does_not_lengthen_it() {
        let seconds = [false, true].map(|is_noisy| {
            let mut scene = Scene::new("guard");
            scene.hit_from(Vec3::Z * 9.0);
            scene.until(State::Searching);
            scene.wait(10.0);
            if is_noisy {
                scene.noise(Vec3::X * 5.0, 30.0);
            }
            scene.wait(0.1);
            assert_eq!(scene.brain().destination() == Some(Vec3::X * 5.0), is_noisy);
            scene.until(State::Suspicious)
        });
        assert_eq!(seconds[0], seconds[1]);
    }
}
