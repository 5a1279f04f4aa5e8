//! The checks that are settled by playing them out. Each says what it saw, pass or fail.

use glam::Vec3;
use wary_core::GuardIds;
use wary_core::brain::{State, Transition};
use wary_core::hearing::Step;
use wary_core::profile::Profile;
use wary_core::target::{Appearance, Gait};
use wary_core::tuning::{GaitSetting, Span};

use crate::escape::{LONGEST_FAIR, SHORTEST_FAIR};
use crate::report::{hundredths, number};
use crate::rooms::Room;
use crate::trial::{EYE, PATIENCE, PLAYER_WALK, TICK, Trial};
use crate::{Conditions, distinct};

/// A player cannot feel a smaller difference between two fill times.
const NOTICEABLE: f32 = 1.05;
/// Guards stand at least this far apart.
const GUARD_SPACING: f32 = 2.0;

/// A guard at the origin, with the player `distance` in front of it.
fn face_off<'a>(
    room: &'a Room,
    profile: &Profile,
    movement: Option<Conditions>,
    distance: f32,
) -> (Trial<'a>, GuardIds) {
    let mut trial = Trial::new(room, Vec3::NEG_Z * distance, movement);
    let guard = trial.add_guard(profile, Vec3::ZERO, 0);
    (trial, guard)
}

/// An Alert guard whose target has vanished.
fn vanish<'a>(room: &'a Room, profile: &Profile, conditions: &Conditions) -> (Trial<'a>, GuardIds) {
    let (mut trial, guard) = face_off(room, profile, Some(*conditions), 8.0);
    trial.stance().enabled = false;
    trial.provoke(guard);
    (trial, guard)
}

fn walking_range(profile: &Profile, light: f32) -> f32 {
    let walker = Appearance::person(Vec3::ZERO, false, Gait::Walk, light);
    wary_core::sight::Range::of(&profile.sensor, &walker, false).metres()
}

/// The changes of state that a guard goes through when it is called, sees someone, loses them,
/// calms down, is hurt and finds a body.
pub fn transitions(profile: &Profile) -> Vec<Transition> {
    let room = Room::open();
    let (mut trial, guard) = face_off(&room, profile, None, walking_range(profile, 1.0) * 0.6);
    let until = |trial: &mut Trial, state| trial.until(|it| it.state(guard) == state);
    trial.stance().gait = GaitSetting::Walk;
    trial.world.investigate(guard.brain, trial.cast.player.feet);
    for next in [State::Alert, State::Searching, State::Alert, State::Unaware] {
        trial.stance().enabled = next == State::Alert;
        until(&mut trial, next);
    }
    trial.provoke(guard);
    until(&mut trial, State::Unaware);
    trial.world.add_evidence();
    trial.cast.evidence = Some(EYE + Vec3::NEG_Z);
    until(&mut trial, State::Alert);

    distinct(trial.transitions)
}

pub(super) fn calms_down(profile: &Profile, conditions: &Conditions) -> Result<String, String> {
    let room = Room::open();
    let (mut trial, guard) = vanish(&room, profile, conditions);
    match trial.until(|it| it.state(guard) == State::Unaware) {
        Some(_) => Ok("It calms down a step at a time.".into()),
        None => Err(format!(
            "It is still {} after {PATIENCE} s alone, so no all-clear comes.",
            trial.state(guard).word()
        )),
    }
}

pub(super) fn freezing_works(profile: &Profile, conditions: &Conditions) -> Result<String, String> {
    let room = Room::open();
    let freeze = |light: f32, place: &str| {
        let start = walking_range(profile, light).max(profile.sensor.instant_range) + 1.0;
        let (mut trial, guard) = face_off(&room, profile, Some(*conditions), start);
        (trial.cast.light, trial.stance().footsteps_enabled) = (light, true);
        let noticed = trial.until(|it| {
            it.state(guard) != State::Unaware
                || it.cast.player.walk(&room, Vec3::ZERO, PLAYER_WALK * TICK)
        });
        let distance = format!("{:.1} m {place}", trial.cast.player.feet.length());
        match noticed.map(|_| trial.state(guard)) {
            Some(State::Suspicious) => {}
            Some(State::Alert) => return Err(format!("It goes straight to Alert at {distance}.")),
            _ => {
                return Err(format!(
                    "It never becomes Suspicious of someone who walks up {place}."
                ));
            }
        }
        trial.until(|it| it.state(guard) != State::Suspicious);
        match trial.state(guard) {
            State::Unaware => Ok(distance),
            State::Suspicious => {
                Err(format!("It stays Suspicious of someone who freezes at {distance}."))
            }
            _ => Err(format!("Someone who freezes when noticed, at {distance}, is still caught.")),
        }
    };
    let (bright, dark) = (freeze(1.0, "in bright light")?, freeze(0.0, "in the dark")?);
    Ok(format!("Freezing when noticed works, at {bright} and {dark}."))
}

