//! A guard's agent in Godot's avoidance, which answers one tick after it is asked.

use std::sync::{Arc, Mutex, MutexGuard};

use glam::{Quat, Vec3};
use godot::classes::NavigationServer3D;
use godot::prelude::*;
use serde::{Deserialize, Serialize};

use crate::convert::{from_vector, to_vector};

const NEIGHBOURS: i32 = 6;
/// Neighbours are heeded within this many metres, plus both their widths.
const LOOK_OUT: f32 = 3.0;
const SECONDS_AHEAD: f32 = 1.0;
const HEIGHT: f32 = 1.8;
/// An answer that differs from the wish by less than this share of the speed is the wish.
const UNHINDERED: f32 = 0.02;
/// Everyone bears right by up to this many radians when hindered, or two who met head on would both stop.
const KEEP_RIGHT: f32 = 1.0;

pub(super) struct Agent {
    rid: Rid,
    map: Rid,
    answer: Arc<Mutex<Answer>>,
    question: Question,
    is_hindered: bool,
}

/// What it last asked.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Question {
    position: Option<Vec3>,
    wish: Vec3,
    /// The wish, borne to one side.
    velocity: Vec3,
    top_speed: f32,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Answer {
    /// Godot takes it to be moving at this, when it next works out the others' answers.
    velocity: Vec3,
    is_unread: bool,
}

/// All that a saved game needs to go on with a dodge.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Dodge {
    question: Question,
    answer: Answer,
    is_hindered: bool,
}

impl Agent {
    pub fn new(map: Rid, radius: f32) -> Self {
        let answer = Arc::new(Mutex::new(Answer::default()));
        let inbox = answer.clone();
        let callback = Callable::from_sync_fn("wary_avoid", move |arguments| {
            let velocity = arguments.first().and_then(|it| it.try_to().ok()).map(from_vector);
            if let (Ok(mut answer), Some(velocity)) =
                (inbox.lock(), velocity.filter(|it| it.is_finite()))
            {
                *answer = Answer { velocity, is_unread: true };
            }
        });
        let mut server = NavigationServer3D::singleton();
        let rid = server.agent_create();
        server.agent_set_map(rid, map);
        server.agent_set_radius(rid, radius);
        server.agent_set_height(rid, HEIGHT);
        server.agent_set_neighbor_distance(rid, LOOK_OUT + 4.0 * radius);
        server.agent_set_time_horizon_agents(rid, SECONDS_AHEAD);
        server.agent_set_time_horizon_obstacles(rid, SECONDS_AHEAD / 2.0);
        server.agent_set_max_speed(rid, 0.0);
        server.agent_set_max_neighbors(rid, 0);
        server.agent_set_avoidance_callback(rid, &callback);
        server.agent_set_avoidance_enabled(rid, true);
        Self { rid, map, answer, question: Question::default(), is_hindered: false }
    }

    pub fn dodge(&self) -> Dodge {
        let answer = self.answer.lock().map(|answer| *answer).unwrap_or_default();
        Dodge { question: self.question, answer, is_hindered: self.is_hindered }
    }

    /// `None` if the dodge has numbers that play could not have left.
    pub fn resumed(map: Rid, radius: f32, dodge: Dodge) -> Option<Self> {
        let Dodge { question, answer, is_hindered } = dodge;
        let vectors = [question.position?, question.wish, question.velocity, answer.velocity];
        let is_sound = vectors.iter().all(|it| it.length_squared().is_finite())
            && (0.0..f32::MAX).contains(&question.top_speed);
        let mut agent = is_sound.then(|| Self::new(map, radius))?;
        agent.ask(question);
        NavigationServer3D::singleton()
            .agent_set_velocity_forced(agent.rid, to_vector(answer.velocity));
        *agent.answer.lock().ok()? = answer;
        agent.is_hindered = is_hindered;
        Some(agent)
    }

    pub fn is_on(&self, map: Rid) -> bool {
        self.map == map
    }

    pub fn is_hindered(&self) -> bool {
        self.is_hindered
    }

    /// The velocity to take instead of `wish`, if anyone is in the way.
    pub fn steer(&mut self, feet: Vec3, wish: Vec3) -> Option<Vec3> {
        let (speed, last) = (wish.length(), self.question);
        if last.position == Some(feet) && speed == 0.0 && last.wish == Vec3::ZERO {
            return None;
        }
        let unread =
            |mut it: MutexGuard<Answer>| std::mem::take(&mut it.is_unread).then_some(it.velocity);
        let answer = self.answer.lock().ok().and_then(unread);
        let safe =
            answer.filter(|safe| speed > 0.0 && safe.distance(last.wish) > UNHINDERED * speed);
        let hindrance = safe.map_or(0.0, |safe| (1.0 - safe.dot(wish) / (speed * speed)).max(0.0));
        let was_unanswered = last.wish == Vec3::ZERO && speed > 0.0;
        self.is_hindered = safe.is_some() && !was_unanswered;
        let is_straight_on = safe.is_some_and(|safe| safe.cross(wish).y > -0.05 * speed * speed);
        let bearing = if is_straight_on { -KEEP_RIGHT * hindrance.min(1.0) } else { 0.0 };
        let velocity = Quat::from_rotation_y(bearing) * wish;
        let top_speed = if (last.top_speed - speed).abs() > 1e-4 { speed } else { last.top_speed };
        self.ask(Question { position: Some(feet), wish, velocity, top_speed });
        if was_unanswered { Some(Vec3::ZERO) } else { safe.map(|it| it.clamp_length_max(speed)) }
    }

    fn ask(&mut self, question: Question) {
        let Question { position, velocity, top_speed, .. } = question;
        let server: &mut NavigationServer3D = &mut NavigationServer3D::singleton();
        server.agent_set_position(self.rid, to_vector(position.unwrap_or_default()));
        server.agent_set_velocity(self.rid, to_vector(velocity));
        if std::mem::replace(&mut self.question, question).top_speed != top_speed {
            // One that stands still gives way to nobody, and so need not look for neighbours.
            server.agent_set_max_speed(self.rid, top_speed);
            server.agent_set_max_neighbors(self.rid, if top_speed > 0.0 { NEIGHBOURS } else { 0 });
        }
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        NavigationServer3D::singleton().free_rid(self.rid);
    }
}
