//! What a line of the log can say. It becomes text only when somebody reads it.

use std::fmt;
use std::sync::Arc;

use glam::Vec3;

use crate::ids::Name;
use crate::plane::Plane;
use crate::sight::{Circumstances, Explanation, OffCone, RayResult, Sighting, Verdict};
use crate::state::{MoveReason, Transition};
use crate::target::SIGHT_POINT_NAMES;
use crate::wording::{Plain, Point};

/// Longer text from a game is cut here, which bounds a log's memory.
const LONGEST_TEXT: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Kind {
    Question,
    Filter,
    Decision,
    Event,
}

impl Kind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Question => "QUESTION",
            Self::Filter => "FILTER",
            Self::Decision => "DECISION",
            Self::Event => "EVENT",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Note {
    /// A game's own question.
    Question {
        text: Name,
        answer: bool,
    },
    /// A game's own line of any other kind.
    Text(Kind, Name),
    CanSee {
        target: Name,
        answer: bool,
    },
    Look(Box<LookNote>),
    /// Why sight changed the state.
    Cause(Name, Arc<Explanation>),
    Transition(Transition),
    Targeting(Name),
    Going(MoveReason, Vec3),
    NoCover,
    WaitingForSlot(Name),
    InReach(Name),
    Calling(Vec3),
    Heard(Box<NoiseNote>),
    IgnoredNoise(Vec3),
    CalledBy(Name, Vec3),
    Found(Name),
    Ordered(Vec3),
    Hit(Option<Name>),
    DealtDamage(Name),
    Stuck {
        at: Vec3,
        metres_left: f32,
    },
}

/// Boxed, like a look, to keep every other line of a log small.
#[derive(Clone, Debug, PartialEq)]
pub struct NoiseNote {
    pub kind: Name,
    pub maker: Option<Name>,
    pub radius: f32,
    pub at: Vec3,
}

/// What the log keeps of a [`Sighting`].
#[derive(Clone, Debug, PartialEq)]
pub struct LookNote {
    distance: f32,
    range: f32,
    grounds: Grounds,
    /// This is boxed, since most looks have none.
    circumstances: Option<Box<Circumstances>>,
}

/// Only what decided a look, since a log holds many.
#[derive(Clone, Debug, PartialEq)]
enum Grounds {
    /// What blocked each ray, of the first `cast`.
    Rays {
        blockers: [Option<Name>; 3],
        cast: u8,
    },
    OutsideCone(OffCone),
    Concealed,
}

impl From<&Sighting> for LookNote {
    fn from(it: &Sighting) -> Self {
        let blocker = |ray: &RayResult| match ray {
            RayResult::Blocked(name) => Some(name.clone()),
            RayResult::Clear | RayResult::NotCast => None,
        };
        let grounds = match it.verdict {
            Verdict::OutsideCone(miss) => Grounds::OutsideCone(miss),
            Verdict::Concealed => Grounds::Concealed,
            Verdict::Seen | Verdict::Blocked | Verdict::OutOfRange => Grounds::Rays {
                blockers: it.rays.each_ref().map(blocker),
                cast: it.rays.iter().filter(|ray| **ray != RayResult::NotCast).count() as u8,
            },
        };
        let circumstances = (!it.circumstances.is_plain()).then(|| it.circumstances.clone().into());
        Self { distance: it.distance, range: it.range.metres(), grounds, circumstances }
    }
}

impl Note {
    pub fn question(text: &str, answer: bool) -> Self {
        Self::Question { text: one_line(text), answer }
    }

    pub fn text(kind: Kind, text: &str) -> Self {
        Self::Text(kind, one_line(text))
    }

    pub(super) fn asks(&self, question: &str) -> bool {
        matches!(self, Self::Question { text, .. } if text == question)
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Text(kind, _) => *kind,
            Self::Question { .. } | Self::CanSee { .. } => Kind::Question,
            Self::Look(_) | Self::NoCover | Self::IgnoredNoise(_) => Kind::Filter,
            Self::Transition(_)
            | Self::Targeting(_)
            | Self::Going(..)
            | Self::WaitingForSlot(_)
            | Self::InReach(_)
            | Self::Calling(_) => Kind::Decision,
            Self::Cause(..)
            | Self::Heard(_)
            | Self::CalledBy(..)
            | Self::Found(_)
            | Self::Ordered(_)
            | Self::Hit(_)
            | Self::DealtDamage(_)
            | Self::Stuck { .. } => Kind::Event,
        }
    }
}

