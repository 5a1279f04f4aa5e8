//! A* through places and moments, for the soonest arrival on which no meter gets too high.
//!
//! One meter stands for all the guards'. It fills as fast as the fastest and drains as slowly as the slowest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::danger::{Danger, Pace};
use super::floor::{Places, Step};
use super::forecast::Frame;
use super::question::{Options, Route};
use super::stage::Stage;
use crate::ids::AwarenessId;
use crate::space::length;

/// The meter at which a guard is Suspicious. One moment adds at most `FATAL`.
const SUSPICIOUS: u16 = 250;
const FATAL: u8 = 254;
const UNKNOWN: u8 = u8::MAX;
/// Moments are at most this many seconds apart.
const LONGEST_MOMENT: f32 = 0.25;
/// Someone who stops counts as moving for at most this many seconds more.
const SETTLING: f32 = 0.35;
/// Slack is measured up to this many seconds.
const MOST_SLACK: f32 = 10.0;
/// Of two ways that are as quick, the shorter is taken. A turn or a change of posture counts as this many metres.
const FUSS: f32 = 0.3;

/// How much room a route must leave.
#[derive(Clone, Copy)]
pub(super) struct Care {
    /// The seconds by which a guard may be early or late.
    pub seconds: f32,
    /// The share of the way to Suspicious that the meter may get.
    pub meter: f32,
}

/// The best way that is known to a place at a moment.
#[derive(Clone, Copy)]
struct Label {
    meter: u16,
    /// For how many moments it has stood there, as far as that matters.
    waited: u8,
    pace: Pace,
    effort: f32,
    /// The place and the moment before.
    from: (u16, u16),
}

impl Label {
    fn is_better_than(&self, other: &Self) -> bool {
        (self.meter, other.waited, self.effort) < (other.meter, self.waited, other.effort)
    }
}

/// Where the ghost is at the end of a step or of a moment's wait, and the pace for which that counts.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    place: usize,
    moment: usize,
    pace: Pace,
}

/// A value for each place and moment. A place takes no memory until it is used.
struct Table<T>(Vec<Vec<T>>, usize, T);

impl<T: Clone> Table<T> {
    fn new(places: usize, moments: usize, blank: T) -> Self {
        Self(vec![Vec::new(); places], moments, blank)
    }

    fn at(&mut self, place: usize, moment: usize) -> &mut T {
        let row = &mut self.0[place];
        if row.is_empty() {
            row.resize(self.1, self.2.clone());
        }
        &mut row[moment]
    }
}

/// How time is cut into moments, and how many of them a step takes.
#[derive(Clone, Copy)]
pub(super) struct Timing {
    pub moment: f32,
    options: Options,
}

impl Timing {
    pub fn new(options: Options, spacing: f32) -> Self {
        let stride = spacing / options.walk_speed;
        let moment =
            (stride / (stride / LONGEST_MOMENT).ceil().max(2.0)).max(options.time_limit / 2400.0);
        Self { moment, options }
    }

    fn moments(&self, seconds: f32) -> usize {
        // Rounding must not cost a step a whole moment.
        (seconds / self.moment - 0.01).ceil() as usize
    }

    /// `None` if it cannot go at that pace.
    fn of_step(&self, step: &Step, pace: Pace) -> Option<usize> {
        let speed =
            if pace == Pace::Walk { self.options.walk_speed } else { self.options.crouch_speed };
        (speed > 0.0).then(|| self.moments((step.length / speed).min(1e4)).max(1))
    }

    pub fn quickest(&self, step: &Step) -> u32 {
        [Pace::Walk, Pace::Creep].iter().filter_map(|it| self.of_step(step, *it)).min().unwrap_or(1)
            as u32
    }

    pub fn last_moment(&self) -> usize {
        (self.options.time_limit / self.moment + 0.01) as usize
    }
}

pub(super) struct Search<'a, 'b> {
    places: &'a Places,
    /// The fewest moments from each place to the goal.
    left: &'a [Option<u32>],
    timing: Timing,
    frames: &'a [Frame],
    danger: &'a mut Danger<'b>,
    first_meter: u16,
    drain: u16,
    /// What one moment adds to the meter at each pace, and the most that it does within the margin.
    fills: Table<[u8; 3]>,
    worst_fills: Table<[u8; 3]>,
    margin: usize,
    labels: Table<Option<Label>>,
}

impl<'a, 'b> Search<'a, 'b> {
    /// `first_meter` is a share of the way to Suspicious.
    pub fn new(
        (places, left): (&'a Places, &'a [Option<u32>]),
        timing: Timing,
        frames: &'a [Frame],
        danger: &'a mut Danger<'b>,
        first_meter: f32,
    ) -> Self {
        let drain = (danger.slowest_drain() * timing.moment * f32::from(SUSPICIOUS)) as u16;
        let fills = || Table::new(left.len(), frames.len(), [UNKNOWN; 3]);
        Self {
            places,
            left,
            timing,
            frames,
            danger,
            first_meter: (first_meter.min(1.0) * f32::from(SUSPICIOUS)) as u16,
            drain,
            fills: fills(),
            worst_fills: fills(),
            margin: 0,
            labels: Table::new(0, 0, None),
        }
    }

