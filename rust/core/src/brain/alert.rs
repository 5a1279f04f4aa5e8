//! Alert: calling out, closing in and striking.

use glam::Vec3;

use super::ambush::Ambush;
use super::choice::better_target;
use super::context::Context;
use super::fleeing::Flight;
use super::gaze::{CHEST, Gaze};
use super::standoff::{Move, Standoff};
use super::{stoop, waiting};
use crate::awareness::Track;
use crate::carry::Carry;
use crate::event::Event;
use crate::ids::TargetId;
use crate::log::Note;
use crate::space::{ARRIVAL_RADIUS, Ray, has_reached, level};
use crate::state::{Aim, MoveReason, Reason};
use crate::surroundings::Surroundings;
use crate::target::SIGHT_POINTS;
use crate::time::Timer;
use crate::tuning::TargetReaction;

/// For how long an attacker stays the target, whoever else is in sight.
const GRUDGE: f32 = 3.0;
/// A chase stops at this share of the striking range, and a target leaves that range at this many times it.
const CLOSE_ENOUGH: f32 = 0.8;
const OUT_OF_REACH: f32 = 1.1;
/// Colliders this near are in reach, however far apart their middles are.
const ARMS_LENGTH: f32 = 0.5;
/// A chaser that has fallen this many times the waiting distance behind gives up its attack slot.
const LEFT_BEHIND: f32 = 1.5;
/// How long a chaser that can get no nearer to a target in sight waits before it tries again.
const RETRY_AFTER: f32 = 1.0;
/// A chaser that has not seen its target for this many seconds gives up its attack slot.
const BLIND: f64 = 0.5;
/// One that waits for a slot takes a new place once its target has moved this far.
const MOVED_ON: f32 = 1.5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Hunt {
    /// Where it believes its target, or the evidence, to be.
    pub place: Vec3,
    /// The place that it last set out for.
    pub chased_to: Option<Vec3>,
    pub thwarted_for: Timer,
    pub unseen_for: Timer,
    pub grudge: Timer,
    pub until_call: Timer,
    pub has_called: bool,
    /// `Some` while the target is within striking range.
    pub until_strike: Option<Timer>,
    pub is_waiting_for_slot: bool,
    /// Where its target was when it took a place to wait at.
    pub waits_around: Option<Vec3>,
    pub standoff: Standoff,
    pub ambush: Option<Ambush>,
    pub flight: Option<Flight>,
}

impl Hunt {
    pub(super) fn enter(cx: &Context) -> Self {
        Self { until_call: Timer::new(cx.tuning.call_delay), ..Self::default() }
    }

    /// Returns the reason to leave the state, once there is one.
    pub(super) fn step(
        &mut self,
        cx: &mut Context,
        around: &mut impl Surroundings,
    ) -> Option<Reason> {
        // Its own position costs an engine call, so it decides at the pace of its looks.
        let decides = cx.has_looked() || cx.clock.dt == 0.0;
        if self.grudge.run(&mut cx.clock)
            && decides
            && let Some(target) = better_target(cx)
        {
            self.turn_to(Some(target), cx);
        }
        let is_seen = cx.sees_quarry();
        if is_seen && let Some(position) = cx.own_track().and_then(Track::position) {
            self.place = position;
        }
        let is_lost = self.unseen_for.has_held(!is_seen, cx.tuning.lose_sight_time, &mut cx.clock);
        self.call_allies(is_seen, cx, around);
        self.drop_other_reactions(cx);
        match cx.tuning.target_reaction {
            TargetReaction::Ambush => {
                let ambush = self.ambush.get_or_insert_with(|| Ambush::enter(cx));
                if ambush.step(self.place, cx, around) {
                    return Some(Reason::WaitOver);
                }
            }
            _ if cx.tuning.is_civilian() => {
                let flight = self.flight.get_or_insert_with(Flight::enter);
                if !flight.step(self.place, cx, around) && is_lost {
                    return Some(Reason::LostSight);
                }
            }
            _ if is_lost => return Some(Reason::LostSight),
            TargetReaction::Chase => self.try_again_if_thwarted(is_seen, cx, around),
            TargetReaction::Stand => {}
        }
        if decides || cx.awareness.sensors.is_empty() {
            self.close_in(is_seen, cx, around);
        }
        if self.flight.is_none() {
            cx.check_arrival_in(self.is_waiting_for_slot, around);
        }
        stoop::step(self.place, cx, around);
        let repeats = cx.tuning.strike_interval > 0.0;
        if self.until_strike.as_mut().is_some_and(|timer| timer.run_while(repeats, &mut cx.clock)) {
            self.strike(cx);
        }
        let watches_the_way = cx.plan.travel.is_some()
            && (!is_seen || cx.tuning.target_reaction != TargetReaction::Chase);
        cx.plan.gaze = if watches_the_way { Gaze::default() } else { Gaze::at(self.place + CHEST) };
        None
    }

