//! The checks of what a guard's scene shows the player.

use wary_core::brain::{State, Transition};

use super::Fault;
use crate::distinct;

/// What a scene does with a guard's signals.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SceneCues {
    /// The animation that each state plays, in the order of [`State::ALL`].
    pub poses: [Option<String>; 4],
    /// Each of the guard's [`transitions`](super::transitions), with how it reaches the player.
    pub transitions: Vec<(Transition, Channels)>,
    /// The node that draws how far noises carry.
    pub noises_drawn_by: Option<String>,
    /// The guard stands in a level. In a scene of its own, nothing can be said of what levels draw.
    pub has_level: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Channels {
    pub animation: bool,
    pub audio: bool,
    pub ui: bool,
}

fn title(transition: &Transition) -> String {
    format!("{} → {}", transition.from.word(), transition.to.word())
}

fn listed(items: impl Iterator<Item = impl Into<String>>) -> String {
    distinct::<String>(items.map(Into::into)).join(", ")
}

pub(super) fn poses(scene: &SceneCues) -> Result<String, Fault> {
    let is_own = |state: &State| {
        let pose = &scene.poses[*state as usize];
        pose.is_some() && scene.poses.iter().filter(|other| *other == pose).count() == 1
    };
    let lacking: Vec<_> = State::ALL.into_iter().filter(|state| !is_own(state)).collect();
    if lacking.is_empty() {
        return Ok(format!("It plays {}.", listed(scene.poses.iter().flatten())));
    }
    Err(Fault {
        detail: format!(
            "No animation of its own for {}.",
            listed(lacking.iter().map(|it| it.word()))
        ),
        fix: format!(
            "Give a StealthCues a different animation for each of: {}.",
            listed(lacking.iter().map(|it| it.pose()))
        ),
    })
}

pub(super) fn signals(scene: &SceneCues) -> Result<String, Fault> {
    let count = |it: &Channels| u8::from(it.animation) + u8::from(it.audio) + u8::from(it.ui);
    let weak: Vec<_> =
        scene.transitions.iter().filter(|(_, channels)| count(channels) < 2).collect();
    if weak.is_empty() {
        return Ok(format!("All {} of its transitions do.", scene.transitions.len()));
    }
    let detail = match weak.len() == scene.transitions.len() {
        true => "None of its transitions does.".into(),
        false => format!("These do not: {}.", listed(weak.iter().map(|(it, _)| title(it)))),
    };
    Err(Fault { detail, fix: remedies(&weak) })
}

/// A meter that empties is easy to miss from a hiding place, so the guard itself must show it.
pub(super) fn calming(scene: &SceneCues) -> Result<String, Fault> {
    let downward = scene.transitions.iter().filter(|(it, _)| it.to.danger() < it.from.danger());
    let silent: Vec<_> = downward.filter(|(_, it)| !it.animation && !it.audio).collect();
    if silent.is_empty() {
        return Ok("Each step down has a pose or a bark.".into());
    }
    Err(Fault {
        detail: format!(
            "No pose or bark marks {}.",
            listed(silent.iter().map(|(it, _)| title(it)))
        ),
        fix: format!(
            "Give a StealthCues sounds for: {}.",
            listed(silent.iter().filter_map(|(it, _)| it.bark()))
        ),
    })
}

pub(super) fn sound(scene: &SceneCues) -> Result<String, Fault> {
    scene.noises_drawn_by.as_ref().map(|node| format!("{node} draws them.")).ok_or_else(|| Fault {
        detail: "Nothing in the scene draws how far a noise carries.".into(),
        fix: "Add a StealthOverlay to the level, or make one an autoload.".into(),
    })
}

fn remedies(weak: &[&(Transition, Channels)]) -> String {
    let barks = listed(weak.iter().filter(|it| !it.1.audio).filter_map(|it| it.0.bark()));
    let poses = listed(weak.iter().filter(|it| !it.1.animation).map(|it| it.0.to.pose()));
    let remedies = [
        weak.iter().any(|it| !it.1.ui).then(|| "a StealthMeter".to_string()),
        (!barks.is_empty()).then(|| format!("StealthCues sounds for {barks}")),
        (!poses.is_empty()).then(|| format!("StealthCues animations for {poses}")),
    ];
    format!("Add {}.", remedies.into_iter().flatten().collect::<Vec<_>>().join("; or "))
}