    fn fill(&mut self, place: usize, moment: usize, pace: Pace, stage: &mut Stage) -> u8 {
        let moment = moment.min(self.frames.len() - 1);
        let known = &mut self.fills.at(place, moment)[pace as usize];
        if *known == UNKNOWN {
            let mut most = 0.0_f32;
            self.danger
                .judge((place, pace), &self.frames[moment], stage, |_, it| most = most.max(it));
            *known = ((most * self.timing.moment * f32::from(SUSPICIOUS)).ceil() as u8).min(FATAL);
        }
        *known
    }

    fn worst_fill(&mut self, place: usize, moment: usize, pace: Pace, stage: &mut Stage) -> u8 {
        let mut worst = self.worst_fills.at(place, moment)[pace as usize];
        if worst == UNKNOWN {
            worst = self.fill(place, moment, pace, stage);
            // The start is now, when the guards are just where they are foreseen.
            let margin = self.margin.min(moment);
            for other in moment - margin..=moment + margin {
                if worst < FATAL {
                    worst = worst.max(self.fill(place, other, pace, stage));
                }
            }
            self.worst_fills.at(place, moment)[pace as usize] = worst;
        }
        worst
    }

    fn meter_after(&self, meter: u16, fill: u8) -> u16 {
        if fill == 0 { meter.saturating_sub(self.drain) } else { meter + u16::from(fill) }
    }

