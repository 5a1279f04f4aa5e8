//! A guard's agent in Godot's avoidance, which answers one tick after it is asked.

use std::sync::{Arc, Mutex};

use glam::{Quat, Vec3};
use godot::classes::NavigationServer3D;
use godot::prelude::*;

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
    answer: Arc<Mutex<Option<Vec3>>>,
    position: Option<Vec3>,
    /// The velocity that it wished for when it last asked.
    wish: Vec3,
    speed: f32,
    is_hindered: bool,
}

impl Agent {
    pub fn new(map: Rid, radius: f32) -> Self {
        let answer = Arc::new(Mutex::new(None));
        let inbox = answer.clone();
        let callback = Callable::from_sync_fn("wary_avoid", move |arguments| {
            if let Ok(mut answer) = inbox.lock() {
                *answer = arguments.first().and_then(|it| it.try_to().ok()).map(from_vector);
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
        Self { rid, map, answer, position: None, wish: Vec3::ZERO, speed: 0.0, is_hindered: false }
    }

    pub fn is_on(&self, map: Rid) -> bool {
        self.map == map
    }

    pub fn is_hindered(&self) -> bool {
        self.is_hindered
    }

    /// The velocity to take instead of `wish`, if anyone is in the way.
    pub fn steer(&mut self, feet: Vec3, wish: Vec3) -> Option<Vec3> {
        let speed = wish.length();
        if self.position.replace(feet) == Some(feet) && speed == 0.0 && self.speed == 0.0 {
            return None;
        }
        let answer = self.answer.lock().ok().and_then(|mut answer| answer.take());
        let safe = answer.filter(|safe| {
            speed > 0.0 && safe.is_finite() && safe.distance(self.wish) > UNHINDERED * speed
        });
        let hindrance = safe.map_or(0.0, |safe| (1.0 - safe.dot(wish) / (speed * speed)).max(0.0));
        let was_unanswered = std::mem::replace(&mut self.wish, wish) == Vec3::ZERO && speed > 0.0;
        self.is_hindered = safe.is_some() && !was_unanswered;
        let is_straight_on = safe.is_some_and(|safe| safe.cross(wish).y > -0.05 * speed * speed);
        let bearing = if is_straight_on { -KEEP_RIGHT * hindrance.min(1.0) } else { 0.0 };
        let asked = Quat::from_rotation_y(bearing) * wish;

        let mut server = NavigationServer3D::singleton();
        server.agent_set_position(self.rid, to_vector(feet));
        server.agent_set_velocity(self.rid, to_vector(asked));
        if (std::mem::replace(&mut self.speed, speed) - speed).abs() > 1e-4 {
            // One that stands still gives way to nobody, and so need not look for neighbours.
            server.agent_set_max_speed(self.rid, speed);
            server.agent_set_max_neighbors(self.rid, if speed > 0.0 { NEIGHBOURS } else { 0 });
        }
        if was_unanswered { Some(Vec3::ZERO) } else { safe.map(|it| it.clamp_length_max(speed)) }
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        NavigationServer3D::singleton().free_rid(self.rid);
    }
}
