//! How near a target gets, coming straight at a guard, in each light, posture and gait.

use glam::Vec3;
use serde::Serialize;
use wary_core::brain::State;
use wary_core::profile::Profile;
use wary_core::tuning::{GaitSetting, SensorTuning};

use crate::report::{Block, Cell, Report, Table, Tone, hundredths, number};
use crate::rooms::Room;
use crate::trial::{PLAYER_RUN, PLAYER_WALK, Trial};

/// The target sets out from here, or from further off if the guard can see this far.
const START: f32 = 30.0;
/// Metres to a tick, so few that the answer is that of continuous time to the centimetre.
const STRIDE: f32 = 0.002;
const MOST_TICKS: f32 = 20_000.0;
const TICKS_TO_A_CURVE_POINT: u32 = 40;

/// Short names for the four approaches in each light.
pub const WAYS: [&str; 4] = ["Walk", "Run", "Crouch", "Crouch-run"];

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Approach {
    pub light: &'static str,
    pub posture: &'static str,
    pub gait: &'static str,
    pub range: f64,
    /// Metres along the floor at which the target sets out.
    pub start: f64,
    /// Where the guard stops being Unaware. `None` if the target reaches it first.
    pub suspicious_at: Option<f64>,
    pub alert_at: Option<f64>,
    /// Distances, each with the meter there.
    #[serde(skip)]
    pub curve: Vec<[f32; 2]>,
}

impl Approach {
    pub fn label(&self) -> String {
        format!("{}, {}, {}", self.light, self.posture, self.gait)
    }
}

/// Bright before dark, standing before crouched, walking before running.
pub fn measure(profile: &Profile) -> [Approach; 8] {
    std::array::from_fn(|at| approach(profile, at & 4 != 0, at & 2 != 0, at & 1 != 0))
}

fn approach(profile: &Profile, dark: bool, crouched: bool, running: bool) -> Approach {
    let room = Room::open();
    let mut trial = Trial::new(&room, Vec3::ZERO, None);
    let mut watchful = profile.clone();
    watchful.sensor.sense_interval = 0.0;
    let guard = trial.add_guard(&watchful, Vec3::ZERO, 0);
    let stance = trial.stance();
    stance.light_override = if dark { 0.0 } else { 1.0 };
    stance.crouching = crouched;
    stance.gait = if running { GaitSetting::Run } else { GaitSetting::Walk };

    let range = trial.world.detection_range(guard.sensor, trial.player);
    let range = range.map_or(0.0, |range| range.metres());
    // Nothing can happen further out, so that part of the way is skipped.
    let edge = range.max(profile.sensor.instant_range);
    let stride = STRIDE.max(edge / MOST_TICKS);
    let mut approach = Approach {
        light: if dark { "dark" } else { "bright" },
        posture: if crouched { "crouched" } else { "standing" },
        gait: if running { "running" } else { "walking" },
        range: hundredths(if profile.sensor.sight_enabled { range } else { 0.0 }),
        start: hundredths(START.max(edge.floor() + 1.0)),
        suspicious_at: None,
        alert_at: None,
        curve: Vec::new(),
    };
    for ticks_left in (0..=(edge / stride) as u32 + 1).rev() {
        let distance = ticks_left as f32 * stride;
        trial.cast.player.feet = Vec3::NEG_Z * distance;
        trial.tick(stride / if running { PLAYER_RUN } else { PLAYER_WALK });
        let (state, meter) = (trial.state(guard), trial.meter(guard));
        if meter == 0.0 && ticks_left > 0 {
            approach.curve = vec![[distance, 0.0]];
        } else if state == State::Alert || ticks_left % TICKS_TO_A_CURVE_POINT == 0 {
            approach.curve.push([distance, meter]);
        }
        // Coming into range and crossing a threshold are each noticed half a tick late, on average.
        let crossed_at = || hundredths(distance + stride);
        if state != State::Unaware {
            approach.suspicious_at.get_or_insert_with(crossed_at);
        }
        if state == State::Alert {
            approach.alert_at = Some(crossed_at());
            break;
        }
    }
    approach
}

/// A distance at which something happens, if it does.
pub fn metres(distance: Option<f64>) -> String {
    distance.map_or("never".into(), |metres| format!("{metres:.2} m"))
}

pub fn table(approaches: &[Approach]) -> Table {
    let row = |it: &Approach| {
        vec![
            it.light.into(),
            it.posture.into(),
            it.gait.into(),
            format!("{:.1} m", it.range).into(),
            Cell::toned(metres(it.suspicious_at), Tone::Warning),
            Cell::toned(metres(it.alert_at), Tone::Bad),
        ]
    };
    let header = ["Light", "Posture", "Gait", "Range", "Suspicious at", "Alert at"];
    Table::new(&header, approaches.iter().map(row)).with_numbers_from(3)
}

/// What the sensor's options do for someone who does not come straight at it. Empty if none is on.
fn other_ways(sensor: &SensorTuning, walking_range: f64) -> String {
    let behind = sensor.close_range * sensor.close_range_behind;
    let corner = walking_range as f32 * sensor.peripheral_range;
    let sentences = [
        (
            sensor.close_range_behind < 1.0,
            format!("From behind, it notices nobody beyond {behind:.1} m."),
        ),
        (
            sensor.has_peripheral_vision(),
            format!(
                "Up to {}° to each side, it catches someone walking in bright light within {corner:.1} m, at half the rate.",
                number(sensor.peripheral_angle / 2.0)
            ),
        ),
        (
            sensor.sees_shoulders,
            "A shoulder past a corner fills the meter at a third of the rate.".into(),
        ),
        (
            sensor.disguise_range > 0.0,
            format!("It sees through a disguise within {} m.", number(sensor.disguise_range)),
        ),
    ];
    sentences
        .into_iter()
        .filter(|(is_on, _)| *is_on)
        .map(|(_, text)| text)
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn report(profile: &Profile, approaches: &[Approach]) -> Report {
    let mut blocks = vec![Block::Table(table(approaches))];
    let other_ways = other_ways(&profile.sensor, approaches.first().map_or(0.0, |it| it.range));
    if profile.sensor.sight_enabled && !other_ways.is_empty() {
        blocks.push(Block::Paragraph(other_ways.into()));
    }
    blocks.push(Block::Note(format!(
        "A silent target comes straight at the guard from out of range, at {PLAYER_WALK} or {PLAYER_RUN} m/s. A running game may be late by one look ({} s) and one tick.",
        number(profile.sensor.sense_interval)
    )));
    Report(blocks)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_options_that_are_on_are_described() {
        let describe = |name| other_ways(&Profile::preset(name).unwrap().sensor, 23.4);
        assert_eq!(describe("guard"), "");
        assert!(
            ["beyond 0.6 m", "80°", "within 9.4 m", "shoulder"]
                .iter()
                .all(|it| describe("veteran").contains(it))
        );
    }
}
