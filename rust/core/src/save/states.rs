//! What a save holds of each state.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::record::{choice, record};
use crate::brain::alert::Hunt;
use crate::brain::ambush::Ambush;
use crate::brain::context::Haven;
use crate::brain::fleeing::{Flight, Refuge};
use crate::brain::plan::Post;
use crate::brain::searching::{Search, Visit};
use crate::brain::standoff::Standoff;
use crate::brain::suspicious::{Investigation, Suspicion, SuspicionPhase, Urge};
use crate::brain::unaware::{Idle, IdlePhase};
use crate::route::{Stop, Waypoint};
use crate::search::SpotFinder;
use crate::state::MoveReason;
use crate::time::{Time, Timer};

/// Restores timers, which in a save of version 0.1.0 may have yet to catch up on a nap.
#[derive(Clone, Copy)]
pub(super) struct Timers {
    pub slept: f64,
    pub is_travelling: bool,
}

impl Timers {
    fn running(self, seconds_left: f64) -> Timer {
        self.running_if(true, seconds_left)
    }

    fn running_if(self, was_running: bool, seconds_left: f64) -> Timer {
        Timer::new(if was_running { seconds_left - self.slept } else { seconds_left })
    }
}

record!(SavedStop of Stop { index: usize, waypoint: Waypoint, is_returning: bool });
record!(SavedPost of Post { feet: Vec3, eye_height: f32, forward: Vec3 });
record!(SavedFinder of SpotFinder { next_mark: u16, next_candidate: u16, failed_paths: u8 });
record!(SavedStandoff of Standoff { saw_from: Option<[Vec3; 2]>, held_at: Option<Vec3>, failures: u8, has_said_so: bool });
choice!(SavedUrge of Urge { Glimpse, QuietNoise, Strong, Call });
choice!(SavedHaven of Haven { Alarm, Ally, Away });
choice!(SavedVisit of Visit { Going, Nearing, Looking });

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct SavedIdle {
    step: SavedIdlePhase,
    reached: Option<SavedStop>,
    bound_for: Option<SavedStop>,
    post: Option<SavedPost>,
    resting_at: Option<Vec3>,
}

#[derive(PartialEq, Serialize, Deserialize)]
enum SavedIdlePhase {
    Deciding,
    Walking { errand: MoveReason, facing: Option<Vec3> },
    Pausing(f64),
}

impl SavedIdle {
    pub fn of(idle: &Idle, post: Option<Post>, now: Time) -> Self {
        let step = match idle.phase {
            IdlePhase::Deciding => SavedIdlePhase::Deciding,
            IdlePhase::Walking { reason, facing } => {
                SavedIdlePhase::Walking { errand: reason, facing }
            }
            IdlePhase::Pausing(timer) => SavedIdlePhase::Pausing(timer.seconds_left(now)),
        };
        let [reached, bound_for] = [idle.reached, idle.bound_for].map(|it| it.map(Into::into));
        Self { step, reached, bound_for, post: post.map(Into::into), resting_at: idle.resting_at }
    }

