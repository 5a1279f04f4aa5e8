//! How nodes find each other, in whatever order they come and go.

use godot::classes::Viewport;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use wary_core::{AwarenessId, BrainId, Command, PartId, Place, SensorId, World};

use super::authority::{Authority, is_replica, was_replica};
use crate::backend::body::{body_in, is_kit, is_mobile, lone_body_of, prop_of, wrong_scale};
use crate::backend::{Backend, Role};
use crate::registry::Registry;
use crate::util::{
    AnyCollisionObject, alive, describe, either_below, is, is_2d, is_a, name_of, plane, space_of,
    to_body, wrong_dimension,
};

pub(super) struct Linker<'a> {
    pub world: &'a mut World,
    pub registry: &'a mut Registry,
    pub backend: &'a mut Backend,
    pub authority: &'a mut Authority,
    pub advised: &'a mut FxHashSet<String>,
}

impl Linker<'_> {
    /// When any part of a guard changes, all of them are linked again, so that a new one takes over from an old.
    pub fn update(&mut self, mut stale: Vec<PartId>, freed: Vec<PartId>) {
        for part in [&stale[..], &freed].concat() {
            self.add_rest_of_guard(part, &mut stale);
        }
        for part in &freed {
            self.registry.remove(*part);
            self.backend.detach(*part);
        }
        self.world.apply(Command::Remove(freed));
        self.put_in_order(&mut stale);
        for part in stale.clone() {
            let parent = self.registry.node_inside(part).and_then(|node| node.get_parent());
            if self.registry.set_parent(part, parent.as_ref().map(Gd::instance_id)) {
                self.add_rest_of_guard(part, &mut stale);
                if let (PartId::Awareness(_), Some(parent)) = (part, parent) {
                    let sensors = either_below(&parent, "PerceptionSensor").into_iter();
                    stale.extend(sensors.filter_map(|it| self.registry.of_node(it.instance_id())));
                }
            }
        }
        self.put_in_order(&mut stale);
        stale.iter().for_each(|part| self.link(*part));
        for part in stale {
            if let PartId::Sensor(id) = part
                && let Some(awareness) = self.world.sensor(id).and_then(|it| it.awareness())
            {
                self.order_sensors(awareness);
            }
        }
    }

    fn add_rest_of_guard(&self, part: PartId, parts: &mut Vec<PartId>) {
        let sibling = match part {
            PartId::Sensor(id) => {
                self.world.sensor(id).and_then(|it| it.awareness()).map(PartId::Awareness)
            }
            PartId::Awareness(_) | PartId::Brain(_) | PartId::Mover(_) => Some(part),
            PartId::Target(_) | PartId::Evidence(_) | PartId::Door(_) => None,
        };
        let Some(parent) = sibling.and_then(|it| self.registry.link(it)?.parent) else { return };
        for sibling in self.registry.below(parent).filter(|it| !matches!(it, PartId::Target(_))) {
            parts.push(sibling);
            if let PartId::Awareness(id) = sibling
                && let Some(awareness) = self.world.awareness(id)
            {
                parts.extend(awareness.sensors().iter().copied().map(PartId::Sensor));
            }
        }
    }

    fn put_in_order(&self, parts: &mut Vec<PartId>) {
        parts.retain(|part| self.registry.link(*part).is_some());
        parts.sort_by_cached_key(|part| self.registry.link(*part).map(|link| link.arrival));
        parts.dedup();
    }

    /// A guard that leaves the tree whole stays joined, so that it can be reset while it is out.
    fn link(&mut self, part: PartId) {
        let mut place = Place { replica: was_replica(self.world, part), ..Place::NOWHERE };
        let inside =
            self.registry.node_inside(part).and_then(|node| Some((node.get_parent()?, node)));
        let Some((parent, node)) = inside else {
            self.backend.detach(part);
            return self.world.apply(Command::Place(part, place));
        };
        // Every other part belongs to its parent.
        let parent = if let PartId::Door(_) = part { node.clone() } else { parent };
        self.advise(&node);
        let mut body = body_in(&parent, is_2d(&node));
        let mut role = if matches!(part, PartId::Evidence(_) | PartId::Door(_)) {
            Role::Prop
        } else {
            Role::Character
        };
        let parent_id = parent.instance_id();
        match part {
            PartId::Sensor(id) => (body, role) = self.link_sensor(id, &node, &parent),
            PartId::Brain(id) => self.link_brain(id, &node, parent_id),
            PartId::Mover(id) => {
                let is_first = self.registry.mover_below(parent_id) == Some(id);
                let guard = if is_first { self.registry.brain_below(parent_id) } else { None };
                self.world.apply(Command::ConnectMover(id, guard));
            }
            PartId::Evidence(_) => body = prop_of(&parent),
            PartId::Awareness(_) | PartId::Target(_) | PartId::Door(_) => {}
        }
        self.backend.attach(part, &node, &body, role);
        place.stage = space_of(&node);
        place.paused = !node.can_process();
        place.replica = is_replica(&node).unwrap_or(place.replica);
        place.body = Some(to_body(body.instance_id()));
        self.authority.note(part, place.replica);
        self.world.apply(Command::Place(part, place));
        self.world
            .apply(Command::Rename(part, name_of(if is_kit(&parent) { &body } else { &parent })));
    }

    /// Each thing is said once, however many guards it is true of.
    fn advise(&mut self, node: &Gd<Node>) {
        if let Some(text) = wrong_dimension(node).or_else(|| wrong_scale(node))
            && self.advised.insert(text.clone())
        {
            godot_warn!("{}: {text}", describe(node));
        }
    }

    /// A sensor feeds the nearest awareness above it, so that a guard on a vehicle keeps its own eyes.
    /// Returns its body, and what that is to other sensors.
    fn link_sensor(
        &mut self,
        id: SensorId,
        node: &Gd<Node>,
        parent: &Gd<Node>,
    ) -> (Gd<Node>, Role) {
        let awareness = self.registry.awareness_above(parent);
        let guard =
            awareness.and_then(|it| alive(self.registry.parent_inside(PartId::Awareness(it))?));
        let mut body =
            guard.as_ref().map_or_else(|| lone_body_of(parent), |it| body_in(it, is_2d(node)));
        let is_on_scenery = guard.is_none() && !is_mobile(&body);
        // The top of a scene is the level, whose noises and props are not the sensor's own.
        let is_level = body.get_parent().is_none_or(|it| is::<Viewport>(&it))
            && !is_a::<AnyCollisionObject>(&body);
        if is_on_scenery && is_level && self.registry.target_below(body.instance_id()).is_none() {
            body = node.clone();
        }
        self.world.apply(Command::ConnectSensor(id, awareness));
        self.world.apply(Command::SetOnScenery(id, is_on_scenery));
        (body, if is_on_scenery { Role::Prop } else { Role::Character })
    }

    fn link_brain(&mut self, id: BrainId, node: &Gd<Node>, parent: InstanceId) {
        let is_first = self.registry.brain_below(parent) == Some(id);
        let awareness = if is_first { self.registry.awareness_below(parent) } else { None };
        let holder = awareness.and_then(|it| self.world.awareness(it)?.brain());
        if let Some(holder) = holder.filter(|holder| *holder != id) {
            self.world.apply(Command::ConnectBrain(holder, None));
        }
        self.world.apply(Command::ConnectBrain(id, awareness));
        self.world.apply(Command::SetPlane(id, is_2d(node).then(plane)));
        let save_id = self.registry.link(PartId::Brain(id)).map(|link| link.save_id.clone());
        let identity = save_id.filter(|it| !it.is_empty());
        let identity = identity.unwrap_or_else(|| node.get_path().to_string().into());
        self.world.apply(Command::Identify(id, identity));
    }

    /// A guard's first sensor gives it its faction, so that is always the first in the tree.
    fn order_sensors(&mut self, id: AwarenessId) {
        let Some(linked) =
            self.world.awareness(id).map(|it| it.sensors()).filter(|it| it.len() > 1)
        else {
            return;
        };
        let mut ordered = linked.to_vec();
        let node = |sensor: &SensorId| self.registry.node_inside(PartId::Sensor(*sensor));
        ordered.sort_by(|a, b| match (node(a), node(b)) {
            (Some(a), Some(b)) => a.is_greater_than(&b).cmp(&b.is_greater_than(&a)),
            (a, b) => b.is_some().cmp(&a.is_some()),
        });
        if ordered != linked {
            for sensor in ordered {
                self.world.apply(Command::ConnectSensor(sensor, None));
                self.world.apply(Command::ConnectSensor(sensor, Some(id)));
            }
        }
    }
}
