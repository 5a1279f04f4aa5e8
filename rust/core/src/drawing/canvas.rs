//! A drawing, and the plain shapes that it is made of.

use std::f32::consts::TAU;

use glam::Vec3;

use super::handle::Handle;
use super::ink::{Ink, Pen};
use crate::ids::View;
use crate::space::Pose;
use crate::wording::Plain;

/// Curves are cut into pieces of at most this many degrees.
const CURVE_STEP: f32 = 5.0;
const DASH: f32 = 0.2;
const MOST_DASHES: f32 = 100.0;
/// Keeps what lies on the floor from flickering in it.
pub(super) const LIFT: Vec3 = Vec3::new(0.0, 0.05, 0.0);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawing {
    pub lines: Vec<([Vec3; 2], Pen)>,
    pub fills: Vec<([Vec3; 3], Pen)>,
    /// The most important first, for when there is no room for all.
    pub labels: Vec<Label>,
    pub handles: Vec<Handle>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub at: Vec3,
    /// Plain text, which may hold any node's name.
    pub text: String,
    pub ink: Ink,
}

impl Drawing {
    pub(super) fn line(&mut self, from: Vec3, to: Vec3, pen: Pen) {
        if from.is_finite() && to.is_finite() {
            self.lines.push(([from, to], pen));
        }
    }

    pub(super) fn dashes(&mut self, from: Vec3, to: Vec3, pen: Pen) {
        let pieces = 2.0 * (from.distance(to) / DASH / 2.0).ceil().min(MOST_DASHES) + 1.0;
        for piece in (0..pieces as u32).step_by(2).map(|piece| piece as f32) {
            self.line(from.lerp(to, piece / pieces), from.lerp(to, (piece + 1.0) / pieces), pen);
        }
    }

    pub(super) fn path(&mut self, points: &[Vec3], pen: Pen) {
        points.windows(2).for_each(|pair| self.line(pair[0], pair[1], pen));
    }

    pub(super) fn dashed_path(&mut self, points: &[Vec3], pen: Pen) {
        for pair in points.windows(2) {
            self.line(pair[0].lerp(pair[1], 0.2), pair[0].lerp(pair[1], 0.8), pen);
        }
    }

    pub(super) fn fan(&mut self, centre: Vec3, rim: &[Vec3], pen: Pen) {
        let slices = rim.windows(2).map(|pair| [centre, pair[0], pair[1]]);
        self.fills.extend(slices.filter(|it| it.iter().all(|p| p.is_finite())).map(|it| (it, pen)));
    }

    /// A level circle.
    pub(super) fn ring(&mut self, centre: Vec3, radius: f32, pen: Pen) {
        self.path(&circle(centre, Vec3::X * radius, Vec3::Z * radius), pen);
    }

    /// A circle that is level, or that faces the screen of a side view.
    pub(super) fn ring_in(&mut self, view: View, centre: Vec3, radius: f32, pen: Pen) {
        self.path(&circle(centre, Vec3::X * radius, across(view) * radius), pen);
    }

    /// A level circle, and two fainter upright ones.
    pub(super) fn sphere(&mut self, centre: Vec3, radius: f32, pen: Pen) {
        self.ring(centre, radius, pen);
        for across in [Vec3::X, Vec3::Z] {
            self.path(&circle(centre, across * radius, Vec3::Y * radius), pen.faded(0.3));
        }
    }

    pub(super) fn diamond(&mut self, centre: Vec3, radius: f32, pen: Pen) {
        for (a, b) in [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::Z), (Vec3::Z, Vec3::X)] {
            self.path(&[a, b, -a, -b, a].map(|corner| centre + corner * radius), pen);
        }
    }

    pub(super) fn arrowhead(&mut self, tip: Vec3, direction: Vec3, pen: Pen) {
        let back = direction.normalize_or_zero() * -0.35;
        let side = back.cross(Vec3::Y) * 0.5;
        self.path(&[tip + back + side, tip, tip + back - side], pen);
    }

    pub(super) fn label(&mut self, at: Vec3, text: impl Into<String>, ink: Ink) {
        if at.is_finite() {
            self.labels.push(Label { at, text: text.into(), ink });
        }
    }
}

/// The direction that, with X, spans what is drawn flat.
pub(super) fn across(view: View) -> Vec3 {
    if view == View::Side { Vec3::Y } else { Vec3::Z }
}

pub(super) fn noise_text(kind: &str, radius: f32) -> String {
    format!("{} {} m", kind.replace('_', " "), Plain(radius))
}

/// Points of a curve, for angles from half of `degrees` one way to half the other.
pub(super) fn sweep(degrees: f32, point: impl Fn(f32) -> Vec3) -> Vec<Vec3> {
    let pieces = (degrees / CURVE_STEP).ceil().max(1.0);
    (0..=pieces as u32).map(|piece| point(degrees * (piece as f32 / pieces - 0.5))).collect()
}

pub(super) fn circle(centre: Vec3, first: Vec3, second: Vec3) -> Vec<Vec3> {
    // Small circles need fewer pieces to look round.
    let pieces = if first.length() < 1.0 { 20 } else { 72 };
    let angles = (0..=pieces).map(|piece| TAU * piece as f32 / pieces as f32);
    angles.map(|angle| centre + first * angle.cos() + second * angle.sin()).collect()
}

/// The direction that the cone's two tests measure as `aside` degrees right and `above` degrees up.
pub(super) fn bearing(eye: &Pose, aside: f32, above: f32) -> Vec3 {
    let (aside, above) = (aside.to_radians(), above.to_radians());
    let level = eye.forward * aside.cos() + eye.forward.cross(eye.up) * aside.sin();
    level * above.cos() + eye.up * above.sin()
}
