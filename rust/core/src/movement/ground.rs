//! What movers ask of a game, and what they hand back to it.

use glam::{Affine3A, Quat, Vec3};

use super::neighbours::{Neighbour, Neighbours};
use crate::ids::{Body, DoorId, MoverId, Name, SensorId, SpaceId};
use crate::navigation::{Link, MeshIndex, Path};
use crate::space::Pose;

/// Answers the movers' questions. The defaults describe a game with nothing but a mesh.
pub trait Ground {
    /// How a mover's body stands, or `None` while it must not be moved. `eyes` is its first sensor.
    fn stance(&mut self, mover: MoverId, eyes: Option<SensorId>) -> Option<Stance>;

    fn mesh(&mut self, space: SpaceId) -> Mesh;

    /// A number that changes whenever the mesh does.
    fn mesh_revision(&mut self, _space: SpaceId) -> u32 {
        0
    }

    /// The walk on these navigation `layers`, which ends as near to `to` as it can.
    fn walking_path(&mut self, space: SpaceId, from: Vec3, to: Vec3, layers: u32) -> Path;

    /// The parts of the mesh that stand still.
    fn mesh_index(&mut self, _space: SpaceId) -> Option<&MeshIndex> {
        None
    }

    /// Whether that index and the links are all that there is to the mesh, with no seam, deck or cost of the engine's own.
    fn is_mesh_plain(&mut self, _space: SpaceId) -> bool {
        false
    }

    fn links(&mut self, _space: SpaceId, _layers: u32) -> Vec<Link> {
        Vec::new()
    }

    /// The share of the way from `from` to `to` that a mover's body is clear of solids. Both are places for its feet.
    fn free_share(&mut self, _mover: MoverId, _from: Vec3, _to: Vec3) -> f32 {
        1.0
    }

    /// The height of the first thing within `depth` below `point` that a mover could stand on.
    fn floor_below(&mut self, _mover: MoverId, _point: Vec3, _depth: f32) -> Option<f32> {
        None
    }

    /// How far a mover's collider reaches from its middle, across the floor.
    fn radius(&mut self, _mover: MoverId) -> f32 {
        0.0
    }

    /// The middle of a door's sill, and the way through it.
    fn door(&mut self, _door: DoorId) -> Option<Pose> {
        None
    }

    fn name_of(&mut self, _body: Body) -> Option<Name> {
        None
    }

    /// Whether any deck or platform has moved since the last tick.
    fn has_moved(&self) -> bool {
        false
    }

    /// How the deck or platform at `point` has moved since the last tick, if it has.
    fn motion_at(&self, _space: SpaceId, _point: Vec3) -> Option<Affine3A> {
        None
    }

    /// The nearest point of the mesh, if there is one within a step of `point`.
    fn nearest_on_mesh(&mut self, _space: SpaceId, _point: Vec3, _layers: u32) -> Option<Vec3> {
        None
    }

    /// The mover no longer drives its body, which must not keep the velocity that it was given.
    fn release_body(&mut self, _mover: MoverId) {}

    /// Adds the game's own agents and obstacles.
    fn add_outsiders(&mut self, _space: SpaceId, _neighbours: &mut Neighbours) {}

    /// Lets the game's own agents steer round a guard, until it is hidden.
    fn show_to_outsiders(&mut self, _space: SpaceId, _mover: MoverId, _guard: &Neighbour) {}

    fn hide_from_outsiders(&mut self, _mover: MoverId) {}

    /// The way that a sensor faces, if no node holds it for the game to save.
    fn kept_facing(&mut self, _sensor: SensorId) -> Option<Vec3> {
        None
    }

    fn restore_facing(&mut self, _sensor: SensorId, _way: Vec3) {}
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mesh {
    Absent,
    /// There is none yet, but the level says that there will be.
    Awaited,
    /// The level has moved, and the mesh has yet to follow it.
    Stale,
    Ready,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stance {
    pub origin: Vec3,
    pub feet: Vec3,
    /// `None` if what it should turn is missing.
    pub front: Option<Front>,
}

/// The part of a guard that turns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Front {
    pub forward: Vec3,
    pub up: Vec3,
    /// Where it is, if it is a head that turns apart from the body.
    pub pivot: Option<Vec3>,
    pub can_pitch: bool,
}

/// What a mover wants done in this tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    pub mover: MoverId,
    /// The desired velocity. Its upward part is for bodies that gravity does not hold to the floor.
    pub velocity: Vec3,
    pub drive: Drive,
    /// How to turn the front, in the level's own axes.
    pub turn: Option<Quat>,
    /// How far a body on open, level floor may walk between tests for collision.
    pub unchecked_distance: f32,
    /// What is left of that after this motion, if this one needs no test.
    pub unchecked_left: Option<f32>,
    /// Where it was last found to need no physics.
    pub settled_at: Option<Vec3>,
    pub footing: Footing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Drive {
    /// It may start to climb a step that is within `look_ahead`.
    Walk { step_height: f32, look_ahead: f32 },
    /// Solids stop it, and gravity does not pull it.
    Fly,
    /// Nothing stops it, as on a link.
    Place,
}

/// What a walking body knows of the floor from one tick to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Footing {
    /// It is on its way up or down a step, or on the edge of one.
    pub is_stepping: bool,
    /// For how many more metres the floor is known to be firm and level, and at what velocity it set out over them.
    pub level_ahead: f32,
    pub velocity: Vec3,
    /// The seconds since then.
    pub age: f32,
}

/// Something that a body has walked into.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Obstacle {
    pub body: Option<Body>,
    pub is_moving: bool,
}

/// What came of a motion.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outcome {
    pub velocity: Vec3,
    /// Its origin, if it stands on a floor that does not move and so needs no physics.
    pub settled_at: Option<Vec3>,
    /// The normal of the wall that it walked into.
    pub wall: Option<Vec3>,
    pub obstacle: Option<Obstacle>,
    pub footing: Footing,
    /// How much further it may walk before it tests for collision again.
    pub unchecked_left: f32,
}