    /// `progress` is given the share of the time limit that has been ruled out.
    pub fn run(
        &mut self,
        care: Care,
        stage: &mut Stage,
        progress: &mut dyn FnMut(f32),
    ) -> Option<Vec<Stop>> {
        let (places, last) =
            (self.places, self.timing.last_moment().min(self.frames.len().checked_sub(1)?));
        self.margin = self.timing.moments(care.seconds);
        self.worst_fills = Table::new(self.left.len(), self.frames.len(), [UNKNOWN; 3]);
        self.labels = Table::new(self.left.len(), last + 1, None);
        let (limit, settling) =
            ((care.meter * f32::from(SUSPICIOUS)) as u16, self.timing.moments(SETTLING) as u8);
        let start = Label {
            meter: self.first_meter,
            waited: 0,
            pace: Pace::Walk,
            effort: 0.0,
            from: (0, 0),
        };
        *self.labels.at(0, 0) = Some(start);
        // Among equal estimates the earlier moment comes first, so every way into a place is known before it is left.
        let (mut open, mut ruled_out) =
            (BinaryHeap::from([Reverse((self.left[0]? as u16, 0_u16, 0_u16))]), 0);
        while let Some(Reverse((estimate, moment, place))) = open.pop() {
            let (from, now, here) = ((place, moment), usize::from(moment), usize::from(place));
            if Some(here) == places.goal {
                return self.trace(here, now);
            } else if std::mem::replace(&mut ruled_out, estimate) != estimate {
                progress(f32::from(estimate) / last as f32);
            }
            let label = (*self.labels.at(here, now))?;
            let way_in = (places.points[here] - places.points[usize::from(label.from.0)])
                .normalize_or_zero();
            let pace = if label.waited < settling { Pace::Creep } else { Pace::Wait };
            let wait =
                (here, 1, Label { waited: (label.waited + 1).min(settling), pace, from, ..label });
            let timing = self.timing;
            let moves = places.steps[here].iter().flat_map(|step| {
                let turns =
                    way_in.dot(places.points[step.to] - places.points[here]) < 0.99 * step.length;
                [Pace::Walk, Pace::Creep].into_iter().filter_map(move |pace| {
                    let effort = label.effort
                        + step.length
                        + FUSS * (f32::from(turns) + f32::from(pace != label.pace));
                    Some((
                        step.to,
                        timing.of_step(step, pace)?,
                        Label { waited: 0, pace, effort, from, ..label },
                    ))
                })
            });
            'next: for (to, moments, mut next) in moves.chain([wait]) {
                let then = now + moments;
                let Some(estimate) =
                    self.left[to].map(|it| then + it as usize).filter(|it| *it <= last)
                else {
                    continue;
                };
                let old = *self.labels.at(to, then);
                let at_best = Label {
                    meter: next.meter.saturating_sub(self.drain.saturating_mul(moments as u16)),
                    ..next
                };
                if old.is_some_and(|it| !at_best.is_better_than(&it)) {
                    continue;
                }
                for moment in now + 1..=then {
                    let fills = [here, to].map(|it| self.worst_fill(it, moment, next.pace, stage));
                    next.meter = self.meter_after(next.meter, fills[0].max(fills[1]));
                    if next.meter > limit.max(self.first_meter) {
                        continue 'next;
                    }
                }
                if old.is_none_or(|it| next.is_better_than(&it)) {
                    *self.labels.at(to, then) = Some(next);
                    open.extend(old.is_none().then_some(Reverse((
                        estimate as u16,
                        then as u16,
                        to as u16,
                    ))));
                }
            }
        }
        None
    }

    fn trace(&mut self, mut place: usize, mut moment: usize) -> Option<Vec<Stop>> {
        let mut stops = Vec::new();
        loop {
            let label = (*self.labels.at(place, moment))?;
            stops.push(Stop { place, moment, pace: label.pace });
            if moment == 0 {
                stops.reverse();
                return Some(stops);
            }
            (place, moment) = (label.from.0.into(), label.from.1.into());
        }
    }

    pub fn route(&self, stops: &[Stop]) -> Route {
        let (mut route, points) = (Route::default(), &self.places.points);
        let crouches =
            |stop: &Stop| stop.pace != Pace::Walk && self.timing.options.crouch_speed > 0.0;
        route.push(points[0], 0.0, stops.get(1).is_some_and(crouches));
        for pair in stops.windows(2) {
            let [from, to] = [pair[0], pair[1]];
            let step = self.places.steps[from.place].iter().find(|it| it.to == to.place);
            let via: &[Vec3] = step.map_or(&[], |it| &it.via);
            let way = [&[points[from.place]], via, &[points[to.place]]].concat();
            for end in 1..way.len() {
                let share = if via.is_empty() { 1.0 } else { length(&way[..=end]) / length(&way) };
                let moment = from.moment as f32 + (to.moment - from.moment) as f32 * share;
                route.push(way[end], moment * self.timing.moment, crouches(&to));
            }
        }
        route
    }

    /// Rules out where the ghost was in the second before a guard noticed it, at `time`.
    pub fn avoid(&mut self, stops: &[Stop], time: f32) {
        let (end, last) = (self.timing.moments(time), self.frames.len() - 1);
        let start = end.saturating_sub(self.timing.moments(1.0));
        let after = stops.partition_point(|it| it.moment < end).min(stops.len() - 1);
        for stop in stops[..=after].iter().rev().take_while(|it| it.moment >= start) {
            (start..=end.min(last)).for_each(|it| *self.fills.at(stop.place, it) = [FATAL; 3]);
        }
    }

    /// How many seconds early or late the whole of a route can be walked.
    pub fn slack(&mut self, stops: &[Stop], stage: &mut Stage) -> f32 {
        let most = self.timing.moments(MOST_SLACK);
        let mut is_safe = |shift: isize| {
            let mut meter = self.first_meter;
            stops.windows(2).all(|pair| {
                (pair[0].moment + 1..=pair[1].moment).all(|moment| {
                    // Nobody can be anywhere before the start.
                    let Some(moment) = moment.checked_add_signed(shift) else { return true };
                    let fills =
                        [0, 1].map(|end| self.fill(pair[end].place, moment, pair[1].pace, stage));
                    meter = self.meter_after(meter, fills[0].max(fills[1]));
                    meter < SUSPICIOUS
                })
            })
        };
        let safe = (1..=most as isize).take_while(|it| is_safe(*it) && is_safe(-it)).count();
        (safe as f32 * self.timing.moment).min(MOST_SLACK)
    }

    /// After a search that has failed: the guards who watch the edge between what it reached and the goal.
    pub fn blockers(&mut self, stage: &mut Stage) -> Vec<AwarenessId> {
        let is_reached: Vec<_> =
            self.labels.0.iter().map(|it| it.iter().any(Option::is_some)).collect();
        let (steps, mut counts) = (&self.places.steps, FxHashMap::<_, usize>::default());
        let onward = |at: &usize| steps[*at].iter().map(|it| it.to).filter(|it| !is_reached[*it]);
        let beyond = self
            .places
            .goal
            .into_iter()
            .flat_map(|it| pathfinding::directed::bfs::bfs_reach(it, onward));
        for place in beyond {
            let is_behind = |it: &Step| is_reached[it.to] && self.left[it.to] > self.left[place];
            if steps[place].iter().any(is_behind) {
                for frame in self.frames.iter().step_by(2) {
                    self.danger.judge((place, Pace::Creep), frame, stage, |id, _| {
                        *counts.entry(id).or_default() += 1
                    });
                }
            }
        }
        let mut guards: Vec<_> = counts.into_iter().collect();
        guards.sort_by_key(|(id, count)| (Reverse(*count), *id));
        guards.into_iter().map(|(id, _)| id).collect()
    }
}
