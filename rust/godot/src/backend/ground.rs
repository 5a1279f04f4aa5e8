//! The movers' questions, and where each is answered.

use glam::{Affine3A, Vec3};
use godot::classes::{CharacterBody3D, PhysicsBody2D};
use godot::prelude::*;
use wary_core::movement::stepping::Probe;
use wary_core::movement::{
    Drive, Front, Ground, Mesh, Motion, Neighbour, Neighbours, Outcome, Stance,
};
use wary_core::navigation::{Link, MeshIndex, Path};
use wary_core::{DoorId, MoverId, Name, PartId, Pose, SensorId, SpaceId, Surroundings, View};

use super::facing::{Facing, FacingMode};
use super::motion::{Attempt, Body, Driven, Move};
use super::probe::Prober;
use super::scene::Backend;
use super::shapes::bounds_of;
use crate::util::{
    Either, Spatial, alive, either, from_key, from_vector, plane, space_of, to_vector, view_of,
};

/// A floor is felt for through this many characters, from this far inside each.
const MOST_HEADS: usize = 8;
const INTO_HEAD: f32 = 0.01;

impl Ground for Backend {
    fn stance(&mut self, mover: MoverId, eyes: Option<SensorId>) -> Option<Stance> {
        let part = PartId::Mover(mover);
        let anchor = self.anchors.get(part).filter(|it| it.has_same_authority(part))?;
        let body = anchor.body.as_ref().filter(|body| body.can_process())?;
        let transform = Some(body.transform()).filter(Transform3D::is_finite)?;
        let (origin, feet, is_2d) =
            (from_vector(transform.origin), anchor.feet_at(transform), body.is_2d());
        let driven = self.driven.get_mut(mover)?;
        driven.body.get_or_insert_with(|| Body::of(body));
        driven.feet_offset = if is_2d { feet - origin } else { from_vector(anchor.feet_offset) };
        let front =
            if is_2d { self.front_2d(mover, eyes) } else { self.front(mover, eyes, transform) };
        Some(Stance { origin, feet, front })
    }

    fn mesh(&mut self, space: SpaceId) -> Mesh {
        match self.spaces.get_mut(&space) {
            Some(space) if space.is_side_view() => Mesh::Ready,
            Some(space) => space.navigation.mesh(),
            None => Mesh::Awaited,
        }
    }

    fn mesh_revision(&mut self, space: SpaceId) -> u32 {
        self.spaces.get(&space).map_or(0, |space| space.navigation.revision())
    }

    fn walking_path(&mut self, space: SpaceId, from: Vec3, to: Vec3, layers: u32) -> Path {
        self.spaces
            .get_mut(&space)
            .map(|it| it.walk([from, to], layers, &mut self.solids))
            .unwrap_or_default()
    }

    fn mesh_index(&mut self, space: SpaceId) -> Option<&MeshIndex> {
        Some(self.spaces.get(&space).filter(|it| !it.is_side_view())?.navigation.regions.still())
    }

    fn is_mesh_plain(&mut self, space: SpaceId) -> bool {
        self.spaces.get_mut(&space).is_some_and(|it| !it.is_side_view() && it.navigation.is_plain())
    }

    fn links(&mut self, space: SpaceId, layers: u32) -> Vec<Link> {
        self.spaces.get_mut(&space).map_or(Vec::new(), |it| it.navigation.links.on(layers))
    }

    fn free_share(&mut self, mover: MoverId, from: Vec3, to: Vec3) -> f32 {
        self.probe(mover)
            .filter(|_| from.distance(to).is_normal())
            .map_or(1.0, |it| either!(it, it => it.free_share(from, to)))
    }

    fn radius(&mut self, mover: MoverId) -> f32 {
        self.probe(mover).map_or(0.0, |it| it.radius())
    }

    fn floor_below(&mut self, mover: MoverId, point: Vec3, depth: f32) -> Option<f32> {
        let mut top = point;
        for _ in 0..MOST_HEADS {
            let hit = self.probe(mover)?.floor(top, depth - (point.y - top.y))?;
            // A ladder that was measured from a colleague's head would end below the ground.
            if !hit
                .body
                .and_then(|it| from_key(it.0))
                .is_some_and(|it| self.solids.is_character(it))
            {
                return Some(hit.point.y);
            }
            top = hit.point - Vec3::Y * INTO_HEAD;
        }
        None
    }

    fn door(&mut self, door: DoorId) -> Option<Pose> {
        let node = self.anchors.get(PartId::Door(door))?.spatial.as_ref()?;
        let pose = node.pose(true)?;
        if view_of(node.is_2d()) != View::Side {
            return Some(pose);
        }
        // From the side, a door is often placed by its middle, and can only be passed one way.
        let sill = self.spaces.get_mut(&space_of(node)?)?.footing(pose.position, &mut self.solids);
        Some(Pose { position: sill.unwrap_or(pose.position), forward: Vec3::X, ..pose })
    }

