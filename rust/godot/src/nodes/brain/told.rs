//! What a replica has been told.

use wary_core::Name;
use wary_core::brain::{Condition, Demeanour, Reason, Remark, State};

/// It is kept on the node, since a spawned guard is told before it enters the tree.
#[derive(Clone, Default)]
pub(super) struct Told {
    pub state: Option<State>,
    pub reason: Option<Reason>,
    pub target: String,
    pub activity: Name,
    pub remark: Option<Remark>,
    pub is_cautious: bool,
    /// The scene may say this too.
    pub is_asleep: bool,
    pub is_knocked_out: bool,
}

impl Told {
    pub fn demeanour(&self) -> Demeanour {
        let condition = match (self.is_knocked_out, self.is_asleep) {
            (true, _) => Condition::KnockedOut,
            (_, true) => Condition::Asleep,
            _ => Condition::Awake,
        };
        Demeanour {
            activity: self.activity.clone(),
            remark: self.remark,
            is_cautious: self.is_cautious,
            condition,
        }
    }
}
