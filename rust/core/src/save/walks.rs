//! What a save holds of movers, each under the name of its guard's brain.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::doors::SavedDoor;
use super::mind::SavedGaze;
use super::record::record;
use super::roster::Roster;
use crate::event::Notice;
use crate::ids::{DoorId, MoverId, Name, SpaceId};
use crate::movement::aside::Aside;
use crate::movement::avoidance::Avoidance;
use crate::movement::crossing::Crossing;
use crate::movement::holdup::Holdup;
use crate::movement::stride::Stride;
use crate::movement::{Course, Footing, Ground, MoveState, Mover, Obstacle, Outcome};
use crate::navigation::Hop;
use crate::simulation::{Simulation, move_to_end};
use crate::state::MoveReason;

/// This is the `extra` of a game that has movers.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Walks {
    ticks: u64,
    /// They are in the order in which they take their turns.
    walks: Vec<(Name, Walk)>,
    #[serde(default)]
    doors: Vec<(Name, SavedDoor)>,
    /// These are under the names of sensors.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    facings: Vec<(Name, Vec3)>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Walk {
    course: SavedCourse,
    errand: Option<MoveReason>,
    resting: Option<SavedGaze>,
    age: f32,
    waited: f32,
    #[serde(rename = "groped")]
    along_walls: f32,
    velocity: Vec3,
    wall: Option<Vec3>,
    settled_at: Option<Vec3>,
    #[serde(default)]
    free_ahead: f32,
    /// Version 0.1.0 kept Godot's avoidance as `dodge`, which is no longer read.
    #[serde(default)]
    avoidance: Option<SavedAvoidance>,
    #[serde(default)]
    is_ordered: bool,
    #[serde(default)]
    footing: Option<SavedFooting>,
    #[serde(default)]
    holdup: Option<SavedHoldup>,
    /// Whether what it has walked into is moving.
    #[serde(default)]
    obstacle_moves: Option<bool>,
    #[serde(default)]
    crossing: Option<SavedCrossing>,
    #[serde(default)]
    aside: Option<SavedAside>,
    #[serde(default)]
    stride: Option<SavedStride>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct SavedAside {
    passer: Option<Name>,
    home: Vec3,
    facing: Vec3,
    seconds: f32,
}

record!(SavedCourse of Course {
    corners: Vec<Vec3>,
    next: usize,
    goal: Vec3,
    iteration as revision: u32,
    age: f32,
    is_doubtful: bool,
    lift: Option<f32>,
    #[serde(default)]
    hops: Vec<(usize, Hop)>,
    #[serde(default)]
    is_flight: bool,
});
record!(SavedStride of Stride {
    ticks_left: u8,
    velocity: Vec3,
    turn: Option<Quat>,
    way: Vec3,
    goal: Option<Vec3>,
    queue: Option<bool>,
    edged_for: f32,
    escaped_for: f32,
    has_landed: bool,
    floor: Option<f32>,
    unfelt: f32,
});
record!(SavedFooting of Footing { is_stepping: bool, level_ahead: f32, velocity: Vec3, age: f32 });
record!(SavedHoldup of Holdup { velocity: Vec3, slowed: f32, halted: f32, waited: f32, moves_for: f32, is_reported: bool });
record!(SavedCrossing of Crossing {
    entry: Vec3,
    exit: Vec3,
    points: [Vec3; 3],
    next: usize,
    wall: Option<Vec3>,
    fall: Option<f32>,
    is_handed_over: bool,
    is_over: bool,
});
record!(SavedAvoidance of Avoidance { bearing: f32, is_hindered: bool });

impl Walks {
    pub(crate) fn of(
        sim: &Simulation,
        roster: &Roster,
        doors: &[(Name, DoorId)],
        ground: &mut impl Ground,
    ) -> Self {
        let store = &sim.store;
        let names: BTreeMap<_, _> = roster.brains.iter().map(|(name, id)| (*id, name)).collect();
        let name_of = |id: MoverId| Some((*names.get(&store.movers.get(id)?.guard?)?).clone());
        let walks = store
            .movers
            .iter()
            .filter_map(|(id, mover)| Some((name_of(id)?, Walk::of(mover, name_of))));
        let doors = doors.iter().filter_map(|(name, id)| {
            Some((name.clone(), SavedDoor::of(store.doors.get(*id)?, name_of)))
        });
        let (walks, sensors) = (walks.collect(), roster.sensors.iter());
        let facings =
            sensors.filter_map(|(name, id)| Some((name.clone(), ground.kept_facing(*id)?)));
        Self { ticks: sim.walking.ticks, walks, doors: doors.collect(), facings: facings.collect() }
    }

