//! How long a guard takes to give up on a player who has run and hidden.

use glam::Vec3;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde::Serialize;
use wary_core::brain::State;
use wary_core::profile::{Check, Profile};

use crate::Conditions;
use crate::report::{Block, Cell, Report, Table, Tone, hundredths};
use crate::rooms::Layout;
use crate::trial::{PATIENCE, PLAYER_RUN, TICK, Trial};

/// Any quicker and being seen costs nothing. Any slower and the player reloads.
pub const SHORTEST_FAIR: f64 = 10.0;
pub const LONGEST_FAIR: f64 = 40.0;
const LIGHT: f32 = 0.5;
/// The time to duck down, in which being seen is still part of the chase.
const SETTLING: f32 = 0.5;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Escape {
    pub layouts: Vec<Tally>,
    pub overall: Tally,
    pub too_short: bool,
    pub too_long: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Tally {
    pub layout: &'static str,
    pub runs: usize,
    /// Runs in which the guard saw the player in hiding.
    pub found: usize,
    /// Runs in which it neither did that nor calmed down.
    pub never_calm: usize,
    /// Of the rest, from the last sight of the player to Unaware.
    pub seconds: Option<Spread>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Spread {
    pub min: f64,
    pub median: f64,
    pub max: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Outcome {
    Escaped(f32),
    Found,
    NeverCalm,
}

pub fn measure(profile: &Profile, conditions: &Conditions) -> Escape {
    let (mut layouts, mut all) = (Vec::new(), Vec::new());
    for (layout, first_seed) in
        Layout::all().iter().zip((0..).step_by(Conditions::MOST_SEEDS as usize))
    {
        let seeds = first_seed..first_seed + conditions.seeds;
        let outcomes: Vec<_> = seeds.map(|seed| run(profile, conditions, layout, seed)).collect();
        layouts.push(Tally::of(layout.name, &outcomes));
        all.extend(outcomes);
    }
    let overall = Tally::of("all", &all);
    Escape {
        too_short: overall.seconds.is_some_and(|it| it.min < SHORTEST_FAIR),
        too_long: overall.never_calm > 0 || overall.seconds.is_none_or(|it| it.max > LONGEST_FAIR),
        layouts,
        overall,
    }
}

fn run(profile: &Profile, conditions: &Conditions, layout: &Layout, seed: u32) -> Outcome {
    let mut rng = Pcg32::seed_from_u64(seed.into());
    let hideout = *layout.hideouts.choose(&mut rng).unwrap_or(&layout.player);
    play(profile, conditions, layout, &[hideout], rng.random())
}

/// The player runs by way of `stops`, and hides at the last.
pub(crate) fn play(
    profile: &Profile,
    conditions: &Conditions,
    layout: &Layout,
    mut stops: &[Vec3],
    seed: u32,
) -> Outcome {
    let mut trial = Trial::new(&layout.room, layout.player, Some(*conditions));
    let guard = trial.add_guard(profile, layout.guard, seed);
    trial.cast.light = LIGHT;
    trial.tick(TICK);
    trial.provoke(guard);

    let (mut last_seen, mut hidden_for, mut found) = (trial.time, 0.0, false);
    let ended = trial.until(|trial| {
        let is_spotted = trial.sees_player(guard) && trial.state(guard) == State::Alert;
        if is_spotted {
            last_seen = trial.time;
            found = hidden_for > SETTLING;
        }
        // Once out of sight, a player who knows the game goes quietly.
        trial.stance().footsteps_enabled = is_spotted;
        let has_arrived = trial.cast.player.walk(&layout.room, stops[0], PLAYER_RUN * TICK);
        if has_arrived && stops.len() > 1 {
            stops = &stops[1..];
        } else if has_arrived {
            trial.stance().crouching = true;
            hidden_for += TICK;
        }
        found || trial.state(guard) == State::Unaware
    });
    match ended {
        None => Outcome::NeverCalm,
        Some(_) if found => Outcome::Found,
        Some(_) => Outcome::Escaped(trial.time - last_seen),
    }
}

impl Tally {
    fn of(layout: &'static str, outcomes: &[Outcome]) -> Self {
        let escaped =
            |it: &Outcome| if let Outcome::Escaped(time) = it { Some(*time) } else { None };
        let mut times: Vec<_> = outcomes.iter().filter_map(escaped).map(hundredths).collect();
        times.sort_by(f64::total_cmp);
        let count = |wanted| outcomes.iter().filter(|it| **it == wanted).count();
        let spread = |(min, max): (&f64, &f64)| Spread {
            min: *min,
            median: times[times.len() / 2],
            max: *max,
        };
        Self {
            layout,
            runs: outcomes.len(),
            found: count(Outcome::Found),
            never_calm: count(Outcome::NeverCalm),
            seconds: times.first().zip(times.last()).map(spread),
        }
    }

    pub fn found_share(&self) -> String {
        format!("{:.0}%", 100.0 * self.found as f64 / self.runs.max(1) as f64)
    }

    /// The shortest, median and longest.
    pub fn times(&self) -> [String; 3] {
        let part = |pick: fn(Spread) -> f64| {
            self.seconds.map_or("none".into(), |it| format!("{:.1} s", pick(it)))
        };
        let longest =
            if self.never_calm > 0 { format!("over {PATIENCE} s") } else { part(|it| it.max) };
        [part(|it| it.min), part(|it| it.median), longest]
    }
}

impl Escape {
    pub fn is_fair(&self) -> bool {
        !self.too_short && !self.too_long
    }

    pub fn summary(&self) -> String {
        let Tally { runs, never_calm, seconds, .. } = self.overall;
        let ([shortest, _, longest], found) = (self.overall.times(), self.overall.found_share());
        if never_calm > 0 {
            format!("In {never_calm} of {runs} runs it has not calmed down after {PATIENCE} s.")
        } else if seconds.is_none() {
            format!("Nobody escapes: the hider is found in all {runs} runs.")
        } else {
            format!(
                "An escape takes {shortest} to {longest}, and the hider is found in {found} of runs."
            )
        }
    }

    pub fn report(&self, profile: &Profile) -> Report {
        let row = |tally: &Tally| {
            let counts = [tally.layout.into(), tally.runs.to_string(), tally.found_share()];
            counts.into_iter().chain(tally.times()).map(Cell::from).collect()
        };
        let header = ["Layout", "Runs", "Hider found", "Shortest", "Median", "Longest"];
        let rows = self.layouts.iter().chain([&self.overall]).map(row);
        let (tone, verdict) = match (self.too_short, self.too_long) {
            (false, false) => (Tone::Good, format!("Within {SHORTEST_FAIR} to {LONGEST_FAIR} s.")),
            (true, false) => (Tone::Bad, format!("TOO SHORT: under {SHORTEST_FAIR} s.")),
            (false, true) => (Tone::Bad, format!("TOO LONG: over {LONGEST_FAIR} s.")),
            (true, true) => (
                Tone::Bad,
                format!("TOO SHORT and TOO LONG: outside {SHORTEST_FAIR} to {LONGEST_FAIR} s."),
            ),
        };
        let mut blocks = vec![
            Block::Table(Table::new(&header, rows).with_numbers_from(1)),
            Block::Paragraph(Cell::toned(format!("{verdict} {}", self.summary()), tone)),
        ];
        if let (Some(reason), false) = (profile.exempt.get(&Check::Search), self.is_fair()) {
            blocks.push(Block::Paragraph(format!("On purpose: {reason}").into()));
        }
        blocks.push(Block::Note(
            "The player runs from an Alert guard and crouches behind cover in half light. Times run from the guard's last sight of them to Unaware.".into(),
        ));
        Report(blocks)
    }
}
