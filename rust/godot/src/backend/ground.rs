//! The movers' questions, and where each is answered.

use glam::Vec3;
use godot::classes::CharacterBody3D;
use godot::prelude::*;
use wary_core::movement::{Answer, Front, Ground, Mesh, Motion, Outcome, Request, Stance};
use wary_core::{MoverId, PartId, SensorId, SpaceId, Surroundings};

use super::avoidance::Agent;
use super::motion::{Body, Driven, Move};
use super::scene::Backend;
use crate::util::{alive, from_vector, to_vector};

impl Ground for Backend {
    fn stance(&mut self, mover: MoverId, eyes: Option<SensorId>) -> Option<Stance> {
        let part = PartId::Mover(mover);
        let anchor = self.anchors.get(part).filter(|it| it.has_same_authority(part))?;
        let body = anchor.body.as_ref().filter(|body| body.can_process())?;
        let transform = Some(body.get_global_transform()).filter(Transform3D::is_finite)?;
        self.driven.get_mut(mover)?.body.get_or_insert_with(|| Body::of(body));
        let origin = from_vector(transform.origin);
        let feet = origin - Vec3::Y * anchor.feet_below_origin;
        Some(Stance { origin, feet, front: self.front(mover, eyes, transform) })
    }

    fn mesh(&mut self, space: SpaceId) -> Mesh {
        match self.spaces.get_mut(&space).map(|space| &mut space.navigation) {
            Some(navigation) => navigation.mesh(),
            None => Mesh::Awaited,
        }
    }

    fn mesh_revision(&mut self, space: SpaceId) -> u32 {
        self.spaces.get(&space).map_or(0, |space| space.navigation.iteration())
    }

    fn walking_path(&mut self, space: SpaceId, from: Vec3, to: Vec3, layers: u32) -> Vec<Vec3> {
        self.spaces.get_mut(&space).map_or(Vec::new(), |it| it.navigation.path(from, to, layers))
    }

    fn nearest_on_mesh(&mut self, space: SpaceId, point: Vec3, layers: u32) -> Option<Vec3> {
        self.spaces.get_mut(&space)?.navigation.nearest(point, layers)
    }

    fn release_body(&mut self, mover: MoverId) {
        if let Some(driven) = self.driven.get_mut(mover) {
            driven.release();
        }
    }

    fn ask_avoidance(&mut self, mover: MoverId, space: SpaceId, radius: f32, request: Request) {
        if let (Some(driven), Some(space)) = (self.driven.get_mut(mover), self.spaces.get(&space)) {
            let map = space.navigation.map;
            driven.agent.take_if(|agent| agent.map != map);
            driven.agent.get_or_insert_with(|| Agent::new(map, radius)).ask(request);
        }
    }

    fn avoidance_answer(&mut self, mover: MoverId) -> Answer {
        let agent = self.driven.get(mover).and_then(|driven| driven.agent.as_ref());
        agent.map(|agent| *agent.answer()).unwrap_or_default()
    }

    fn restore_avoidance(&mut self, mover: MoverId, answer: Answer) {
        if let Some(Driven { agent: Some(agent), .. }) = self.driven.get_mut(mover) {
            agent.restore(answer);
        }
    }

    fn leave_avoidance(&mut self, mover: MoverId) {
        if let Some(driven) = self.driven.get_mut(mover) {
            driven.agent = None;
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
    }

    pub fn begin_move(&self, motion: Motion) -> Option<Move> {
        let driven = self.driven.get(motion.mover)?;
        let (body, head) = (driven.body.clone()?, driven.head());
        Some(Move { motion, body, head, driven: driven.velocity, outcome: None })
    }

    pub fn end_move(&mut self, made: Move) -> Option<(MoverId, Outcome)> {
        self.driven.get_mut(made.motion.mover)?.velocity = made.driven;
        Some((made.motion.mover, made.outcome?))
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
                let turned = head.unwrap_or(driven.body.as_ref()?.node.instance_id());
                let is_figure = alive::<CharacterBody3D>(turned).is_some();
                let forward = eyes.and_then(|id| self.eye(id)).map(|eye| eye.forward);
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
