//! A box around a collision shape, and what it says about a ray.

use glam::{Mat3A, Vec3A};
use godot::obj::InstanceId;

/// A ray this near to a face might go either way in the engine.
const DOUBT: f32 = 0.02;
/// The same, as a share of the distance from the origin, where rounding is coarser.
const ROUNDING: f32 = 2e-6;

/// A box along the axes. The default holds nothing.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Default for Bounds {
    fn default() -> Self {
        Self { min: Vec3A::MAX, max: Vec3A::MIN }
    }
}

impl Bounds {
    pub fn around(half_size: Vec3A) -> Self {
        Self { min: -half_size, max: half_size }
    }

    pub fn of_points(points: impl IntoIterator<Item = Vec3A>) -> Self {
        points.into_iter().fold(Self::default(), |all, it| all.union(Self { min: it, max: it }))
    }

    /// `None` for one so short or so long that the engine has its own way with it.
    pub fn of_segment(from: Vec3A, to: Vec3A) -> Option<Self> {
        (0.01..1e6).contains(&from.distance_squared(to)).then(|| Self::of_points([from, to]))
    }

    pub fn middle(self) -> Vec3A {
        self.min.midpoint(self.max)
    }

    pub fn half_size(self) -> Vec3A {
        (self.max - self.min) / 2.0
    }

    pub fn grown(self, by: Vec3A) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn contains(self, other: Self) -> bool {
        (self.min.cmple(other.min) & self.max.cmpge(other.max)).all()
    }

    pub fn overlaps(self, other: Self) -> bool {
        (self.min.cmple(other.max) & self.max.cmpge(other.min)).all()
    }

    /// The share of the way along `reach` at which a ray from `from` is first inside.
    fn entry(self, from: Vec3A, reach: Vec3A) -> Option<f32> {
        // Never zero, which would make a ray along a face neither in nor out.
        let reach = reach.abs().max(Vec3A::splat(1e-12)).copysign(reach);
        let (a, b) = ((self.min - from) / reach, (self.max - from) / reach);
        let (entry, exit) = (a.min(b).max_element().max(0.0), a.max(b).min_element().min(1.0));
        (entry <= exit && self.min.cmplt(self.max).all()).then_some(entry)
    }
}

/// A place and a turn, with no scale.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub origin: Vec3A,
    pub turn: Mat3A,
}

pub(super) struct Block {
    /// Around all of it and its doubt, in the world.
    pub bounds: Bounds,
    pub layers: u32,
    pub collider: InstanceId,
    /// The shape fills it, so a ray that enters it is stopped.
    is_solid: bool,
    origin: Vec3A,
    into_own_space: Mat3A,
    extent: Bounds,
    doubt: f32,
}

/// Where a shape may stop a ray, as shares of the ray's length.
pub(super) struct Touch {
    pub earliest: f32,
    /// `None` if the ray may get past.
    pub latest: Option<f32>,
}

impl Block {
    /// `None` if a number is not finite.
    pub fn new(
        frame: Frame,
        extent: Bounds,
        is_solid: bool,
        layers: u32,
        collider: InstanceId,
    ) -> Option<Self> {
        let doubt = DOUBT + ROUNDING * frame.origin.length();
        let middle = frame.origin + frame.turn * extent.middle();
        let half_size = frame.turn.abs() * (extent.half_size() + doubt);
        (middle.is_finite() && half_size.is_finite()).then(|| Self {
            bounds: Bounds { min: middle - half_size, max: middle + half_size },
            layers,
            collider,
            is_solid,
            origin: frame.origin,
            into_own_space: frame.turn.transpose(),
            extent,
            doubt,
        })
    }

    pub fn touch(&self, from: Vec3A, to: Vec3A) -> Option<Touch> {
        let (from, reach) =
            (self.into_own_space * (from - self.origin), self.into_own_space * (to - from));
        let entry = |by: f32| self.extent.grown(Vec3A::splat(by)).entry(from, reach);
        Some(Touch {
            earliest: entry(self.doubt)?,
            latest: entry(-self.doubt).filter(|_| self.is_solid),
        })
    }
}