    fn name_of(&mut self, body: wary_core::Body) -> Option<Name> {
        self.solids.name(from_key(body.0)?)
    }

    fn has_moved(&self) -> bool {
        self.spaces.values().any(|it| it.navigation.regions.has_moved())
    }

    fn motion_at(&self, space: SpaceId, point: Vec3) -> Option<Affine3A> {
        self.spaces.get(&space)?.navigation.regions.motion_at(point)
    }

    fn nearest_on_mesh(&mut self, space: SpaceId, point: Vec3, layers: u32) -> Option<Vec3> {
        self.spaces
            .get_mut(&space)
            .filter(|it| !it.is_side_view())?
            .navigation
            .nearest(point, layers)
    }

    fn release_body(&mut self, mover: MoverId) {
        if let Some(driven) = self.driven.get_mut(mover) {
            driven.release();
            if let Some(facing) = driven.turning.eyes.and_then(|it| self.facings.get_mut(it)) {
                facing.has_mover = false;
            }
        }
    }

    fn add_outsiders(&mut self, id: SpaceId, neighbours: &mut Neighbours) {
        if let Some(space) = self.spaces.get_mut(&id).filter(|it| !it.is_side_view()) {
            space.outsiders.read(space.navigation.map, id, neighbours);
        }
    }

    fn show_to_outsiders(&mut self, space: SpaceId, mover: MoverId, guard: &Neighbour) {
        if let Some(space) = self.spaces.get_mut(&space) {
            space.outsiders.show(space.navigation.map, mover, guard);
        }
    }

    fn hide_from_outsiders(&mut self, mover: MoverId) {
        self.spaces.values_mut().for_each(|space| space.outsiders.hide(mover));
    }

    fn kept_facing(&mut self, sensor: SensorId) -> Option<Vec3> {
        Some(from_vector(self.facings.get(sensor).filter(|it| it.mode != FacingMode::Sprite)?.way))
    }

    fn restore_facing(&mut self, sensor: SensorId, way: Vec3) {
        if let Some(facing) = self.facings.get_mut(sensor) {
            facing.restore(way);
        }
    }
}

impl Backend {
    /// Sets which node a mover turns, and whether its front is +Z.
    pub fn set_turning(
        &mut self,
        mover: MoverId,
        turn_node: Option<InstanceId>,
        uses_model_front: bool,
    ) {
        let Some(entry) = self.driven.entry(mover) else { return };
        let driven = entry.or_default();
        if std::mem::replace(&mut driven.turn_node, turn_node) != turn_node {
            driven.front = None;
        }
        driven.uses_model_front = uses_model_front;
        // It is shown again in its next tick, if it still steers round others.
        self.hide_from_outsiders(mover);
    }

    pub fn begin_move(&mut self, mut motion: Motion) -> Option<Move> {
        self.anchors.get(PartId::Mover(motion.mover))?;
        let driven = self.driven.get_mut(motion.mover)?;
        let (body, head, mut pivot) = (driven.body.clone()?, driven.head(), None);
        if body.node.is_2d() {
            let (mut usual, node) = (Facing::default(), head.unwrap_or(body.node.id()));
            let facing =
                driven.turning.eyes.and_then(|it| self.facings.get_mut(it)).unwrap_or(&mut usual);
            pivot = motion.turn.take().and_then(|turn| driven.turning.turn(turn, facing, node));
            if motion.drive != Drive::Place && !plane().is_side_view {
                // From above, nothing falls and there are no steps.
                motion.drive = Drive::Fly;
            }
        }
        let (velocity, probe, touched) = (driven.velocity, driven.probe.take(), driven.touched);
        let attempt = Attempt {
            motion,
            dt: self.dt,
            feet_offset: driven.feet_offset,
            velocity,
            probe,
            touched,
            platform: None,
        };
        Some(Move { attempt, body, head, pivot, outcome: None })
    }

    pub fn end_move(&mut self, made: Move) -> Option<(MoverId, Outcome)> {
        let Attempt { motion: Motion { mover, .. }, velocity, probe, touched, platform, .. } =
            made.attempt;
        let driven = self.driven.get_mut(mover)?;
        // The game's code may have given the mover another body meanwhile.
        (driven.velocity, driven.probe, driven.touched) =
            (velocity, probe.filter(|_| driven.body.is_some()), touched);
        // A colleague underfoot would otherwise carry its own destination along, for ever.
        if let Some(platform) = platform.filter(|it| !self.solids.is_character(*it)) {
            self.board(mover, platform);
        }
        let outcome = made.outcome?;
        if let Some(other) = outcome.obstacle.and_then(|it| from_key(it.body?.0))
            && view_of(made.body.node.is_2d()) == View::Side
        {
            self.let_pass(made.body.node.id(), other);
        }
        Some((mover, outcome))
    }

