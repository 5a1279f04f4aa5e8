//! Foreseeing, searching and checking, for each seed.

use super::danger::Danger;
use super::floor::Places;
use super::forecast::{Rehearsal, Walk};
use super::question::{Answer, GhostError, Level, Request};
use super::search::{Care, Search, Timing};
use super::summary::{summary, without_guards};
use crate::ids::PartId;
use crate::recording::Recorder;
use crate::simulation::{Settings, Simulation};

/// A route that leaves room is looked for before one that only just works.
const CARES: [Care; 2] = [Care { seconds: 1.0, meter: 0.5 }, Care { seconds: 0.25, meter: 0.85 }];
/// How many routes may fail when they are walked, before it gives up.
const MOST_TRIES: usize = 4;
/// The guards are foreseen for this many seconds past the time limit, for the margins.
const OVERTIME: f32 = 2.0;

struct Planner<'a> {
    world: (&'a Simulation, Settings),
    request: &'a Request,
    places: &'a Places,
    left: &'a [Option<u32>],
    timing: Timing,
    danger: Danger<'a>,
    path_of: &'a dyn Fn(PartId) -> String,
}

pub(crate) fn find(
    world: (&Simulation, Settings),
    request: &Request,
    level: &mut dyn Level,
    path_of: &dyn Fn(PartId) -> String,
    progress: &mut dyn FnMut(f32),
) -> Result<Answer, GhostError> {
    let (store, options) = (&world.0.store, request.options);
    let target = store.targets.get(request.target).ok_or(GhostError::TargetNowhere)?;
    let (space, feet) = target.place.stage.zip(target.feet()).ok_or(GhostError::TargetNowhere)?;
    let places = &Places::survey(store, request, (space, &target.appearance_at(feet)), level)?;
    let timing = Timing::new(options, places.spacing);
    let left = &places.costs_to_goal(|step| timing.quickest(step));
    if left[0].is_none_or(|it| it as usize > timing.last_moment()) {
        let seconds = left[0].map(|it| it as f32 * timing.moment);
        let summary = without_guards(store, space, places, seconds, options);
        return Ok(Answer { summary, ..Answer::default() });
    }
    let danger = Danger::new(world, request, space, &places.points);
    let mut planner = Planner { world, request, places, left, timing, danger, path_of };
    let mut attempt = |seed| {
        planner
            .attempt(seed, level, &mut |done| progress((seed as f32 + done) / options.seeds as f32))
    };
    let mut answer = attempt(0);
    let others = (1..options.seeds).filter(|seed| attempt(*seed).route.is_some()).count();
    answer.share = (others as f32 + f32::from(answer.route.is_some())) / options.seeds as f32;
    answer.summary = summary(store, request, &answer, path_of);
    Ok(answer)
}

impl Planner<'_> {
    fn attempt(
        &mut self,
        seed: u32,
        level: &mut dyn Level,
        progress: &mut dyn FnMut(f32),
    ) -> Answer {
        let (world, request, path_of) = (self.world, self.request, self.path_of);
        let mut rounds = Recorder::default();
        let mut forecast = Rehearsal::new(world, request, seed, level);
        let span = [self.timing.moment, request.options.time_limit + OVERTIME];
        let tape = (seed == 0).then_some((&mut rounds, path_of));
        let frames = forecast.foresee(span, tape, &mut |done| progress(0.2 * done));
        let (roused, mut stage) = (forecast.roused().collect::<Vec<_>>(), forecast.stage);

        let meters = world.0.store.awarenesses.values();
        let shares = meters.map(|it| it.of(request.target) / it.tuning.suspicious_threshold);
        let first_meter = shares.fold(0.0, f32::max);
        let mut search = Search::new(
            (self.places, self.left),
            self.timing,
            &frames,
            &mut self.danger,
            first_meter,
        );
        for (pass, care) in CARES.into_iter().enumerate() {
            let mut progress = |done| progress(0.2 + 0.4 * (pass as f32 + done));
            for _ in 0..MOST_TRIES {
                let Some(stops) = search.run(care, &mut stage, &mut progress) else { break };
                let (route, mut walked) = (search.route(&stops), Recorder::default());
                let tape = (seed == 0).then_some((&mut walked, path_of));
                match Rehearsal::new(world, request, seed, stage.level).walk(&route, tape) {
                    Walk::Noticed(time) => search.avoid(&stops, time),
                    Walk::Unnoticed(peak_awareness) => {
                        let (slack, recording) =
                            (search.slack(&stops, &mut stage), walked.recording(""));
                        return Answer {
                            route: Some(route),
                            peak_awareness,
                            slack,
                            recording,
                            ..Answer::default()
                        };
                    }
                }
            }
        }
        let is_roused = !roused.is_empty();
        let blocked_by = if is_roused { roused } else { search.blockers(&mut stage) };
        Answer { blocked_by, is_roused, recording: rounds.recording(""), ..Answer::default() }
    }
}
