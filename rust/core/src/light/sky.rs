//! The mean light of a sky.

use std::f32::consts::PI;

use glam::Vec3;

/// One half of Godot's procedural sky, in linear RGB.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SkyGradient {
    pub horizon: Vec3,
    /// Straight up, or straight down.
    pub pole: Vec3,
    pub curve: f32,
}

impl SkyGradient {
    /// The horizon's share at height `y` is (1 − y)^(0.6 / curve), and heights are even over a sphere.
    pub fn mean(&self) -> Vec3 {
        let curve = self.curve.max(0.0);
        self.pole.lerp(self.horizon, curve / (curve + 0.6))
    }
}

/// The mean over the sphere of a panorama, whose rows near the poles cover less of it.
pub fn panorama_mean(width: usize, height: usize, pixel: impl Fn(usize, usize) -> Vec3) -> Vec3 {
    let (mut sum, mut area) = (Vec3::ZERO, 0.0);
    for row in 0..height {
        let weight = (PI * (row as f32 + 0.5) / height as f32).sin();
        sum += (0..width).map(|column| pixel(column, row)).sum::<Vec3>() * weight;
        area += weight * width as f32;
    }
    if area > 0.0 { sum / area } else { Vec3::ZERO }
}