    pub(super) fn exit(&self, cx: &mut Context) {
        cx.shared.claims.release_slot(cx.id, cx.plan.quarry);
        cx.shared.claims.release_spots(cx.id);
    }

    pub(super) fn carry(&mut self, carry: Carry) {
        let Standoff { saw_from, held_at, .. } = &mut self.standoff;
        carry.points([&mut self.chased_to, &mut self.waits_around, held_at].into_iter().flatten());
        carry.points(saw_from.iter_mut().flatten().chain([&mut self.place]));
        carry.points(self.flight.as_mut().and_then(|it| Some(&mut it.refuge.as_mut()?.at)));
    }

    /// Goes for a target that is known to be at `place`, and that may have just attacked it.
    pub(super) fn go_for(&mut self, place: Vec3, is_attacker: bool, cx: &mut Context) {
        self.place = place;
        self.unseen_for = Timer::default();
        if is_attacker {
            self.grudge = Timer::new(GRUDGE);
            // A way that was barred when it last tried may be open now.
            self.chased_to.take_if(|_| self.until_strike.is_none());
        }
        cx.plan.gaze = Gaze::at(place + CHEST);
        if cx.tuning.target_reaction == TargetReaction::Chase && !self.is_waiting_for_slot {
            self.chase(cx);
        }
    }

    /// Turns to another target, about whom nothing of the old hunt holds.
    pub(super) fn turn_to(&mut self, target: Option<TargetId>, cx: &mut Context) {
        cx.shared.claims.release_slot(cx.id, cx.plan.quarry);
        cx.aim_at(target);
        self.place = cx.own_track().and_then(Track::position).unwrap_or(self.place);
        self.until_strike = None;
        self.is_waiting_for_slot = false;
        self.standoff = Standoff::default();
    }

    /// The game may change its reaction at any time.
    fn drop_other_reactions(&mut self, cx: &mut Context) {
        if cx.tuning.target_reaction != TargetReaction::Chase {
            cx.plan.travel.take_if(|travel| travel.reason == MoveReason::Chase);
            self.chased_to = None;
        }
        let has_hidden =
            self.ambush.take_if(|_| cx.tuning.target_reaction != TargetReaction::Ambush).is_some();
        let has_fled = self.flight.take_if(|_| !cx.tuning.is_civilian()).is_some();
        if has_hidden || has_fled {
            cx.plan.travel.take_if(|travel| travel.reason == MoveReason::Ambush);
        }
    }

    fn call_allies(&mut self, is_seen: bool, cx: &mut Context, around: &mut impl Surroundings) {
        let has_news = !self.has_called || is_seen || cx.tuning.calls_without_sight;
        if self.until_call.run(&mut cx.clock) && has_news && cx.tuning.alert_radius > 0.0 {
            self.until_call = Timer::new(cx.tuning.call_interval);
            self.has_called = true;
            let (from, flees) = (cx.locate(around).position, cx.tuning.is_civilian());
            cx.call(from, cx.tuning.alert_radius, self.place, flees);
        }
    }

