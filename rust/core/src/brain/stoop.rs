//! Stooping and looking up where a target was lost.

use glam::Vec3;

use super::context::Context;
use super::plan::STOOP;
use crate::ids::{Name, View};
use crate::space::level;
use crate::surroundings::Surroundings;
use crate::tuning::TargetReaction;

/// It stoops once it has stopped this near to the place, across the floor.
const NEAR: f32 = 3.0;

/// Starts or ends the activity, by which its sensors know to look low and high.
pub(super) fn step(lost_at: Vec3, cx: &mut Context, around: &mut impl Surroundings) {
    let stoops = if let Some(quarry) = cx.plan.quarry.filter(|_| cx.sees_quarry()) {
        cx.awareness
            .best_sighting(quarry, cx.sensors)
            .is_some_and(|it| it.circumstances.is_stooping)
    } else {
        cx.plan.quarry.is_some()
            && cx.plan.travel.is_none()
            && cx.plan.order.is_none()
            && cx.tuning.target_reaction == TargetReaction::Chase
            && cx.legs.hover.is_none()
            && cx.view != View::TopDown
            && level(lost_at - cx.locate(around).position).length() <= NEAR
    };
    cx.set_activity(if stoops { STOOP } else { Name::new() });
}

#[cfg(test)]
mod tests {
    use crate::event::Notice;
    use crate::tests::Scene;
    use glam::Vec3;

    #[test]
    fn it_stoops_only_where_it_lost_its_target() {
        for (metres, stoops) in [(0.3, true), (9.0, false)] {
            let mut scene = Scene::new("guard");
            scene.hit_from(Vec3::Z * metres);
            scene.wait(3.5);
            let notice = Notice::ActivityChanged(scene.guard.brain, "stoop".into());
            assert_eq!(scene.notices.contains(&notice), stoops);
        }
    }
}
