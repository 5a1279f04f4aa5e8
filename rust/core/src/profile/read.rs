//! Reading a profile, with errors that say where and what to change.

use once_cell::sync::OnceCell;
use serde::de::{self, MapAccess};

use super::check::Check;
use super::decode::{ProfileError, check_size, decode};
use super::shapes::{AnyValue, Entries, Record};
use super::tidy::tidy;
use super::values::{FORMAT_VERSION, Profile};
use crate::tuning::{
    AwarenessTuning, BrainTuning, Field, Limits, SensorTuning, Tuning, TuningError, Value,
};

const PRESETS: [(&str, &str); 8] = [
    ("guard", include_str!("../../presets/guard.ron")),
    ("horde", include_str!("../../presets/horde.ron")),
    ("ambusher", include_str!("../../presets/ambusher.ron")),
    ("screamer", include_str!("../../presets/screamer.ron")),
    ("stalker", include_str!("../../presets/stalker.ron")),
    ("camera", include_str!("../../presets/camera.ron")),
    ("veteran", include_str!("../../presets/veteran.ron")),
    ("civilian", include_str!("../../presets/civilian.ron")),
];

const KEYS: [&str; 7] = ["version", "base", "notes", "exempt", "sensor", "awareness", "brain"];
/// As much of a wrong value as an error repeats, in characters.
const LONGEST_QUOTE: usize = 60;

impl Profile {
    /// The name of every preset.
    pub fn presets() -> impl ExactSizeIterator<Item = &'static str> {
        PRESETS.into_iter().map(|(name, _)| name)
    }

    /// The first six of [`presets`](Self::presets), since their number is part of this type.
    pub fn preset_names() -> [&'static str; 6] {
        std::array::from_fn(|at| PRESETS[at].0)
    }

    /// The name may be in any letter case.
    pub fn preset(name: &str) -> Result<&'static Self, TuningError> {
        static PARSED: [OnceCell<Profile>; PRESETS.len()] =
            [const { OnceCell::new() }; PRESETS.len()];
        let at = PRESETS.iter().position(|(preset, _)| preset.eq_ignore_ascii_case(name.trim()));
        let at = at.ok_or_else(|| TuningError::unknown(name, Self::presets()))?;
        Ok(PARSED[at]
            .get_or_init(|| Self::from_ron(PRESETS[at].1).expect("the presets are tested")))
    }

    /// Reads a file's contents. One byte more than [`LARGEST_PROFILE`](crate::profile::LARGEST_PROFILE) is
    /// enough to have it refused.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ProfileError> {
        Self::from_ron(&decode(bytes)?)
    }

    /// What the text leaves out comes from its `base` preset.
    pub fn from_ron(text: &str) -> Result<Self, ProfileError> {
        check_size(text.len())?;
        let text = tidy(text)?;
        let written =
            ron::Options::default().from_str_seed(text.trim_end(), Record(Written::default()));
        written.map(Written::resolve).map_err(|error| locate(&text, error))
    }
}

fn locate(text: &str, error: ron::error::SpannedError) -> ProfileError {
    let ron::error::Position { mut line, col } = error.span.end;
    // A value is judged only after the parser has skipped the blank space that follows it.
    if matches!(error.code, ron::Error::Message(_) | ron::Error::ExpectedComma) {
        let start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
        let read = text[..start].chars().chain(text[start..].chars().take(col - 1));
        line = ProfileError::after(read.collect::<String>().trim_end(), "").line;
    }
    ProfileError { line, cause: cause(error.code) }
}

/// The parser's complaint in a designer's words.
fn cause(error: ron::Error) -> String {
    use ron::Error::*;
    match error {
        Eof | ExpectedStructLikeEnd => "a closing bracket is missing: add )",
        ExpectedComma => "a comma or a closing bracket is missing",
        ExpectedMapColon => "a colon is missing after the name",
        ExpectedIdentifier | SuggestRawIdentifier(_) => "a name is expected here, without quotes",
        ExpectedStructLike | ExpectedNamedStructLike(_) | InvalidIdentifier(_) => {
            "a profile and each of its sections go in round brackets, as in (sensor: (sight_range: 21))"
        }
        TrailingCharacters => "there is more after the last bracket: remove it, or a ) before it",
        InvalidEscape(_) => "a backslash in quotes must be doubled, or start \\n or \\\"",
        UnexpectedChar(_) => "a value is missing or misspelt",
        other => return other.to_string(),
    }
    .into()
}

/// A profile as it is written, where `base` may come last.
#[derive(Default)]
struct Written {
    base: Option<&'static Profile>,
    notes: String,
    exempt: Exemptions,
    sensor: Changes<SensorTuning>,
    awareness: Changes<AwarenessTuning>,
    brain: Changes<BrainTuning>,
}

