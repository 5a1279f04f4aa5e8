//! What a game can tell a brain.

use godot::prelude::*;
use wary_twin::twin;

use wary_core::{BrainId, Command, PartId, Surroundings};

#[twin]
use super::class::StealthBrain;
use crate::backend::shapes::feet_of;
use crate::runtime::Runtime;
use crate::util::{NodeKind, Spatial, accepted, alive, arguments, complain, name_of};

#[twin]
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
        let attacker = attacker.map(|node| node.instance_id());
        self.order("report_damage", move |runtime, guard| {
            let node = attacker.and_then(alive::<Node>);
            let target = node.as_ref().and_then(|node| runtime.registry().target_above(node));
            let body =
                target.and_then(|target| runtime.registry().link(PartId::Target(target))?.parent);
            let source = body.and_then(Spatial::alive).or_else(|| Spatial::alive(attacker?));
            let from = source
                .filter(|it| it.is_inside_tree())
                .map(|it| feet_of(&it))
                .filter(|point| point.is_finite());
            let from = from
                .or_else(|| Some(runtime.backend_mut().feet(guard)?.position))
                .unwrap_or_default();
            let name = node.map(|node| name_of(&node));
            runtime.apply(Command::Damage { guard, attacker: target, name, from });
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
        let node = node.instance_id();
        self.order("report_damage_dealt", move |runtime, id| {
            if let Some(target) = alive(node).and_then(|it| runtime.registry().target_above(&it)) {
                runtime.apply(Command::DamageDealt(id, target));
            }
        });
    }

    /// For your own movement code: the guard has got as near to its destination as it can, so it need not wait to be stuck.
    #[func]
    fn report_arrived(&self) {
        self.member.send(|runtime, id| runtime.apply(Command::Arrived(id)));
    }

    /// Sends it to look at `point`, as an ally's call would. It redirects a search, and does not distract a guard from its target.
    /// If that is `urgent`, it runs there with no hold.
    #[func]
    fn investigate(&self, point: Vector3, #[opt(default = false)] urgent: bool) {
        if let Some(place) = accepted(&self.base(), arguments::point(point, "investigate")) {
            self.order("investigate", move |runtime, guard| {
                runtime.apply(Command::Investigate { guard, place, is_urgent: urgent })
            });
        }
    }

    /// Stops its senses, mover, cues and hints, and makes it Unaware without a bark. Its body is evidence wherever you drag it,
    /// until [method revive]. Lay its model down and switch its collider off yourself, on [signal knocked_out_changed].
    #[func]
    fn knock_out(&self) {
        self.order("knock_out", |runtime, id| runtime.apply(Command::KnockOut(id, true)));
    }

    /// Undoes [method knock_out]. It goes back to its post or its route, and is cautious if it has a `caution_time`.
    #[func]
    fn revive(&self) {
        self.order("revive", |runtime, id| runtime.apply(Command::KnockOut(id, false)));
    }

    /// Sends it to `point`, in any state, until [signal order_finished]. That takes the place of the state's own destination,
    /// and changes no state and stops no clock. Calling it again moves the same order.
    #[func]
    fn go_to(&self, point: Vector3, #[opt(default = false)] run: bool) {
        // A bad point is passed on too, so that the order is signalled as failed.
        let to =
            accepted(&self.base(), arguments::point(point, "go_to")).unwrap_or(glam::Vec3::NAN);
        self.order("go_to", move |runtime, guard| {
            runtime.apply(Command::GoTo { guard, to, runs: run })
        });
    }

    /// Ends an order from [method go_to], if there is one.
    #[func]
    fn cancel_order(&self) {
        self.member.send(|runtime, id| runtime.apply(Command::CancelOrder(id)));
    }

    /// Whether it is following an order from [method go_to].
    #[func]
    fn has_order(&self) -> bool {
        self.read(|brain| Some(brain.has_order())).unwrap_or(false)
    }

    /// Back to Unaware with empty meters and no memory, for a checkpoint or a pool. The change is signalled, without a bark.
    /// Its post is wherever it stands at the next tick. One that was asleep or knocked out gets up.
    #[func]
    fn reset(&self) {
        self.member.order(|runtime, id| runtime.apply(Command::Reset(id)));
    }
}

#[twin]
impl StealthBrain {
    fn order(&self, method: &str, act: impl FnOnce(&mut Runtime, BrainId) + Send + 'static) {
        match self.member.id() {
            Some(_) => self.member.order(act),
            None => complain(
                &self.base(),
                format!("{method}() needs a running guard: add it to the scene first"),
            ),
        }
    }
}
