//! A short way round something that the mesh does not know of, such as an open door or a dropped crate.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::ground::Ground;
use super::mover::Mover;
use crate::space::level;

/// It tries points in this many directions at each of these distances.
const DIRECTIONS: u32 = 12;
const DISTANCES: [f32; 4] = [0.6, 1.0, 1.5, 2.4];
/// It joins its path again at a corner within this far, or else this far along.
const REJOIN: f32 = 3.0;
/// The mesh is felt for at points this far apart, each of which must be this near to it.
const FEELERS: f32 = 0.25;
const ON_MESH: f32 = 0.1;
/// Solids are felt for this far up, so that a kerb is none.
const OVER_KERBS: Vec3 = Vec3::new(0.0, 0.2, 0.0);

/// Whether a mover could walk straight between two places. `lift` is the height of the mesh, if there is one.
pub(crate) fn is_walkable(
    mover: &Mover,
    lift: Option<f32>,
    [from, to]: [Vec3; 2],
    ground: &mut impl Ground,
) -> bool {
    let (space, pieces) =
        (mover.place.stage.unwrap_or_default(), (from.distance(to) / FEELERS).ceil());
    let has_floor = match lift {
        Some(lift) => (1..=pieces as u32).rev().all(|piece| {
            let point = from.lerp(to, piece as f32 / pieces) + Vec3::Y * lift;
            let nearest = ground.nearest_on_mesh(space, point, mover.tuning.navigation_layers);
            nearest.is_some_and(|it| level(it - point).length() <= ON_MESH)
        }),
        None => ground.floor_below(mover.id, to + Vec3::Y, 1.5).is_some(),
    };
    has_floor && ground.free_share(mover.id, from + OVER_KERBS, to + OVER_KERBS) >= 1.0
}

/// Bends its course through the point that makes the shortest way round, if there is one.
pub(crate) fn way_past(mover: &mut Mover, ground: &mut impl Ground) -> Option<()> {
    let (feet, leg) = (mover.feet()?, mover.course.leg().filter(|_| !mover.flies())?);
    let rejoin = leg.beside(feet).move_towards(leg.to, REJOIN);
    let ahead = level(rejoin - feet).try_normalize()?;
    let ways = (1..DIRECTIONS)
        .map(|at| Quat::from_rotation_y(TAU * at as f32 / DIRECTIONS as f32) * ahead);
    let mut points: Vec<_> =
        ways.flat_map(|way| DISTANCES.map(|metres| feet + way * metres)).collect();
    let length = |point: &Vec3| feet.distance(*point) + point.distance(rejoin);
    points.sort_by(|a, b| length(a).total_cmp(&length(b)));
    // Between two meshes, as in a doorway, only solids say where it can go.
    let lift = mover.course.lift.filter(|_| leg.hop.is_none());
    let via = points.into_iter().find(|via| {
        [[feet, *via], [*via, rejoin]].into_iter().all(|leg| is_walkable(mover, lift, leg, ground))
    })?;
    mover.course.bend([feet, via, rejoin]);
    (mover.holdup.slowed, mover.holdup.halted) = (0.0, 0.0);
    Some(())
}
