//! What a save holds of a brain. A timer is saved as the seconds that it has left or has counted.

use glam::Vec3;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::record::record;
use super::roster::Renaming;
use super::senses::SavedEvidence;
use super::states::{SavedHunt, SavedIdle, SavedSearch, SavedSuspicion, Timers};
use crate::brain::gaze::{Gaze, Sweep};
use crate::brain::machine::{Active, Machine};
use crate::brain::plan::{Caution, Order, Plan};
use crate::brain::searching::Search;
use crate::brain::travel::Travel;
use crate::ids::{Name, TargetId};
use crate::rng::Rng;
use crate::space::{ARRIVAL_RADIUS, Pose};
use crate::state::{Aim, Condition, MoveReason, Remark, State};
use crate::time::{Time, Timer};

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct SavedMind {
    state: State,
    quarry: Option<TargetId>,
    target: Option<TargetId>,
    done_with: Option<TargetId>,
    just_entered: bool,
    travel: Option<SavedTravel>,
    gaze: SavedGaze,
    heading: Vec3,
    feet: Option<Pose>,
    /// This is no longer read, but version 0.1.0 needs it.
    feet_age: f64,
    nap: Nap,
    dice: Option<SavedRng>,
    idle: SavedIdle,
    suspicion: SavedSuspicion,
    hunt: SavedHunt,
    search: SavedSearch,
    dismissed: Option<(Vec3, f64)>,
    #[serde(default)]
    pub faction: Option<Name>,
    #[serde(default)]
    order: Option<SavedOrder>,
    #[serde(default)]
    activity: Name,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fallen: Option<(Vec3, f64)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    remark: Option<(Remark, f64)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    caution: Option<SavedCaution>,
    #[serde(default)]
    condition: Condition,
    /// What others have found of it, while it is knocked out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body: Option<SavedEvidence>,
}

/// Its moments are saved as the seconds since them.
#[derive(PartialEq, Serialize, Deserialize)]
struct SavedCaution {
    time_left: Option<f64>,
    is_shaken: bool,
    distractions: [Option<f64>; 2],
    last_noise: Option<f64>,
}

impl SavedCaution {
    fn of(caution: Caution, now: Time) -> Self {
        let Caution { time_left, is_shaken, distractions, last_noise } = caution;
        let age = |moment: Option<Time>| moment.map(|it| now.seconds_since(it));
        let time_left = time_left.map(|it| it.seconds_left(now));
        Self {
            time_left,
            is_shaken,
            distractions: distractions.map(age),
            last_noise: age(last_noise),
        }
    }

    fn restore(self, now: Time) -> Caution {
        let Self { time_left, is_shaken, distractions, last_noise } = self;
        let moment = |age: Option<f64>| age.map(|it| now.plus(-it));
        let time_left = time_left.map(Timer::new);
        Caution {
            time_left,
            is_shaken,
            distractions: distractions.map(moment),
            last_noise: moment(last_noise),
        }
    }
}