    pub(crate) fn restore(
        self,
        sim: &mut Simulation,
        roster: &Roster,
        doors: &[(Name, DoorId)],
        ground: &mut impl Ground,
    ) {
        let Simulation { store, shared, walking, .. } = sim;
        let movers = roster.brains.iter().filter_map(|(name, id)| {
            let guard = store.guards.get(*id)?;
            Some((name, (guard.mover?, guard.brain.place.stage?)))
        });
        let movers: BTreeMap<_, _> = movers.collect();
        let mover_of = |name: &Name| Some(movers.get(name)?.0);
        let mut order = Vec::new();
        for (name, walk) in self.walks {
            let Some(&(id, space)) = movers.get(&name) else { continue };
            let mover = &mut store.movers[id];
            shared.notices.extend(mover.crossing.as_ref().map(|_| Notice::LinkFinished(id)));
            walk.restore(mover, space, mover_of, ground);
            // The game has to start its animation again, or take the body again.
            let ends = mover.crossing.as_ref().map(|it| (it.entry, it.exit));
            shared.notices.extend(ends.map(|(entry, exit)| Notice::LinkReached {
                mover: id,
                space,
                entry,
                exit,
            }));
            order.push(id);
        }
        move_to_end(&mut store.movers, &order);
        walking.ticks = self.ticks;
        let facings: BTreeMap<_, _> = self.facings.into_iter().collect();
        for (name, id) in &roster.sensors {
            if let Some(way) = facings.get(name).and_then(|it| it.try_normalize()) {
                ground.restore_facing(*id, way);
            }
        }
        let doors: BTreeMap<_, _> = doors.iter().cloned().collect();
        for (name, door) in self.doors {
            door.restore(store, doors.get(&name).copied().unwrap_or_default(), mover_of);
        }
    }
}

impl Walk {
    fn of(mover: &Mover, name_of: impl Fn(MoverId) -> Option<Name>) -> Self {
        let Outcome { velocity, settled_at, wall, obstacle, footing, unchecked_left } =
            mover.outcome;
        Self {
            is_ordered: mover.is_ordered,
            stride: Some(mover.stride.into()),
            footing: Some(footing.into()),
            holdup: Some(mover.holdup.into()),
            obstacle_moves: obstacle.map(|it| it.is_moving),
            crossing: mover.crossing.as_deref().map(|it| (*it).into()),
            aside: mover.aside.as_deref().map(|&Aside { passer, home, facing, seconds }| {
                SavedAside { passer: passer.and_then(name_of), home, facing, seconds }
            }),
            course: mover.course.clone().into(),
            errand: mover.reason,
            resting: if let MoveState::AtRest(gaze) = mover.state {
                Some(SavedGaze::of(gaze))
            } else {
                None
            },
            age: mover.age,
            waited: mover.waited,
            along_walls: mover.along_walls,
            velocity,
            wall,
            settled_at,
            free_ahead: unchecked_left,
            avoidance: Some(mover.avoidance.into()),
        }
    }

    /// The mesh as it is now is taken to be the one that was saved. What play could not have left is dropped.
    fn restore(
        self,
        mover: &mut Mover,
        space: SpaceId,
        mover_of: impl Fn(&Name) -> Option<MoverId>,
        ground: &mut impl Ground,
    ) {
        mover.course = Course::default();
        if self.course.next > 0 && self.course.corners.iter().all(|corner| corner.is_finite()) {
            mover.course = Course { revision: ground.mesh_revision(space), ..self.course.into() };
        }
        mover.state =
            self.resting.map_or(MoveState::Standing, |it| MoveState::AtRest(it.restore()));
        mover.stance = None;
        (mover.reason, mover.is_ordered) = (self.errand, self.is_ordered);
        (mover.delay, mover.trouble) = (None, None);
        mover.holdup = self.holdup.map(Into::into).unwrap_or_default();
        let is_sound = |it: &SavedCrossing| {
            it.points.iter().all(|point| point.is_finite()) && it.fall.is_none_or(|it| it >= 0.0)
        };
        mover.crossing = self.crossing.filter(is_sound).map(|it| Box::new(it.into()));
        mover.aside =
            self.aside.filter(|it| it.home.is_finite() && it.facing.is_normalized()).map(|it| {
                let SavedAside { passer, home, facing, seconds } = it;
                Box::new(Aside {
                    passer: passer.as_ref().and_then(mover_of),
                    home,
                    facing,
                    seconds,
                })
            });
        let stride = self.stride.filter(|it| {
            (mover.is_in_crowd() || it.ticks_left == 0)
                && [it.velocity, it.way].iter().all(|it| it.length_squared().is_finite())
                && it.turn.is_none_or(Quat::is_normalized)
        });
        mover.stride = stride.map(Into::into).unwrap_or_default();
        mover.age = self.age;
        mover.waited = self.waited;
        mover.along_walls = self.along_walls;
        mover.outcome = Outcome {
            velocity: if self.velocity.is_finite() { self.velocity } else { Vec3::ZERO },
            settled_at: self.settled_at,
            wall: self.wall.filter(|normal| normal.is_normalized()),
            obstacle: self.obstacle_moves.map(|is_moving| Obstacle { body: None, is_moving }),
            footing: self
                .footing
                .filter(|it| it.level_ahead <= 1.0)
                .map(Into::into)
                .unwrap_or_default(),
            unchecked_left: self.free_ahead.min(mover.unchecked_distance()),
        };
        mover.avoidance =
            self.avoidance.filter(|it| it.bearing.is_finite()).map(Into::into).unwrap_or_default();
    }
}
