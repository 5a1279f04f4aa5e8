//! Everything that the backend keeps between ticks.

use glam::Vec3;
use godot::classes::Viewport;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use slotmap::SecondaryMap;
use wary_core::door::Door;
use wary_core::{BrainId, DoorId, MoverId, PartId, SensorId, SpaceId, TargetId};

use super::anchor::Anchor;
use super::body::{is_mobile, vehicle_of};
use super::facing::{Facing, FacingMode, Facings};
use super::figure::{Marks, Tracker};
use super::motion::Driven;
use super::scenery::Scenery;
use super::shapes::{bounds_of, feet_of, half_width};
use super::solids::{Role, Solids};
use super::space::Space;
use crate::registry::ByPart;
use crate::util::{
    AnyCollisionObject, NodeKind, Settings, Spatial, alive, either, from_vector, into_space_of,
    is_2d, space_of, to_vector, view_of,
};

#[derive(Default)]
pub struct Backend {
    pub scenery: Scenery,
    pub settings: Settings,
    /// The rays cast in this tick, for sight, sound, shadows and cover.
    pub rays: u32,
    /// The sensors that look along +Z.
    pub model_fronts: SecondaryMap<SensorId, bool>,
    pub facings: Facings,
    pub routes: SecondaryMap<BrainId, Option<InstanceId>>,
    pub marks: SecondaryMap<TargetId, Marks>,
    /// The rigid bodies that carry sensors. They are decks, whose walls hide targets as any others do.
    pub(super) decks: FxHashMap<PartId, InstanceId>,
    /// The markers of each guard's route when it last set out, and whether each is a `StealthWaypoint`.
    pub(super) markers: SecondaryMap<BrainId, Vec<(InstanceId, bool)>>,
    pub(super) anchors: ByPart<Anchor>,
    pub(super) driven: SecondaryMap<MoverId, Driven>,
    pub(super) trackers: SecondaryMap<TargetId, Tracker>,
    pub(super) solids: Solids,
    pub(super) spaces: FxHashMap<SpaceId, Space>,
    /// A viewport that shows each space in which a part has arrived, in case it has to be built.
    viewports: FxHashMap<SpaceId, InstanceId>,
    /// The collision layers that stop any 2D guard. Paths follow the tiles and the floors on these.
    walkers_mask: u32,
    /// Seconds of physics ticks, paused or not.
    pub(super) clock: f64,
    pub(super) dt: f32,
    pub(super) drawn: f32,
}

impl Backend {
    /// Records the body of a part that is in the tree.
    pub fn attach(&mut self, part: PartId, node: &Gd<Node>, body: &Gd<Node>, role: Role) {
        self.solids.assign(part, Some(body), role);
        self.expect_space(node);
        let is_sensor = matches!(part, PartId::Sensor(_));
        self.decks.remove(&part);
        self.decks.extend(is_sensor.then(|| vehicle_of(body)).flatten().map(|it| (part, it.id())));
        let has_neck = is_sensor && is_mobile(body);
        let (is_2d, collider) = (is_2d(node), AnyCollisionObject::of(body));
        let body = Spatial::of(body).filter(|it| it.is_2d() == is_2d);
        let has_feet = matches!(part, PartId::Brain(_) | PartId::Mover(_)) || is_2d && has_neck;
        let feet_offset = body.as_ref().filter(|_| has_feet).and_then(feet_offset);
        if is_2d && matches!(part, PartId::Brain(_)) {
            self.walkers_mask |=
                collider.map_or(0, |it| either!(it, it => it.get_collision_mask()));
        }
        if let PartId::Mover(id) = part
            && let Some(driven) = self.driven.get_mut(id)
        {
            driven.body.take_if(|it| Some(&it.node) != body.as_ref());
            driven.probe = None;
        }
        let has_reach = matches!(part, PartId::Brain(_) | PartId::Target(_));
        let bounds = body.as_ref().filter(|_| has_reach || has_neck).and_then(bounds_of);
        let anchor = Anchor {
            girth: bounds.map_or(0.0, |it| from_vector(it.size).with_y(0.0).length() / 2.0),
            clearance: bounds.filter(|_| has_neck).map(|it| half_width(it, view_of(is_2d))),
            node: node.clone(),
            spatial: Spatial::of(node),
            body,
            authority: node.get_multiplayer_authority(),
            feet_offset: feet_offset.unwrap_or_default(),
        };
        self.anchors.insert(part, anchor);
    }

    /// A part has left the tree. Having been elsewhere is not movement, so its tracker goes too.
    pub fn drop_anchor(&mut self, part: PartId) {
        self.anchors.remove(part);
        if let PartId::Target(id) = part {
            self.trackers.remove(id);
        }
        if let PartId::Mover(id) = part
            && let Some(driven) = self.driven.get_mut(id)
        {
            driven.forget_body();
            self.spaces.values_mut().for_each(|space| space.outsiders.hide(id));
        }
    }

