//! How lit a point of a 2D level is: the colour that a white sprite would have there. Points are in pixels.

use glam::{Affine2, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::reading::{LightReading, LightScale, luminance};
use super::zone::{self, Zone};
use crate::ids::Name;

pub const USUAL_SCALE: LightScale = LightScale { dark: 0.1, bright: 0.8 };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    Add,
    Subtract,
    Mix,
}

/// What one lamp brings to one point.
#[derive(Clone, Copy, Debug)]
pub struct Glow {
    /// Its last part is how strongly it is blended in.
    colour: Vec4,
    blend: Blend,
}

impl Glow {
    pub fn of_sun(colour: Vec4, energy: f32, blend: Blend) -> Self {
        Self { colour: colour.with_w(colour.w * energy), blend }
    }

    /// `texel` is the lamp's texture at the point.
    pub fn of_lamp(colour: Vec4, energy: f32, texel: Vec4, blend: Blend) -> Self {
        Self { colour: (texel.xyz() * colour.xyz() * colour.w * energy).extend(texel.w), blend }
    }

    pub fn in_shadow(self, shadow: Vec4) -> Self {
        Self { colour: shadow.with_w(shadow.w * self.colour.w), ..self }
    }

    /// Whether it changes nothing, in shadow or not.
    pub fn is_clear(&self) -> bool {
        self.colour.w == 0.0
    }
}

/// Where `point` is on a lamp's texture, from 0 to 1, if it is on it. `size` is in the lamp's own space.
pub fn on_texture(lamp: Affine2, offset: Vec2, size: Vec2, point: Vec2) -> Option<Vec2> {
    let at = (lamp.inverse().transform_point2(point) - offset) / size + 0.5;
    (at.cmpge(Vec2::ZERO).all() && at.cmplt(Vec2::ONE).all()).then_some(at)
}

/// Which side of an occluder's edges lets light through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cull {
    Neither,
    Clockwise,
    CounterClockwise,
}

/// The line from a lamp to a point.
#[derive(Clone, Copy, Debug)]
pub struct Shine {
    pub from: Vec2,
    pub to: Vec2,
    /// The renderer culls the other side for a directional lamp, and for a mirrored one.
    pub swaps_sides: bool,
}

impl Shine {
    pub fn is_stopped_by(&self, outline: &[Vec2], is_closed: bool, cull: Cull) -> bool {
        let closing =
            outline.last().zip(outline.first()).filter(|_| is_closed && outline.len() > 2);
        let mut edges = outline.iter().zip(outline.iter().skip(1)).chain(closing);
        edges.any(|(a, b)| {
            let [lamp, point] = [self.from, self.to].map(|it| (*b - *a).perp_dot(it - *a));
            let [first, second] = [*a, *b].map(|it| (self.to - self.from).perp_dot(it - self.from));
            let is_culled = cull != Cull::Neither
                && ((lamp > 0.0) != self.swaps_sides) == (cull == Cull::Clockwise);
            lamp * point < 0.0 && first * second <= 0.0 && !is_culled
        })
    }
}

/// The colour at one point, as lamps are drawn onto it in order.
pub struct Shade {
    colour: Vec3,
    /// The lamp that has brightened it most, and by how much.
    brightest: Option<(f32, Name)>,
}

impl Shade {
    /// `ambient` is the canvas's own tint, which does not dim its lamps.
    pub fn new(ambient: Vec3) -> Self {
        Self { colour: ambient, brightest: None }
    }

    pub fn add(&mut self, Glow { colour, blend }: Glow, name: impl FnOnce() -> Name) {
        let after = match blend {
            Blend::Add => self.colour + colour.xyz() * colour.w,
            Blend::Subtract => self.colour - colour.xyz() * colour.w,
            Blend::Mix => self.colour.lerp(colour.xyz(), colour.w),
        };
        if !after.is_finite() {
            return;
        }
        let gain = luminance(after - self.colour);
        self.colour = after;
        if gain > self.brightest.as_ref().map_or(0.01, |it| it.0) {
            self.brightest = Some((gain, name()));
        }
    }

    /// The mean of `shades`, with the zones that hold `point`. The screen's values are already as eyes judge
    /// them, so the level is linear in them.
    pub fn read(shades: &[Self], scale: LightScale, zones: &[Zone], point: Vec3) -> LightReading {
        let shown = shades.iter().map(|it| luminance(it.colour.max(Vec3::ZERO).min(Vec3::ONE)));
        let luminance = shown.sum::<f32>() / shades.len().max(1) as f32;
        let level = ((luminance - scale.dark) / (scale.bright - scale.dark)).clamp(0.0, 1.0);
        let brightest = shades.iter().filter_map(|it| it.brightest.as_ref());
        let source = brightest.max_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1.clone());
        let mut reading = LightReading { luminance, level, source };
        zone::apply(zones, point, &mut reading);
        reading
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::assert_near;

    #[test]
    fn lamps_are_drawn_in_order_and_clamped_only_at_the_end() {
        let mut shade = Shade::new(Vec3::splat(0.2));
        shade.add(Glow::of_sun(Vec4::ONE, 2.0, Blend::Add), || "Sun".into());
        shade.add(Glow::of_lamp(Vec4::ONE, 3.5, Vec4::ONE.with_w(0.5), Blend::Subtract), Name::new);
        let reading = Shade::read(&[shade], USUAL_SCALE, &[], Vec3::ZERO);
        assert_near(reading.luminance, 0.45, 1e-5);
        assert_near(reading.level, 0.5, 1e-5);
        assert_eq!(reading.source.as_deref(), Some("Sun"));
    }

    #[test]
    fn a_culled_edge_shades_from_one_side() {
        let edge = [Vec2::NEG_X, Vec2::X];
        let shades = |from: Vec2, swaps_sides, cull| {
            Shine { from, to: -from, swaps_sides }.is_stopped_by(&edge, false, cull)
        };
        assert!(
            shades(Vec2::Y, false, Cull::Neither) && shades(Vec2::NEG_Y, false, Cull::Clockwise)
        );
        assert!(!shades(Vec2::Y, false, Cull::Clockwise) && shades(Vec2::Y, true, Cull::Clockwise));
    }
}
