//! The four states, the ways between them, and what the player is shown of each.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum State {
    #[default]
    Unaware = 0,
    Suspicious = 1,
    Alert = 2,
    Searching = 3,
}

impl State {
    pub const ALL: [Self; 4] = [Self::Unaware, Self::Suspicious, Self::Alert, Self::Searching];

    pub fn from_number(number: i64) -> Option<Self> {
        Self::ALL.into_iter().find(|state| *state as i64 == number)
    }

    pub fn word(self) -> &'static str {
        ["Unaware", "Suspicious", "Alert", "Searching"][self as usize]
    }

    pub fn pose(self) -> &'static str {
        ["relaxed", "wary", "combat", "searching"][self as usize]
    }

    /// Higher is more dangerous to the player.
    pub fn danger(self) -> u8 {
        [0, 1, 3, 2][self as usize]
    }
}

/// Why a state changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reason {
    Sight,
    Noise,
    Call,
    Order,
    Evidence,
    Detected,
    Reacquired,
    Damage,
    Startled,
    LostSight,
    WaitOver,
    SearchOver,
    Calm,
    Reset,
    /// A saved game was loaded, or a replica caught up with its authority.
    Load,
}

impl Reason {
    /// The name that games see.
    pub fn word(self) -> &'static str {
        self.word_and_meaning().0
    }

    pub(crate) fn meaning(self) -> &'static str {
        self.word_and_meaning().1
    }

    pub fn from_word(word: &str) -> Option<Self> {
        use Reason::*;
        let all = [
            Sight, Noise, Call, Order, Evidence, Detected, Reacquired, Damage, Startled, LostSight,
            WaitOver, SearchOver, Calm, Reset, Load,
        ];
        all.into_iter().find(|reason| reason.word() == word)
    }

    pub(crate) fn can_lead_to(self, state: State) -> bool {
        match self {
            Self::Sight | Self::Noise | Self::Call | Self::Order | Self::SearchOver => {
                state == State::Suspicious
            }
            Self::Evidence => matches!(state, State::Suspicious | State::Alert),
            Self::Detected | Self::Reacquired | Self::Damage | Self::Startled => {
                state == State::Alert
            }
            Self::LostSight | Self::WaitOver => state == State::Searching,
            Self::Calm | Self::Reset => state == State::Unaware,
            Self::Load => true,
        }
    }

    /// The likeliest reason, for a replica that is told the state but not the reason.
    pub(crate) fn usual(from: State, to: State) -> Self {
        match (from, to) {
            (_, State::Unaware) => Self::Calm,
            (State::Unaware, State::Suspicious) => Self::Sight,
            (_, State::Suspicious) => Self::SearchOver,
            (State::Searching, State::Alert) => Self::Reacquired,
            (_, State::Alert) => Self::Detected,
            (_, State::Searching) => Self::LostSight,
        }
    }

    fn word_and_meaning(self) -> (&'static str, &'static str) {
        match self {
            Self::Sight => ("sight", "awareness reached the suspicious threshold"),
            Self::Noise => ("noise", "heard a noise"),
            Self::Call => ("call", "called by an ally"),
            Self::Order => ("order", "told to investigate"),
            Self::Evidence => ("evidence", "found evidence"),
            Self::Detected => ("detected", "awareness reached 100"),
            Self::Reacquired => ("reacquired", "saw the lost target again"),
            Self::Damage => ("damage", "took damage"),
            Self::Startled => ("startled", "startled"),
            Self::LostSight => ("lost_sight", "no sight of the target"),
            Self::WaitOver => ("wait_over", "waited long enough"),
            Self::SearchOver => ("search_over", "the search time is up"),
            Self::Calm => ("calm", "awareness stayed low"),
            Self::Reset => ("reset", "reset by the game"),
            Self::Load => ("load", "restored"),
        }
    }
}

/// Every cue that a guard can bark.
pub const BARKS: [&str; 7] =
    ["all_clear", "huh", "giving_up", "spotted", "evidence", "hurt", "lost_them"];

/// What a guard says within a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Remark {
    Coming,
    Checking,
    NothingHere,
    Unreachable,
    Again,
}

impl Remark {
    pub const ALL: [Self; 5] =
        [Self::Coming, Self::Checking, Self::NothingHere, Self::Unreachable, Self::Again];

    /// The cue that games see.
    pub fn word(self) -> &'static str {
        ["coming", "checking", "nothing_here", "unreachable", "again"][self as usize]
    }

    pub fn from_word(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|remark| remark.word() == word)
    }
}

/// Whether a guard can sense and act.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Condition {
    #[default]
    Awake,
    Asleep,
    KnockedOut,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transition {
    pub from: State,
    pub to: State,
    pub reason: Reason,
}

impl Transition {
    /// Only a reset and a load are silent: they are the game's doing, not the guard's.
    pub fn bark(&self) -> Option<&'static str> {
        Some(match (self.to, self.reason) {
            (_, Reason::Reset | Reason::Load) => return None,
            (State::Unaware, _) => "all_clear",
            (State::Suspicious, Reason::SearchOver) => "giving_up",
            (State::Suspicious, _) => "huh",
            (State::Alert, Reason::Evidence) => "evidence",
            (State::Alert, Reason::Damage) => "hurt",
            (State::Alert, _) => "spotted",
            (State::Searching, _) => "lost_them",
        })
    }
}

impl fmt::Display for Transition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} -> {} ({})", self.from.word(), self.to.word(), self.reason.meaning())
    }
}

/// What a walk is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MoveReason {
    Waypoint(u16),
    Post,
    Wander,
    Investigate,
    Mill,
    Chase,
    Ambush,
    LastKnown,
    Cover,
}

impl fmt::Display for MoveReason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Waypoint(index) => {
                return write!(f, "going to waypoint {}", u32::from(*index) + 1);
            }
            Self::Post => "returning to my post",
            Self::Wander => "wandering to a spot",
            Self::Investigate => "investigating",
            Self::Mill => "milling about",
            Self::Chase => "closing in",
            Self::Ambush => "lying in ambush",
            Self::LastKnown => "searching the last known position",
            Self::Cover => "checking a hiding place",
        })
    }
}

/// What a run is for, where [`MoveReason`] has no word for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Aim {
    Vantage,
    WaitingPlace,
    Alarm,
    Ally,
    Away,
}

impl Aim {
    /// The reason that comes nearest.
    pub(crate) fn reason(self) -> MoveReason {
        match self {
            Self::Vantage | Self::WaitingPlace => MoveReason::Chase,
            Self::Alarm | Self::Ally | Self::Away => MoveReason::Ambush,
        }
    }
}

impl fmt::Display for Aim {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Vantage => "stepping back to where I could see",
            Self::WaitingPlace => "waiting my turn",
            Self::Alarm => "running to an alarm",
            Self::Ally => "running to an ally",
            Self::Away => "running away",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replica_can_always_name_a_reason_that_fits() {
        for (from, to) in State::ALL.into_iter().flat_map(|from| State::ALL.map(|to| (from, to))) {
            let reason = Reason::usual(from, to);
            assert!(reason.can_lead_to(to));
            assert_eq!(Reason::from_word(reason.word()), Some(reason));
            assert!(BARKS.contains(&Transition { from, to, reason }.bark().unwrap()));
        }
    }
}
