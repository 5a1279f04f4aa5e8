//! Points of a drawing that can be dragged, and the value that a drag means.

use glam::Vec3;

use crate::tuning::{BrainTuning, Limits, Scale, SensorTuning, Tuning};

/// Nearer to parallel than this, a pointer says nothing about where it is along a line or a plane.
const GRAZING: f32 = 1e-4;

/// What a handle changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Sensor(&'static str),
    Brain(&'static str),
    /// Along this axis.
    ZoneSize(usize),
}

impl Setting {
    pub fn property(self) -> &'static str {
        match self {
            Self::Sensor(name) | Self::Brain(name) => name,
            Self::ZoneSize(_) => "size",
        }
    }

    fn scale(self) -> Option<Scale> {
        let limits = match self {
            Self::Sensor(name) => SensorTuning::field(name).ok()?.limits,
            Self::Brain(name) => BrainTuning::field(name).ok()?.limits,
            Self::ZoneSize(_) => return Some(Scale::metres(100.0)),
        };
        if let Limits::Number(scale) = limits { Some(scale) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handle {
    pub setting: Setting,
    pub at: Vec3,
    pub(super) rail: Rail,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Rail {
    /// The handle is at `zero + unit × value`.
    Line { zero: Vec3, unit: Vec3 },
    /// The handle is half the value in degrees from `forward`, towards `side`.
    Arc { centre: Vec3, forward: Vec3, side: Vec3 },
}

impl Handle {
    /// The value that puts it under a pointer that looks from `from` along `direction`: within the
    /// property's limits, and on one of its steps.
    pub fn value_under(&self, from: Vec3, direction: Vec3) -> Option<f64> {
        let direction = direction.try_normalize()?;
        let exact = match self.rail {
            Rail::Line { zero, unit } => {
                let across = unit.reject_from_normalized(direction);
                let is_clear = across.length_squared() > GRAZING * unit.length_squared();
                is_clear.then(|| (from - zero).dot(across) / across.length_squared())?
            }
            Rail::Arc { centre, forward, side } => {
                let normal = forward.cross(side);
                let slope = Some(direction.dot(normal)).filter(|slope| slope.abs() > GRAZING)?;
                let distance = Some((centre - from).dot(normal) / slope).filter(|it| *it > 0.0)?;
                let offset = from + direction * distance - centre;
                2.0 * offset.dot(side).abs().atan2(offset.dot(forward)).to_degrees()
            }
        };
        let scale = self.setting.scale()?;
        let steps_per_unit = scale.step.recip();
        let stepped = (f64::from(exact) * steps_per_unit).round() / steps_per_unit;
        exact.is_finite().then(|| stepped.clamp(scale.min, scale.max))
    }
}