/// Version 0.1.0 saved the timers of a sleeping brain as they were when it fell asleep.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Nap {
    left: f64,
    slept: f64,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct SavedTravel {
    to: Vec3,
    errand: MoveReason,
    progress: Option<(Vec3, f32)>,
    until_stuck: f64,
    until_check: f64,
    #[serde(default)]
    radius: Option<f32>,
    #[serde(default)]
    aim: Option<Aim>,
    #[serde(default)]
    runs: bool,
    #[serde(default)]
    halted_for: f64,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct SavedOrder {
    travel: SavedTravel,
    runs: bool,
    is_over: bool,
}

impl SavedTravel {
    fn of(travel: Travel, now: Time) -> Self {
        let Travel {
            to,
            reason,
            aim,
            runs,
            radius,
            progress,
            until_stuck,
            until_check,
            halted_for,
        } = travel;
        let [until_stuck, until_check] = [until_stuck, until_check].map(|it| it.seconds_left(now));
        let (radius, halted_for) = (Some(radius), -halted_for.seconds_left(now));
        Self {
            to,
            errand: reason,
            progress,
            until_stuck,
            until_check,
            radius,
            aim,
            runs,
            halted_for,
        }
    }

    fn restore(self, slept: f64) -> Travel {
        let Self { to, errand, progress, until_stuck, until_check, radius, aim, runs, halted_for } =
            self;
        let [until_stuck, until_check] =
            [until_stuck, until_check].map(|it| Timer::new(it - slept));
        let (radius, halted_for) = (radius.unwrap_or(ARRIVAL_RADIUS), Timer::new(-halted_for));
        Travel {
            to,
            reason: errand,
            aim,
            runs,
            radius,
            progress,
            until_stuck,
            until_check,
            halted_for,
        }
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedGaze {
    at: Option<Vec3>,
    sweep: Option<SavedSweep>,
}

record!(SavedSweep of Sweep { degrees: f32, seconds: f32, phase: f32 });
record!(SavedRng of Rng { seed: u64, stream: Pcg32 });

impl SavedGaze {
    pub fn of(gaze: Gaze) -> Self {
        Self { at: gaze.at, sweep: gaze.sweep.map(Into::into) }
    }

    pub fn restore(self) -> Gaze {
        Gaze { at: self.at, sweep: self.sweep.map(Into::into) }
    }
}

impl SavedMind {
    pub fn of(machine: &Machine, plan: &Plan, faction: Option<Name>, now: Time) -> Self {
        let mut saved = Self {
            state: machine.state(),
            quarry: plan.quarry,
            target: plan.target,
            done_with: plan.done_with,
            just_entered: machine.is_new,
            travel: plan.travel.map(|it| SavedTravel::of(it, now)),
            order: plan.order.as_deref().map(|&Order { travel, runs, is_over }| SavedOrder {
                travel: SavedTravel::of(travel, now),
                runs,
                is_over,
            }),
            activity: plan.activity.clone(),
            gaze: SavedGaze::of(plan.gaze),
            heading: plan.heading,
            feet: plan.feet,
            feet_age: f64::MAX,
            nap: Nap::default(),
            dice: plan.rng.clone().map(Into::into),
            idle: SavedIdle::of(&machine.idle, plan.post, now),
            suspicion: SavedSuspicion::default(),
            hunt: SavedHunt::default(),
            search: SavedSearch::of(&Search::default(), now),
            dismissed: plan.dismissed.map(|(spot, timer)| (spot, timer.seconds_left(now))),
            fallen: plan.fallen.map(|(spot, timer)| (spot, timer.seconds_left(now))),
            remark: plan.remark.map(|(remark, timer)| (remark, timer.seconds_left(now))),
            caution: (plan.caution != Caution::default())
                .then(|| SavedCaution::of(plan.caution, now)),
            condition: plan.condition,
            body: None,
            faction,
        };
        match &machine.active {
            Active::Unaware => {}
            Active::Suspicious(suspicion) => saved.suspicion = SavedSuspicion::of(suspicion, now),
            Active::Alert(hunt) => saved.hunt = SavedHunt::of(hunt, now),
            Active::Searching(search) => saved.search = SavedSearch::of(search, now),
        }
        saved
    }

    pub fn restore(self, names: &mut Renaming, now: Time) -> (Machine, Plan) {
        let slept = self.nap.slept;
        // The state may have begun after the nap did.
        let timers = Timers {
            slept: if self.just_entered { 0.0 } else { slept },
            is_travelling: self.travel.is_some(),
        };
        let active = match self.state {
            State::Unaware => Active::Unaware,
            State::Suspicious => Active::Suspicious(self.suspicion.restore(timers)),
            State::Alert => Active::Alert(self.hunt.restore(timers)),
            State::Searching => Active::Searching(self.search.restore()),
        };
        let (idle, post) = self.idle.restore(timers);
        let plan = Plan {
            quarry: names.maybe(self.quarry),
            target: names.maybe(self.target),
            done_with: names.maybe(self.done_with),
            travel: self.travel.map(|it| it.restore(slept)),
            order: self.order.map(|SavedOrder { travel, runs, is_over }| {
                Box::new(Order { travel: travel.restore(slept), runs, is_over })
            }),
            activity: self.activity,
            gaze: self.gaze.restore(),
            heading: self.heading,
            feet: self.feet,
            post,
            rng: self.dice.map(Into::into),
            dismissed: self.dismissed.map(|(spot, left)| (spot, Timer::new(left - slept))),
            fallen: self.fallen.map(|(spot, left)| (spot, Timer::new(left))),
            remark: self.remark.map(|(remark, left)| (remark, Timer::new(left))),
            caution: self.caution.map(|it| it.restore(now)).unwrap_or_default(),
            condition: self.condition,
        };
        (Machine { active, idle, is_new: self.just_entered }, plan)
    }
}
