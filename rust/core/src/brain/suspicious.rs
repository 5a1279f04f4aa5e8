//! Suspicious: stopping to stare, perhaps walking over, and calming down.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::gaze::Sweep;
use super::{CHEST, Errand, Gaze, Reason, State, Turn};
use crate::Surroundings;
use crate::awareness::Track;
use crate::log::Note;
use crate::metronome::run_down;
use crate::tuning::{NoiseReaction, Span};

/// An investigation's budget starts this far into the walk, if it has not arrived by then.
const LONGEST_FREE_WALK: f32 = 10.0;
/// For how long it ignores noises from a spot that it has investigated.
const DISMISSAL: f32 = 10.0;
const MILL_RADIUS: f32 = 3.0;
const MILL_PAUSE: Span = Span::new(0.5, 2.0);

/// How strongly something asks to be investigated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Urge {
    Glimpse,
    /// A quiet noise, which is forgiven unless another follows after the hold.
    Murmur,
    /// A loud noise, a call, an order or evidence.
    Summons,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Suspicion {
    step: Step,
    /// Where it would go to investigate.
    place: Vec3,
    /// For how long the meter has been low.
    calm_for: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Step {
    Holding {
        seconds: f32,
        then_investigate: bool,
    },
    Investigating(Investigation),
    #[default]
    Over,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Investigation {
    free_walk: f32,
    budget: f32,
    until_mill: f32,
}

impl Suspicion {
    pub fn pass_time(&mut self, seconds: f32, is_travelling: bool) {
        if self.calm_for > 0.0 {
            self.calm_for += seconds;
        }
        match &mut self.step {
            Step::Holding { seconds: left, .. } => *left -= seconds,
            Step::Investigating(it) => {
                it.spend(seconds);
                it.until_mill -= if is_travelling { 0.0 } else { seconds };
            }
            Step::Over => {}
        }
    }
}

impl Investigation {
    /// Returns whether its budget has run out.
    fn spend(&mut self, seconds: f32) -> bool {
        run_down(&mut self.free_walk, seconds) && run_down(&mut self.budget, seconds)
    }
}

impl Turn<'_> {
    pub(super) fn become_suspicious(&mut self, reason: Reason, evidence: Option<Note>) {
        self.enter(State::Suspicious, reason, evidence);
        let step = Step::Holding {
            seconds: self.roll(self.tuning.suspicious_hold),
            then_investigate: false,
        };
        self.mind.suspicion = Suspicion { step, ..Suspicion::default() };
    }

    /// Turns to `look_at`, and decides whether to go to `place`.
    pub(super) fn attend(&mut self, place: Vec3, look_at: Vec3, urge: Urge) {
        let reaction = self.tuning.noise_reaction;
        let holding = matches!(self.mind.suspicion.step, Step::Holding { .. });
        let worth_a_walk = match (reaction, urge) {
            (NoiseReaction::Watch, _) | (NoiseReaction::Hold, Urge::Glimpse) => false,
            (NoiseReaction::Hold, Urge::Murmur) => !holding,
            _ => true,
        };
        self.mind.gaze = Gaze::at(look_at);
        // A glimpse that it will not act on must not replace the place of a noise that it will.
        if worth_a_walk || urge != Urge::Glimpse {
            self.mind.suspicion.place = place;
        }
        match &mut self.mind.suspicion.step {
            _ if !worth_a_walk => {}
            Step::Holding { then_investigate, .. } if reaction != NoiseReaction::Rush => {
                *then_investigate = true
            }
            Step::Holding { .. } | Step::Over => self.start_investigating(),
            // It is redirected, but its budget runs on.
            Step::Investigating(_) => self.walk_over(),
        }
    }

    fn start_investigating(&mut self) {
        let free_walk =
            if self.tuning.noise_reaction == NoiseReaction::Rush { 0.0 } else { LONGEST_FREE_WALK };
        let budget = self.roll(self.tuning.search_time);
        self.mind.suspicion.step =
            Step::Investigating(Investigation { free_walk, budget, until_mill: 0.0 });
        self.walk_over();
    }

    fn walk_over(&mut self) {
        self.go(Errand::Investigate, self.mind.suspicion.place);
    }

    pub(super) fn be_suspicious(&mut self, dt: f32, around: &mut impl Surroundings) {
        let watching = self.watch();
        match self.mind.suspicion.step {
            Step::Holding { mut seconds, then_investigate } => {
                match (run_down(&mut seconds, dt), then_investigate) {
                    (false, _) => {
                        self.mind.suspicion.step = Step::Holding { seconds, then_investigate }
                    }
                    (true, true) => self.start_investigating(),
                    (true, false) => self.mind.suspicion.step = Step::Over,
                }
            }
            Step::Investigating(investigation) => {
                self.investigate(investigation, watching, dt, around)
            }
            Step::Over => {}
        }
        let suspicion = &mut self.mind.suspicion;
        suspicion.calm_for = if self.awareness.is_calm() { suspicion.calm_for + dt } else { 0.0 };
        let calm_enough = self.awareness.is_calm()
            && run_down(&mut { self.tuning.calm_time }, suspicion.calm_for);
        if calm_enough && suspicion.step == Step::Over {
            self.enter(State::Unaware, Reason::Calm, None);
            self.mind.idle.resume();
        }
    }

    /// For how long nothing but a look or a meter's calming can change its mind.
    pub(super) fn until_suspicion_moves_on(&self) -> f32 {
        let is_watching = self.awareness.tracks().iter().any(Track::is_seen);
        let is_fixed =
            self.own_track().is_some_and(|it| self.stands_out(it)) && self.mind.gaze.at.is_some();
        let (calm_for, is_calm) = (self.mind.suspicion.calm_for, self.awareness.is_calm());
        if is_watching && !is_fixed || is_calm && calm_for == 0.0 {
            return 0.0;
        }
        let mills = self.tuning.noise_reaction == NoiseReaction::Rush && self.mind.travel.is_none();
        match self.mind.suspicion.step {
            Step::Holding { seconds, .. } => seconds,
            Step::Investigating(_) if !is_watching => 0.0,
            Step::Investigating(it) if it.free_walk > 0.0 => it.free_walk,
            Step::Investigating(it) if mills => it.budget.min(it.until_mill),
            Step::Investigating(it) => it.budget,
            Step::Over if is_calm => self.tuning.calm_time - calm_for,
            Step::Over => f32::MAX,
        }
    }

    fn stands_out(&self, track: &Track) -> bool {
        track.is_seen() && self.awareness.is_suspicious(track)
    }

    /// Keeps its eyes on whoever it sees, and turns to another only at a look. Returns whether there is anyone.
    fn watch(&mut self) -> bool {
        let stands_out = |track: &Track| self.stands_out(track);
        let kept = self.own_track().filter(|it| !self.awareness.just_looked && stands_out(it));
        let chosen =
            kept.or_else(|| self.choose(stands_out)).or_else(|| self.choose(Track::is_seen));
        let Some(track) = chosen else { return false };
        let Some(position) = track.position() else { return false };
        if self.awareness.is_suspicious(track) {
            self.aim_at(track.target);
            if self.awareness.just_looked {
                self.attend(position, position + CHEST, Urge::Glimpse);
            }
        }
        self.mind.gaze = Gaze::at(position + CHEST);
        true
    }

    fn investigate(
        &mut self,
        mut it: Investigation,
        watching: bool,
        dt: f32,
        around: &mut impl Surroundings,
    ) {
        let arrived = self.travel(dt, around);
        if it.spend(dt) {
            self.mind.dismissed = Some((self.mind.suspicion.place, DISMISSAL));
            (self.mind.suspicion.step, self.mind.travel, self.mind.gaze) =
                (Step::Over, None, Gaze::default());
            return;
        }
        if arrived {
            it.free_walk = 0.0;
            if self.tuning.noise_reaction == NoiseReaction::Rush
                && run_down(&mut it.until_mill, dt)
                && let Some(spot) = self.spot_near(self.mind.suspicion.place, MILL_RADIUS, around)
            {
                it.until_mill = self.roll(MILL_PAUSE);
                self.go(Errand::Mill, spot);
            }
        }
        if !watching {
            self.look_about(around);
        }
        self.mind.suspicion.step = Step::Investigating(it);
    }

    /// Glances to each side while it walks, and turns right round while it stands.
    pub(super) fn look_about(&mut self, around: &mut impl Surroundings) {
        let gaze = self.mind.gaze;
        if self.mind.travel.is_some() {
            if gaze.at.is_some() || !gaze.is_sweeping() {
                self.mind.gaze = Gaze::default();
                self.mind.gaze.keep_sweeping(None, Sweep::GLANCES);
            }
        } else if gaze.at.is_none() || !gaze.is_sweeping() {
            self.mind.gaze = Gaze::default();
            let about = gaze.at.unwrap_or_else(|| self.ahead(around));
            self.mind.gaze.keep_sweeping(Some(about), Sweep::ALL_ROUND);
        }
    }
}
