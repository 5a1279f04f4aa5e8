//! Telling still from walking from running.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::time::run_down;

const STILL_BELOW: f32 = 0.2;
const TELEPORT_ABOVE: f32 = 30.0;
const DROP_DELAY: f32 = 0.3;
/// A game that moves its player less often than physics ticks leaves gaps shorter than this.
const LONGEST_GAP: f32 = 0.05;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Gait {
    #[default]
    Still,
    Walk,
    Run,
}

impl Gait {
    pub(crate) fn at_speed(speed: f32, running_speed: f32) -> Self {
        match speed {
            _ if !(STILL_BELOW..=TELEPORT_ABOVE).contains(&speed) => Self::Still,
            // Rounding in positions must not decide a speed that is set exactly on the line.
            _ if speed >= running_speed * 0.999 => Self::Run,
            _ => Self::Walk,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Still => "still",
            Self::Walk => "walking",
            Self::Run => "running",
        }
    }
}

/// Measures gait from movement. It rises at once and drops after a moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct GaitMeter {
    pub gait: Gait,
    /// What the latest movement amounts to, before the delay.
    pub latest: Gait,
    pub until_drop: f32,
    /// The seconds since it last moved.
    pub gap: f32,
    /// It has moved between two frames, so it is moved in ticks and frames say nothing of its speed.
    pub moves_in_ticks: bool,
}

impl GaitMeter {
    /// `drawn` is the time that the frames since the last tick stood for.
    pub fn update(&mut self, moved: Vec3, dt: f32, drawn: Option<f32>, running_speed: f32) {
        // Height is left out, so that a lift or a jump on the spot is not running.
        let metres = moved.xz().length();
        let is_between_frames = drawn == Some(0.0);
        if is_between_frames && (metres > 0.0 || self.latest != Gait::Still) {
            self.moves_in_ticks = metres > 0.0;
        }
        if metres > 0.0 {
            let ticked = if self.latest == Gait::Still { dt } else { self.gap + dt };
            // It was moved either in ticks or in frames. The longer time never makes it seem faster than it is.
            let seconds =
                drawn.filter(|_| !self.moves_in_ticks).map_or(ticked, |it| it.max(ticked));
            self.latest = Gait::at_speed(metres / seconds, running_speed);
            self.gap = 0.0;
        } else {
            self.gap += dt;
            if self.gap > LONGEST_GAP && !is_between_frames {
                self.latest = Gait::Still;
            }
        }
        let moving_as_fast = metres > 0.0 && self.latest >= self.gait;
        if moving_as_fast || run_down(&mut self.until_drop, dt) {
            self.gait = self.latest;
            self.until_drop = DROP_DELAY;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gait_rises_at_once_drops_after_a_moment_and_ignores_a_teleport() {
        let mut meter = GaitMeter::default();
        let gaits = [4.0, 1.5, 1.5, 1.5, 900.0, 0.0, 0.0].map(|speed| {
            meter.update(Vec3::X * speed * 0.1, 0.1, None, 3.5);
            meter.gait
        });
        assert_eq!(
            gaits,
            [Gait::Run, Gait::Run, Gait::Run, Gait::Walk, Gait::Walk, Gait::Walk, Gait::Still]
        );
    }

    #[test]
    fn gait_is_the_same_at_any_frame_rate_whether_it_is_moved_in_frames_or_in_ticks() {
        for (ticks, frames) in [30, 50, 60, 120]
            .into_iter()
            .flat_map(|it| [8, 25, 58, 60, 62, 144].map(|frames| (it, frames)))
        {
            for (speed, gait, in_frames) in [
                (3.4, Gait::Walk, true),
                (3.4, Gait::Walk, false),
                (3.8, Gait::Run, true),
                (3.8, Gait::Run, false),
            ] {
                let (mut meter, dt) = (GaitMeter::default(), 1.0 / ticks as f32);
                for tick in 1..4 * ticks {
                    let drawn = (tick * frames / ticks - (tick - 1) * frames / ticks) as f32
                        / frames as f32;
                    meter.update(
                        Vec3::X * speed * if in_frames { drawn } else { dt },
                        dt,
                        Some(drawn),
                        3.5,
                    );
                    let is_right =
                        if tick > ticks { meter.gait == gait } else { meter.gait <= gait };
                    assert!(is_right, "{speed} m/s, {ticks} ticks, {frames} frames, {in_frames}");
                }
            }
        }
    }
}
