//! What a recording holds. The names of these types' fields are the format.
//!
//! A new field takes `#[serde(default)]`. Any other change needs a new version and a migration.
//! Numbers are [in thousandths](super::series::fix), so that none that is read can be infinite.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{EulerRot, Mat3, Quat, Vec3};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::packed;
use super::series::{Rows, Steps, Tick, fix, fix_point, unfix, unfix_point};
use crate::faction::Relation;
use crate::ids::{Name, View};
use crate::profile::{Profile, ProfileError};
use crate::space::Pose;
use crate::state::{Condition, Reason, State};
use crate::target::{Appearance, Gait};

/// Something that is this much further on at its next sample has been put there.
const TELEPORT: f32 = 3.0;
/// Angles are kept in ten-thousandths of a radian.
const PER_RADIAN: f32 = 1e4;

/// Tells one part from every other, of whatever kind. They are given in the order of arrival.
pub(crate) type Key = u32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    /// The path of the level's scene.
    pub scene: String,
    /// For a 2D level: whether it is a side view, its pixels to a metre and its vertical scale.
    pub(crate) plane: Option<(bool, f32, f32)>,
    /// The length of each tick, in seconds.
    pub(crate) ticks: Vec<f32>,
    pub(crate) friendships: Steps<Vec<(Name, Name, Relation)>>,
    pub(crate) guards: BTreeMap<Key, GuardTrack>,
    pub(crate) targets: BTreeMap<Key, TargetTrack>,
    pub(crate) evidence: BTreeMap<Key, EvidenceTrack>,
    pub(crate) happenings: Vec<(Tick, Happening)>,
    /// The time at the end of each tick.
    #[serde(skip)]
    pub(crate) times: Vec<f64>,
}

/// Each part's `setup` is `None` while it is out of the level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct GuardTrack {
    pub path: String,
    pub setup: Steps<Option<GuardSetup>>,
    pub mood: Steps<Mood>,
    /// Its feet, and its highest meter.
    #[serde(with = "packed")]
    pub body: Rows<4>,
    /// The stream of its choices, while it has no mover.
    pub chance: Steps<Pcg32>,
    pub sensors: BTreeMap<Key, SensorTrack>,
    /// It has no mover and never moved or turned, so it is taken to stay as it is whatever it thinks.
    #[serde(skip)]
    pub is_fixed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GuardSetup {
    pub space: u64,
    pub is_on: bool,
    pub is_paused: bool,
    pub has_mover: bool,
    /// Its awareness and its brain.
    pub tuning: Tuned,
}

