//! Finding a guard's brain from any part of it.

#[twin]
use godot::classes::CollisionObject3D;
use godot::prelude::*;
use wary_twin::twin;

#[twin]
use super::class::StealthBrain;
use crate::backend::body::body_of;
use crate::util::{arguments, below, child_of, is, may_read, reported, self_and_ancestors};

#[twin]
#[godot_api(secondary)]
impl StealthBrain {
    /// The brain of the guard that `node` is, or is part of, such as the collider that a shot has hit. Otherwise null.
    #[func]
    fn of(node: Variant) -> Option<Gd<StealthBrain>> {
        let node =
            reported("StealthBrain", arguments::node(&node, "of"))?.filter(|it| may_read(it))?;
        self_and_ancestors(&node).find_map(|it| child_of(&it).or_else(|| brain_in_kit_3d(&it)))
    }
}

#[twin]
fn brain_in_kit_3d(body: &Gd<Node>) -> Option<Gd<StealthBrain>> {
    let brains = is::<CollisionObject3D>(body).then(|| below(body, "StealthBrain"))?;
    brains
        .into_iter()
        .find(|it| it.get_parent().is_some_and(|kit| body_of(&kit) == *body))?
        .try_cast()
        .ok()
}