    pub fn restore(self, timers: Timers) -> (Idle, Option<Post>) {
        let phase = match self.step {
            SavedIdlePhase::Deciding => IdlePhase::Deciding,
            SavedIdlePhase::Walking { errand, facing } => {
                IdlePhase::Walking { reason: errand, facing }
            }
            SavedIdlePhase::Pausing(left) => IdlePhase::Pausing(timers.running(left)),
        };
        let [reached, bound_for] = [self.reached, self.bound_for].map(|it| it.map(Into::into));
        (Idle { phase, reached, bound_for, resting_at: self.resting_at }, self.post.map(Into::into))
    }
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedSuspicion {
    step: SavedSuspicionPhase,
    place: Vec3,
    calm_for: f64,
    #[serde(default)]
    urge: SavedUrge,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
enum SavedSuspicionPhase {
    Holding {
        seconds: f64,
        then_investigate: bool,
    },
    Investigating {
        free_walk: f64,
        budget: f64,
        until_mill: f64,
        #[serde(default)]
        helps: bool,
    },
    Helping(SavedSearch),
    Watching(f64),
    #[default]
    Over,
}

impl SavedSuspicion {
    pub fn of(suspicion: &Suspicion, now: Time) -> Self {
        let step = match suspicion.phase {
            SuspicionPhase::Holding { timer, then_investigate } => {
                SavedSuspicionPhase::Holding { seconds: timer.seconds_left(now), then_investigate }
            }
            SuspicionPhase::Investigating(it) => {
                let [free_walk, budget, until_mill] =
                    [it.free_walk, it.budget, it.until_mill].map(|it| it.seconds_left(now));
                SavedSuspicionPhase::Investigating {
                    free_walk,
                    budget,
                    until_mill,
                    helps: it.helps,
                }
            }
            SuspicionPhase::Helping(it) => SavedSuspicionPhase::Helping(SavedSearch::of(&it, now)),
            SuspicionPhase::Watching(timer) => {
                SavedSuspicionPhase::Watching(timer.seconds_left(now))
            }
            SuspicionPhase::Over => SavedSuspicionPhase::Over,
        };
        Self {
            step,
            place: suspicion.place,
            calm_for: -suspicion.calm_for.seconds_left(now),
            urge: suspicion.urge.into(),
        }
    }

    pub fn restore(self, timers: Timers) -> Suspicion {
        let phase = match self.step {
            SavedSuspicionPhase::Holding { seconds, then_investigate } => {
                SuspicionPhase::Holding { timer: timers.running(seconds), then_investigate }
            }
            SavedSuspicionPhase::Investigating { free_walk, budget, until_mill, helps } => {
                SuspicionPhase::Investigating(Investigation {
                    free_walk: timers.running(free_walk),
                    budget: timers.running_if(free_walk <= timers.slept, budget),
                    until_mill: timers.running_if(!timers.is_travelling, until_mill),
                    helps,
                })
            }
            SavedSuspicionPhase::Helping(search) => SuspicionPhase::Helping(search.restore()),
            SavedSuspicionPhase::Watching(left) => SuspicionPhase::Watching(Timer::new(left)),
            SavedSuspicionPhase::Over => SuspicionPhase::Over,
        };
        let calm_for = timers.running_if(self.calm_for > 0.0, -self.calm_for);
        Suspicion { phase, place: self.place, urge: self.urge.into(), calm_for }
    }
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedHunt {
    place: Vec3,
    chased_to: Option<Vec3>,
    thwarted_for: f64,
    unseen_for: f64,
    grudge: f64,
    until_call: f64,
    has_called: bool,
    until_strike: Option<f64>,
    waiting_for_slot: bool,
    ambush: Option<SavedAmbush>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    waits_around: Option<Vec3>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    standoff: Option<SavedStandoff>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    flight: Option<SavedFlight>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct SavedFlight {
    budget: f64,
    wants: Option<SavedHaven>,
    /// It goes with its place, and its radius if it is an alarm.
    refuge: Option<(SavedHaven, Vec3, f32)>,
    crowded_for: f64,
    until_retry: Option<f64>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct SavedAmbush {
    budget: f64,
    finder: Option<SavedFinder>,
}

impl SavedHunt {
    pub fn of(hunt: &Hunt, now: Time) -> Self {
        Self {
            place: hunt.place,
            chased_to: hunt.chased_to,
            thwarted_for: -hunt.thwarted_for.seconds_left(now),
            unseen_for: -hunt.unseen_for.seconds_left(now),
            grudge: hunt.grudge.seconds_left(now),
            until_call: hunt.until_call.seconds_left(now),
            has_called: hunt.has_called,
            until_strike: hunt.until_strike.map(|timer| timer.seconds_left(now)),
            waiting_for_slot: hunt.is_waiting_for_slot,
            waits_around: hunt.waits_around,
            standoff: Some(hunt.standoff.into()),
            flight: hunt.flight.map(|it| SavedFlight {
                budget: it.budget.seconds_left(now),
                wants: it.wants.map(Into::into),
                refuge: it.refuge.map(|it| (it.haven.into(), it.at, it.radius)),
                crowded_for: -it.crowded_for.seconds_left(now),
                until_retry: it.until_retry.map(|it| it.seconds_left(now)),
            }),
            ambush: hunt.ambush.map(|it| SavedAmbush {
                budget: it.budget.seconds_left(now),
                finder: it.finder.map(Into::into),
            }),
        }
    }

    pub fn restore(self, timers: Timers) -> Hunt {
        Hunt {
            place: self.place,
            chased_to: self.chased_to,
            thwarted_for: timers.running_if(!timers.is_travelling, -self.thwarted_for),
            unseen_for: Timer::new(-self.unseen_for),
            grudge: timers.running(self.grudge),
            until_call: timers.running(self.until_call),
            has_called: self.has_called,
            until_strike: self.until_strike.map(|left| timers.running(left)),
            is_waiting_for_slot: self.waiting_for_slot,
            waits_around: self.waits_around,
            standoff: self.standoff.map(Into::into).unwrap_or_default(),
            flight: self.flight.map(|it| Flight {
                budget: Timer::new(it.budget),
                wants: it.wants.map(Into::into),
                refuge: it.refuge.map(|(haven, at, radius)| Refuge {
                    haven: haven.into(),
                    at,
                    radius,
                }),
                crowded_for: Timer::new(-it.crowded_for),
                until_retry: it.until_retry.map(Timer::new),
            }),
            ambush: self.ambush.map(|it| Ambush {
                budget: Timer::new(it.budget),
                finder: it.finder.map(Into::into),
            }),
        }
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct SavedSearch {
    budget: f64,
    centre: Vec3,
    spots_left: u8,
    until_next_spot: f64,
    finder: SavedFinder,
    #[serde(default)]
    free_walk: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    visit: Option<(Vec3, SavedVisit)>,
    #[serde(default)]
    is_errand: bool,
}

impl SavedSearch {
    pub fn of(search: &Search, now: Time) -> Self {
        let Search {
            free_walk,
            budget,
            centre,
            spots_left,
            visit,
            until_next_spot,
            finder,
            is_errand,
        } = *search;
        let [free_walk, budget, until_next_spot] =
            [free_walk, budget, until_next_spot].map(|it| it.seconds_left(now));
        let (finder, visit) = (finder.into(), visit.map(|(place, it)| (place, it.into())));
        Self { budget, centre, spots_left, until_next_spot, finder, free_walk, visit, is_errand }
    }

    pub fn restore(self) -> Search {
        let Self {
            budget,
            centre,
            spots_left,
            until_next_spot,
            finder,
            free_walk,
            visit,
            is_errand,
        } = self;
        let [free_walk, budget, until_next_spot] =
            [free_walk, budget, until_next_spot].map(Timer::new);
        let (finder, visit) = (finder.into(), visit.map(|(place, it)| (place, it.into())));
        Search { free_walk, budget, centre, spots_left, visit, until_next_spot, finder, is_errand }
    }
}
