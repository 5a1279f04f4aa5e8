//! The same play with other numbers.
//!
//! A recording is replayed twice, side by side. The replay with its own numbers shows that the rules
//! still give what was recorded. The other is exact until a guard in it would move differently.

use std::collections::BTreeMap;

use glam::Vec3;

use super::numbers::{Numbers, WhatIfError, changes, moves_in};
use super::replay::{Actor, Replay};
use super::series::Tick;
use super::tracks::{GuardTrack, Happening, Key, Recording};
use crate::brain::machine::Active;
use crate::brain::suspicious::Urge;
use crate::brain::{Brain, Gaze};
use crate::state::State;

/// Tracks are rounded, so a replay may be out of step for this many seconds, or by this many points.
const OUT_OF_STEP: f64 = 0.3;
const METER_ERROR: f32 = 15.0;
/// The most parts times ticks. This is ten minutes of a thousand guards, and takes about a minute.
const MOST_WORK: usize = 80_000_000;
/// A replay takes up again no sooner than this many ticks after the last one began, since each costs as much as that.
const SHORTEST_STRETCH: Tick = 30;

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WhatIf {
    /// Every change of state of which something can be said, in order.
    pub changes: Vec<Difference>,
    pub gaps: Vec<Gap>,
}

/// When a guard changed to a state, and when it would have. `None` is never.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    pub guard: String,
    pub to: State,
    pub was: Option<f64>,
    pub would_be: Option<f64>,
    /// If not, `would_be` lies in a gap, and is only what the recorded tracks give.
    pub is_exact: bool,
}

/// An encounter that would have gone differently.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gap {
    pub from: f64,
    /// When all is calm again, if it ever is.
    pub until: Option<f64>,
    pub why: String,
}

impl WhatIf {
    /// Until when the whole play would have been the same, unless it would have been to the end.
    pub fn same_until(&self) -> Option<f64> {
        Some(self.gaps.first()?.from)
    }
}

/// Where a stretch stops being exact.
struct Parting {
    tick: Tick,
    /// The last tick whose changes are told.
    told_until: Option<Tick>,
    why: String,
}

/// Each guard's changes: as recorded, and as they would be.
type Histories = BTreeMap<Key, [Vec<(Tick, State)>; 2]>;

impl Recording {
    pub fn what_if(&self, numbers: &Numbers) -> Result<WhatIf, WhatIfError> {
        let sensors: usize = self.guards.values().map(|it| it.sensors.len()).sum();
        let parts = self.guards.len() + sensors + self.targets.len() + self.evidence.len();
        if parts.saturating_mul(self.ticks.len()) > MOST_WORK {
            return Err(WhatIfError::TooLong);
        }
        numbers.check(self)?;
        let (mut answer, mut start) = (WhatIf::default(), 0);
        while start < self.ticks.len() as Tick {
            start = self.try_stretch(numbers, start, &mut answer);
        }
        let first =
            |it: &Difference| it.was.into_iter().chain(it.would_be).fold(f64::MAX, f64::min);
        answer.changes.sort_by(|a, b| first(a).total_cmp(&first(b)));
        Ok(answer)
    }

    /// Replays from `start` to the end of the first gap, and returns the tick after that.
    fn try_stretch(&self, numbers: &Numbers, start: Tick, answer: &mut WhatIf) -> Tick {
        let (own, mut histories) = (Numbers::default(), Histories::new());
        let (mut control, mut trial) =
            (Replay::new(self, &own, start), Replay::new(self, numbers, start));
        let (mut parting, mut astray, mut end) = (None, BTreeMap::new(), start);
        for tick in start..self.ticks.len() as Tick {
            end = tick + 1;
            let mut has_changed = false;
            trial.play(tick, |guard, to| {
                histories.entry(guard).or_default()[1].push((tick, to));
                has_changed = true;
            });
            if parting.is_none() {
                control.play(tick, |_, _| {});
                parting = self.find_stray(&control, tick, &mut astray).or_else(|| {
                    let why = find_difference(&control, &trial, has_changed)?;
                    // Rounding may have put the control's change a little before the recorded one.
                    let told_until = Some(tick + Tick::from(!astray.is_empty()));
                    Some(Parting { tick, told_until, why })
                });
            } else if tick >= start + SHORTEST_STRETCH && is_calm(&trial, tick) {
                break;
            }
        }
        for (tick, happening) in self.happenings(start, end - 1) {
            if let Happening::Change { guard, to, .. } = happening {
                histories.entry(*guard).or_default()[0].push((*tick, *to));
            }
        }
        self.compare(histories, parting.as_ref(), answer);
        let until = self.times.get(end as usize).copied();
        answer.gaps.extend(parting.map(|it| Gap {
            from: self.time_of(it.tick),
            until,
            why: it.why,
        }));
        end
    }

