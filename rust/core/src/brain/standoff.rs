//! Keeping watch on a target that a chaser cannot get to.

use glam::Vec3;

use super::context::Context;
use crate::event::Notice;
use crate::log::{Kind, Note};
use crate::space::{ARRIVAL_RADIUS, Ray, has_reached, level};
use crate::state::Remark;
use crate::surroundings::Surroundings;

/// It notes where it sees its target from each time that it has gone this far.
const STRIDE: f32 = 1.0;
/// It follows along below a target that has gone this far.
const FOLLOW: f32 = 3.0;
/// A way that ends this much beyond its striking range still leads to the target, since a mesh floats and keeps off walls.
const SLACK: f32 = 0.4;
/// Whatever it cannot step over is in the way of a line at this height.
const KNEE: Vec3 = Vec3::new(0.0, 0.6, 0.0);
/// A way that seems open is not, once it has failed this many times running.
const TRIES: u8 = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Standoff {
    /// Two places from which it has lately seen its target. The earlier is well inside the view.
    pub saw_from: Option<[Vec3; 2]>,
    /// Where the target was when it found no way there.
    pub held_at: Option<Vec3>,
    pub failures: u8,
    pub has_said_so: bool,
}

pub(super) enum Move {
    TryAgain,
    Stay,
    StepBack(Vec3),
}

impl Standoff {
    pub(super) fn note_view(&mut self, cx: &Context) {
        let Some(eye) = cx.first_sensor().and_then(|it| it.eye()) else { return };
        let feet = eye.position - cx.plan.eye_above(Vec3::ZERO);
        match &mut self.saw_from {
            Some([_, later]) if later.distance(feet) < STRIDE => {}
            Some(places) => *places = [places[1], feet],
            None => self.saw_from = Some([feet; 2]),
        }
    }

    /// Whether it should keep its place, rather than set out for a target at `place`.
    pub(super) fn holds(&mut self, place: Vec3) -> bool {
        self.held_at.take_if(|at| {
            level(*at - place).length() > FOLLOW || (at.y - place.y).abs() > ARRIVAL_RADIUS
        });
        self.held_at.is_some()
    }

    /// Whether stepping back might bring a target that it has lost into view again.
    pub(super) fn may_step_back(&self) -> bool {
        self.saw_from.is_some() && self.held_at.is_none()
    }

    /// It has stopped short of its target, who is at `place`.
    pub(super) fn decide(
        &mut self,
        place: Vec3,
        cx: &mut Context,
        around: &mut impl Surroundings,
    ) -> Move {
        let feet = cx.locate(around).position;
        let reach = cx.tuning.strike_range.max(1.0) + SLACK;
        let Some(is_open) = is_way_open(feet, place, reach, cx, around) else { return Move::Stay };
        if !cx.sees_quarry() {
            let vantage = self.saw_from.take().filter(|it| !is_open && !has_reached(feet, it[0]));
            self.held_at = vantage.map(|_| place);
            return vantage.map_or(Move::Stay, |it| Move::StepBack(it[0]));
        }
        // One that never strikes is not thwarted when it stands beside its target.
        if cx.tuning.strike_range > 0.0 || feet.distance(place) > reach {
            self.failures = self.failures.saturating_add(1);
        }
        if !is_open || self.failures >= TRIES {
            self.say_so(cx);
        }
        self.held_at = if is_open { None } else { self.held_at.or(Some(place)) };
        if is_open { Move::TryAgain } else { Move::Stay }
    }

    fn say_so(&mut self, cx: &mut Context) {
        if let (Some(target), Some(name)) = (cx.plan.quarry, cx.name_of(cx.plan.quarry))
            && !std::mem::replace(&mut self.has_said_so, true)
        {
            cx.note(Note::text(Kind::Decision, &format!("cannot get to {name}: keeping watch")));
            cx.shared.notices.push(Notice::TargetUnreachable(cx.id, target));
            cx.remark(Remark::Unreachable);
        }
    }
}

/// `None` while it waits its turn for a path query.
fn is_way_open(
    feet: Vec3,
    place: Vec3,
    reach: f32,
    cx: &mut Context,
    around: &mut impl Surroundings,
) -> Option<bool> {
    if cx.legs.hover.is_some() {
        return Some(true);
    } else if !around.has_paths(cx.space) {
        let ray = Ray::new(cx.space, feet + KNEE, place + KNEE, around.solid_mask(cx.id));
        return Some(ray.mask == 0 || around.obstacle(&ray).is_none());
    }
    let path =
        cx.shared.paths.take().then(|| around.path_on(cx.space, feet, place, cx.legs.layers))?;
    Some(path.last().is_none_or(|end| end.distance(place) <= reach))
}

#[cfg(test)]
mod tests {
    use crate::state::State;
    use crate::tests::Scene;
    use crate::{Event, Notice};
    use glam::Vec3;

    #[test]
    fn it_says_once_that_a_ledge_is_out_of_reach_and_sets_out_again_when_the_target_comes_down() {
        let mut scene = Scene::new("guard");
        scene.level.corners = Some(Vec::new());
        scene.level.target = Vec3::new(0.0, 3.0, -5.0);
        scene.until(State::Alert);
        scene.wait(4.0);
        assert!(!scene.wait(20.0).iter().any(|it| matches!(it, Event::DestinationChanged(..))));
        let said = Notice::TargetUnreachable(scene.guard.brain, scene.target);
        assert_eq!(scene.notices.iter().filter(|it| **it == said).count(), 1);
        scene.level.target.y = 0.0;
        scene.wait(0.2);
        assert_eq!(scene.brain().destination(), Some(scene.level.target));
    }
}
