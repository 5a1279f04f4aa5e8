//! When a target's feet come down.

use crate::time::run_down;

const STEP_INTERVAL: f32 = 0.5;
/// Vertical speeds, in metres a second, below which it keeps level and above which it is teleported.
const LEVEL_BELOW: f32 = 0.5;
const TELEPORT_ABOVE: f32 = 60.0;
/// With no floor to be felt, it is on a ledge once it has kept level this long after a fall, or after a
/// rise. The second is longer than the top of a jump.
const REST_AFTER_FALL: f32 = 0.1;
const REST_AFTER_RISE: f32 = 0.4;

pub(super) fn is_step_due(since_step: &mut f32, dt: f32) -> bool {
    let mut until_step = STEP_INTERVAL - *since_step;
    let due = run_down(&mut until_step, dt);
    *since_step =
        if due { (-until_step).clamp(0.0, STEP_INTERVAL) } else { STEP_INTERVAL - until_step };
    due
}

/// Whether it is jumping or falling.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Flight {
    pub is_airborne: bool,
    /// The fastest that it has fallen since it left the floor.
    pub fall_speed: f32,
    pub level_for: f32,
}

impl Flight {
    /// `rise` is its upward speed. If it has just landed, returns the speed of its fall.
    pub fn update(&mut self, rise: f32, dt: f32, has_floor: impl FnOnce() -> bool) -> Option<f32> {
        let rise = if (LEVEL_BELOW..TELEPORT_ABOVE).contains(&rise.abs()) { rise } else { 0.0 };
        if !self.is_airborne {
            self.is_airborne = rise != 0.0 && !has_floor();
            return None;
        }
        self.level_for = if rise == 0.0 { self.level_for + dt } else { 0.0 };
        self.fall_speed = self.fall_speed.max(-rise);
        let has_fallen = self.fall_speed > 0.0;
        let rests = self.level_for >= if has_fallen { REST_AFTER_FALL } else { REST_AFTER_RISE };
        let touches_down = rise <= 0.0 && has_floor();
        let ended = (touches_down || rests).then(|| std::mem::take(self))?;
        (has_fallen || touches_down).then_some(ended.fall_speed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jump_lands_once_even_where_no_floor_can_be_felt() {
        for feels_floor in [true, false] {
            let (mut flight, mut height, mut landings) = (Flight::default(), 0.0_f32, Vec::new());
            for tick in 0..120 {
                let new = (height + (5.0 - 9.8 * tick as f32 / 60.0) / 60.0).max(0.0);
                let rise = (new - std::mem::replace(&mut height, new)) * 60.0;
                if flight.update(rise, 1.0 / 60.0, || feels_floor && height < 0.35).is_some() {
                    landings.push(height);
                }
                assert!(flight.is_airborne || height < 0.35);
            }
            assert!(landings.len() == 1 && landings[0] < 0.35, "{landings:?}");
        }
    }
}
