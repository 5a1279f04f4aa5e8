//! What a save holds of movers, each under the name of its guard's brain.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::mind::SavedGaze;
use super::record::record;
use super::roster::Roster;
use crate::ids::{Name, SpaceId};
use crate::movement::avoidance::Avoidance;
use crate::movement::{Answer, Course, Ground, MoveState, Mover, Outcome, Request};
use crate::simulation::{Simulation, move_to_end};
use crate::state::MoveReason;

/// This is the `extra` of a game that has movers.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Walks {
    ticks: u64,
    /// They are in the order in which they take their turns.
    walks: Vec<(Name, Walk)>,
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
    #[serde(default)]
    dodge: Option<Dodge>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Dodge {
    question: SavedRequest,
    answer: SavedAnswer,
    is_hindered: bool,
}

record!(SavedCourse of Course {
    corners: Vec<Vec3>,
    next: usize,
    goal: Vec3,
    iteration as revision: u32,
    age: f32,
    is_doubtful: bool,
    lift: Option<f32>,
});
record!(SavedRequest of Request {
    position: Option<Vec3>,
    wish: Vec3,
    velocity: Vec3,
    top_speed: f32,
});
record!(SavedAnswer of Answer { velocity: Vec3, is_unread as is_new: bool });

impl Walks {
    pub(crate) fn of(sim: &Simulation, roster: &Roster, ground: &mut impl Ground) -> Self {
        let names: BTreeMap<_, _> = roster.brains.iter().map(|(name, id)| (*id, name)).collect();
        let walks = sim.store.movers.values().filter_map(|mover| {
            Some(((*names.get(&mover.guard?)?).clone(), Walk::of(mover, ground)))
        });
        Self { ticks: sim.walking.ticks, walks: walks.collect() }
    }

    pub(crate) fn restore(self, sim: &mut Simulation, roster: &Roster, ground: &mut impl Ground) {
        let guards: BTreeMap<_, _> = roster.brains.iter().cloned().collect();
        let mut order = Vec::new();
        for (name, walk) in self.walks {
            if let Some(guard) = guards.get(&name).and_then(|id| sim.store.guards.get(*id))
                && let (Some(id), Some(space)) = (guard.mover, guard.brain.place.stage)
            {
                walk.restore(&mut sim.store.movers[id], space, ground);
                order.push(id);
            }
        }
        move_to_end(&mut sim.store.movers, &order);
        sim.walking.ticks = self.ticks;
    }
}

impl Walk {
    fn of(mover: &Mover, ground: &mut impl Ground) -> Self {
        let Outcome { velocity, settled_at, wall, unchecked_left } = mover.outcome;
        Self {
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
            dodge: mover.avoidance.map(|Avoidance { request, is_hindered }| Dodge {
                question: request.into(),
                answer: ground.avoidance_answer(mover.id).into(),
                is_hindered,
            }),
        }
    }

    /// The mesh as it is now is taken to be the one that was saved. What play could not have left is dropped.
    fn restore(self, mover: &mut Mover, space: SpaceId, ground: &mut impl Ground) {
        mover.course = Course::default();
        if self.course.next > 0 && self.course.corners.iter().all(|corner| corner.is_finite()) {
            mover.course = Course { revision: ground.mesh_revision(space), ..self.course.into() };
        }
        mover.state =
            self.resting.map_or(MoveState::Standing, |it| MoveState::AtRest(it.restore()));
        mover.stance = None;
        mover.reason = self.errand;
        mover.age = self.age;
        mover.waited = self.waited;
        mover.along_walls = self.along_walls;
        mover.outcome = Outcome {
            velocity: if self.velocity.is_finite() { self.velocity } else { Vec3::ZERO },
            settled_at: self.settled_at,
            wall: self.wall.filter(|normal| normal.is_normalized()),
            unchecked_left: self.free_ahead.min(mover.unchecked_distance()),
        };
        let dodge = self.dodge.filter(|dodge| dodge.is_sound() && mover.tuning.avoidance_enabled);
        // One that stays in the avoidance keeps its place in the order, on which the answers depend.
        if mover.avoidance.take().is_none() || dodge.is_none() {
            ground.leave_avoidance(mover.id);
        }
        if let Some(dodge) = dodge {
            let request = dodge.question.into();
            mover.avoidance = Some(Avoidance { request, is_hindered: dodge.is_hindered });
            ground.ask_avoidance(mover.id, space, mover.tuning.avoidance_radius, request);
            ground.restore_avoidance(mover.id, dodge.answer.into());
        }
    }
}

impl Dodge {
    fn is_sound(&self) -> bool {
        let SavedRequest { position, wish, velocity, top_speed } = self.question;
        let vectors = [position.unwrap_or(Vec3::NAN), wish, velocity, self.answer.velocity];
        vectors.iter().all(|it| it.length_squared().is_finite())
            && (0.0..f32::MAX).contains(&top_speed)
    }
}
