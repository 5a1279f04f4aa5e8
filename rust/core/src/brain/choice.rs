//! What the meters mean for the state, and which of several targets a guard takes.

use super::suspicious::Urge;
use super::{CHEST, Reason, State, Turn};
use crate::TargetId;
use crate::awareness::Track;
use crate::sensor::Sensor;
use crate::tuning::TargetChoice;

/// A target heard this recently counts as sensed.
const JUST_HEARD: f32 = 0.6;

impl Turn<'_> {
    pub(super) fn react_to_meters(&mut self) {
        // Only a fresh look may raise the state to Alert, so nobody is spotted after reaching cover.
        if self.awareness.just_looked && self.mind.state != State::Alert {
            let lost_target = self
                .own_track()
                .filter(|track| track.is_seen() && self.mind.state == State::Searching);
            let is_startling = |track: &Track| {
                self.tuning.startles && track.is_seen() && self.awareness.is_suspicious(track)
            };
            let alarm = (lost_target.map(|track| (track, Reason::Reacquired)))
                .or_else(|| {
                    self.choose(|track| track.is_seen() && track.is_full())
                        .map(|it| (it, Reason::Detected))
                })
                .or_else(|| self.choose(is_startling).map(|track| (track, Reason::Startled)));
            if let Some((target, Some(position), reason)) =
                alarm.map(|(it, reason)| (it.target, it.position(), reason))
            {
                let look = self.noted_look(target);
                return self.alarm(target, position, reason, look);
            }
        }
        if self.mind.state == State::Unaware
            && let Some(track) = self.choose(|track| self.awareness.is_suspicious(track))
            && let (target, Some(position)) = (track.target, track.position())
        {
            let look = self.noted_look(target);
            self.aim_at(target);
            self.become_suspicious(Reason::Sight, look);
            self.attend(position, position + CHEST, Urge::Glimpse);
        }
    }

    /// While Alert, turns to another target if the guard's way of choosing says so.
    pub(super) fn reconsider_target(&mut self) {
        let current = self.mind.quarry;
        let by_ear_too = self.tuning.target_choice == TargetChoice::Closest;
        let just_heard = |track: &Track| {
            !track.is_seen() && track.memory.is_some_and(|memory| memory.age <= JUST_HEARD)
        };
        let is_rival = |track: &Track| {
            (track.is_seen() && track.is_full()) || (by_ear_too && just_heard(track))
        };
        let chosen = self
            .choose(|track| track.target.is_some() && (track.target == current || is_rival(track)));
        if let Some(target) = chosen.map(|track| track.target).filter(|target| *target != current) {
            self.aim_at(target);
            self.turn_hunt();
        }
    }

    /// The best of the tracks that are `eligible`. It prefers one that it sees, and keeps its own on a tie.
    pub(super) fn choose(&self, eligible: impl Fn(&Track) -> bool) -> Option<&Track> {
        let fixed_on = self.fixation();
        let candidates = self
            .awareness
            .tracks()
            .iter()
            .filter(|it| fixed_on.is_none_or(|id| it.target == Some(id)));
        let rank = |track: &Track| {
            let is_current = track.target.is_some() && track.target == self.mind.quarry;
            let is_new = self.tuning.target_choice != TargetChoice::Persistent
                || track.target != self.mind.done_with;
            (track.is_seen(), is_new, self.appeal(track, is_current), is_current)
        };
        candidates
            .filter(|it| eligible(it))
            .max_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal))
    }

    fn appeal(&self, track: &Track, is_current: bool) -> f32 {
        // From its last look, as for a target that it sees. Its feet may not have been asked for in a while.
        let eye = || self.sensors().next().and_then(Sensor::eye).or(self.mind.feet);
        let remembered = || Some((track.position()? + CHEST).distance(eye()?.position));
        let distance =
            || track.view.map(|view| view.distance).or_else(remembered).unwrap_or(f32::MAX);
        match self.tuning.target_choice {
            TargetChoice::MostAware => track.value,
            TargetChoice::Closest | TargetChoice::Persistent if is_current => {
                self.tuning.switch_margin - distance()
            }
            TargetChoice::Closest | TargetChoice::Persistent => -distance(),
        }
    }

    /// The target that a persistent guard is hunting, and has neither hurt nor forgotten.
    fn fixation(&self) -> Option<TargetId> {
        let hunting = matches!(self.mind.state, State::Alert | State::Searching);
        self.mind.target.filter(|target| {
            hunting
                && self.tuning.target_choice == TargetChoice::Persistent
                && self.mind.done_with != Some(*target)
                && self.own_track().is_some_and(|track| track.memory.is_some())
        })
    }
}
