//! Where a 2D level's pixels are in the model's metres.

use glam::{Affine2, Affine3A, Vec2, Vec3};

use crate::ids::View;

/// A character's collider is expected to be between these many metres at its longest.
const LIKELY_SIZE: [f32; 2] = [0.25, 4.0];
/// How wide a person is from above, and how tall from the side.
const PERSON: [f32; 2] = [0.7, 1.8];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub is_side_view: bool,
    pub pixels_per_meter: f32,
    /// How much shorter a metre of floor is up the screen than across it. A side view ignores it.
    pub vertical_scale: f32,
}

impl Plane {
    pub const USUAL: Self =
        Self { is_side_view: false, pixels_per_meter: 32.0, vertical_scale: 1.0 };

    pub fn view(self) -> View {
        if self.is_side_view { View::Side } else { View::TopDown }
    }

    /// The pixels in a metre, across and down the screen.
    pub fn metre(self) -> Vec2 {
        Vec2::new(1.0, if self.is_side_view { 1.0 } else { self.vertical_scale })
            * self.pixels_per_meter
    }

    /// It serves points and velocities alike.
    pub fn to_metres(self, pixels: Vec2) -> Vec3 {
        let Vec2 { x, y } = pixels / self.metre();
        self.stand_up(Vec3::new(x, 0.0, y))
    }

    pub fn to_pixels(self, metres: Vec3) -> Vec2 {
        let Vec3 { x, z, .. } = self.lay_flat(metres);
        Vec2::new(x, z) * self.metre()
    }

    /// The transform that does to metres what `on_screen` does to pixels.
    pub fn transform(self, on_screen: Affine2) -> Affine3A {
        let axis = |it| self.to_metres(on_screen.transform_vector2(self.to_pixels(it))).into();
        let origin = self.to_metres(on_screen.translation).into();
        if self.is_side_view {
            Affine3A::from_cols(axis(Vec3::X), axis(Vec3::Y), Vec3::Z.into(), origin)
        } else {
            Affine3A::from_cols(axis(Vec3::X), Vec3::Y.into(), axis(Vec3::Z), origin)
        }
    }

    /// The way out of the screen. It is every eye's up, so that the width of a cone is what is seen of it.
    pub fn normal(self) -> Vec3 {
        self.stand_up(Vec3::Y)
    }

    /// Turns a side view onto the floor, so that one drawing serves both views.
    pub fn lay_flat(self, it: Vec3) -> Vec3 {
        if self.is_side_view { Vec3::new(it.x, it.z, -it.y) } else { it }
    }

    /// Undoes [`Self::lay_flat`].
    pub fn stand_up(self, it: Vec3) -> Vec3 {
        if self.is_side_view { Vec3::new(it.x, -it.z, it.y) } else { it }
    }

    /// The pixels in a metre that would suit a character whose collider is this many pixels, if these do not.
    pub fn better_scale(self, collider: Vec2) -> Option<f32> {
        let longest = collider.max_element();
        let is_likely =
            (LIKELY_SIZE[0]..=LIKELY_SIZE[1]).contains(&(longest / self.pixels_per_meter));
        let exact = longest / PERSON[usize::from(self.is_side_view)];
        (!is_likely && exact.is_normal()).then(|| exact.log2().round().exp2().max(1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIDE: Plane = Plane { is_side_view: true, ..Plane::USUAL };
    const ISOMETRIC: Plane = Plane { vertical_scale: 0.5, ..Plane::USUAL };

    #[test]
    fn down_the_screen_is_along_the_floor_or_down() {
        let pixels = Vec2::new(64.0, 32.0);
        for (plane, metres) in [
            (Plane::USUAL, [2.0, 0.0, 1.0]),
            (ISOMETRIC, [2.0, 0.0, 2.0]),
            (SIDE, [2.0, -1.0, 0.0]),
        ] {
            assert_eq!(plane.to_metres(pixels), metres.into());
            assert_eq!(plane.to_pixels(metres.into()), pixels);
            let moved = Affine2::from_scale_angle_translation(Vec2::new(-2.0, 1.0), 0.7, pixels);
            let there = plane.transform(moved).transform_point3(metres.into());
            assert!(plane.to_pixels(there).abs_diff_eq(moved.transform_point2(pixels), 1e-3));
        }
    }

    #[test]
    fn only_a_giant_or_a_speck_gets_another_scale() {
        let sizes = [4.0, 12.0, 100.0, 180.0].map(|it| Plane::USUAL.better_scale(Vec2::splat(it)));
        assert_eq!(sizes, [Some(8.0), None, None, Some(256.0)]);
        assert_eq!(SIDE.better_scale(Vec2::new(60.0, 220.0)), Some(128.0));
    }
}