    fn compare(&self, histories: Histories, parting: Option<&Parting>, answer: &mut WhatIf) {
        let is_known = |tick: Option<Tick>| {
            parting.is_none_or(|it| tick.zip(it.told_until).is_some_and(|(at, end)| at <= end))
        };
        for (key, history) in &histories {
            let Some(guard) = self.guards.get(key) else { continue };
            for (to, [was, would_be]) in State::ALL.into_iter().flat_map(|to| pair(history, to)) {
                answer.changes.extend((is_known(was) || is_known(would_be)).then(|| Difference {
                    guard: guard.path.clone(),
                    to,
                    was: was.map(|it| self.time_of(it)),
                    would_be: would_be.map(|it| self.time_of(it)),
                    is_exact: is_known(would_be),
                }));
            }
        }
    }

    /// Finds a guard that no longer does with its own numbers what it did in the recording.
    /// `astray` keeps the tick since which each has not.
    fn find_stray(
        &self,
        control: &Replay,
        tick: Tick,
        astray: &mut BTreeMap<Key, Tick>,
    ) -> Option<Parting> {
        for (key, actor) in &control.guards {
            let track = actor.track;
            let is_in_step = track.setup.get(tick).is_none()
                || control.brain(actor).state() == track.mood_at(tick).state
                    && (control.meter(actor) - track.meter(tick)).abs() <= METER_ERROR;
            if is_in_step {
                astray.remove(key);
                continue;
            }
            let since = *astray.entry(*key).or_insert(tick);
            if self.time_of(tick) - self.time_of(since) > OUT_OF_STEP {
                let name = track.name();
                let why = match since {
                    0 => format!("the recording starts in the middle of {name}'s encounter"),
                    _ => format!("the recording does not hold all that {name} acted on"),
                };
                return Some(Parting { tick: since, told_until: since.checked_sub(1), why });
            }
        }
        None
    }
}

/// Matches the changes to one state in two histories. Two are the same change if their encounters overlap.
fn pair(histories: &[Vec<(Tick, State)>; 2], to: State) -> Vec<(State, [Option<Tick>; 2])> {
    let [mut was, mut would_be] = histories.each_ref().map(|history| {
        let encounters = history.split_inclusive(|(_, state)| *state == State::Unaware);
        let changes = encounters.flat_map(move |changes| {
            let (last, state) = changes[changes.len() - 1];
            let span = [changes[0].0, if state == State::Unaware { last } else { Tick::MAX }];
            changes.iter().filter(move |it| it.1 == to).map(move |it| (it.0, span))
        });
        changes.peekable()
    });
    let next = || {
        let [old, new] =
            [was.peek(), would_be.peek()].map(|it| it.map_or([Tick::MAX; 2], |it| it.1));
        let ticks = [was.next_if(|_| old[0] <= new[1]), would_be.next_if(|_| new[0] <= old[1])];
        (ticks != [None; 2]).then_some((to, ticks.map(|it| Some(it?.0))))
    };
    std::iter::from_fn(next).collect()
}

/// Says how a guard would move or turn differently, if one would.
fn find_difference(control: &Replay, trial: &Replay, has_changed: bool) -> Option<String> {
    let pairs = control.guards.values().zip(trial.guards.values());
    let moves = |it: &Actor| !it.track.is_fixed || it.tuning.brain.is_civilian();
    pairs.filter(|(_, new)| moves(new)).find_map(|(old, new): (&Actor, &Actor)| {
        let (was, is, name) = (control.brain(old), trial.brain(new), old.track.name());
        let (state, tuning) = (is.state(), &new.tuning.brain);
        if was.state() != state {
            Some(format!("{name} would be {}, not {}", state.word(), was.state().word()))
        } else if state == State::Unaware {
            None
        } else if intent(was) != intent(is) {
            Some(format!("{name} would look or go somewhere else"))
        } else {
            has_changed.then_some(())?;
            let tunable =
                changes(&old.tuning.brain, tuning).find(|it| moves_in(it, tuning, state))?;
            Some(format!("{name} is {}, and {tunable} has a say in where it goes", state.word()))
        }
    })
}

/// What a guard's moves follow from.
fn intent(brain: &Brain) -> (Gaze, Option<(Vec3, Urge)>) {
    let errand = match &brain.machine.active {
        Active::Unaware => None,
        Active::Suspicious(it) => Some((it.place, it.urge)),
        Active::Alert(hunt) => Some((hunt.place, Urge::Strong)),
        Active::Searching(search) => Some((search.centre, Urge::Strong)),
    };
    (brain.gaze(), errand)
}

/// Whether no guard has anything on its mind, in the recording or in the `trial`.
fn is_calm(trial: &Replay, tick: Tick) -> bool {
    let was_calm = |track: &GuardTrack| {
        let meters =
            track.body.around(tick).map_or([0; 2], |(before, after, _)| [before[3], after[3]]);
        track.mood_at(tick).state == State::Unaware && meters == [0; 2]
    };
    trial.guards.values().filter(|it| it.track.setup.get(tick).is_some()).all(|actor| {
        was_calm(actor.track)
            && trial.brain(actor).state() == State::Unaware
            && trial.meter(actor) == 0.0
    })
}
