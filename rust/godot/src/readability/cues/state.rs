//! What a `StealthCues` remembers between ticks.

use godot::classes::AudioStream;
use godot::prelude::*;
use wary_core::brain::{BARKS, Remark, State};

const CUES: usize = BARKS.len() + Remark::ALL.len();

/// One of [`BARKS`], or a [`Remark`], which come after them.
#[derive(Clone, Copy, PartialEq)]
pub struct Cue(pub usize);

impl Cue {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..CUES).map(Self)
    }

    pub fn named(name: &str) -> Result<Self, String> {
        Self::all().find(|cue| cue.name() == name).ok_or_else(|| {
            let names: Vec<_> = Self::all().map(Self::name).collect();
            format!("there is no cue {name:?}: use one of {}", names.join(", "))
        })
    }

    pub fn name(self) -> &'static str {
        BARKS.get(self.0).copied().unwrap_or_else(|| Remark::ALL[self.0 - BARKS.len()].word())
    }

    /// How much the player needs to hear it.
    pub fn urgency(self) -> u8 {
        match self.name() {
            "spotted" => 6,
            "hurt" => 5,
            "evidence" | "unreachable" => 4,
            "lost_them" | "coming" | "again" => 3,
            "huh" | "checking" => 2,
            "giving_up" | "nothing_here" => 1,
            _ => 0,
        }
    }
}

/// A guard's last bark.
#[derive(Clone, Copy)]
pub struct Line {
    pub cue: Cue,
    pub age: f32,
    pub length: f32,
}

#[derive(Default)]
pub struct Speech {
    pub wanted: Option<Cue>,
    pub last: Option<Line>,
    pub last_takes: [Option<usize>; CUES],
    /// The label that shows its subtitle, and for how much longer.
    pub caption: Option<(InstanceId, Cue, f32)>,
}

#[derive(Default)]
pub struct Staging {
    /// The brain that it listens to, and its connections.
    pub brain: Option<(InstanceId, [Callable; 4])>,
    /// `None` while it is off or has no brain.
    pub state: Option<State>,
    pub pose: Option<(InstanceId, StringName)>,
    pub stream: Option<Gd<AudioStream>>,
    pub is_stale: bool,
    pub since_check: f32,
    pub checks: u32,
}