/// What a guard is in the middle of. Part of it depends on the level, which a recording lacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mood {
    pub state: State,
    pub condition: Condition,
    pub is_cautious: bool,
    /// It has yet to finish a hold, an investigation or a flight.
    pub is_busy: bool,
    pub steps_back: bool,
    /// The target for which it stoops.
    pub peers_for: Option<Key>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SensorTrack {
    pub setup: Steps<Option<SensorSetup>>,
    /// Its position, yaw, pitch and roll.
    #[serde(with = "packed")]
    pub eye: Rows<6>,
    /// The ticks in which it was its turn to look.
    #[serde(with = "packed")]
    pub looks: Rows<0>,
    /// Its [sights](super::sights) of each target and each piece of evidence.
    pub sights: BTreeMap<Key, Steps<u16>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SensorSetup {
    pub is_on: bool,
    pub is_paused: bool,
    pub tuning: Tuned,
}

/// It is kept as the text of a profile, whose format has versions of its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Tuned(pub Arc<Profile>);

impl TryFrom<String> for Tuned {
    type Error = ProfileError;

    fn try_from(text: String) -> Result<Self, ProfileError> {
        Ok(Self(Profile::from_ron(&text)?.into()))
    }
}

impl From<Tuned> for String {
    fn from(tuned: Tuned) -> Self {
        tuned.0.to_ron()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TargetTrack {
    pub name: Name,
    /// Its body is a guard's.
    pub is_guard: bool,
    pub setup: Steps<Option<TargetSetup>>,
    /// Its feet, and its light level.
    #[serde(with = "packed")]
    pub place: Rows<4>,
    /// Its head, chest and feet as seen from its feet, and half its width.
    #[serde(with = "packed")]
    pub shape: Rows<10>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TargetSetup {
    pub space: u64,
    pub faction: Name,
    pub disguise: Name,
    pub gait: Gait,
    pub crouching: bool,
    pub concealed: bool,
    pub has_torch: bool,
    pub range_scale: i32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct EvidenceTrack {
    pub name: Name,
    pub setup: Steps<Option<EvidenceSetup>>,
    /// Its point, and its light level.
    #[serde(with = "packed")]
    pub place: Rows<4>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct EvidenceSetup {
    pub space: u64,
    pub alerts: bool,
    pub is_falling: bool,
    /// The factions whose guards have no more to learn from it.
    pub known_to: Vec<Name>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Happening {
    /// `at` is where its target was, or else the guard.
    Change {
        guard: Key,
        from: State,
        to: State,
        reason: Reason,
        why: String,
        at: [i32; 3],
    },
    Mark(String),
    Noise(Sound),
    Heard {
        sensor: Key,
        sound: Sound,
        arrives_from: [i32; 3],
    },
    Alarm {
        caller: Option<Key>,
        space: u64,
        faction: Name,
        from: [i32; 3],
        radius: i32,
        target: Option<Key>,
        place: [i32; 3],
    },
    /// A target has been knocked out or removed.
    Fall(Key),
    Order(Key, Order),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sound {
    pub origin: [i32; 3],
    pub radius: i32,
    pub kind: Name,
    pub target: Option<Key>,
}

/// What the game has done to a guard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Order {
    Damage { attacker: Option<Key>, from: [i32; 3] },
    Investigate { place: [i32; 3], is_urgent: bool },
    KnockOut(bool),
    Sleep(bool),
    Reset,
}

impl Recording {
    /// Drops all that is before the tick `start`, and the parts that had left by then.
    pub(super) fn trim(&mut self, start: Tick) {
        self.ticks.drain(..start as usize);
        self.friendships.trim(start);
        self.happenings.retain(|(at, _)| *at >= start);
        self.happenings.iter_mut().for_each(|(at, _)| *at -= start);
        self.targets.retain(|_, it| {
            it.place.trim(start);
            it.shape.trim(start);
            is_left(&mut it.setup, start)
        });
        self.evidence.retain(|_, it| {
            it.place.trim(start);
            is_left(&mut it.setup, start)
        });
        let is_kept = |key: &Key| self.targets.contains_key(key) || self.evidence.contains_key(key);
        self.guards.retain(|_, it| {
            it.mood.trim(start);
            it.body.trim(start);
            it.chance.trim(start);
            it.sensors.retain(|_, sensor| {
                sensor.eye.trim(start);
                sensor.looks.0.retain(|(at, _)| *at >= start);
                sensor.looks.trim(start);
                sensor.sights.retain(|key, _| is_kept(key));
                sensor.sights.values_mut().for_each(|it| it.trim(start));
                is_left(&mut sensor.setup, start)
            });
            is_left(&mut it.setup, start)
        });
    }

    /// Works out what a file leaves out.
    pub(super) fn completed(mut self) -> Self {
        for guard in self.guards.values_mut() {
            let mut eyes = guard.sensors.values().flat_map(|it| it.eye.0.windows(2));
            let is_unaware = |tick: &Tick| guard.mood_at(*tick).state == State::Unaware;
            // Where it would stroll or flee to depends on the level, and so do its choices after that.
            let strolls = guard.chance.0.iter().skip(1).any(|(tick, _)| is_unaware(tick));
            let may_walk = |it: &GuardSetup| it.has_mover || it.tuning.0.brain.is_civilian();
            guard.is_fixed = !strolls
                && !guard.setup.values().any(may_walk)
                && eyes.all(|pair| pair[0].1 == pair[1].1);
        }
        let sum = |time: &mut f64, dt: &f32| {
            *time += f64::from(*dt);
            Some(*time)
        };
        self.times = self.ticks.iter().scan(0.0, sum).collect();
        self
    }
}

/// Trims a part's `setup`. Returns whether it is in the level at any time after that.
fn is_left<T: PartialEq>(setup: &mut Steps<Option<T>>, start: Tick) -> bool {
    setup.trim(start);
    setup.values().next().is_some()
}

pub(super) fn point_and(point: Vec3, number: f32) -> [i32; 4] {
    let [x, y, z] = fix_point(point);
    [x, y, z, fix(number)]
}

/// The last part of a guard's path.
pub fn guard_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

fn between(before: Vec3, after: Vec3, share: f32) -> Vec3 {
    if before.distance(after) < TELEPORT { before.lerp(after, share) } else { before }
}

impl GuardTrack {
    pub fn feet(&self, tick: Tick) -> Option<Vec3> {
        let (before, after, share) = self.body.around(tick)?;
        Some(between(unfix_point(before), unfix_point(after), share))
    }

    pub fn meter(&self, tick: Tick) -> f32 {
        self.body.at(tick).map_or(0.0, |row| unfix(row[3]))
    }

    pub fn mood_at(&self, tick: Tick) -> Mood {
        self.mood.at(tick).copied().unwrap_or_default()
    }

    pub fn name(&self) -> &str {
        guard_name(&self.path)
    }
}

impl SensorTrack {
    pub(super) fn row_of(eye: Pose) -> [i32; 6] {
        let axes = Mat3::from_cols(eye.forward.cross(eye.up), eye.up, -eye.forward);
        let angles: [f32; 3] = axes.to_euler(EulerRot::YXZ).into();
        let ([x, y, z], [yaw, pitch, roll]) =
            (fix_point(eye.position), angles.map(|it| (it * PER_RADIAN).round() as i32));
        [x, y, z, yaw, pitch, roll]
    }

    pub fn pose(&self, tick: Tick) -> Option<Pose> {
        let (before, after, share) = self.eye.around(tick)?;
        let turn = |row: &[i32; 6]| {
            let [yaw, pitch, roll] = [row[3], row[4], row[5]].map(|it| it as f32 / PER_RADIAN);
            Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll)
        };
        let turn = turn(before).slerp(turn(after), share);
        let position = between(unfix_point(before), unfix_point(after), share);
        Pose::new(position, turn * Vec3::NEG_Z, turn * Vec3::Y)
    }

    pub fn sight_of(&self, thing: Key, tick: Tick) -> u16 {
        self.sights.get(&thing).and_then(|it| it.at(tick)).copied().unwrap_or_default()
    }
}

impl TargetTrack {
    pub(super) fn shape_of(figure: &Appearance) -> [i32; 10] {
        let offsets = Appearance { feet: Vec3::ZERO, ..figure.clone() }.points().map(fix_point);
        let numbers = offsets.as_flattened();
        std::array::from_fn(|at| numbers.get(at).copied().unwrap_or(fix(figure.half_width)))
    }

    pub fn appearance(&self, tick: Tick, view: View) -> Option<Appearance> {
        let (setup, place) = (self.setup.get(tick)?, self.place.at(tick)?);
        let (shape, light) = (self.shape.at(tick)?, unfix(place[3]).clamp(0.0, 1.0));
        Some(Appearance {
            range_scale: unfix(setup.range_scale),
            concealed: setup.concealed,
            offsets: Some([0, 3, 6].map(|at| unfix_point(&shape[at..]))),
            half_width: unfix(shape[9]),
            view,
            ..Appearance::person(unfix_point(place), setup.crouching, setup.gait, light)
        })
    }
}
