//! When a mover needs a path, and finding one.

use glam::Vec3;

use super::flight::Flight;
use super::ground::{Ground, Mesh};
use super::mover::Mover;
use crate::brain::Brain;
use crate::door::Doorway;
use crate::ids::SpaceId;
use crate::navigation::Path;
use crate::state::MoveReason;

/// How long a new guard waits for a mesh before it takes the level to have none.
const GRACE: f32 = 1.0;
/// In the queue for paths, each step of awareness counts as this many seconds of waiting, as does having no path.
const HEAD_START: f32 = 0.5;

/// Who works out a path.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    Engine,
    /// This is much cheaper, but has no answer for every mesh or every goal.
    FlowField,
}

fn walk_of(mover: &Mover, brain: &Brain) -> Option<(SpaceId, Vec3, Vec3, MoveReason)> {
    let (space, stance) = mover.stance?;
    Some((space, stance.feet, mover.goal(brain)?, mover.reason.unwrap_or(MoveReason::Post)))
}

/// How badly it needs a path query, if it does. A straight line needs none, and is taken at once.
pub(crate) fn need_for_path(
    mover: &mut Mover,
    brain: &Brain,
    dt: f32,
    ground: &mut impl Ground,
) -> Option<f32> {
    let (space, feet, goal, reason) = walk_of(mover, brain)?;
    let revision = ground.mesh_revision(space);
    let uses_mesh = mover.tuning.navigation_layers != 0;
    match if uses_mesh { ground.mesh(space) } else { Mesh::Absent } {
        Mesh::Stale => {}
        mesh if mesh == Mesh::Ready || mover.flies() => {
            return mover.course.is_outdated(feet, goal, revision).then(|| {
                mover.waited += dt;
                let steps = brain.state().danger() + u8::from(mover.course.leg().is_none());
                mover.waited + HEAD_START * f32::from(steps)
            });
        }
        mesh if mesh == Mesh::Awaited || uses_mesh && mover.age < GRACE => mover.course.clear(),
        _ if !mover.course.leads_to(goal) || mover.course.lift.is_some() => {
            mover.course.go_straight(feet, goal, reason, revision)
        }
        _ => {}
    }
    None
}

/// Gives it a path, unless `source` cannot. It goes round the `locked` doorways if it can.
pub(crate) fn find_path(
    mover: &mut Mover,
    brain: &Brain,
    [locked, unlocked]: [&[Doorway]; 2],
    source: Source,
    ground: &mut impl Ground,
) -> Option<()> {
    let (space, feet, goal, reason) = walk_of(mover, brain)?;
    let (layers, revision) = (mover.tuning.navigation_layers, ground.mesh_revision(space));
    if mover.flies() {
        (source == Source::Engine).then_some(())?;
        let hover = mover.tuning.hover_height;
        let floor =
            feet.with_y(ground.floor_below(mover.id, feet, hover).unwrap_or(feet.y - hover));
        let mut flight = Flight { mover: mover.id, hover, doors: unlocked, ground };
        let corners = flight
            .plan(feet, goal, |ground| walking_path(space, [floor, goal], layers, locked, ground));
        (mover.course.revision, mover.waited) = (revision, 0.0);
        mover.course.follow(feet, goal, &corners, true);
        return Some(());
    }
    let mut path = match source {
        Source::Engine => walking_path(space, [feet, goal], layers, locked, ground),
        Source::FlowField => flow_path(space, [feet, goal], layers, locked, ground)?,
    };
    mover.waited = 0.0;
    let is_bare = ground.mesh_index(space).is_some_and(|it| it.is_bare);
    let radius = if is_bare { ground.radius(mover.id) } else { 0.0 };
    if let Some(mesh) = ground.mesh_index(space) {
        path = mesh.with_room(path, radius, layers);
        let door = |from, to| unlocked.iter().find(|it| it.crossing(from, to).is_some());
        let run_up =
            |from, to| door(from, to).map_or(0.0, |it| it.run_up(mover.tuning.avoidance_radius));
        path.square_to_doors(run_up, |from, to| mesh.trace(from, to, layers).is_some());
    }
    // The mesh that is there may be the last level's, or a neighbour of one that is still to come.
    if !mover.course.set_path(feet, goal, &path, revision) && mover.age >= GRACE {
        mover.course.go_straight(feet, goal, reason, revision);
    }
    Some(())
}

fn flow_path(
    space: SpaceId,
    ends: [Vec3; 2],
    layers: u32,
    locked: &[Doorway],
    ground: &mut impl Ground,
) -> Option<Path> {
    let links = ground.is_mesh_plain(space).then(|| ground.links(space, layers))?;
    let path = ground.mesh_index(space)?.flow_path(ends, layers, &links)?;
    let is_barred = |leg: &[Vec3]| locked.iter().any(|it| it.crossing(leg[0], leg[1]).is_some());
    (!path.corners.windows(2).any(is_barred)).then_some(path)
}

fn walking_path(
    space: SpaceId,
    [from, to]: [Vec3; 2],
    layers: u32,
    locked: &[Doorway],
    ground: &mut impl Ground,
) -> Path {
    let is_barred = |from, to| locked.iter().any(|doorway| doorway.crossing(from, to).is_some());
    let mut path = ground.walking_path(space, from, to, layers);
    if let [start, .., end] = path.corners[..]
        && path.corners.windows(2).any(|leg| is_barred(leg[0], leg[1]))
    {
        let links = ground.links(space, layers);
        let way_round = ground
            .mesh_index(space)
            .and_then(|it| it.way_round([start, end], layers, &links, is_barred));
        path = way_round.unwrap_or(path);
    }
    let Some(mesh) = ground.mesh_index(space) else { return path };
    path.straightened(
        |from, to| if is_barred(from, to) { None } else { mesh.trace(from, to, layers) },
    )
}
