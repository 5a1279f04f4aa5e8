//! Alert: calling out, closing in and striking.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::ambush::Ambush;
use super::{ARRIVAL_RADIUS, CHEST, Call, Errand, Gaze, Reason, State, Turn};
use crate::awareness::Track;
use crate::log::Note;
use crate::metronome::run_down;
use crate::tuning::TargetReaction;
use crate::{Event, Surroundings, TargetId};

/// For how long an attacker stays the target, whoever else is in sight.
const GRUDGE: f32 = 3.0;
/// A chase stops at this share of the striking range, and a target leaves that range at this many times it.
const CLOSE_ENOUGH: f32 = 0.8;
const OUT_OF_REACH: f32 = 1.1;
/// A chaser that has fallen this many times the waiting distance behind gives up its attack slot.
const LEFT_BEHIND: f32 = 1.5;
/// How long a chaser that can get no nearer to a target in sight waits before it tries again.
const RETRY_AFTER: f32 = 1.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Hunt {
    /// Where it believes its target, or the evidence, to be.
    pub place: Vec3,
    /// The place that it last set out for.
    chased_to: Option<Vec3>,
    thwarted_for: f32,
    unseen_for: f32,
    grudge: f32,
    until_call: f32,
    has_called: bool,
    /// `Some` while the target is within striking range.
    until_strike: Option<f32>,
    waiting_for_slot: bool,
    pub ambush: Option<Ambush>,
}

impl Hunt {
    /// With its target in sight throughout.
    pub fn pass_time(&mut self, seconds: f32, is_travelling: bool) {
        self.grudge -= seconds;
        self.until_call -= seconds;
        self.until_strike.iter_mut().for_each(|left| *left -= seconds);
        self.retry_chase(!is_travelling, seconds);
    }

    /// A door may have opened, or a crowd have thinned.
    fn retry_chase(&mut self, stands_and_watches: bool, dt: f32) {
        let is_thwarted = stands_and_watches && self.until_strike.is_none();
        self.thwarted_for = if is_thwarted { self.thwarted_for + dt } else { 0.0 };
        self.chased_to.take_if(|_| self.thwarted_for >= RETRY_AFTER);
    }
}

