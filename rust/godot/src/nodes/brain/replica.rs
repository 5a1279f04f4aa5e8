//! A brain that shows what another peer's has decided.

use godot::prelude::*;
use wary_core::BrainId;
use wary_core::brain::{Reason, State};

use super::StealthBrain;
use crate::arguments::accepted;
use crate::nodes::replica::{may_be_told, target_at};
use crate::runtime::Runtime;

/// Kept on the node, since a spawned guard is told its state before it enters the tree.
#[derive(Default)]
pub(super) struct Told {
    pub state: Option<State>,
    pub reason: Option<Reason>,
    pub target: NodePath,
}

impl StealthBrain {
    pub(super) fn be_told(
        &mut self,
        property: &str,
        change: impl FnOnce(&mut Told) -> Result<(), String>,
    ) {
        if may_be_told(&self.base(), property) {
            let outcome = change(&mut self.told);
            if accepted(&self.base(), outcome).is_some() {
                self.member.with(|runtime, id| self.pass_on(runtime, id));
            }
        }
    }

    pub(super) fn pass_on(&self, runtime: &mut Runtime, id: BrainId) {
        let target = target_at(&self.base(), &self.told.target, runtime);
        if let Some(brain) = runtime.world.brain_mut(id) {
            (brain.mirror.state, brain.mirror.reason, brain.mirror.target) =
                (self.told.state, self.told.reason, target);
        }
    }
}
