//! A guard's agent in Godot's avoidance, which answers one tick after it is asked.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use godot::classes::NavigationServer3D;
use godot::prelude::*;
use wary_core::movement::{Answer, Request};

use crate::util::{from_vector, to_vector};

const NEIGHBOURS: i32 = 6;
/// Neighbours are heeded within this many metres, plus both their widths.
const LOOK_OUT: f32 = 3.0;
const SECONDS_AHEAD: f32 = 1.0;
const HEIGHT: f32 = 1.8;

pub(super) struct Agent {
    rid: Rid,
    pub map: Rid,
    top_speed: f32,
    answer: Arc<Mutex<Answer>>,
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
                *answer = Answer { velocity, is_new: true };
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
        Self { rid, map, answer, top_speed: 0.0 }
    }

    pub fn answer(&self) -> MutexGuard<'_, Answer> {
        self.answer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Godot takes the agent to be moving at its last answer, when it next works out the others'.
    pub fn restore(&mut self, answer: Answer) {
        NavigationServer3D::singleton()
            .agent_set_velocity_forced(self.rid, to_vector(answer.velocity));
        *self.answer() = answer;
    }

    pub fn ask(&mut self, request: Request) {
        let Request { position, velocity, top_speed, .. } = request;
        let server: &mut NavigationServer3D = &mut NavigationServer3D::singleton();
        server.agent_set_position(self.rid, to_vector(position.unwrap_or_default()));
        server.agent_set_velocity(self.rid, to_vector(velocity));
        if std::mem::replace(&mut self.top_speed, top_speed) != top_speed {
            // One that stands still gives way to nobody, and so need not look for neighbours.
            server.agent_set_max_speed(self.rid, top_speed);
            server.agent_set_max_neighbors(self.rid, if top_speed > 0.0 { NEIGHBOURS } else { 0 });
        }
        self.answer().is_new = false;
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        NavigationServer3D::singleton().free_rid(self.rid);
    }
}
