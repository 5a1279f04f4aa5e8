//! The state machine: which state is active, and every way from one to another.

use glam::Vec3;

use super::alert::Hunt;
use super::choice::{better_target, choose};
use super::context::{Cause, Context};
use super::gaze::{CHEST, Gaze};
use super::searching::Search;
use super::suspicious::{Suspicion, Urge};
use super::unaware::Idle;
use super::{caution, inquiry, order};
use crate::awareness::Track;
use crate::carry::Carry;
use crate::event::Event;
use crate::ids::{Name, TargetId};
use crate::log::{Kind, Note};
use crate::state::{Condition, Reason, State, Transition};
use crate::surroundings::Surroundings;
use crate::time::Timer;

/// A game has this many seconds to put a body where a guard saw its target fall.
const FALL_REMEMBERED: f32 = 10.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Active {
    #[default]
    Unaware,
    Suspicious(Suspicion),
    Alert(Hunt),
    Searching(Search),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Machine {
    pub active: Active,
    pub idle: Idle,
    /// The state has not had a step yet, so no time has passed in it.
    pub is_new: bool,
}

impl Machine {
    pub fn state(&self) -> State {
        match self.active {
            Active::Unaware => State::Unaware,
            Active::Suspicious(_) => State::Suspicious,
            Active::Alert(_) => State::Alert,
            Active::Searching(_) => State::Searching,
        }
    }

    pub fn think(&mut self, cx: &mut Context, around: &mut impl Surroundings) {
        for spot in [&mut cx.plan.dismissed, &mut cx.plan.fallen] {
            spot.take_if(|(_, timer)| timer.run(&mut cx.clock));
        }
        cx.plan.remark.take_if(|(_, timer)| timer.run(&mut cx.clock));
        caution::step(cx);
        cx.plan.gaze.advance(cx.clock.dt);
        self.idle.update_post(cx, around);
        if cx.plan.condition == Condition::Asleep {
            return;
        }
        if cx.plan.order.is_some() {
            // It has not been moved to a new post, and must walk back to this one.
            self.idle.resting_at = None;
            order::step(cx, around);
        }
        self.react_to_meters(cx);
        self.step(cx, around);
        // A state that has just been entered acts at once, so its signal finds a destination ready.
        if self.is_new {
            self.step(cx, around);
        }
        // This tells the game if the quarry has been removed.
        cx.aim_at(cx.plan.quarry);
    }

    pub fn carry(&mut self, carry: Carry) {
        self.idle.carry(carry);
        match &mut self.active {
            Active::Unaware => {}
            Active::Suspicious(suspicion) => suspicion.carry(carry),
            Active::Alert(hunt) => hunt.carry(carry),
            Active::Searching(search) => search.carry(carry),
        }
    }

    fn step(&mut self, cx: &mut Context, around: &mut impl Surroundings) {
        if std::mem::take(&mut self.is_new) {
            cx.clock.dt = 0.0;
        }
        match &mut self.active {
            Active::Unaware => self.idle.step(cx, around),
            Active::Suspicious(suspicion) => {
                if let Some(reason) = suspicion.step(cx, around) {
                    caution::calm_down(cx);
                    self.change(State::Unaware, reason, None, cx);
                }
            }
            Active::Alert(hunt) => {
                if let Some(reason) = hunt.step(cx, around) {
                    let centre = hunt.place;
                    let has_got_there = hunt.chased_to.is_some() && cx.plan.travel.is_none();
                    let look = if reason == Reason::LostSight {
                        cx.note_look(cx.plan.quarry)
                    } else {
                        None
                    };
                    self.change(State::Searching, reason, look, cx);
                    self.active = Active::Searching(Search::enter(centre, has_got_there, cx));
                }
            }
            Active::Searching(search) => {
                if let Some(reason) = search.step(cx, around) {
                    let (last_look, errand) =
                        (cx.plan.gaze.at, cx.plan.travel.filter(|_| search.is_errand));
                    self.become_suspicious(reason, None, cx);
                    cx.plan.gaze.at = last_look;
                    if let (Some(way), Active::Suspicious(suspicion)) = (errand, &mut self.active) {
                        suspicion.attend(way.to, way.to + CHEST, Urge::Call, way.runs, cx);
                    }
                }
            }
        }
    }

    fn react_to_meters(&mut self, cx: &mut Context) {
        // Only a fresh look may raise the state to Alert, so nobody is spotted after reaching cover.
        if cx.has_looked()
            && cx.state != State::Alert
            && let Some((track, reason)) = alarming_track(cx)
            && let (target, Some(position)) = (track.target, track.position())
        {
            let look = cx.note_look(target);
            self.alarm(target, position, reason, look, cx);
        } else if cx.state == State::Unaware
            && let Some(track) = choose(cx, |track| cx.awareness.is_suspicious(track))
            && let (target, Some(position)) = (track.target, track.position())
        {
            let look = cx.note_look(target);
            cx.aim_at(target);
            self.become_suspicious(Reason::Sight, look, cx);
            if let Active::Suspicious(suspicion) = &mut self.active {
                suspicion.attend(position, position + CHEST, Urge::Glimpse, false, cx);
            }
        }
    }

    pub(super) fn become_suspicious(
        &mut self,
        reason: Reason,
        trigger: Option<Note>,
        cx: &mut Context,
    ) {
        self.change(State::Suspicious, reason, trigger, cx);
        self.active = Active::Suspicious(Suspicion::enter(cx));
    }

    /// Becomes Alert about `target`, who is at `place`.
    pub(super) fn alarm(
        &mut self,
        target: Option<TargetId>,
        place: Vec3,
        reason: Reason,
        trigger: Option<Note>,
        cx: &mut Context,
    ) {
        cx.awareness.convince(target, place, &mut cx.shared.events);
        cx.plan.caution.is_shaken = true;
        // Evidence says nothing about anyone, so only a guard that was already hunting has a target.
        let is_hunting = matches!(cx.state, State::Alert | State::Searching);
        let quarry = if is_hunting { target.or(cx.plan.quarry) } else { target };
        if cx.state != State::Alert {
            cx.plan.quarry = quarry;
            self.change(State::Alert, reason, trigger, cx);
            self.active = Active::Alert(Hunt::enter(cx));
        }
        if let Active::Alert(hunt) = &mut self.active {
            if quarry != cx.plan.quarry {
                hunt.turn_to(quarry, cx);
            }
            hunt.go_for(place, reason == Reason::Damage && target.is_some(), cx);
        }
    }

    /// It has seen `target` fall, so there is nobody to hunt or to search for.
    pub(super) fn see_fall(&mut self, target: TargetId, cx: &mut Context) {
        let place = cx.awareness.track(Some(target)).and_then(Track::position);
        cx.awareness.forget(|it| it.target == Some(target), &mut cx.shared.events);
        let (Some(place), true) = (place, cx.plan.quarry == Some(target)) else { return };
        let trigger = cx.note_trigger(Note::text(Kind::Event, "saw my target fall"));
        if let Active::Alert(hunt) = &mut self.active {
            cx.plan.fallen = Some((place, Timer::new(FALL_REMEMBERED)));
            if let Some(next) = better_target(cx) {
                return hunt.turn_to(Some(next), cx);
            }
            caution::calm_down(cx);
            self.change(State::Unaware, Reason::Calm, trigger, cx);
        }
    }

    /// Leaves the old state and tells of the change. The new state is blank until the caller enters it.
    pub fn change(&mut self, to: State, reason: Reason, trigger: Option<Note>, cx: &mut Context) {
        match &self.active {
            Active::Unaware => {}
            Active::Suspicious(suspicion) => suspicion.exit(cx),
            Active::Alert(hunt) => hunt.exit(cx),
            Active::Searching(search) => search.exit(cx),
        }
        inquiry::withdraw(cx);
        self.active = match to {
            State::Unaware => {
                self.idle.enter();
                Active::Unaware
            }
            State::Suspicious => Active::Suspicious(Suspicion::default()),
            State::Alert => Active::Alert(Hunt::default()),
            State::Searching => Active::Searching(Search::default()),
        };
        self.is_new = true;
        let transition = Transition { from: cx.state, to, reason };
        cx.state = to;
        cx.plan.travel = None;
        cx.plan.gaze = Gaze::default();
        cx.set_activity(Name::default());
        cx.aim_at(if to == State::Unaware { None } else { cx.plan.quarry });
        cx.note(Note::Transition(transition));
        *cx.cause = Some(Cause { transition, evidence: trigger });
        cx.shared.events.push(Event::StateChanged(cx.id, transition));
    }
}

/// The track whose sight makes the guard Alert, and why.
fn alarming_track<'a>(cx: &'a Context) -> Option<(&'a Track, Reason)> {
    if cx.state == State::Searching && cx.sees_quarry() {
        return Some((cx.own_track()?, Reason::Reacquired));
    }
    if let Some(track) = choose(cx, |track| track.is_seen() && track.is_full()) {
        return Some((track, Reason::Detected));
    }
    let threshold = cx.awareness.tuning.alert_threshold(cx.tuning).max(f32::MIN_POSITIVE);
    Some((choose(cx, |track| track.is_seen() && track.value >= threshold)?, Reason::Startled))
}

#[cfg(test)]
mod tests {
    use crate::event::Event;
    use crate::state::State;
    use crate::tests::Scene;
    use glam::Vec3;

    #[test]
    fn sight_leads_through_suspicious_to_alert_each_after_its_meter() {
        let mut scene = Scene::new("guard");
        scene.level.target = Vec3::Z * -6.0;
        let (mut meter, mut changes) = (0.0, Vec::new());
        for event in scene.wait(4.0) {
            match event {
                Event::AwarenessChanged(_, value) => meter = value,
                Event::StateChanged(_, change) => {
                    changes.push((change.to, meter >= 30.0, meter == 100.0))
                }
                _ => {}
            }
        }
        assert_eq!(changes, [(State::Suspicious, true, false), (State::Alert, true, true)]);
    }
}
