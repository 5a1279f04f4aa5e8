//! The rules of fairness that the audit checks, and that a profile may break on purpose.

use crate::tuning::TuningError;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Check {
    Poses,
    Signals,
    Calming,
    Freezing,
    Search,
    Fill,
    Sound,
    Calls,
}

impl Check {
    pub const ALL: [Self; 8] = [
        Self::Poses,
        Self::Signals,
        Self::Calming,
        Self::Freezing,
        Self::Search,
        Self::Fill,
        Self::Sound,
        Self::Calls,
    ];

    pub fn named(word: &str) -> Result<Self, TuningError> {
        let known = Self::ALL.into_iter().find(|check| check.word() == word);
        known.ok_or_else(|| TuningError::unknown(word, Self::ALL.map(Self::word)))
    }

    /// What profiles and scripts call it.
    pub fn word(self) -> &'static str {
        self.word_and_rule().0
    }

    pub fn rule(self) -> &'static str {
        self.word_and_rule().1
    }

    fn word_and_rule(self) -> (&'static str, &'static str) {
        match self {
            Self::Poses => ("poses", "Every state has its own pose"),
            Self::Signals => {
                ("signals", "Every transition shows on two of animation, audio and UI")
            }
            Self::Calming => ("calming", "Calming down is signalled"),
            Self::Freezing => ("freezing", "Suspicious can be escaped by standing still"),
            Self::Search => ("search", "The search is capped, and an escape takes 10 to 40 s"),
            Self::Fill => ("fill", "The fill differs with light and with distance"),
            Self::Sound => ("sound", "Sound radii are set, and drawn"),
            Self::Calls => ("calls", "A call raises allies one step"),
        }
    }
}