/// Tries the luckiest and unluckiest rolls, which a sample of seeds may miss, then a search in a din.
pub(super) fn search_is_capped(
    profile: &Profile,
    conditions: &Conditions,
) -> Result<String, String> {
    let room = Room::open();
    let rolling = |pick: fn(Span) -> f32| {
        let mut fixed = profile.clone();
        for span in [&mut fixed.brain.search_time, &mut fixed.brain.suspicious_hold] {
            *span = Span::new(pick(*span), pick(*span));
        }
        fixed
    };
    let (shortest, longest) = (rolling(|it| it.min), rolling(|it| it.max));
    for fixed in [&longest, &shortest] {
        let (mut trial, guard) = vanish(&room, fixed, conditions);
        let seconds = trial.until(|it| it.state(guard) == State::Unaware);
        let seconds = seconds.ok_or(format!("It can take over {PATIENCE} s to give up."))?;
        if !(SHORTEST_FAIR..=LONGEST_FAIR).contains(&hundredths(seconds)) {
            return Err(format!("It can take {seconds:.1} s to give up."));
        }
    }

    // Noise would startle it back to Alert, which is a new alarm and not a longer search.
    let mut steady = longest;
    steady.brain.startles = false;
    let (mut trial, guard) = vanish(&room, &steady, conditions);
    trial.until(|it| it.state(guard) == State::Searching);
    let searched = trial.until(|it| {
        it.make_noise(Vec3::X * (it.time % 7.0), 30.0);
        it.state(guard) != State::Searching
    });
    let cap = profile.brain.search_time.max;
    match searched {
        Some(seconds) if seconds <= cap + 2.0 * TICK => {
            Ok(format!("A search ends within {cap} s, noise or not."))
        }
        _ => Err(format!("Noise keeps a search going past {cap} s.")),
    }
}

pub(super) fn fill_varies(profile: &Profile, _: &Conditions) -> Result<String, String> {
    let room = Room::open();
    let seconds_to_fill = |distance: f32, light: f32| {
        let (mut trial, guard) = face_off(&room, profile, None, distance);
        // With its chest at eye level, so that the height of the cone plays no part.
        trial.cast.player.feet +=
            EYE - Appearance::person(Vec3::ZERO, false, Gait::Walk, light).chest();
        (trial.cast.light, trial.stance().gait) = (light, GaitSetting::Walk);
        trial.tick(TICK);
        let track =
            trial.world.awareness(guard.awareness).and_then(|it| it.track(Some(trial.player)));
        track.and_then(|it| it.seconds_to_full()).ok_or("It sees nobody, so the meter never fills.")
    };
    let (bright_range, dark_range) = (walking_range(profile, 1.0), walking_range(profile, 0.0));
    let [near, far] = [0.2, 0.9].map(|share| seconds_to_fill(bright_range * share, 1.0));
    let middle = bright_range.min(dark_range) * 0.7;
    let [bright, dark] = [1.0, 0.0].map(|light| seconds_to_fill(middle, light));
    let (near, far, bright) = (near?, far?, bright?);
    let dark = dark.unwrap_or(f32::INFINITY);
    let detail = format!(
        "It fills in {near:.1} s near and {far:.1} s far; at {middle:.1} m, in {bright:.1} s lit and {dark:.1} s dark."
    );
    let differ = |a: f32, b: f32| a.max(b) > a.min(b) * NOTICEABLE;
    if differ(near, far) && differ(bright, dark) { Ok(detail) } else { Err(detail) }
}

pub(super) fn hears_steps(profile: &Profile, conditions: &Conditions) -> Result<String, String> {
    let room = Room::open();
    for step in [Step::Walk, Step::Run] {
        let (mut trial, guard) = face_off(&room, profile, None, 0.0);
        trial.stance().enabled = false;
        let radius = conditions.steps.of(step);
        trial.make_noise(EYE + Vec3::Z * radius * 0.9, radius);
        trial.tick(TICK);
        if trial.state(guard) == State::Unaware {
            return Err(format!(
                "It does not hear a {} from {} m.",
                step.kind(),
                number(radius * 0.9)
            ));
        }
    }
    Ok("It hears them.".into())
}

/// One ally is within the call, and another only within that ally's.
pub(super) fn calls_go_one_step(profile: &Profile, _: &Conditions) -> Result<String, String> {
    let room = Room::open();
    let (mut trial, caller) = face_off(&room, profile, None, walking_range(profile, 1.0) * 0.6);
    let mut blind = profile.clone();
    blind.sensor.sight_enabled = false;
    let gap = (profile.brain.alert_radius * 0.75).max(GUARD_SPACING);
    let [ally, distant] = [1.0, 2.0].map(|steps| trial.add_guard(&blind, Vec3::Z * gap * steps, 0));
    trial.provoke(caller);
    let called = trial.until(|it| it.state(ally) != State::Unaware);
    called.ok_or(format!("An ally {} m away is never called.", number(gap)))?;
    let end = trial.time + 10.0;
    let went_further =
        |it: &Trial| it.state(ally) == State::Alert || it.state(distant) != State::Unaware;
    trial.until(|it| went_further(it) || it.time > end);
    if went_further(&trial) {
        return Err("A call makes an ally Alert, or is passed on.".into());
    }
    Ok(format!("An ally {} m away turns Suspicious, and passes nothing on.", number(gap)))
}
