//! An ambusher's way of being Alert: hiding nearby and waiting.

use glam::Vec3;

use super::context::Context;
use crate::log::Note;
use crate::search::{Finding, Purpose, SpotFinder, Wanted};
use crate::state::MoveReason;
use crate::surroundings::Surroundings;
use crate::time::Timer;

/// Cover must be this high to hide someone who stands.
const STANDING_COVER: f32 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ambush {
    pub budget: Timer,
    /// `None` once it has chosen where to wait.
    pub finder: Option<SpotFinder>,
}

impl Ambush {
    pub(super) fn enter(cx: &mut Context) -> Self {
        Self { budget: cx.random_timer(cx.tuning.search_time), finder: Some(SpotFinder::default()) }
    }

    /// Hides from someone at `threat`. Returns whether it has waited as long as it will.
    pub(super) fn step(
        &mut self,
        threat: Vec3,
        cx: &mut Context,
        around: &mut impl Surroundings,
    ) -> bool {
        if let Some(mut finder) = self.finder.take() {
            let feet = cx.locate(around).position;
            let wanted = Wanted {
                space: cx.space,
                centre: feet,
                radius: cx.tuning.ambush_radius,
                hidden_from: threat,
                height: STANDING_COVER,
                mask: cx.sight_mask(),
                layers: cx.legs.layers,
                nearest_to: feet,
                purpose: Purpose::Hide,
                claims: &cx.shared.claims,
            };
            match finder.find(&wanted, &mut cx.shared.paths, around) {
                Finding::StillLooking => {
                    cx.shared.paths.hold_back_strolls();
                    cx.clock.stay_awake();
                    self.finder = Some(finder);
                }
                Finding::Nothing => cx.note(Note::NoCover),
                Finding::Spot(spot) => {
                    cx.shared.claims.take_spot(cx.id, cx.space, spot);
                    cx.go(MoveReason::Ambush, spot);
                }
            }
        }
        self.budget.run(&mut cx.clock)
    }
}

#[cfg(test)]
mod tests {
    use crate::state::{Reason, State};
    use crate::tests::Scene;
    use glam::Vec3;

    #[test]
    fn hides_from_its_attacker_and_frees_the_spot_when_the_wait_is_over() {
        let mut scene = Scene::new("ambusher");
        scene.level.wall = Some((4.0, 3.0));
        scene.level.cover = vec![Vec3::Z * 7.0, Vec3::Z * 2.0];
        scene.hit_from(Vec3::Z * 9.0);
        scene.wait(0.1);
        assert_eq!(scene.brain().destination(), Some(Vec3::Z * 2.0));
        scene.until(State::Searching);
        assert_eq!(
            (scene.reason(), scene.world.spots_taken(scene.guard.brain).count()),
            (Reason::WaitOver, 0)
        );
    }

    #[test]
    fn waits_for_a_mesh_that_is_being_built_before_it_chooses() {
        let mut scene = Scene::new("ambusher");
        scene.level.wall = Some((4.0, 3.0));
        scene.level.is_building_mesh = true;
        scene.hit_from(Vec3::Z * 9.0);
        scene.wait(0.5);
        scene.level.is_building_mesh = false;
        scene.level.corners = Some(Vec::new());
        scene.wait(0.1);
        assert_eq!(scene.world.spots_taken(scene.guard.brain).count(), 1);
    }
}
