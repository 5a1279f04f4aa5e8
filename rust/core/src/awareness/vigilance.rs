//! How a guard's state of mind changes its senses.

use crate::sight::Pass;
use crate::state::Condition;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Vigilance {
    pub condition: Condition,
    /// What multiplies its sight range, and the rate at which its meters fill.
    pub range: f32,
    pub fill: f32,
}

impl Default for Vigilance {
    fn default() -> Self {
        Self { condition: Condition::Awake, range: 1.0, fill: 1.0 }
    }
}

impl Vigilance {
    /// Why it sees nobody, if it does not.
    pub fn blindness(self) -> Option<Pass> {
        match self.condition {
            Condition::Awake => None,
            Condition::Asleep => Some(Pass::Asleep),
            Condition::KnockedOut => Some(Pass::KnockedOut),
        }
    }
}
