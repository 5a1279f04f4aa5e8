//! Why a target is seen or not, in one sentence.

use std::fmt;

use super::cone::OffCone;
use super::sighting::{Circumstances, Giveaway, Pass, RayResult, Sighting, Verdict};
use crate::ids::Name;
use crate::wording::Plain;

/// The facts behind a sentence, which is only written when someone reads it.
#[derive(Clone, Debug, PartialEq)]
pub enum Explanation {
    Looked {
        sighting: Sighting,
        /// The lamp or zone most responsible for the light level.
        light_source: Option<Name>,
        /// At the present rate. `None` when there is no meter or it is not rising.
        seconds_to_alert: Option<f32>,
    },
    Replica,
    SensorOff,
    SightOff,
    SensorNowhere,
    TargetOff,
    TargetNowhere,
    OtherStage,
    OwnBody,
    Ally(Name),
    NotLookedYet,
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let why = match self {
            Self::Looked { sighting, light_source, seconds_to_alert } => {
                return write_look(f, sighting, light_source.as_ref(), *seconds_to_alert);
            }
            Self::Ally(faction) => {
                return write!(f, "Not seen: it is of the sensor's own faction, {faction}.");
            }
            Self::Replica => "this is a multiplayer replica, and only the authority looks",
            Self::SensorOff => "the sensor is disabled",
            Self::SightOff => "the sensor's sight is disabled",
            Self::SensorNowhere => "the sensor is not in the level, or its transform is not usable",
            Self::TargetOff => "the target is disabled",
            Self::TargetNowhere => "the target is not in the level, or its transform is not usable",
            Self::OtherStage => "it is in another world",
            Self::OwnBody => "it is the sensor's own body",
            Self::NotLookedYet => "the sensor has not looked for it yet",
        };
        write!(f, "Not seen: {why}.")
    }
}

fn write_look(
    f: &mut fmt::Formatter,
    sighting: &Sighting,
    light_source: Option<&Name>,
    seconds_to_alert: Option<f32>,
) -> fmt::Result {
    f.write_str(if sighting.is_seen() { "Seen: " } else { "Not seen: " })?;
    let circumstances = &sighting.circumstances;
    if let Some(pass) = &circumstances.pass {
        return write!(f, "{pass}.");
    }
    match sighting.verdict {
        Verdict::Concealed => f.write_str("concealed; ")?,
        Verdict::OutsideCone(miss) => write_miss(f, miss)?,
        Verdict::Blocked => write!(f, "{}; ", rays(sighting))?,
        Verdict::Seen | Verdict::OutOfRange => {}
    }
    write!(
        f,
        "{:.1} m away, range {:.1} m{}",
        sighting.distance,
        sighting.range.metres(),
        factors(sighting)
    )?;
    if sighting.is_seen() {
        if sighting.instant {
            f.write_str("; within the instant range")?;
        } else if sighting.distance <= sighting.range.close {
            f.write_str("; within the close range")?;
        }
        if sighting.exposure() > 0.0 {
            write!(f, "; {}", rays(sighting))?;
        }
    }
    write_circumstances(f, sighting)?;
    match light_source {
        _ if circumstances.torch.is_some() => {}
        Some(source) => write!(f, "; light level {}, mostly from {source}", Plain(sighting.light))?,
        None if sighting.light < 1.0 || sighting.is_seen() => {
            write!(f, "; light level {}", Plain(sighting.light))?
        }
        None => {}
    }
    match seconds_to_alert {
        Some(0.0) => f.write_str("; the meter is full."),
        Some(seconds) => write!(f, "; Alert in {seconds:.1} s."),
        None => f.write_str("."),
    }
}

impl fmt::Display for Pass {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Neutral(faction) => write!(f, "its faction, {faction}, is neutral"),
            Self::Ally(faction) => write!(f, "its faction, {faction}, is an ally"),
            Self::Disguised(faction) => write!(f, "it is disguised as one of {faction}"),
            Self::Asleep => f.write_str("the guard is asleep"),
            Self::KnockedOut => f.write_str("the guard is knocked out"),
        }
    }
}

impl fmt::Display for Giveaway {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Attacker => "it is known as an attacker",
            Self::KnownDisguise => "its disguise is known",
            Self::TooNear => "it is too near for its disguise",
            Self::Hunted => "a disguise does not help the hunted",
            Self::HostileDisguise => "it is disguised as an enemy",
        })
    }
}

fn write_circumstances(f: &mut fmt::Formatter, sighting: &Sighting) -> fmt::Result {
    let Circumstances {
        pass: _,
        exposed_by,
        torch,
        peripheral_range,
        is_behind,
        is_craning,
        is_stooping,
        is_touching,
        shows_shoulder,
        is_top_down: _,
    } = &sighting.circumstances;
    if *shows_shoulder {
        f.write_str(", but a shoulder is clear")?;
    }
    exposed_by.iter().try_for_each(|it| write!(f, "; {it}"))?;
    if *is_touching {
        f.write_str("; touching the guard")?;
    }
    if *is_behind {
        write!(f, "; behind or overhead, the close range is {} m", Plain(sighting.range.close))?;
    }
    match peripheral_range {
        Some(_) if sighting.is_seen() => {
            f.write_str("; moving in the corner of the eye, for half the rate")?
        }
        Some(metres) => write!(f, "; the corner of the eye catches movement within {metres:.1} m")?,
        None => {}
    }
    if *is_stooping {
        f.write_str("; stooping to look for it")?;
    } else if *is_craning {
        f.write_str("; looking up and down for it")?;
    }
    torch
        .iter()
        .try_for_each(|torch| write!(f, "; fully lit, since its {torch} shines in the eyes"))
}

fn write_miss(f: &mut fmt::Formatter, miss: OffCone) -> fmt::Result {
    let side = match (miss.vertical, miss.angle > 0.0) {
        (false, _) => "to the side",
        (true, true) => "above",
        (true, false) => "below",
    };
    write!(f, "{:.0}° {side}, outside the cone's {}°; ", miss.angle.abs(), Plain(miss.edge))
}

/// " (18 × crouched 0.5)", or nothing when the range is the base range.
fn factors(sighting: &Sighting) -> String {
    let range = &sighting.range;
    let mut text: String = range
        .factors(sighting.light, sighting.gait)
        .filter(|(_, factor)| (factor - 1.0).abs() >= 0.005)
        .map(|(word, factor)| format!(" × {word} {}", Plain(factor)))
        .collect();
    if range.product() < range.close {
        text += ", raised to the close range";
    }
    if text.is_empty() { text } else { format!(" ({}{text})", Plain(range.base)) }
}

/// "head clear, chest and feet behind Crate".
fn rays(Sighting { rays, circumstances, .. }: &Sighting) -> String {
    let cast: Vec<_> = rays
        .iter()
        .zip(circumstances.point_names())
        .filter(|(ray, _)| **ray != RayResult::NotCast)
        .collect();
    let phrases: Vec<_> = cast
        .chunk_by(|a, b| a.0 == b.0)
        .map(|alike| {
            let points = match alike {
                [(_, a), (_, b), (_, c)] => format!("{a}, {b} and {c}"),
                [(_, a), (_, b)] => format!("{a} and {b}"),
                _ => alike[0].1.to_owned(),
            };
            match alike[0].0 {
                RayResult::Blocked(name) => format!("{points} behind {name}"),
                _ => format!("{points} clear"),
            }
        })
        .collect();
    phrases.join(", ")
}
