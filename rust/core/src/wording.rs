//! Numbers as a person would say them.

use std::fmt;

use glam::Vec3;

use crate::plane::Plane;

/// At most two decimals, and no trailing zeros.
pub(crate) struct Plain(pub f32);

impl fmt::Display for Plain {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(format!("{:.2}", self.0).trim_end_matches('0').trim_end_matches('.'))
    }
}

/// In 2D it is in pixels, as the editor shows it.
pub(crate) struct Point(pub Vec3, pub Option<Plane>);

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.1.map(|plane| plane.to_pixels(self.0)) {
            Some(pixel) => write!(f, "({}, {})", pixel.x.round() as i64, pixel.y.round() as i64),
            None => write!(f, "({:.1}, {:.1}, {:.1})", self.0.x, self.0.y, self.0.z),
        }
    }
}
