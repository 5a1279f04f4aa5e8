//! Taking a solid body up and down steps, along a slope rather than in hops.

use glam::Vec3;

use crate::ids::Body;
use crate::space::level;

/// How far ahead of a step a body may start to rise.
pub const LOOK_AHEAD: f32 = 0.35;
/// Sweeps keep this far above the floor, so that the floor itself is no obstacle.
const SKIN: f32 = 0.01;
const GRAZE: f32 = 0.04;
/// The top of a step is felt for this far past its edge, and must have room for this much of the body.
const PAST_EDGE: f32 = 0.05;
const FOOTHOLD: f32 = 0.1;
/// It takes the slope of a flight of stairs from treads this far apart, so that it does not bob at each.
const TREAD: f32 = 0.3;
/// The least that it goes down for each metre along.
const GENTLEST_DESCENT: f32 = 0.5;
/// The most that it goes down and up for each metre along, and the least speed that this is taken of.
const STEEPEST_DESCENT: f32 = 1.25;
const STEEPEST_CLIMB: f32 = 2.0;
const SLOWEST: f32 = 1.2;
/// Normals that agree this well belong to one slope.
const SAME_SLOPE: f32 = 0.999;
const MOST_SLIDES: usize = 3;

/// Asks where a body could go. Every place is one for its feet.
pub trait Probe {
    fn sweep(&mut self, from: Vec3, motion: Vec3) -> Option<Hit>;
    /// Casts a ray straight down from `top`.
    fn floor(&mut self, top: Vec3, depth: f32) -> Option<Hit>;
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hit {
    /// How far a sweep got.
    pub travel: Vec3,
    pub point: Vec3,
    pub normal: Vec3,
    pub body: Option<Body>,
    pub velocity: Vec3,
}

/// One tick of walking.
#[derive(Clone, Copy, Debug)]
pub struct Stride {
    pub feet: Vec3,
    /// It is level.
    pub motion: Vec3,
    pub dt: f32,
    pub step_height: f32,
    pub look_ahead: f32,
    /// A surface whose normal rises this much is a floor.
    pub floor_rise: f32,
}

/// A step that is being climbed.
#[derive(Clone, Copy, Debug)]
pub struct Climb {
    rise: f32,
    edge: Hit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stepped {
    pub feet: Vec3,
    /// What it is on or over. `None` if there is nothing within a step below, and it should fall.
    pub support: Option<Hit>,
    /// It stands on a floor, where physics can take over again.
    pub has_landed: bool,
    pub wall: Option<Hit>,
}

impl Stride {
    /// The step ahead, if there is one that it can get onto.
    pub fn climb(&self, probe: &mut impl Probe) -> Option<Climb> {
        let way = self.motion.try_normalize().filter(|_| self.step_height > 0.0)?;
        let mut edge = probe.sweep(self.feet + Vec3::Y * SKIN, self.ahead())?;
        if edge.point.y < self.feet.y + GRAZE && edge.normal.y > 0.0 {
            // An edge that it has all but cleared must not hide the next.
            edge = probe.sweep(self.feet + Vec3::Y * GRAZE, self.ahead()).unwrap_or(edge);
        }
        let inward = level(-edge.normal).normalize_or(way);
        let top = (edge.point + inward * PAST_EDGE).with_y(self.feet.y + self.step_height + SKIN);
        let tread = probe.floor(top, self.step_height + SKIN).filter(|it| self.is_floor(it))?;
        let (height, room) = (tread.point.y - self.feet.y, level(edge.travel).length());
        if height < SKIN / 2.0 || tread.normal.dot(edge.normal) > SAME_SLOPE {
            return None;
        }
        let above = probe.sweep(self.feet + Vec3::Y * (height + SKIN), way * (room + FOOTHOLD));
        // It aims to be level with the tread just as it gets there.
        let mut slope = height / room.max(self.motion.length());
        if let Some(next) = probe.floor(
            (top + inward * TREAD).with_y(tread.point.y + self.step_height),
            self.step_height - SKIN,
        ) {
            slope = slope.max((next.point.y - self.feet.y) / (room + TREAD));
        }
        let rise = slope * self.motion.length();
        let has_room = above.is_none_or(|it| self.is_floor(&it));
        has_room.then_some(Climb { rise: rise.min(STEEPEST_CLIMB * self.pace()), edge })
    }

    /// Rises for `climb`, goes forward, and otherwise comes down towards the floor.
    pub fn take(&self, climb: Option<Climb>, probe: &mut impl Probe) -> Stepped {
        let mut feet = self.feet;
        if let Some(up) = climb.map(|it| Vec3::Y * it.rise) {
            feet += probe.sweep(feet, up).map_or(up, |ceiling| ceiling.travel);
        }
        feet.y += SKIN;
        let wall = self.slide(&mut feet, probe);
        if let Some(Climb { edge, .. }) = climb {
            return Stepped {
                feet: feet - Vec3::Y * SKIN,
                support: Some(edge),
                has_landed: false,
                wall: None,
            };
        }
        let support = probe.sweep(feet, Vec3::NEG_Y * (self.step_height + 3.0 * SKIN));
        let gap = support.map_or(SKIN, |it| -it.travel.y);
        let is_rising_to_edge = gap > 2.0 * SKIN
            && wall.is_none()
            && self.motion != Vec3::ZERO
            && probe.sweep(feet + self.ahead(), Vec3::NEG_Y * 3.0 * SKIN).is_some();
        let most = SKIN
            + if is_rising_to_edge || gap <= SKIN {
                0.0
            } else {
                self.descent(feet, probe) * self.pace()
            };
        feet.y -= gap.min(most);
        let has_landed = gap <= most && support.is_some_and(|it| self.is_floor(&it));
        Stepped { feet, support, has_landed, wall }
    }