    /// A door may have opened, or a crowd have thinned.
    fn try_again_if_thwarted(
        &mut self,
        is_seen: bool,
        cx: &mut Context,
        around: &mut impl Surroundings,
    ) {
        if is_seen && cx.has_looked() {
            self.standoff.note_view(cx);
        }
        let is_thwarted = cx.plan.travel.is_none()
            && self.until_strike.is_none()
            && (is_seen || self.standoff.may_step_back());
        if !self.thwarted_for.has_held(is_thwarted, RETRY_AFTER, &mut cx.clock) {
            return;
        }
        self.thwarted_for = Timer::default();
        if self.is_waiting_for_slot {
            let feet = cx.locate(around).position;
            if !cx.shared.claims.spots_of(cx.id).any(|it| has_reached(feet, it)) {
                self.waits_around = None;
                self.chased_to = None;
            }
            return;
        }
        match self.standoff.decide(self.place, cx, around) {
            Move::TryAgain => self.chased_to = None,
            Move::Stay => {}
            Move::StepBack(vantage) => {
                self.unseen_for = Timer::default();
                cx.go_for(Aim::Vantage, vantage, ARRIVAL_RADIUS);
            }
        }
    }

    fn close_in(&mut self, is_seen: bool, cx: &mut Context, around: &mut impl Surroundings) {
        let near = cx.tuning.strike_range.max(cx.tuning.wait_distance);
        let distance = self.distance_to_place(near, cx, around);
        let share = if is_seen { share_of_reach(distance, cx, around) } else { f32::INFINITY };
        let is_near = distance <= near || share <= OUT_OF_REACH;
        let is_blind = -self.unseen_for.seconds_left(cx.clock.now) > BLIND;
        if is_blind || !is_near && distance > near * LEFT_BEHIND {
            cx.shared.claims.release_slot(cx.id, cx.plan.quarry);
        }
        self.ask_for_slot(is_blind, is_near, cx);
        let was_in_reach = self.until_strike.is_some();
        let limit = if was_in_reach { OUT_OF_REACH } else { 1.0 };
        let is_in_reach = !self.is_waiting_for_slot && share <= limit && !is_screened(cx, around);
        if !is_in_reach {
            self.until_strike = None;
        } else if !was_in_reach {
            self.standoff = Standoff::default();
            self.strike(cx);
        }
        let is_in_queue = self.is_waiting_for_slot && distance <= near + waiting::QUEUE;
        let is_stale = |around: &mut Vec3| !is_in_queue || around.distance(self.place) > MOVED_ON;
        if self.waits_around.take_if(is_stale).is_some() {
            cx.shared.claims.release_spots(cx.id);
        }
        if cx.tuning.target_reaction != TargetReaction::Chase {
            return;
        }
        if is_in_queue {
            self.chased_to = None;
            if self.waits_around.is_none() {
                self.waits_around = Some(self.place);
                waiting::take_place(self.place, cx, around);
            }
        } else if is_in_reach && share <= CLOSE_ENOUGH {
            cx.plan.travel = None;
            self.chased_to = None;
        } else if is_in_reach && cx.legs.is_hindered && cx.plan.travel.is_some() {
            // It would only circle the colleague who is in its way. It sets out again when the target moves.
            cx.plan.travel = None;
        } else {
            self.chase(cx);
        }
    }

    /// The result is exact when it is anywhere near `of_interest`, and otherwise judged from the last look.
    fn distance_to_place(
        &self,
        of_interest: f32,
        cx: &mut Context,
        around: &mut impl Surroundings,
    ) -> f32 {
        let eye_height = cx.plan.post.map_or(0.0, |post| post.eye_height.abs());
        let view = cx.own_track().and_then(|track| track.view);
        let at_least = view.map(|view| view.distance - eye_height - CHEST.y);
        let far = at_least.filter(|distance| *distance > of_interest * OUT_OF_REACH);
        far.unwrap_or_else(|| cx.locate(around).position.distance(self.place))
    }

