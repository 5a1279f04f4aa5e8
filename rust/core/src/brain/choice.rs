//! Which of several targets a guard takes.

use std::cmp::Ordering;

use super::context::Context;
use super::gaze::CHEST;
use crate::awareness::Track;
use crate::ids::TargetId;
use crate::sensor::Sensor;
use crate::state::State;
use crate::tuning::TargetChoice;

/// A target heard this recently counts as sensed.
const JUST_HEARD: f32 = 0.6;

/// The best of the tracks that are `eligible`. It prefers one that it sees, and keeps its own on a tie.
pub(super) fn choose<'a>(cx: &'a Context, eligible: impl Fn(&Track) -> bool) -> Option<&'a Track> {
    let fixed_on = fixation(cx);
    let rank = |track: &Track| {
        let is_current = track.target.is_some() && track.target == cx.plan.quarry;
        let is_new = cx.tuning.target_choice != TargetChoice::Persistent
            || track.target != cx.plan.done_with;
        (track.is_seen(), is_new, appeal(cx, track, is_current), is_current)
    };
    let tracks = cx.awareness.tracks().iter();
    tracks
        .filter(|track| fixed_on.is_none_or(|id| track.target == Some(id)) && eligible(track))
        .max_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(Ordering::Equal))
}

/// The target to which an Alert guard should turn, if it is not the one that it has.
pub(super) fn better_target(cx: &Context) -> Option<TargetId> {
    let by_ear_too = cx.tuning.target_choice == TargetChoice::Closest;
    let is_rival = |track: &Track| {
        if track.is_seen() {
            track.is_full()
        } else {
            by_ear_too && track.memory.is_some_and(|memory| memory.age <= JUST_HEARD)
        }
    };
    let current = cx.plan.quarry;
    let best = choose(cx, |it| it.target.is_some() && (it.target == current || is_rival(it)))?;
    best.target.filter(|target| Some(*target) != current)
}

fn appeal(cx: &Context, track: &Track, is_current: bool) -> f32 {
    // This is the eye of its last look, since its feet may not have been asked for in a while.
    let eye = || cx.first_sensor().and_then(Sensor::eye).or(cx.plan.feet);
    let remembered = || Some((track.position()? + CHEST).distance(eye()?.position));
    let distance = || track.view.map(|view| view.distance).or_else(remembered).unwrap_or(f32::MAX);
    match cx.tuning.target_choice {
        TargetChoice::MostAware => track.value,
        _ if is_current => cx.tuning.switch_margin - distance(),
        _ => -distance(),
    }
}

/// The target that a persistent guard is hunting, and has neither hurt nor forgotten.
fn fixation(cx: &Context) -> Option<TargetId> {
    let is_fixed = matches!(cx.state, State::Alert | State::Searching)
        && cx.tuning.target_choice == TargetChoice::Persistent
        && cx.plan.done_with != cx.plan.target
        && cx.own_track().is_some_and(|track| track.memory.is_some());
    if is_fixed { cx.plan.target } else { None }
}
