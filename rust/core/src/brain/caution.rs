//! Staying on edge after a scare, and growing tired of distractions.

use super::context::Context;
use super::plan::CAUTIOUS;
use crate::event::Notice;
use crate::ids::Name;
use crate::log::{Kind, Note};
use crate::state::Remark;
use crate::time::{Time, Timer};
use crate::wording::Plain;

/// Noises with less than this many seconds between them are one distraction, as a run of footsteps is.
const SAME_DISTRACTION: f64 = 2.0;
/// A third distraction within this many seconds is one too many.
const PATIENCE: f64 = 60.0;

pub(super) fn step(cx: &mut Context) {
    let is_off = cx.tuning.caution_time == 0.0;
    if cx.plan.caution.time_left.as_mut().is_some_and(|it| it.run(&mut cx.clock) || is_off) {
        cx.note(Note::text(Kind::Decision, "no longer cautious"));
        set(None, cx);
    }
}

/// It has calmed down, and is cautious if it was shaken.
pub(super) fn calm_down(cx: &mut Context) {
    let seconds = cx.tuning.caution_time;
    if std::mem::take(&mut cx.plan.caution.is_shaken) && seconds > 0.0 {
        cx.note(Note::text(Kind::Decision, &format!("cautious for {} s", Plain(seconds))));
        set(Some(Timer::new(seconds)), cx);
    }
}

/// Makes it cautious for this long, or not at all, and tells the game of a change.
pub(crate) fn set(time_left: Option<Timer>, cx: &mut Context) {
    let was_cautious = std::mem::replace(&mut cx.plan.caution.time_left, time_left).is_some();
    if was_cautious != time_left.is_some() {
        cx.shared.notices.push(Notice::CautionChanged(cx.id, !was_cautious));
        if cx.plan.activity == CAUTIOUS {
            cx.set_activity(Name::new());
        }
    }
}

/// Counts a noise. Returns whether it is one distraction too many.
pub(super) fn count_noise(cx: &mut Context) -> bool {
    let (now, caution) = (cx.clock.now, &mut cx.plan.caution);
    let is_within =
        |seconds, then: Option<Time>| then.is_some_and(|it| now.seconds_since(it) <= seconds);
    if is_within(SAME_DISTRACTION, caution.last_noise.replace(now)) {
        return false;
    }
    let [first, second] = caution.distractions;
    caution.distractions = [second, Some(now)];
    let is_third = is_within(PATIENCE, first);
    if is_third {
        caution.is_shaken = true;
        cx.note(Note::text(Kind::Event, "that is the third distraction in a minute"));
        cx.remark(Remark::Again);
    }
    is_third
}

#[cfg(test)]
mod tests {
    use crate::state::State;
    use crate::tests::{Scene, assert_near};
    use glam::Vec3;

    #[test]
    fn only_three_distractions_within_a_minute_make_it_cautious() {
        for (gap, is_cautious) in [(0.5, false), (10.0, true), (35.0, false)] {
            let mut scene = Scene::new("veteran");
            for _ in 0..3 {
                scene.wait(gap);
                scene.noise(Vec3::Z * 5.0, 8.0);
            }
            scene.until(State::Unaware);
            assert_eq!(scene.brain().is_cautious(), is_cautious, "{gap} s apart");
        }
    }

    #[test]
    fn after_a_hunt_it_sees_further_and_says_why_for_a_minute() {
        let mut scene = Scene::new("veteran");
        scene.hit_from(Vec3::Z * 9.0);
        scene.until(State::Unaware);
        let range = |scene: &Scene| {
            scene.world.detection_range(scene.guard.sensor, scene.target).unwrap().metres()
        };
        scene.wait(59.5);
        let (cautious, why) =
            (range(&scene), scene.world.explain(scene.guard.sensor, scene.target));
        assert!(
            why.to_string().contains("× caution 1.25") && scene.brain().activity() == "cautious",
            "{why}"
        );
        scene.wait(1.0);
        assert_near(cautious / range(&scene), 1.25, 1e-4);
        assert_eq!(scene.brain().activity(), "");
    }
}
