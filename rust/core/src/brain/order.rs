//! An order to go somewhere. It takes the place of the state's own destination, and stops no clock.

use glam::Vec3;

use super::context::Context;
use super::plan::Order;
use super::travel::{Progress, Travel};
use crate::event::{Event, Notice};
use crate::ids::Name;
use crate::log::{Kind, Note};
use crate::space::has_reached;
use crate::state::MoveReason;
use crate::surroundings::Surroundings;
use crate::wording::Point;

/// A new order carries on from the one that it replaces, so a game may give one in every tick.
pub(super) fn give(to: Vec3, runs: bool, cx: &mut Context) {
    match cx.plan.order.as_deref_mut() {
        Some(order) => {
            order.runs = runs;
            if order.travel.to == to {
                return;
            }
            order.travel.redirect(to);
            order.is_over = false;
        }
        None => {
            // Like a post, it is a place that the game has chosen to stand on.
            let travel = Travel::new(MoveReason::Post, to, cx.tuning.stuck_time);
            cx.plan.order = Some(Box::new(Order { travel, runs, is_over: false }));
            cx.note(Note::text(
                Kind::Decision,
                &format!("told to go to {}", Point(to, cx.log.plane)),
            ));
            cx.set_activity(Name::default());
        }
    }
    cx.shared.events.push(Event::DestinationChanged(cx.id, to));
}

pub(super) fn step(cx: &mut Context, around: &mut impl Surroundings) {
    let Some(&Order { mut travel, is_over, .. }) = cx.plan.order.as_deref() else { return };
    if is_over {
        let has_arrived = has_reached(cx.locate(around).position, travel.to);
        return finish(has_arrived, cx);
    }
    match (cx.check_progress(&mut travel, false, around), &mut cx.plan.order) {
        (Progress::Underway, Some(order)) => order.travel = travel,
        (progress, _) => finish(progress == Progress::Arrived, cx),
    }
}

/// Takes up the state's own walk again, from where the order has left it.
pub(super) fn finish(has_arrived: bool, cx: &mut Context) {
    if cx.plan.order.take().is_none() {
        return;
    }
    let outcome =
        if has_arrived { "got to where I was sent" } else { "did not get to where I was sent" };
    cx.note(Note::text(Kind::Event, outcome));
    cx.shared.notices.push(Notice::OrderFinished(cx.id, has_arrived));
    if let Some(travel) = &mut cx.plan.travel {
        *travel = travel.again(cx.tuning.stuck_time);
        cx.shared.events.push(Event::DestinationChanged(cx.id, travel.to));
    }
}

#[cfg(test)]
mod tests {
    use crate::state::State;
    use crate::tests::Scene;
    use crate::{Command, Notice};
    use glam::Vec3;

    #[test]
    fn an_order_replaces_a_chase_but_the_chase_still_times_out() {
        let mut scene = Scene::new("guard");
        scene.world.brain_mut(scene.guard.brain).unwrap().tuning.stuck_time = 60.0;
        scene.hit_from(Vec3::Z * 9.0);
        scene.world.apply(Command::GoTo {
            guard: scene.guard.brain,
            to: Vec3::X * 5.0,
            runs: false,
        });
        scene.until(State::Searching);
        assert_eq!(
            (scene.brain().destination(), scene.brain().is_running()),
            (Some(Vec3::X * 5.0), false)
        );
        scene.level.guard = Vec3::X * 5.0;
        scene.wait(0.3);
        assert_eq!(scene.notices, [Notice::OrderFinished(scene.guard.brain, true)]);
        assert_eq!(scene.brain().destination(), Some(Vec3::Z * 9.0));
    }

    #[test]
    fn a_guard_goes_back_to_its_post_after_an_order() {
        let mut scene = Scene::new("guard");
        scene.world.apply(Command::GoTo {
            guard: scene.guard.brain,
            to: Vec3::X * 5.0,
            runs: true,
        });
        scene.wait(1.0);
        scene.level.guard = Vec3::X * 5.0;
        scene.wait(1.0);
        assert_eq!(scene.brain().destination(), Some(Vec3::ZERO));
    }
}
