//! The colours of drawings, named for what they mean.

use crate::state::State;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Sight,
    Hearing,
    Instant,
    Call,
    Blocked,
    Target,
    Route,
    Cover,
    Light,
    Memory,
    /// Whatever is switched off.
    Off,
    State(State),
}

impl Ink {
    /// As `0xRRGGBB`, in sRGB.
    pub fn rgb(self) -> u32 {
        match self {
            Self::Sight | Self::State(State::Unaware) => 0x5fe87a,
            Self::Hearing | Self::State(State::Suspicious) => 0xffdf40,
            Self::Instant | Self::State(State::Searching) => 0xff9430,
            Self::Blocked | Self::State(State::Alert) => 0xff5c57,
            Self::Call => 0xc79bff,
            Self::Target => 0xffffff,
            Self::Route => 0x5cc3ff,
            Self::Cover => 0x4fe0cf,
            Self::Light => 0xfff0b3,
            Self::Memory => 0xff85d6,
            Self::Off => 0xa8a8a8,
        }
    }

    pub(super) fn pen(self, opacity: f32) -> Pen {
        Pen { ink: self, opacity }
    }

    pub(super) fn unless_off(self, is_on: bool) -> Self {
        if is_on { self } else { Self::Off }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    pub ink: Ink,
    pub opacity: f32,
}

impl Pen {
    pub(super) fn faded(self, share: f32) -> Self {
        Self { opacity: self.opacity * share, ..self }
    }
}
