//! What a `StealthCues` remembers between ticks.

use godot::classes::AudioStream;
use godot::prelude::*;
use wary_core::brain::{BARKS, State};

/// One of [`BARKS`].
#[derive(Clone, Copy, PartialEq)]
pub struct Cue(pub usize);

impl Cue {
    pub fn named(name: &str) -> Result<Self, String> {
        let unknown = || format!("there is no cue {name:?}: use one of {}", BARKS.join(", "));
        BARKS.iter().position(|cue| *cue == name).map(Self).ok_or_else(unknown)
    }

    pub fn name(self) -> &'static str {
        BARKS[self.0]
    }

    /// How much the player needs to hear it.
    pub fn urgency(self) -> u8 {
        match self.name() {
            "spotted" => 6,
            "hurt" => 5,
            "evidence" => 4,
            "lost_them" => 3,
            "huh" => 2,
            "giving_up" => 1,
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
    pub last_takes: [Option<usize>; BARKS.len()],
    /// The label that shows its subtitle, and for how much longer.
    pub caption: Option<(InstanceId, Cue, f32)>,
}

#[derive(Default)]
pub struct Staging {
    /// The brain that it listens to, and its connections.
    pub brain: Option<(InstanceId, [Callable; 3])>,
    /// `None` while it is off or has no brain.
    pub state: Option<State>,
    pub pose: Option<(InstanceId, StringName)>,
    pub stream: Option<Gd<AudioStream>>,
    pub is_stale: bool,
    pub since_check: f32,
    pub checks: u32,
}
