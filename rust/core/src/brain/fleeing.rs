//! A civilian's way of being Alert: running to an alarm, or else to an ally, or else away.

use glam::Vec3;

use super::context::{Context, Haven, Plea};
use crate::event::Notice;
use crate::log::{Kind, Note};
use crate::space::{ARRIVAL_RADIUS, level};
use crate::state::Aim;
use crate::surroundings::Surroundings;
use crate::time::Timer;

/// It gives up on telling anyone after this many seconds.
const LONGEST_FLIGHT: f32 = 60.0;
/// It can raise an alarm from this far across the floor, and this far below it.
const ARMS_REACH: f32 = 2.0;
const HIGHEST_ALARM: f32 = 2.5;
/// It tells an ally from this near, and everyone within the second distance hears.
const TELLING: f32 = 4.0;
const EARSHOT: f32 = 6.0;
/// Once it has told, it runs again from a target that it has seen this near for this many seconds.
const TOO_NEAR: f32 = 10.0;
const NERVE: f32 = 0.5;
/// One whose way to help was blocked tries again once it has stood for this many seconds.
const RETRY: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Flight {
    pub budget: Timer,
    /// The best that it still hopes for, while it has nowhere to run to.
    pub wants: Option<Haven>,
    pub refuge: Option<Refuge>,
    pub crowded_for: Timer,
    /// `Some` while it has failed to reach help, and has told nobody.
    pub until_retry: Option<Timer>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Refuge {
    pub haven: Haven,
    pub at: Vec3,
    /// An alarm's.
    pub radius: f32,
}

impl Flight {
    pub(super) fn enter() -> Self {
        let (budget, crowded_for) = (Timer::new(LONGEST_FLIGHT), Timer::default());
        Self { budget, wants: Some(Haven::Alarm), refuge: None, crowded_for, until_retry: None }
    }

    /// Flees from someone at `threat`. Returns whether it is still on its way.
    pub(super) fn step(
        &mut self,
        threat: Vec3,
        cx: &mut Context,
        around: &mut impl Surroundings,
    ) -> bool {
        if let Some(refuge) = self.refuge
            && cx.check_arrival(around)
        {
            self.refuge = None;
            self.wants = self.arrive(refuge, threat, cx, around);
        }
        let is_near =
            cx.own_track().and_then(|it| it.view).is_some_and(|it| it.distance < TOO_NEAR);
        let is_idle = self.refuge.is_none() && self.wants.is_none();
        let is_late = self.budget.run(&mut cx.clock);
        if self.until_retry.take_if(|it| it.run_while(is_idle, &mut cx.clock)).is_some() {
            self.wants = Some(Haven::Alarm);
        }
        if self.crowded_for.has_held(is_idle && is_near, NERVE, &mut cx.clock)
            || is_late && self.wants.is_some()
        {
            self.wants = Some(Haven::Away);
        }
        if let Some(best) = self.wants {
            let feet = cx.locate(around).position;
            cx.shared.pleas.push(Plea { guard: cx.id, feet, threat, best });
            cx.clock.stay_awake();
        }
        !is_late && self.is_under_way()
    }

    pub fn is_under_way(&self) -> bool {
        self.refuge.is_some() || self.wants.is_some() || self.until_retry.is_some()
    }

    /// Its plea has been answered.
    pub(super) fn run_to(&mut self, refuge: Refuge, threat: Vec3, cx: &mut Context) {
        let feet = cx.plan.feet.map_or(refuge.at, |it| it.position);
        self.wants = None;
        let (aim, radius) = match refuge.haven {
            Haven::Ally if feet.distance(refuge.at) <= TELLING => {
                self.until_retry = None;
                return cx.call(feet, EARSHOT.max(cx.tuning.alert_radius), threat, true);
            }
            Haven::Alarm => (Aim::Alarm, 2.0 * ARRIVAL_RADIUS),
            Haven::Ally => (Aim::Ally, TELLING / 2.0),
            Haven::Away => (Aim::Away, ARRIVAL_RADIUS),
        };
        self.refuge = Some(refuge);
        cx.go_for(aim, refuge.at, radius);
    }

    /// It has got as near to its refuge as it can. Returns what it wants next.
    fn arrive(
        &mut self,
        refuge: Refuge,
        threat: Vec3,
        cx: &mut Context,
        around: &mut impl Surroundings,
    ) -> Option<Haven> {
        let gap = refuge.at - cx.locate(around).position;
        match refuge.haven {
            Haven::Alarm if level(gap).length() <= ARMS_REACH && gap.y.abs() <= HIGHEST_ALARM => {
                // It may have been cut in the meantime.
                if !around.alarms(cx.space).iter().any(|it| it.at.distance(refuge.at) <= ARMS_REACH)
                {
                    return Some(Haven::Alarm);
                }
                cx.note(Note::text(Kind::Decision, "raising the alarm"));
                cx.shared.notices.push(Notice::AlarmRaised(cx.id, cx.space, refuge.at));
                cx.call(refuge.at, refuge.radius, threat, true);
                self.until_retry = None;
                None
            }
            // The ally may have walked on, so it asks again.
            Haven::Ally if gap.length() <= TELLING => Some(Haven::Ally),
            Haven::Alarm | Haven::Ally => {
                self.until_retry = Some(Timer::new(RETRY));
                Some(if refuge.haven == Haven::Alarm { Haven::Ally } else { Haven::Away })
            }
            Haven::Away => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::state::State;
    use crate::tests::Scene;
    use crate::{Alarm, Event};
    use glam::Vec3;

    #[test]
    fn it_stays_alert_until_it_has_raised_the_nearest_alarm() {
        let mut scene = Scene::new("civilian");
        scene.world.brain_mut(scene.guard.brain).unwrap().tuning.stuck_time = 60.0;
        scene.level.alarms = [-30.0, 20.0].map(|x| Alarm::new(Vec3::X * x, 40.0)).into();
        scene.hit_from(Vec3::Z * 9.0);
        scene.wait(10.0);
        let brain = scene.brain();
        assert_eq!(
            (brain.state(), brain.destination(), brain.is_running()),
            (State::Alert, Some(Vec3::X * 20.0), true)
        );
        scene.level.guard = Vec3::X * 20.0;
        assert!(scene.wait(0.3).contains(&Event::CalledAllies(scene.guard.brain, Vec3::Z * 9.0)));
        assert_eq!((scene.brain().state(), scene.brain().destination()), (State::Searching, None));
    }

    #[test]
    fn alone_it_runs_away() {
        let mut scene = Scene::new("civilian");
        scene.hit_from(Vec3::Z * 9.0);
        scene.wait(0.1);
        assert_eq!(scene.brain().destination(), Some(Vec3::Z * -15.0));
    }
}