    /// A part that has left the tree has not come back.
    pub fn detach(&mut self, part: PartId) {
        self.drop_anchor(part);
        self.decks.remove(&part);
        self.solids.assign(part, None, Role::Prop);
    }

    pub fn anchor(&self, part: PartId) -> Option<&Anchor> {
        self.anchors.get(part)
    }

    /// Makes a `change` to how a 2D sensor faces, or takes its node's `own` if there is nothing to change.
    pub fn set_facing(&mut self, id: SensorId, own: Facing, change: impl Fn(&mut Facing)) {
        if own.mode == FacingMode::Rotation {
            self.facings.remove(id);
        } else if let Some(entry) = self.facings.entry(id) {
            entry.and_modify(change).or_insert(own);
        }
    }

    pub fn target_reshaped(&mut self, id: TargetId) {
        if let Some(tracker) = self.trackers.get_mut(id) {
            tracker.rig = None;
        }
    }

    pub fn node_left(&mut self, id: InstanceId) {
        self.scenery.remove(id);
        self.solids.forget(id);
    }

    pub fn node_renamed(&mut self, id: InstanceId) {
        self.scenery.rename(id);
        self.solids.forget(id);
    }

    fn expect_space(&mut self, node: &Node) {
        if let (Some(space), Some(viewport)) = (space_of(node), node.get_viewport()) {
            self.viewports.insert(space, viewport.instance_id());
        }
    }

    /// Drops the spaces that have gone, and lists those that are needed but not built.
    pub fn spaces_to_build(&mut self) -> Vec<(SpaceId, Gd<Viewport>)> {
        let before = self.spaces.len();
        self.spaces.retain(|id, space| space.still_shows(*id));
        let probes = self.scenery.probes.all().map(|(id, it)| (id, it.node()));
        let exposures = self.scenery.exposures.all().map(|(id, it)| (id, it.node()));
        let lonely = probes.chain(exposures).filter(|(id, _)| !self.spaces.contains_key(id));
        let mut nodes: Vec<_> = lonely.map(|(_, node)| node).collect();
        if self.spaces.len() < before {
            // Another viewport may share the world of one that has gone.
            let anchors = self.anchors.keys().filter_map(|part| self.anchors.get(part));
            nodes.extend(anchors.map(|anchor| anchor.node.clone()));
        }
        nodes.iter().for_each(|node| self.expect_space(node));
        let needed = self.viewports.drain().filter(|(id, _)| !self.spaces.contains_key(id));
        needed.filter_map(|(id, viewport)| Some((id, alive(viewport)?))).collect()
    }

    pub fn add_space(&mut self, id: SpaceId, space: Space) {
        self.spaces.insert(id, space);
    }

    pub fn begin_tick(&mut self, dt: f32, drawn: f32) {
        self.drawn = drawn;
        self.rays = 0;
        self.dt = dt;
        self.clock += f64::from(dt);
        let has_walkers = !self.driven.is_empty();
        let mask = if self.walkers_mask == 0 { u32::MAX } else { self.walkers_mask };
        for (id, space) in &mut self.spaces {
            space.refresh(dt, mask, self.scenery.tiles.on(*id));
            if has_walkers {
                space.check_links(&mut self.solids);
            }
        }
    }

    /// Has each door join the mesh on its two sides.
    pub fn join_doorways<'a>(&mut self, doors: impl Iterator<Item = (DoorId, &'a Door)>) {
        for (id, door) in doors {
            if let Some(node) = self.anchors.get(PartId::Door(id)).map(|it| it.node.instance_id())
                && let Some(space) = door.place.stage.and_then(|it| self.spaces.get_mut(&it))
                && let Some(doorway) = door.doorway()
            {
                space.navigation.links.join(node, doorway.doorsteps(), !door.is_barred());
            }
        }
        self.spaces.values_mut().for_each(|space| space.navigation.links.drop_unjoined());
    }

    /// The link between these points, with the ends that it has for that direction.
    pub fn link_between(
        &self,
        space: SpaceId,
        entry: Vec3,
        exit: Vec3,
    ) -> (Option<InstanceId>, [Vec3; 2]) {
        let found = self.spaces.get(&space).and_then(|it| it.navigation.links.between(entry, exit));
        found.unwrap_or((None, [entry, exit]))
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.spaces.values_mut().for_each(|space| space.navigation.shift(offset));
        // Having been moved with the world is not movement.
        self.trackers.clear();
    }
}

fn feet_offset(body: &Spatial) -> Option<Vector3> {
    let offset = match body.is_2d() {
        true => into_space_of(body.transform())?.transform_point3(feet_of(body)),
        false => Vec3::Y * (feet_of(body).y - body.position().y),
    };
    offset.is_finite().then(|| to_vector(offset))
}