fn one_line(text: &str) -> Name {
    let start: String = text.chars().take(LONGEST_TEXT).collect();
    start.replace(char::is_control, " ").into()
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.write(f, None)
    }
}

impl Note {
    /// As it displays, with a 2D guard's places in pixels.
    pub(crate) fn in_words(&self, plane: Option<Plane>) -> String {
        fmt::from_fn(|f| self.write(f, plane)).to_string()
    }

    pub(super) fn write(&self, f: &mut fmt::Formatter, plane: Option<Plane>) -> fmt::Result {
        let word = |answer: &bool| if *answer { "TRUE" } else { "FALSE" };
        match self {
            Self::Question { text, answer } => write!(f, "{text} :: [{}]", word(answer)),
            Self::Text(_, text) => f.write_str(text),
            Self::CanSee { target, answer } => {
                write!(f, "Can I see {target}? :: [{}]", word(answer))
            }
            Self::Look(sighting) => write_look(f, sighting),
            Self::Cause(target, explanation) => write!(f, "looked at {target}. {explanation}"),
            Self::Transition(transition) => write!(f, "{transition}"),
            Self::Targeting(target) => write!(f, "my target is {target}"),
            Self::Going(reason, to) => write!(f, "{reason} at {}", Point(*to, plane)),
            Self::NoCover => f.write_str("no free hiding place nearby"),
            Self::WaitingForSlot(target) => write!(f, "waiting: {target} has no free attack slot"),
            Self::InReach(target) => write!(f, "{target} is within striking range"),
            Self::Calling(at) => write!(f, "calling allies to {}", Point(*at, plane)),
            Self::Heard(noise) => {
                let NoiseNote { kind, maker, radius, at } = &**noise;
                write!(f, "heard {}", if kind.is_empty() { "a noise" } else { kind })?;
                if let Some(maker) = maker {
                    write!(f, " from {maker}")?;
                }
                write!(f, " at {}, radius {} m", Point(*at, plane), Plain(*radius))
            }
            Self::IgnoredNoise(at) => {
                write!(f, "ignoring noises at {}: just looked there", Point(*at, plane))
            }
            Self::CalledBy(ally, at) => write!(f, "called by {ally} to {}", Point(*at, plane)),
            Self::Found(evidence) => write!(f, "found {evidence}"),
            Self::Ordered(at) => write!(f, "told to investigate {}", Point(*at, plane)),
            Self::Hit(attacker) => {
                write!(f, "hit by {}", attacker.as_deref().unwrap_or("nobody known"))
            }
            Self::DealtDamage(target) => write!(f, "dealt damage to {target}"),
            Self::Stuck { at, metres_left } => {
                write!(f, "stuck at {}, {metres_left:.1} m from my destination", Point(*at, plane))
            }
        }
    }
}

fn write_look(f: &mut fmt::Formatter, sighting: &LookNote) -> fmt::Result {
    write!(f, "distance={:.1} range={:.1}", sighting.distance, sighting.range)?;
    if let Some(it) = &sighting.circumstances {
        if let Some(pass) = &it.pass {
            return write!(f, " {pass}");
        }
        it.exposed_by.iter().try_for_each(|why| write!(f, " ({why})"))?;
        it.torch.iter().try_for_each(|torch| write!(f, " torch={torch}"))?;
        it.peripheral_range
            .iter()
            .try_for_each(|metres| write!(f, " peripheral_range={metres:.1}"))?;
        let flags = [
            (it.is_behind, " behind"),
            (it.is_craning, " craning"),
            (it.is_stooping, " stooping"),
            (it.is_touching, " touching"),
            (it.shows_shoulder, " shoulder=clear"),
        ];
        flags.iter().filter(|(is_set, _)| *is_set).try_for_each(|(_, word)| f.write_str(word))?;
    }
    match &sighting.grounds {
        Grounds::Rays { blockers, cast } => {
            let names =
                sighting.circumstances.as_ref().map_or(SIGHT_POINT_NAMES, |it| it.point_names());
            blockers.iter().zip(names).take((*cast).into()).try_for_each(|(blocker, point)| {
                write!(f, " {point}={}", blocker.as_deref().unwrap_or("clear"))
            })
        }
        Grounds::OutsideCone(miss) => {
            write!(f, " angle={:.0} cone_edge={}", miss.angle, Plain(miss.edge))
        }
        Grounds::Concealed => f.write_str(" concealed"),
    }
}
