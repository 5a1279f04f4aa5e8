//! What a game can tell a brain.

use godot::prelude::*;
use wary_core::brain::Brain;
use wary_core::{BrainId, Surroundings};

use super::StealthBrain;
use crate::arguments::{self, accepted, complain};
use crate::convert::{from_vector, name_of};
use crate::properties::Tuned;
use crate::runtime::Runtime;
use crate::scene::feet_of;

#[godot_api(secondary)]
impl StealthBrain {
    /// The guard has been hurt, and is Alert at once. If `attacker` is a target, or a node below one, its meter goes to 100,
    /// its position is known, and it is the target for at least 3 s. With null, the guard searches where it stands.
    #[func]
    fn report_damage(&self, attacker: Variant) {
        let Some(attacker) = accepted(&self.base(), arguments::node(&attacker, "report_damage"))
        else {
            return;
        };
        self.order("report_damage", |runtime, id| {
            let target =
                attacker.as_ref().and_then(|node| runtime.scene.members.target_above(node));
            let source = target.and_then(|target| runtime.scene.members.target_node(target));
            let source = source
                .or_else(|| attacker.clone()?.try_cast().ok())
                .filter(|node| node.is_inside_tree());
            let from =
                source.map(|node| from_vector(feet_of(&node))).filter(|point| point.is_finite());
            let from = from
                .or_else(|| runtime.scene.feet(id).map(|feet| feet.position))
                .unwrap_or_default();
            runtime.world.report_damage(
                id,
                target,
                attacker.as_ref().map(|node| name_of(node)),
                from,
            );
        });
    }

    /// The guard has hurt `target`. A guard whose `target_choice` is Persistent is then free to take another.
    #[func]
    fn report_damage_dealt(&self, target: Variant) {
        let Some(node) =
            accepted(&self.base(), arguments::node(&target, "report_damage_dealt")).flatten()
        else {
            return;
        };
        self.order("report_damage_dealt", |runtime, id| {
            if let Some(target) = runtime.scene.members.target_above(&node) {
                runtime.world.report_damage_dealt(id, target);
            }
        });
    }

    /// For your own movement code: the guard has got as near to its destination as it can, so it need not wait to be stuck.
    #[func]
    fn report_arrived(&self) {
        self.member.with(|runtime, id| {
            runtime.world.brain_mut(id).into_iter().for_each(Brain::report_arrived)
        });
    }

    /// Sends it to look at `point`, as an ally's call would. It redirects a search, and does not distract a guard from its target.
    #[func]
    fn investigate(&self, point: Vector3) {
        if let Some(point) = accepted(&self.base(), arguments::point(point, "investigate")) {
            self.order("investigate", |runtime, id| runtime.world.investigate(id, point));
        }
    }

    /// Back to Unaware with empty meters and no memory, for a checkpoint or a pool. The change is signalled, without a bark.
    /// Its post is wherever it stands at the next tick.
    #[func]
    fn reset(&self) {
        self.member.with(|runtime, id| runtime.world.reset(id));
    }
}

impl StealthBrain {
    fn order(&self, method: &str, act: impl FnOnce(&mut Runtime, BrainId)) {
        match self.id() {
            Some(_) => drop(self.member.with(act)),
            None => complain(
                &self.base(),
                format!("{method}() needs a running guard: add it to the scene first"),
            ),
        }
    }
}
