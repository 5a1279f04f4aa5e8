//! Steering round others, with answers that come one tick after they are asked for.

use glam::{Quat, Vec3};

use super::ground::{Answer, Request};

/// An answer that differs from the wish by less than this share of the speed is the wish.
const UNHINDERED: f32 = 0.02;
/// Everyone bears right by up to this many radians when hindered, or two who met head on would both stop.
const KEEP_RIGHT: f32 = 1.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Avoidance {
    /// The latest request, which is the one to send.
    pub request: Request,
    pub is_hindered: bool,
}

impl Avoidance {
    /// Whether the last request no longer holds.
    pub fn has_news(&self, feet: Vec3, wish: Vec3) -> bool {
        self.request.position != Some(feet) || wish != Vec3::ZERO || self.request.wish != Vec3::ZERO
    }

    /// The velocity to take instead of `wish`, if anyone is in the way.
    pub fn steer(&mut self, feet: Vec3, wish: Vec3, answer: Answer) -> Option<Vec3> {
        let (speed, last) = (wish.length(), self.request);
        let differs = answer.velocity.distance(last.wish) > UNHINDERED * speed;
        let safe = (answer.is_new && speed > 0.0 && differs).then_some(answer.velocity);
        let is_setting_out = last.wish == Vec3::ZERO && speed > 0.0;
        self.is_hindered = safe.is_some() && !is_setting_out;

        let mut bearing = 0.0;
        if let Some(safe) = safe
            && safe.cross(wish).y > -0.05 * speed * speed
        {
            bearing = -KEEP_RIGHT * (1.0 - safe.dot(wish) / (speed * speed)).clamp(0.0, 1.0);
        }
        let velocity = Quat::from_rotation_y(bearing) * wish;
        let top_speed = if (last.top_speed - speed).abs() > 1e-4 { speed } else { last.top_speed };
        self.request = Request { position: Some(feet), wish, velocity, top_speed };
        // One that sets out has no answer for its wish yet, so it waits a tick.
        if is_setting_out { Some(Vec3::ZERO) } else { safe.map(|it| it.clamp_length_max(speed)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_for_its_first_answer_and_bears_right_when_met_head_on() {
        let (mut avoidance, wish) = (Avoidance::default(), Vec3::NEG_Z);
        assert_eq!(avoidance.steer(Vec3::ZERO, wish, Answer::default()), Some(Vec3::ZERO));
        let slower = Answer { velocity: wish * 0.5, is_new: true };
        assert_eq!(avoidance.steer(Vec3::ZERO, wish, slower), Some(slower.velocity));
        assert!(avoidance.is_hindered && avoidance.request.velocity.x > 0.4);
    }
}