impl Turn<'_> {
    /// Becomes Alert about `target`, who is at `place`.
    pub(super) fn alarm(
        &mut self,
        target: Option<TargetId>,
        place: Vec3,
        reason: Reason,
        evidence: Option<Note>,
    ) {
        self.awareness.convince(target, place, &mut self.shared.events);
        // Evidence says nothing about anyone, so only a guard that was already hunting has a target.
        let hunted =
            self.mind.quarry.filter(|_| matches!(self.mind.state, State::Alert | State::Searching));
        self.mind.quarry = target.or(hunted);
        if self.mind.state != State::Alert {
            self.enter(State::Alert, reason, evidence);
            self.mind.hunt = Hunt { until_call: self.tuning.call_delay, ..Hunt::default() };
        } else if self.mind.quarry != hunted {
            self.aim_at(self.mind.quarry);
            self.turn_hunt();
        }
        (self.mind.hunt.place, self.mind.hunt.unseen_for) = (place, 0.0);
        if reason == Reason::Damage && target.is_some() {
            self.mind.hunt.grudge = GRUDGE;
        }
        self.mind.gaze = Gaze::at(place + CHEST);
        if self.tuning.target_reaction == TargetReaction::Chase && !self.mind.hunt.waiting_for_slot
        {
            self.chase_to(place);
        }
    }

    pub(super) fn be_alert(&mut self, dt: f32, around: &mut impl Surroundings) {
        let free_to_choose = run_down(&mut self.mind.hunt.grudge, dt);
        if free_to_choose && (self.awareness.just_looked || dt == 0.0) {
            self.reconsider_target();
        }
        let track = self.own_track();
        let seen = track.is_some_and(Track::is_seen);
        if let Some(position) = track.filter(|_| seen).and_then(Track::position) {
            (self.mind.hunt.place, self.mind.hunt.unseen_for) = (position, 0.0);
        } else {
            self.mind.hunt.unseen_for += dt;
        }
        self.call_allies(seen, dt, around);

        let reaction = self.tuning.target_reaction;
        self.drop_plans_other_than(reaction);
        self.mind.hunt.retry_chase(seen && self.mind.travel.is_none(), dt);
        if reaction == TargetReaction::Ambush {
            if self.lie_in_wait(dt, around) {
                return self.start_searching(Reason::WaitOver, None);
            }
        } else if !seen && run_down(&mut { self.tuning.lose_sight_time }, self.mind.hunt.unseen_for)
        {
            let look = self.noted_look(self.mind.quarry);
            return self.start_searching(Reason::LostSight, look);
        }
        // Its own position costs an engine call, so it closes in at the pace of its looks.
        if self.awareness.just_looked || dt == 0.0 || self.awareness.sensors.is_empty() {
            self.close_in(seen, around);
        }
        self.travel(dt, around);
        self.strike_again(dt);
        let eyes_on_the_way =
            self.mind.travel.is_some() && (!seen || reaction == TargetReaction::Ambush);
        self.mind.gaze =
            if eyes_on_the_way { Gaze::default() } else { Gaze::at(self.mind.hunt.place + CHEST) };
    }

    /// The game may change its reaction at any time.
    fn drop_plans_other_than(&mut self, reaction: TargetReaction) {
        if reaction != TargetReaction::Chase {
            self.mind.travel.take_if(|travel| travel.errand == Errand::Chase);
            self.mind.hunt.chased_to = None;
        }
        if reaction != TargetReaction::Ambush {
            self.mind.travel.take_if(|travel| travel.errand == Errand::Ambush);
            self.mind.hunt.ambush = None;
        }
    }

    /// For how long nothing but a look can change its mind, while it sees its target.
    pub(super) fn until_hunt_moves_on(&self) -> f32 {
        if self.tuning.target_reaction == TargetReaction::Ambush {
            return 0.0;
        }
        let call = (self.tuning.alert_radius > 0.0).then_some(self.mind.hunt.until_call);
        let strike = self.mind.hunt.until_strike.filter(|_| self.tuning.strike_interval > 0.0);
        call.into_iter().chain(strike).fold(f32::MAX, f32::min)
    }

    fn call_allies(&mut self, seen: bool, dt: f32, around: &mut impl Surroundings) {
        let hunt = &mut self.mind.hunt;
        let has_news = !hunt.has_called || seen || self.tuning.calls_without_sight;
        if run_down(&mut hunt.until_call, dt) && has_news && self.tuning.alert_radius > 0.0 {
            (hunt.until_call, hunt.has_called) = (self.tuning.call_interval, true);
            let place = hunt.place;
            let call = Call {
                caller: self.id,
                name: self.name.clone(),
                stage: self.stage,
                faction: self.senses().faction.clone(),
                from: self.locate(around).position,
                radius: self.tuning.alert_radius,
                target: self.mind.quarry,
                place,
            };
            self.shared.calls.push(call);
            self.shared.events.push(Event::CalledAllies(self.id, place));
            self.note(Note::Calling(place));
        }
    }

    fn close_in(&mut self, seen: bool, around: &mut impl Surroundings) {
        let place = self.mind.hunt.place;
        let (strike_range, wait_distance) = (self.tuning.strike_range, self.tuning.wait_distance);
        let near = strike_range.max(wait_distance);
        let distance = self.distance_to_place(near, around);
        if distance > near * LEFT_BEHIND {
            self.give_up_slot();
        }
        let may_attack = distance > near || self.take_slot();
        self.watch_reach(seen && may_attack, distance);
        if self.tuning.target_reaction != TargetReaction::Chase {
            return;
        }
        if !may_attack || (seen && distance <= strike_range * CLOSE_ENOUGH) {
            (self.mind.travel, self.mind.hunt.chased_to) = (None, None);
        } else {
            self.chase_to(place);
        }
    }

    /// Exact when it is anywhere near `of_interest`, and otherwise judged from the last look.
    fn distance_to_place(&mut self, of_interest: f32, around: &mut impl Surroundings) -> f32 {
        let eye_height = self.mind.idle.eye_height().unwrap_or_default().abs();
        let at_least = self
            .own_track()
            .and_then(|track| track.view)
            .map(|view| view.distance - eye_height - CHEST.y);
        let far = at_least.filter(|distance| *distance > of_interest * OUT_OF_REACH);
        far.unwrap_or_else(|| self.locate(around).position.distance(self.mind.hunt.place))
    }

    fn chase_to(&mut self, place: Vec3) {
        // Once it has arrived or got stuck, only a new place is a reason to set out again.
        let is_new =
            self.mind.hunt.chased_to.is_none_or(|earlier| earlier.distance(place) > ARRIVAL_RADIUS);
        if is_new || self.mind.travel.is_some() {
            self.mind.hunt.chased_to = Some(place);
            self.go(Errand::Chase, place);
        }
    }

    /// Whether it holds one of its target's attack slots. They go to whoever gets near first.
    fn take_slot(&mut self) -> bool {
        let target = self.mind.quarry.and_then(|target| self.targets.get_mut(target));
        let limited = target.filter(|target| target.tuning.attack_slots > 0);
        let Some(target) = limited.filter(|_| self.tuning.target_reaction == TargetReaction::Chase)
        else {
            self.mind.hunt.waiting_for_slot = false;
            return true;
        };
        if !target.attackers.contains(&self.id)
            && (target.attackers.len() as i64) < target.tuning.attack_slots
        {
            target.attackers.push(self.id);
        }
        let (has_slot, name) = (target.attackers.contains(&self.id), target.name.clone());
        if !has_slot && !self.mind.hunt.waiting_for_slot {
            self.note(Note::WaitingForSlot(name));
        }
        self.mind.hunt.waiting_for_slot = !has_slot;
        has_slot
    }

    fn give_up_slot(&mut self) {
        if let Some(target) = self.mind.quarry.and_then(|target| self.targets.get_mut(target)) {
            target.attackers.retain(|attacker| *attacker != self.id);
        }
    }

    fn watch_reach(&mut self, may_strike: bool, distance: f32) {
        let was_in_reach = self.mind.hunt.until_strike.is_some();
        let reach = self.tuning.strike_range * if was_in_reach { OUT_OF_REACH } else { 1.0 };
        if !may_strike || distance > reach {
            self.mind.hunt.until_strike = None;
        } else if !was_in_reach {
            self.strike();
        }
    }

    fn strike_again(&mut self, dt: f32) {
        let repeating =
            self.mind.hunt.until_strike.as_mut().filter(|_| self.tuning.strike_interval > 0.0);
        if repeating.is_some_and(|seconds| run_down(seconds, dt)) {
            self.strike();
        }
    }

    fn strike(&mut self) {
        self.mind.hunt.until_strike = Some(self.tuning.strike_interval);
        if let (Some(target), Some(name)) = (self.mind.quarry, self.name_of(self.mind.quarry)) {
            self.shared.events.push(Event::StrikeReady(self.id, target));
            self.note(Note::InReach(name));
        }
    }

    /// It has turned to another target, about whom nothing of the old hunt holds.
    pub(super) fn turn_hunt(&mut self) {
        let place = self.own_track().and_then(Track::position);
        let hunt = &mut self.mind.hunt;
        (hunt.place, hunt.until_strike, hunt.waiting_for_slot) =
            (place.unwrap_or(hunt.place), None, false);
    }
}
