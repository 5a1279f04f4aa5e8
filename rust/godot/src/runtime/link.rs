//! How nodes find each other, in whatever order they arrive.

use godot::prelude::*;
use wary_core::{AwarenessId, BrainId, Name, Place, SensorId};

use super::{MemberId, Runtime, is_replica};
use crate::convert::{name_of, stage_of, to_body};
use crate::scene::{Role, body_of, feet_of, lone_body_of};

impl Runtime {
    pub(super) fn link(&mut self, mut moved: Vec<MemberId>) {
        // Awarenesses go first, since the other parts of a guard find them.
        self.put_in_order(&mut moved);
        for member in moved.clone() {
            if let MemberId::Awareness(id) = member {
                self.link_awareness(id, &mut moved);
            }
        }
        self.put_in_order(&mut moved);
        for member in moved {
            match member {
                MemberId::Awareness(_) => {}
                MemberId::Sensor(id) => self.link_sensor(id),
                MemberId::Brain(id) => self.link_brain(id),
                MemberId::Target(id) => {
                    let (place, name) = self.settle(member, Role::Character, body_of);
                    if let Some(target) = self.world.target_mut(id) {
                        (target.place, target.name) = (place, name.unwrap_or(target.name.clone()));
                    }
                }
                MemberId::Evidence(id) => {
                    let (place, name) = self.settle(member, Role::Prop, body_of);
                    if let Some(evidence) = self.world.evidence_mut(id) {
                        (evidence.place, evidence.name) =
                            (place, name.unwrap_or(evidence.name.clone()));
                    }
                }
            }
        }
    }

    fn put_in_order(&self, members: &mut Vec<MemberId>) {
        members
            .sort_by_cached_key(|member| self.scene.members.link(*member).map(|link| link.arrival));
        members.dedup();
    }

    /// Works out where a member is, which body it is part of, and its parent's name.
    fn settle(
        &mut self,
        member: MemberId,
        role: Role,
        find_body: impl FnOnce(&Gd<Node>) -> Gd<Node>,
    ) -> (Place, Option<Name>) {
        let node = self.scene.members.node_inside(member);
        let parent = node.as_ref().and_then(|node| node.get_parent());
        let body = parent.as_ref().map(find_body);
        self.scene.settle(member, parent.as_ref(), body.as_ref(), role);
        let was_replica = self.was_replica(member);
        let Some(node) = node else {
            return (Place { replica: was_replica, ..Place::NOWHERE }, None);
        };
        let replica = is_replica(&node).unwrap_or(was_replica);
        let stage = stage_of(&node);
        self.scene.expect_stage(stage, &node);
        let body = body.map(|body| to_body(body.instance_id()));
        (
            Place { stage, paused: !node.can_process(), replica, body },
            parent.map(|parent| name_of(&parent)),
        )
    }

    fn link_awareness(&mut self, id: AwarenessId, moved: &mut Vec<MemberId>) {
        let member = MemberId::Awareness(id);
        let was_below = self.scene.members.parent_inside(member);
        let (place, _) = self.settle(member, Role::Character, body_of);
        let Some(awareness) = self.world.awareness_mut(id) else { return };
        awareness.place = place;
        let parent = self.scene.members.parent_inside(member);
        if parent != was_below {
            self.unsettle_parts_of(id, moved);
            if let Some(parent) = parent.and_then(crate::convert::alive::<Node>) {
                let below =
                    parent.find_children_ex("*").type_("PerceptionSensor").owned(false).done();
                let parts = below
                    .iter_shared()
                    .chain(parent.get_children().iter_shared().collect::<Vec<_>>());
                moved.extend(
                    parts.filter_map(|part| self.scene.members.of_node(part.instance_id())),
                );
            }
        }
    }

    fn unsettle_parts_of(&self, id: AwarenessId, moved: &mut Vec<MemberId>) {
        if let Some(awareness) = self.world.awareness(id) {
            moved.extend(awareness.sensors().iter().copied().map(MemberId::Sensor));
            moved.extend(awareness.brain().map(MemberId::Brain));
        }
    }

    /// A sensor feeds the nearest awareness above it, so that a guard on a vehicle keeps its own eyes.
    fn link_sensor(&mut self, id: SensorId) {
        let member = MemberId::Sensor(id);
        let node = self.scene.members.node_inside(member);
        let mut above =
            std::iter::successors(node.as_ref().and_then(|node| node.get_parent()), |it| {
                it.get_parent()
            });
        let guard =
            above.find_map(|it| Some((self.scene.members.awareness_below(it.instance_id())?, it)));
        let (place, _) = match &guard {
            Some((_, guard)) => self.settle(member, Role::Character, |_| body_of(guard)),
            None => self.settle(member, Role::CharacterUnlessStatic, lone_body_of),
        };
        self.world.place_sensor(id, place);
        // A guard that leaves the tree whole stays joined, so that it can be reset while it is out.
        if node.is_some() {
            let awareness = guard.map(|(awareness, _)| awareness);
            self.world.connect_sensor(id, awareness);
            // Only 3D nodes are told when their viewport changes its world.
            let brain = awareness.and_then(|awareness| self.world.awareness(awareness)?.brain());
            if let Some(brain) = brain.and_then(|brain| self.world.brain_mut(brain)) {
                brain.place.stage = brain.place.stage.and(place.stage);
            }
        }
    }

    fn link_brain(&mut self, id: BrainId) {
        let member = MemberId::Brain(id);
        let (place, name) = self.settle(member, Role::Character, body_of);
        self.world.hand_over(id, place.replica);
        let (Some(brain), Some(link)) =
            (self.world.brain_mut(id), self.scene.members.link_mut(member))
        else {
            return;
        };
        brain.place = place;
        let (Some(name), Some(parent)) = (name, link.parent) else { return };
        let path = || link.node.get_path().to_string().into();
        (brain.name, brain.identity) =
            (name, Some(link.save_id.clone()).filter(|id| !id.is_empty()).unwrap_or_else(path));
        let below = link.body.as_ref().map(|body| body.get_global_position().y - feet_of(body).y);
        link.feet_below_origin = below.filter(|below| below.is_finite()).unwrap_or(0.0);
        self.world.connect_brain(id, self.scene.members.awareness_below(parent));
    }

    pub(super) fn remove(&mut self, member: MemberId, moved: &mut Vec<MemberId>) {
        self.scene.settle(member, None, None, Role::Prop);
        self.scene.members.remove(member);
        match member {
            MemberId::Awareness(id) => {
                self.unsettle_parts_of(id, moved);
                self.world.remove_awareness(id);
            }
            MemberId::Sensor(id) => self.world.remove_sensor(id),
            MemberId::Brain(id) => self.world.remove_brain(id),
            MemberId::Target(id) => self.world.remove_target(id),
            MemberId::Evidence(id) => self.world.remove_evidence(id),
        }
    }
}
