//! Suspicious: stopping to stare, perhaps walking over, and calming down.

use glam::Vec3;

use super::choice::choose;
use super::context::{Context, LONGEST_FREE_WALK};
use super::gaze::{CHEST, Gaze};
use super::inquiry;
use crate::awareness::{FULL, Track};
use crate::log::{Kind, Note};
use crate::search::SAME_SPOT;
use crate::state::{MoveReason, Reason, Remark};
use crate::surroundings::Surroundings;
use crate::time::Timer;
use crate::tuning::{NoiseReaction, Span};

/// For how long it ignores noises from a spot that it has investigated.
const DISMISSAL: f32 = 10.0;
const MILL_RADIUS: f32 = 3.0;
const MILL_PAUSE: Span = Span::new(0.5, 2.0);
/// How often one that watches a colleague looks where that one is.
const FOLLOWING: f32 = 0.25;

/// How strongly something asks to be investigated, weakest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Urge {
    #[default]
    Glimpse,
    /// It is forgiven unless another follows after the hold.
    QuietNoise,
    /// A loud noise, a long glimpse, an order or evidence.
    Strong,
    Call,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Suspicion {
    pub phase: SuspicionPhase,
    /// Where it would go to investigate, and the strongest reason that it has been given to.
    pub place: Vec3,
    pub urge: Urge,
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
    /// A colleague has gone to look. The timer runs until it next turns to that one.
    Watching(Timer),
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
        let is_staring = self.stare(cx);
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
                    inquiry::withdraw(cx);
                } else if !is_staring {
                    cx.look_about(around);
                }
            }
            SuspicionPhase::Watching(timer) => {
                if timer.run(&mut cx.clock) {
                    *timer = Timer::new(FOLLOWING);
                    match inquiry::colleague(self.place, cx).and_then(|it| around.feet(it)) {
                        Some(_) if is_staring => {}
                        Some(feet) => cx.plan.gaze = Gaze::at(feet.position + CHEST),
                        None => self.phase = SuspicionPhase::Over,
                    }
                }
            }
            SuspicionPhase::Over => {}
        }
        let is_calm =
            self.calm_for.has_held(cx.awareness.is_calm(), cx.tuning.calm_time, &mut cx.clock);
        (is_calm && self.phase == SuspicionPhase::Over).then_some(Reason::Calm)
    }

    /// Turns to `look_at`, and decides whether to go to `place`. One that `hurries` runs there with no hold.
    pub(super) fn attend(
        &mut self,
        place: Vec3,
        look_at: Vec3,
        urge: Urge,
        hurries: bool,
        cx: &mut Context,
    ) {
        let is_worth_a_walk = self.is_worth_a_walk(urge, cx);
        let is_same_spot = place.distance(self.place) <= SAME_SPOT;
        cx.plan.gaze = Gaze::at(look_at);
        // A glimpse that it will not act on must not replace the place of a noise that it will.
        if is_worth_a_walk || urge != Urge::Glimpse {
            self.place = place;
        }
        if !is_worth_a_walk {
            return;
        }
        self.urge = if self.phase == SuspicionPhase::Over { urge } else { self.urge.max(urge) };
        let is_hasty = hurries || cx.tuning.noise_reaction == NoiseReaction::Rush;
        match &mut self.phase {
            SuspicionPhase::Holding { then_investigate, .. } if !is_hasty => {
                *then_investigate = true;
                if self.urge == Urge::QuietNoise {
                    inquiry::offer(place, cx);
                }
            }
            // It is redirected, but its budget runs on.
            SuspicionPhase::Investigating(_) => {
                if let Some(own) = cx.shared.claims.inquiries.get_mut(&cx.id) {
                    own.place = place;
                }
                cx.go(MoveReason::Investigate, place);
            }
            SuspicionPhase::Watching(_) if self.urge == Urge::QuietNoise && is_same_spot => {}
            _ => self.start_investigating(cx),
        }
        if hurries {
            cx.set_pace(true);
        }
    }

    fn is_worth_a_walk(&self, urge: Urge, cx: &Context) -> bool {
        let is_holding = matches!(self.phase, SuspicionPhase::Holding { .. });
        match (cx.tuning.noise_reaction, urge) {
            (NoiseReaction::Watch, _) | (NoiseReaction::Hold, Urge::Glimpse) => false,
            (_, Urge::Glimpse) => cx.tuning.glimpse_threshold >= FULL,
            (NoiseReaction::Hold, Urge::QuietNoise) => !is_holding || cx.plan.is_cautious(),
            _ => true,
        }
    }

    fn start_investigating(&mut self, cx: &mut Context) {
        if self.urge != Urge::QuietNoise {
            inquiry::withdraw(cx);
        } else if !inquiry::take_turn(self.place, cx) {
            cx.note(Note::text(Kind::Decision, "watching a colleague go to look"));
            self.phase = SuspicionPhase::Watching(Timer::default());
            return;
        }
        self.phase = SuspicionPhase::Investigating(Investigation {
            free_walk: Timer::new(LONGEST_FREE_WALK),
            budget: cx.random_timer(cx.tuning.search_time),
            until_mill: Timer::default(),
        });
        cx.go(MoveReason::Investigate, self.place);
        if self.urge == Urge::Call {
            cx.remark(Remark::Coming);
        }
    }

    /// Keeps its eyes on whoever it sees, and turns to another only at a look. Returns whether there is anyone.
    fn stare(&mut self, cx: &mut Context) -> bool {
        let stands_out = |track: &Track| track.is_seen() && cx.awareness.is_suspicious(track);
        let kept = cx.own_track().filter(|track| !cx.has_looked() && stands_out(track));
        let chosen = kept.or_else(|| choose(cx, stands_out)).or_else(|| choose(cx, Track::is_seen));
        let Some(track) = chosen else { return false };
        let Some(position) = track.position() else { return false };
        if stands_out(track) {
            let is_long =
                cx.tuning.glimpse_threshold < FULL && track.value >= cx.tuning.glimpse_threshold;
            cx.aim_at(track.target);
            if cx.has_looked() {
                let urge = if is_long { Urge::Strong } else { Urge::Glimpse };
                self.attend(position, position + CHEST, urge, false, cx);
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
        if cx.run_from_arrival(&mut self.free_walk, &mut self.budget) {
            cx.plan.dismissed = Some((place, Timer::new(DISMISSAL)));
            cx.plan.travel = None;
            cx.plan.gaze = Gaze::default();
            return true;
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
