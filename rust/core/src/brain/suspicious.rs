//! Suspicious: stopping to stare, perhaps walking over, and calming down.

use glam::Vec3;

use super::choice::choose;
use super::context::{Context, LONGEST_FREE_WALK};
use super::gaze::{CHEST, Gaze};
use super::inquiry;
use super::searching::Search;
use crate::awareness::{FULL, Track};
use crate::carry::Carry;
use crate::log::{Kind, Note};
use crate::search::SAME_SPOT;
use crate::state::{MoveReason, Reason, Remark};
use crate::surroundings::Surroundings;
use crate::time::Timer;
use crate::tuning::{NoiseReaction, Span, TargetReaction};

/// For how long it ignores noises from a spot that it has investigated.
const DISMISSAL: f32 = 10.0;
const MILL_RADIUS: f32 = 3.0;
const MILL_PAUSE: Span = Span::new(0.5, 2.0);
/// How often one that watches a colleague looks where that one is.
const FOLLOWING: f32 = 0.25;
/// Those who would go to a noise at once first take this long to see who is nearest.
const CONFERRING: f32 = 0.25;

/// How strongly something asks to be investigated, weakest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Urge {
    #[default]
    Glimpse,
    /// It is forgiven unless another follows after the hold.
    QuietNoise,
    /// A loud noise, a long glimpse or evidence.
    Strong,
    /// A call, an alarm or an order.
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
    /// It has hurried to a call, and is now helping with the search.
    Helping(Search),
    /// A colleague has gone to look. The timer runs until it next turns to that one.
    Watching(Timer),
    #[default]
    Over,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Investigation {
    pub free_walk: Timer,
    pub budget: Timer,
    pub until_mill: Timer,
    /// Once it is there it searches, and does not just look about.
    pub helps: bool,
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
                inquiry::measure(cx, around);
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
                    self.finish(cx);
                } else if investigation.helps && cx.plan.travel.is_none() {
                    self.phase =
                        SuspicionPhase::Helping(Search::join(self.place, investigation.budget, cx));
                } else if !is_staring {
                    cx.look_about(around);
                }
            }
            SuspicionPhase::Helping(search) => {
                if search.go_on(cx, around) {
                    self.finish(cx);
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

    pub(super) fn exit(&self, cx: &mut Context) {
        if let SuspicionPhase::Helping(search) = &self.phase {
            search.exit(cx);
        }
    }

    pub(super) fn carry(&mut self, carry: Carry) {
        carry.point(&mut self.place);
        if let SuspicionPhase::Helping(search) = &mut self.phase {
            search.carry(carry);
        }
    }

    fn finish(&mut self, cx: &mut Context) {
        self.exit(cx);
        inquiry::withdraw(cx);
        self.phase = SuspicionPhase::Over;
        cx.plan.dismissed = Some((self.place, Timer::new(DISMISSAL)));
        cx.plan.travel = None;
        cx.plan.gaze = Gaze::default();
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
        let before = if self.phase == SuspicionPhase::Over { Urge::Glimpse } else { self.urge };
        self.urge = before.max(urge);
        let is_hasty = hurries || cx.tuning.noise_reaction == NoiseReaction::Rush;
        let is_quiet = self.urge == Urge::QuietNoise;
        if let SuspicionPhase::Helping(search) = self.phase {
            search.exit(cx);
            self.phase = SuspicionPhase::Investigating(Investigation {
                budget: search.budget,
                helps: true,
                ..Investigation::default()
            });
        }
        match &mut self.phase {
            SuspicionPhase::Holding { then_investigate, .. } if !is_hasty => {
                *then_investigate = true;
                if is_quiet {
                    inquiry::offer(place, cx);
                }
            }
            SuspicionPhase::Investigating(investigation) => {
                // Only a pressing errand earns new time, or one pebble after another would keep it out for ever.
                if urge >= Urge::Strong && (urge > before || !is_same_spot) {
                    *investigation = Investigation::begin(investigation.helps, cx);
                }
                inquiry::follow(place, cx);
                cx.go(MoveReason::Investigate, place);
                if urge == Urge::Call && before != Urge::Call {
                    cx.remark(Remark::Coming);
                }
            }
            SuspicionPhase::Watching(_) if is_quiet && is_same_spot => {}
            _ if is_quiet && !is_hasty && cx.tuning.investigators > 0 => {
                let timer = Timer::new(CONFERRING);
                self.phase = SuspicionPhase::Holding { timer, then_investigate: true };
                inquiry::offer(place, cx);
            }
            _ => self.start_investigating(cx),
        }
        if hurries && let SuspicionPhase::Investigating(investigation) = &mut self.phase {
            investigation.helps |=
                urge == Urge::Call && cx.tuning.target_reaction != TargetReaction::Stand;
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
        self.phase = SuspicionPhase::Investigating(Investigation::begin(false, cx));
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
    fn begin(helps: bool, cx: &mut Context) -> Self {
        let (free_walk, budget) =
            (Timer::new(LONGEST_FREE_WALK), cx.random_timer(cx.tuning.search_time));
        Self { free_walk, budget, until_mill: Timer::default(), helps }
    }

    /// Returns whether it is over.
    fn step(&mut self, place: Vec3, cx: &mut Context, around: &mut impl Surroundings) -> bool {
        let has_arrived = cx.check_arrival(around);
        if cx.run_from_arrival(&mut self.free_walk, &mut self.budget) {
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
