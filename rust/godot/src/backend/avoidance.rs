//! A guard's agent in Godot's avoidance, which answers one tick after it is asked.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::Vec3;
use godot::prelude::*;
use wary_core::movement::{Answer, Request};

use super::navigation::Map;
use crate::util::{Either, either, from_variant, from_vector, plane, to_native};

const NEIGHBOURS: i32 = 6;
/// Neighbours are heeded within this many metres, plus both their widths.
const LOOK_OUT: f32 = 3.0;
const SECONDS_AHEAD: f32 = 1.0;
const HEIGHT: f32 = 1.8;

pub(super) struct Agent {
    rid: Rid,
    pub map: Map,
    top_speed: f32,
    answer: Arc<Mutex<Answer>>,
}

impl Agent {
    pub fn new(map: Map, radius: f32) -> Self {
        let answer = Arc::new(Mutex::new(Answer::default()));
        let inbox = answer.clone();
        let callback = Callable::from_sync_fn("wary_avoid", move |arguments| {
            let velocity = arguments.first().and_then(|it| read_velocity(it, map.is_2d));
            if let (Ok(mut answer), Some(velocity)) =
                (inbox.lock(), velocity.filter(|it| it.is_finite()))
            {
                *answer = Answer { velocity, is_new: true };
            }
        });
        let unit = units_per_metre(map);
        let rid = either!(map.server(), mut server => {
            let rid = server.agent_create();
            server.agent_set_map(rid, map.rid);
            server.agent_set_radius(rid, radius * unit);
            server.agent_set_neighbor_distance(rid, (LOOK_OUT + 4.0 * radius) * unit);
            server.agent_set_time_horizon_agents(rid, SECONDS_AHEAD);
            server.agent_set_time_horizon_obstacles(rid, SECONDS_AHEAD / 2.0);
            server.agent_set_max_speed(rid, 0.0);
            server.agent_set_max_neighbors(rid, 0);
            server.agent_set_avoidance_callback(rid, &callback);
            server.agent_set_avoidance_enabled(rid, true);
            rid
        });
        if let Either::In3D(mut server) = map.server() {
            server.agent_set_height(rid, HEIGHT);
        }
        Self { rid, map, answer, top_speed: 0.0 }
    }

    pub fn answer(&self) -> MutexGuard<'_, Answer> {
        self.answer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Godot takes the agent to be moving at its last answer, when it next works out the others'.
    pub fn restore(&mut self, answer: Answer) {
        either!(self.map.server(), mut it => it.agent_set_velocity_forced(self.rid, to_native(answer.velocity)));
        *self.answer() = answer;
    }

    pub fn ask(&mut self, request: Request) {
        let Request { position, velocity, top_speed, .. } = request;
        either!(self.map.server(), mut server => {
            server.agent_set_position(self.rid, to_native(position.unwrap_or_default()));
            server.agent_set_velocity(self.rid, to_native(velocity));
            if std::mem::replace(&mut self.top_speed, top_speed) != top_speed {
                // One that stands still gives way to nobody, and so need not look for neighbours.
                server.agent_set_max_speed(self.rid, top_speed * units_per_metre(self.map));
                server.agent_set_max_neighbors(self.rid, if top_speed > 0.0 { NEIGHBOURS } else { 0 });
            }
        });
        self.answer().is_new = false;
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        either!(self.map.server(), mut it => it.free_rid(self.rid));
    }
}

fn units_per_metre(map: Map) -> f32 {
    if map.is_2d { plane().pixels_per_meter } else { 1.0 }
}

/// Godot 4.4 answers a 2D agent with a `Vector3` on the floor.
fn read_velocity(answer: &Variant, is_2d: bool) -> Option<Vec3> {
    let velocity = from_variant(answer)?;
    let is_in_pixels = is_2d && answer.get_type() == VariantType::VECTOR3;
    Some(if is_in_pixels { from_vector(Vector2::new(velocity.x, velocity.z)) } else { velocity })
}
