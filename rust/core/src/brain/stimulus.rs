//! Everything that happens to a guard other than seeing a target.

use glam::Vec3;

use super::suspicious::Urge;
use super::{CHEST, Mind, Reason, State, Turn};
use crate::hearing::HeardNoise;
use crate::log::{NoiseNote, Note};
use crate::tuning::TargetReaction;
use crate::{BrainId, Name, Stage, Surroundings, TargetId};

/// Noises this near to a spot that it has just investigated are from that spot.
const SAME_SPOT: f32 = 3.0;

/// An Alert guard telling its allies where to look.
#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub caller: BrainId,
    pub name: Name,
    pub stage: Stage,
    pub faction: Name,
    pub from: Vec3,
    pub radius: f32,
    pub target: Option<TargetId>,
    pub place: Vec3,
}

/// Something that asks for a look, but leaves doubt.
struct Hint {
    target: Option<TargetId>,
    place: Vec3,
    look_at: Vec3,
    urge: Urge,
    reason: Reason,
    note: Note,
}

impl Hint {
    fn summons(target: Option<TargetId>, place: Vec3, reason: Reason, note: Note) -> Self {
        Self { target, place, look_at: place + CHEST, urge: Urge::Summons, reason, note }
    }
}

impl Turn<'_> {
    pub fn hear(&mut self, heard: &HeardNoise) {
        let noise = &heard.noise;
        if let Some((spot, _)) =
            self.mind.dismissed.filter(|(spot, _)| spot.distance(noise.origin) <= SAME_SPOT)
        {
            return self.note(Note::IgnoredNoise(spot));
        }
        let maker = self.name_of(noise.target);
        let note = Note::Heard(Box::new(NoiseNote {
            kind: noise.kind.clone(),
            maker,
            radius: noise.radius,
            at: noise.origin,
        }));
        if self.tuning.startles && self.mind.state != State::Alert {
            let ambushed =
                noise.target.filter(|_| self.tuning.target_reaction == TargetReaction::Ambush);
            let place = ambushed
                .and_then(|target| self.targets.get(target)?.feet())
                .unwrap_or(noise.origin);
            let evidence = self.noted(note);
            return self.alarm(noise.target, place, Reason::Startled, evidence);
        }
        let urge =
            if noise.radius >= self.tuning.loud_radius { Urge::Summons } else { Urge::Murmur };
        let (target, place, look_at) = (noise.target, noise.origin, heard.arrives_from);
        self.take_hint(Hint { target, place, look_at, urge, reason: Reason::Noise, note });
    }

    /// Heeds the first of this tick's `calls` that reaches it and tells it something new, if any does.
    pub fn hear_calls(&mut self, calls: &[Call], around: &mut impl Surroundings) -> bool {
        if self.mind.state == State::Alert && self.own_track().is_some_and(|track| track.is_seen())
        {
            return false;
        }
        let (faction, feet) = (&self.senses().faction, self.locate_roughly(around));
        let heeded = calls.iter().find(|call| {
            call.from.distance_squared(feet) <= call.radius * call.radius
                && (call.stage, &call.faction) == (self.stage, faction)
                && call.caller != self.id
                && (self.mind.state != State::Alert
                    || call.target.is_some() && call.target == self.mind.quarry)
        });
        if let Some(call) = heeded {
            let note = Note::CalledBy(call.name.clone(), call.place);
            self.take_hint(Hint::summons(call.target, call.place, Reason::Call, note));
        }
        heeded.is_some()
    }

    pub fn find_evidence(&mut self, name: Name, place: Vec3, alerts: bool) {
        if !alerts {
            return self.take_hint(Hint::summons(None, place, Reason::Evidence, Note::Found(name)));
        }
        let evidence = self.noted(Note::Found(name));
        // A guard on somebody's heels has better to do than to stop at a body.
        if self.mind.state != State::Alert || self.mind.quarry.is_none() {
            self.alarm(None, place, Reason::Evidence, evidence);
        }
    }

    pub fn obey(&mut self, place: Vec3) {
        self.take_hint(Hint::summons(None, place, Reason::Order, Note::Ordered(place)));
    }

    /// `attacker` is a target, or else only a name for the log.
    pub fn take_damage(&mut self, attacker: Option<TargetId>, name: Option<Name>, from: Vec3) {
        let evidence = self.noted(Note::Hit(self.name_of(attacker).or(name)));
        if attacker.is_some() || self.mind.state != State::Alert {
            self.alarm(attacker, from, Reason::Damage, evidence);
        }
    }

    pub fn deal_damage(&mut self, target: TargetId) {
        if let Some(name) = self.name_of(Some(target)) {
            self.mind.done_with = Some(target);
            self.note(Note::DealtDamage(name));
        }
    }

    /// As it was when first placed, with its post wherever it next finds itself.
    pub fn reset(&mut self) {
        if self.mind.state != State::Unaware {
            self.enter(State::Unaware, Reason::Reset, None);
        }
        self.awareness.forget_everything(&mut self.shared.events);
        *self.mind = Mind::default();
    }

    fn take_hint(&mut self, hint: Hint) {
        let evidence = self.noted(hint.note);
        self.awareness.suspect(hint.target, hint.place);
        match self.mind.state {
            State::Unaware | State::Suspicious => {
                if !self.own_track().is_some_and(|track| track.is_seen()) {
                    self.aim_at(hint.target.or(self.mind.quarry));
                }
                if self.mind.state == State::Unaware {
                    self.become_suspicious(hint.reason, evidence);
                }
                self.attend(hint.place, hint.look_at, hint.urge);
            }
            State::Searching => self.search_around(hint.place),
            State::Alert => {
                let is_about_mine = self.mind.quarry.is_none() || hint.target == self.mind.quarry;
                // An ambusher learns where its target is once, and then waits.
                if is_about_mine && self.mind.hunt.ambush.is_none() {
                    self.mind.hunt.place = hint.place;
                }
            }
        }
    }
}
