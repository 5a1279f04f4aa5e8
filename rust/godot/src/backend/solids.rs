//! What a collider belongs to, and so whether it blocks a particular ray.

use godot::classes::{AnimatableBody2D, AnimatableBody3D, MeshInstance3D};
use godot::prelude::*;
use once_cell::unsync::OnceCell;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wary_core::{Name, PartId, Ray};

use super::body::Static;
use super::light::{casts_shadow, meshes_of_collider};
use crate::registry::inbox;
use crate::util::{
    AnyCollisionObject, AnyPhysicsBody, NodeKind, Twins, Watch, alive, either, from_key, is_a,
    name_of, self_and_ancestors,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A guard or a target, through which others see unless they choose not to.
    Character,
    /// Evidence, or the wall that a lone sensor is fixed to.
    Prop,
}

pub(super) enum Passage {
    Blocked(Name),
    /// It is at one end of this ray, or is passed by this ray alone for another reason.
    Own,
    Character,
}

/// A node, as it was when first asked about. It is forgotten when it leaves the tree.
struct Known {
    name: Name,
    /// Itself, then its ancestors.
    lineage: SmallVec<[InstanceId; 8]>,
    /// A wall or the like, which is part of no prop unless it is that prop's own body.
    is_fixed: bool,
    /// Its name is its parent's, since it is that mesh's body.
    stands_for_parent: bool,
    /// These are found when a shadow ray first meets it.
    meshes: OnceCell<Vec<InstanceId>>,
    _exit: Option<Watch>,
}

#[derive(Default)]
pub struct Solids {
    known: FxHashMap<InstanceId, Known>,
    character_of: FxHashMap<PartId, InstanceId>,
    /// How many parts each character has.
    characters: FxHashMap<InstanceId, u32>,
    /// Those characters that are physics bodies.
    bodies: FxHashMap<InstanceId, Rid>,
    /// Goes up whenever a collider may have stopped being part of a character.
    pub(super) revision: u64,
}

impl Solids {
    pub fn forget(&mut self, node: InstanceId) {
        self.revision += u64::from(self.known.remove(&node).is_some());
    }

    pub(super) fn assign(&mut self, part: PartId, body: Option<&Gd<Node>>, role: Role) {
        let new = if role == Role::Character { body } else { None };
        let old = match new {
            Some(new) => self.character_of.insert(part, new.instance_id()),
            None => self.character_of.remove(&part),
        };
        if let Some(new) = new {
            *self.characters.entry(new.instance_id()).or_default() += 1;
            let body = AnyPhysicsBody::of(new);
            self.bodies.extend(body.map(|it| (it.id(), either!(it, it => it.get_rid()))));
        }
        if let Some(old) = old
            && let Some(count) = self.characters.get_mut(&old)
        {
            *count -= 1;
            if *count == 0 {
                self.bodies.remove(&old);
                self.characters.remove(&old);
                self.revision += 1;
            }
        }
    }

    pub fn is_character(&self, node: InstanceId) -> bool {
        self.characters.contains_key(&node)
    }

    /// They stop no ray but one that is blocked by characters.
    pub(super) fn character_bodies(&self) -> impl ExactSizeIterator<Item = Rid> {
        self.bodies.values().copied()
    }

    /// A collider that was made with no node has no id.
    pub(super) fn judge(&mut self, collider: Option<InstanceId>, ray: &Ray) -> Passage {
        let ends = ray.ends.map(|end| end.and_then(|body| from_key(body.0)));
        if let Some(id) = collider {
            self.learn(id);
        }
        let Some(solid) = collider.and_then(|id| self.known.get(&id)) else {
            return Passage::Blocked("an unnamed body".into());
        };
        let matters =
            |node: &InstanceId| ends.contains(&Some(*node)) || self.characters.contains_key(node);
        if !solid.lineage.iter().any(matters) {
            return Passage::Blocked(solid.name.clone());
        }
        let collider = solid.lineage[0];
        ends.into_iter().flatten().for_each(|end| self.learn(end));
        let solid = &self.known[&collider];
        let mut passage = Passage::Blocked(solid.name.clone());
        for (depth, owner) in solid.lineage.iter().enumerate() {
            // A node that holds either end, or is both, is the level, not a body, whatever has been put on it.
            let holds = |end: &InstanceId| {
                self.known.get(end).is_some_and(|it| it.lineage[1..].contains(owner))
            };
            if depth > 0 && (ends.iter().flatten().any(holds) || ends == [Some(*owner); 2]) {
                break;
            }
            let is_character = self.characters.contains_key(owner);
            if is_character && !ray.blocked_by_characters {
                return Passage::Character;
            }
            let is_part =
                is_character || !solid.is_fixed || depth <= usize::from(solid.stands_for_parent);
            if is_part && ends.contains(&Some(*owner)) {
                passage = Passage::Own;
            }
        }
        passage
    }

    /// Whether a collider that has been judged casts the shadow of a lamp whose caster mask is `casters`.
    pub(super) fn casts_shadow(&self, collider: InstanceId, casters: u32) -> bool {
        let find = || alive(collider).map_or(Vec::new(), |it| meshes_of_collider(&it));
        self.known
            .get(&collider)
            .is_none_or(|it| casts_shadow(it.meshes.get_or_init(find), casters))
    }

    /// A collider that has been judged, and then its ancestors.
    pub(super) fn lineage(&self, collider: Option<InstanceId>) -> &[InstanceId] {
        collider.and_then(|id| self.known.get(&id)).map_or(&[], |it| &it.lineage)
    }

    pub(super) fn name(&mut self, collider: InstanceId) -> Option<Name> {
        self.learn(collider);
        Some(self.known.get(&collider)?.name.clone())
    }

    fn learn(&mut self, id: InstanceId) {
        if !self.known.contains_key(&id)
            && let Some(node) = alive::<Node>(id).filter(|node| node.is_inside_tree())
        {
            self.known.insert(id, Known::of(node));
        }
    }
}

impl Known {
    fn of(node: Gd<Node>) -> Self {
        let mesh = node.get_parent().and_then(|parent| parent.try_cast::<MeshInstance3D>().ok());
        let own_name = name_of(&node);
        let is_nameless =
            own_name.starts_with('@') || own_name.starts_with(&node.get_class().to_string());
        Self {
            stands_for_parent: mesh.is_some(),
            meshes: OnceCell::new(),
            name: if let (Some(mesh), true) = (mesh, is_nameless) {
                name_of(&mesh)
            } else {
                own_name
            },
            is_fixed: is_static(&node) || !is_a::<AnyCollisionObject>(&node),
            lineage: self_and_ancestors(&node).map(|it| it.instance_id()).collect(),
            _exit: inbox::watch_exit(&node),
        }
    }
}

pub(super) fn is_static(node: &Gd<Node>) -> bool {
    is_a::<Static>(node) && !is_a::<Twins<AnimatableBody3D, AnimatableBody2D>>(node)
}

/// A lift or another body may set off at any moment.
pub(super) fn is_firm(floor: Option<InstanceId>) -> bool {
    floor.and_then(alive::<Node>).is_none_or(|it| is_static(&it) || !is_a::<AnyPhysicsBody>(&it))
}