    fn chase(&mut self, cx: &mut Context) {
        // Once it has arrived or got stuck, only a new place is a reason to set out again.
        let is_new = self.chased_to.is_none_or(|old| old.distance(self.place) > ARRIVAL_RADIUS);
        if (is_new || cx.plan.travel.is_some()) && !self.standoff.holds(self.place) {
            self.chased_to = Some(self.place);
            cx.go(MoveReason::Chase, self.place);
        }
    }

    /// Takes one of its target's attack slots once it is near. It waits if they are all taken, unless it has lost sight.
    fn ask_for_slot(&mut self, is_blind: bool, is_near: bool, cx: &mut Context) {
        let was_waiting = std::mem::take(&mut self.is_waiting_for_slot);
        if cx.tuning.target_reaction == TargetReaction::Chase
            && !is_blind
            && let Some(id) = cx.plan.quarry
            && let Some(target) = cx.targets.get(id).filter(|it| it.tuning.attack_slots > 0)
        {
            let (claims, slots) = (&mut cx.shared.claims, target.tuning.attack_slots as usize);
            let has_slot = if is_near {
                claims.take_slot(cx.id, id, slots)
            } else {
                claims.has_slot_for(cx.id, id, slots)
            };
            self.is_waiting_for_slot = !has_slot;
            if !has_slot && !was_waiting {
                cx.note(Note::WaitingForSlot(target.name.clone()));
            }
        }
    }

    fn strike(&mut self, cx: &mut Context) {
        self.until_strike = Some(Timer::new(cx.tuning.strike_interval));
        if let (Some(target), Some(name)) = (cx.plan.quarry, cx.name_of(cx.plan.quarry)) {
            cx.shared.events.push(Event::StrikeReady(cx.id, target));
            cx.note(Note::InReach(name));
        }
    }
}

/// How far away its quarry is, as a share of its reach, by their feet or by their colliders.
fn share_of_reach(distance: f32, cx: &mut Context, around: &mut impl Surroundings) -> f32 {
    let strikes = cx.plan.quarry.filter(|_| cx.tuning.strike_range > 0.0);
    let gap = strikes.and_then(|target| {
        let across = level(cx.targets.get(target)?.feet()? - cx.locate(around).position);
        around.collider_gap(cx.id, target, across.length().min(distance))
    });
    (distance / cx.tuning.strike_range).min(gap.map_or(f32::INFINITY, |gap| gap / ARMS_LENGTH))
}

/// Whether something that would stop its body, such as glass, is between its chest and its quarry's.
fn is_screened(cx: &mut Context, around: &mut impl Surroundings) -> bool {
    let mask = around.solid_mask(cx.id);
    let quarry = cx.plan.quarry.and_then(|id| cx.targets.get(id)?.appearance());
    let (Some(quarry), true) = (quarry, mask != 0) else { return false };
    let (floor, hover) = (cx.locate(around).position, cx.legs.hover.unwrap_or_default());
    let [head, chest, _] = SIGHT_POINTS;
    let chest = (floor + Vec3::Y * hover).lerp(cx.plan.eye_above(floor), chest / head);
    around.obstacle(&Ray::new(cx.space, chest, quarry.chest(), mask)).is_some()
}

#[cfg(test)]
mod tests {
    use crate::event::Event;
    use crate::state::{Reason, State};
    use crate::tests::{Scene, assert_near};
    use glam::Vec3;

    #[test]
    fn gives_up_the_chase_after_four_seconds_without_sight() {
        let mut scene = Scene::new("guard");
        scene.hit_from(Vec3::Z * 9.0);
        assert_eq!(scene.brain().destination(), Some(Vec3::Z * 9.0));
        assert_near(scene.until(State::Searching), 4.05, 0.01);
        assert_eq!(scene.reason(), Reason::LostSight);
    }

    #[test]
    fn strikes_once_at_a_target_in_reach() {
        let mut scene = Scene::new("guard");
        scene.level.target = Vec3::NEG_Z;
        let events = scene.wait(5.0);
        assert_eq!(events.iter().filter(|it| matches!(it, Event::StrikeReady(..))).count(), 1);
        assert_eq!(scene.brain().destination(), None);
    }
}
