//! Suspicious: stopping to stare, perhaps walking over, and calming down.

use glam::Vec3;

use super::choice::choose;
use super::context::Context;
use super::gaze::{CHEST, Gaze};
use crate::awareness::Track;
use crate::state::{MoveReason, Reason};
use crate::surroundings::Surroundings;
use crate::time::Timer;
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
    /// It is forgiven unless another follows after the hold.
    QuietNoise,
    /// A loud noise, a call, an order or evidence.
    Strong,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Suspicion {
    pub phase: SuspicionPhase,
    /// Where it would go to investigate.
    pub place: Vec3,
    /// For how long the meter has been low.
    pub calm_for: Timer,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum SuspicionPhase {
    Holding {
        timer: Timer,
        then_investigate: bool,
    },
    Investigating(Investigation),
    #[default]
    Over,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Investigation {
    pub free_walk: Timer,
    pub budget: Timer,
    pub until_mill: Timer,
}

impl Suspicion {
    pub(super) fn enter(cx: &mut Context) -> Self {
        let timer = cx.random_timer(cx.tuning.suspicious_hold);
        Self {
            phase: SuspicionPhase::Holding { timer, then_investigate: false },
            ..Self::default()
        }
    }

    /// Returns the reason to leave the state, once there is one.
    pub(super) fn step(
        &mut self,
        cx: &mut Context,
        around: &mut impl Surroundings,
    ) -> Option<Reason> {
        let is_watching = self.watch(cx);
        match &mut self.phase {
            SuspicionPhase::Holding { timer, then_investigate } => {
                if timer.run(&mut cx.clock) {
                    if *then_investigate {
                        self.start_investigating(cx);
                    } else {
                        self.phase = SuspicionPhase::Over;
                    }
                }
            }
            SuspicionPhase::Investigating(investigation) => {
                if investigation.step(self.place, cx, around) {
                    self.phase = SuspicionPhase::Over;
                } else if !is_watching {
                    cx.look_about(around);
                }
            }
            SuspicionPhase::Over => {}
        }
        let is_calm =
            self.calm_for.has_held(cx.awareness.is_calm(), cx.tuning.calm_time, &mut cx.clock);
        (is_calm && self.phase == SuspicionPhase::Over).then_some(Reason::Calm)
    }

    /// Turns to `look_at`, and decides whether to go to `place`.
    pub(super) fn attend(&mut self, place: Vec3, look_at: Vec3, urge: Urge, cx: &mut Context) {
        let reaction = cx.tuning.noise_reaction;
        let is_holding = matches!(self.phase, SuspicionPhase::Holding { .. });
        let is_worth_a_walk = match (reaction, urge) {
            (NoiseReaction::Watch, _) | (NoiseReaction::Hold, Urge::Glimpse) => false,
            (NoiseReaction::Hold, Urge::QuietNoise) => !is_holding,
            _ => true,
        };
        cx.plan.gaze = Gaze::at(look_at);
        // A glimpse that it will not act on must not replace the place of a noise that it will.
        if is_worth_a_walk || urge != Urge::Glimpse {
            self.place = place;
        }
        match &mut self.phase {
            _ if !is_worth_a_walk => {}
            SuspicionPhase::Holding { then_investigate, .. } if reaction != NoiseReaction::Rush => {
                *then_investigate = true
            }
            SuspicionPhase::Holding { .. } | SuspicionPhase::Over => self.start_investigating(cx),
            // It is redirected, but its budget runs on.
            SuspicionPhase::Investigating(_) => cx.go(MoveReason::Investigate, self.place),
        }
    }

    fn start_investigating(&mut self, cx: &mut Context) {
        let rushes = cx.tuning.noise_reaction == NoiseReaction::Rush;
        self.phase = SuspicionPhase::Investigating(Investigation {
            free_walk: Timer::new(if rushes { 0.0 } else { LONGEST_FREE_WALK }),
            budget: cx.random_timer(cx.tuning.search_time),
            until_mill: Timer::default(),
        });
        cx.go(MoveReason::Investigate, self.place);
    }

    /// Keeps its eyes on whoever it sees, and turns to another only at a look. Returns whether there is anyone.
    fn watch(&mut self, cx: &mut Context) -> bool {
        let stands_out = |track: &Track| track.is_seen() && cx.awareness.is_suspicious(track);
        let kept = cx.own_track().filter(|track| !cx.has_looked() && stands_out(track));
        let chosen = kept.or_else(|| choose(cx, stands_out)).or_else(|| choose(cx, Track::is_seen));
        let Some(track) = chosen else { return false };
        let Some(position) = track.position() else { return false };
        if stands_out(track) {
            cx.aim_at(track.target);
            if cx.has_looked() {
                self.attend(position, position + CHEST, Urge::Glimpse, cx);
            }
        } else {
            // One low meter may overtake another between looks.
            cx.clock.stay_awake();
        }
        cx.plan.gaze = Gaze::at(position + CHEST);
        true
    }
}

impl Investigation {
    /// Returns whether it is over.
    fn step(&mut self, place: Vec3, cx: &mut Context, around: &mut impl Surroundings) -> bool {
        let has_arrived = cx.check_arrival(around);
        if self.free_walk.run(&mut cx.clock) && self.budget.run(&mut cx.clock) {
            cx.plan.dismissed = Some((place, Timer::new(DISMISSAL)));
            cx.plan.travel = None;
            cx.plan.gaze = Gaze::default();
            return true;
        }
        if has_arrived && self.free_walk.seconds_left(cx.clock.now) > 0.0 {
            self.free_walk = Timer::default();
        }
        let mills = has_arrived && cx.tuning.noise_reaction == NoiseReaction::Rush;
        if self.until_mill.run_while(mills, &mut cx.clock)
            && let Some(spot) = cx.spot_near(place, MILL_RADIUS, around)
        {
            self.until_mill = cx.random_timer(MILL_PAUSE);
            cx.go(MoveReason::Mill, spot);
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use crate::state::State;
    use crate::tests::Scene;
    use glam::Vec3;

    #[test]
    fn forgives_a_quiet_noise_and_walks_over_to_a_loud_one() {
        for (radius, destination) in [(8.0, None), (30.0, Some(Vec3::Z * 5.0))] {
            let mut scene = Scene::new("guard");
            scene.noise(Vec3::Z * 5.0, radius);
            scene.wait(3.1);
            assert_eq!(
                (scene.brain().state(), scene.brain().destination()),
                (State::Suspicious, destination)
            );
            scene.until(State::Unaware);
        }
    }
}