    /// How far to go down for each metre along.
    fn descent(&self, feet: Vec3, probe: &mut impl Probe) -> f32 {
        let ahead = self.motion.try_normalize().map(|way| feet + way * 2.0 * TREAD);
        let floor = ahead.and_then(|ahead| {
            probe.floor(ahead + Vec3::Y * self.step_height, 4.0 * self.step_height)
        });
        match floor.map(|it| feet.y - it.point.y) {
            None => STEEPEST_DESCENT,
            Some(drop) if drop < -GRAZE => GENTLEST_DESCENT / 2.0,
            // Its heel is about a tread behind its middle.
            Some(drop) => (drop / (3.0 * TREAD)).clamp(GENTLEST_DESCENT, STEEPEST_DESCENT),
        }
    }

    /// Returns the wall that it met, if any.
    fn slide(&self, feet: &mut Vec3, probe: &mut impl Probe) -> Option<Hit> {
        let (mut left, mut wall) = (self.motion, None);
        for _ in 0..MOST_SLIDES {
            if left.length() < 1e-5 {
                break;
            }
            let Some(hit) = probe.sweep(*feet, left) else {
                *feet += left;
                break;
            };
            *feet += hit.travel;
            left = level(left - hit.travel);
            if self.is_floor(&hit) {
                left.y = -left.dot(hit.normal) / hit.normal.y;
            } else {
                left = level(hit.normal)
                    .try_normalize()
                    .map_or(left, |it| left.reject_from_normalized(it));
                wall = Some(hit);
            }
        }
        wall
    }

    fn ahead(&self) -> Vec3 {
        self.motion.normalize_or_zero() * self.look_ahead.max(self.motion.length())
    }

    fn pace(&self) -> f32 {
        self.motion.length().max(SLOWEST * self.dt)
    }

    fn is_floor(&self, hit: &Hit) -> bool {
        hit.normal.y >= self.floor_rise
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A body with no width, on stairs that rise by this much every 0.3 m along X.
    struct Stairs(f32);

    impl Stairs {
        fn height(&self, x: f32) -> f32 {
            (x / 0.3).floor().clamp(0.0, 5.0) * self.0
        }
    }

    impl Probe for Stairs {
        fn sweep(&mut self, from: Vec3, motion: Vec3) -> Option<Hit> {
            let at = |part: u32| from + motion * part as f32 / 1000.0;
            let inside = (1..=1000).find(|part| at(*part).y < self.height(at(*part).x) - 1e-5)?;
            let normal = if motion.x == 0.0 { Vec3::Y } else { Vec3::NEG_X * motion.x.signum() };
            Some(Hit { travel: at(inside - 1) - from, point: at(inside), normal, ..Hit::default() })
        }

        fn floor(&mut self, top: Vec3, depth: f32) -> Option<Hit> {
            let point = top.with_y(self.height(top.x));
            (0.0..=depth).contains(&(top.y - point.y)).then_some(Hit {
                point,
                normal: Vec3::Y,
                ..Hit::default()
            })
        }
    }

    /// Where 100 ticks at 1.5 m/s end, and the most that any of them went up or down.
    fn walk(mut stairs: Stairs, mut feet: Vec3, way: f32) -> (Vec3, f32) {
        let mut hop = 0.0_f32;
        for _ in 0..100 {
            let motion = Vec3::X * way * 0.025;
            let stride = Stride {
                feet,
                motion,
                dt: 1.0 / 60.0,
                step_height: 0.5,
                look_ahead: LOOK_AHEAD,
                floor_rise: 0.7,
            };
            let next = stride.take(stride.climb(&mut stairs), &mut stairs).feet;
            hop = hop.max((next.y - feet.y).abs());
            feet = next;
        }
        (feet, hop)
    }

    #[test]
    fn stairs_are_taken_both_ways_at_full_speed_with_no_hop() {
        for (from, to) in
            [(Vec3::X * -0.5, Vec3::new(2.0, 0.9, 0.0)), (Vec3::new(2.0, 0.9, 0.0), Vec3::X * -0.5)]
        {
            let (feet, hop) = walk(Stairs(0.18), from, (to.x - from.x).signum());
            assert!(feet.distance(to) < 0.03 && hop < 0.035, "{feet} {hop}");
        }
    }

    #[test]
    fn a_step_that_is_too_high_is_a_wall() {
        let (feet, hop) = walk(Stairs(0.6), Vec3::X * -0.5, 1.0);
        assert!(feet.x < 0.3 && hop < 1e-3, "{feet} {hop}");
    }
}