impl Written {
    fn resolve(self) -> Profile {
        let mut base = self.base.cloned().unwrap_or_default();
        for (check, reason) in self.exempt.0 {
            base.exempt.remove(&check);
            base.exempt.extend(reason.map(|reason| (check, reason)));
        }
        Profile {
            notes: self.notes,
            exempt: base.exempt,
            sensor: self.sensor.over(base.sensor),
            awareness: self.awareness.over(base.awareness),
            brain: self.brain.over(base.brain),
        }
    }
}

#[derive(Default)]
struct Changes<T: Tuning> {
    values: T,
    named: Vec<&'static Field<T>>,
}

impl<T: Tuning> Changes<T> {
    fn over(self, mut base: T) -> T {
        self.named.iter().for_each(|field| field.copy(&self.values, &mut base));
        base
    }
}

/// No reason withdraws the base's exemption.
#[derive(Default)]
struct Exemptions(Vec<(Check, Option<String>)>);

impl Entries for Written {
    fn read<'de, M: MapAccess<'de>>(&mut self, key: &str, map: &mut M) -> Result<(), M::Error> {
        match key {
            "version" => {
                let version = shortened(map.next_value_seed(AnyValue)?);
                let known = Limits::Whole { max: FORMAT_VERSION }.admit(key, version.clone());
                if !matches!(known, Ok(Value::Whole(1..))) {
                    return Err(de::Error::custom(format!(
                        "version {version} is not known: write {FORMAT_VERSION}, or update Wary if a newer one wrote this"
                    )));
                }
            }
            "base" => {
                self.base = Some(Profile::preset(&text(key, map)?).map_err(de::Error::custom)?)
            }
            "notes" => self.notes = text(key, map)?,
            "exempt" => self.exempt = map.next_value_seed(Record(Exemptions::default()))?,
            "sensor" => self.sensor = map.next_value_seed(Record(Changes::default()))?,
            "awareness" => self.awareness = map.next_value_seed(Record(Changes::default()))?,
            "brain" => self.brain = map.next_value_seed(Record(Changes::default()))?,
            _ => return Err(misplaced(key, TuningError::unknown(key, KEYS))),
        }
        Ok(())
    }
}

impl<T: Tuning> Entries for Changes<T> {
    fn read<'de, M: MapAccess<'de>>(&mut self, key: &str, map: &mut M) -> Result<(), M::Error> {
        let field = T::field(key).map_err(|unknown| misplaced(key, unknown))?;
        field.set(&mut self.values, map.next_value_seed(AnyValue)?).map_err(refused)?;
        self.named.push(field);
        Ok(())
    }
}

impl Entries for Exemptions {
    fn read<'de, M: MapAccess<'de>>(&mut self, key: &str, map: &mut M) -> Result<(), M::Error> {
        let check = Check::named(key).map_err(de::Error::custom)?;
        let reason = match map.next_value_seed(AnyValue)? {
            Value::Text(reason) if !reason.trim().is_empty() => Some(reason.to_string()),
            Value::Flag(false) => None,
            _ => {
                return Err(de::Error::custom(format!(
                    "{key} needs a reason: say in quotes why this enemy breaks the rule"
                )));
            }
        };
        self.0.push((check, reason));
        Ok(())
    }
}

fn text<'de, M: MapAccess<'de>>(key: &str, map: &mut M) -> Result<String, M::Error> {
    match map.next_value_seed(AnyValue)? {
        Value::Text(text) => Ok(text.to_string()),
        other => Err(de::Error::custom(format!("{key} cannot be {other}: use text in quotes"))),
    }
}

/// A name that is right in another section is told where it belongs.
fn misplaced<E: de::Error>(key: &str, unknown: TuningError) -> E {
    let homes = [
        ("sensor", SensorTuning::field(key).is_ok()),
        ("awareness", AwarenessTuning::field(key).is_ok()),
        ("brain", BrainTuning::field(key).is_ok()),
    ];
    match homes.into_iter().find(|(_, is_home)| *is_home) {
        Some((home, _)) => {
            E::custom(format!("{key} does not belong here: move it into {home}: (...)"))
        }
        None if KEYS.contains(&key) => {
            E::custom(format!("{key} is inside another section: add a ) before it"))
        }
        None => E::custom(unknown),
    }
}

fn refused<E: de::Error>(error: TuningError) -> E {
    match error {
        TuningError::Refused { name, value: Value::Text(word), limits: Limits::Choice(words) } => {
            let unknown = TuningError::unknown(&word, words.iter().copied());
            E::custom(format!("{name} {unknown}, of {}", words.join(", ")))
        }
        TuningError::Refused { name, value, limits } => {
            E::custom(TuningError::Refused { name, value: shortened(value), limits })
        }
        unknown => E::custom(unknown),
    }
}

fn shortened(value: Value) -> Value {
    match value {
        Value::Text(text) => {
            Value::Text(text.chars().take(LONGEST_QUOTE).collect::<String>().into())
        }
        other => other,
    }
}