    /// From the side, two guards cannot step round each other, so they stop colliding once they have met.
    fn let_pass(&self, one: InstanceId, other: InstanceId) -> Option<()> {
        let is_other = |it: &Driven| it.body.as_ref().is_some_and(|it| it.node.id() == other);
        (self.solids.is_character(other) && self.driven.values().any(is_other)).then_some(())?;
        let (mut one, mut other) = (alive::<PhysicsBody2D>(one)?, alive::<PhysicsBody2D>(other)?);
        one.add_collision_exception_with(&other);
        other.add_collision_exception_with(&one);
        Some(())
    }

    /// Has a platform that a guard rides carry places too, at the height of that guard's feet.
    fn board(&mut self, mover: MoverId, platform: InstanceId) -> Option<()> {
        let node = Spatial::inside(platform)?;
        let regions = &mut self.spaces.get_mut(&space_of(&node)?)?.navigation.regions;
        if !regions.is_deck(platform) {
            let (mut floor, feet) =
                (bounds_of(&node)?, self.anchors.get(PartId::Mover(mover))?.feet()?);
            (floor.position.y, floor.size.y) = (feet.position.y, 0.0);
            if node.is_2d() {
                (floor.position.z, floor.size.z) = (-1.0, 2.0);
            }
            regions.add_platform(&node, floor);
        }
        Some(())
    }

    fn probe(&mut self, mover: MoverId) -> Option<&mut Prober> {
        let driven = self.driven.get_mut(mover)?;
        let probe = Prober::kept_in(&mut driven.probe, &driven.body.as_ref()?.node)?;
        if probe.is_2d() {
            probe.follow_body(driven.feet_offset);
        }
        Some(probe)
    }

    fn front_2d(&mut self, mover: MoverId, eyes: Option<SensorId>) -> Option<Front> {
        let driven = self.driven.get_mut(mover)?;
        let facing = eyes.and_then(|it| self.facings.get(it).copied()).unwrap_or_default();
        let head = match driven.head().filter(|_| facing.mode == FacingMode::Rotation) {
            Some(id) => Some(Spatial::inside(id)?),
            None => None,
        };
        let sensor = eyes.and_then(|it| self.anchors.get(PartId::Sensor(it))?.spatial.as_ref());
        let Either::In2D(shown) = sensor.or(head.as_ref()).unwrap_or(&driven.body.as_ref()?.node)
        else {
            return None;
        };
        let forward = driven.turning.front(facing.direction(shown.get_global_transform()), &facing);
        driven.turning.eyes = eyes;
        let can_pitch = plane().is_side_view
            && facing.mode != FacingMode::Sprite
            && (head.is_some() || facing.mode != FacingMode::Rotation);
        Some(Front { forward, up: Vec3::Y, pivot: head.map(|it| it.position()), can_pitch })
    }

    fn front(
        &mut self,
        mover: MoverId,
        eyes: Option<SensorId>,
        body: Transform3D,
    ) -> Option<Front> {
        let driven = self.driven.get(mover)?;
        let (head, can_pitch) = (driven.head(), driven.turn_node.is_some());
        let Transform3D { basis, origin } = match head {
            Some(id) => {
                alive::<Node3D>(id).filter(|it| it.is_inside_tree())?.get_global_transform()
            }
            None => body,
        };
        let judged_by = eyes.map(|id| (id, self.model_fronts.get(id) == Some(&true)));
        let side = match driven.front {
            _ if driven.uses_model_front => Vec3::Z,
            Some((judge, side)) if judge == judged_by => side,
            _ => {
                let turned = head.unwrap_or(driven.body.as_ref()?.node.id());
                let is_figure = alive::<CharacterBody3D>(turned).is_some();
                let forward = eyes.and_then(|id| self.eye_at_rest(id)).map(|eye| eye.forward);
                let exact = forward.and_then(|it| into_own_space(basis, it)).unwrap_or(Vec3::NEG_Z);
                let side = if is_figure { nearest_side(exact) } else { exact };
                self.driven.get_mut(mover)?.front = Some((judged_by, side));
                side
            }
        };
        let (forward, up) = (from_vector(basis * to_vector(side)), from_vector(basis.col_b()));
        Some(Front { forward, up, pivot: head.map(|_| from_vector(origin)), can_pitch })
    }
}

/// The direction, in `basis`'s own space, that looks along `forward`.
fn into_own_space(basis: Basis, forward: Vec3) -> Option<Vec3> {
    let basis = Some(basis).filter(|basis| basis.determinant().abs() > 1e-9)?;
    from_vector(basis.inverse() * to_vector(forward)).try_normalize()
}

/// The nearest side, so that a figure whose head happens to be turned does not walk askew.
fn nearest_side(front: Vec3) -> Vec3 {
    if front.x.abs() > front.z.abs() + 0.1 {
        Vec3::X * front.x.signum()
    } else if front.z > 0.01 {
        Vec3::Z
    } else {
        Vec3::NEG_Z
    }
}
