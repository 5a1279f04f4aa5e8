//! A guard's body, with its class worked out once.

use godot::classes::{CharacterBody3D, RigidBody3D};
use godot::prelude::*;

use crate::convert::alive;

#[derive(Clone)]
pub(super) struct Body {
    pub node: Gd<Node3D>,
    pub kind: Kind,
}

#[derive(Clone)]
pub(super) enum Kind {
    Character(Gd<CharacterBody3D>),
    Rigid(Gd<RigidBody3D>),
    Other,
}

impl Body {
    pub fn of(id: InstanceId) -> Option<Self> {
        let node = alive::<Node3D>(id)?;
        let kind = match_class! { node.clone(),
            it @ CharacterBody3D => Kind::Character(it),
            it @ RigidBody3D => Kind::Rigid(it),
            _ => Kind::Other,
        };
        Some(Self { node, kind })
    }
}
