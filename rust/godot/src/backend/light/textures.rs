//! The colours of 2D lamps' textures, which a game with no screen must read too.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::{Vec2, Vec4};
use godot::classes::gradient_texture_2d::{Fill, Repeat};
use godot::classes::{GradientTexture1D, GradientTexture2D, Image, Light2D, Texture2D};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::util::{Watch, describe, from_pixels};

pub(super) fn rgba(Color { r, g, b, a }: Color) -> Vec4 {
    Vec4::new(r, g, b, a)
}

struct Kept {
    /// `None` if the texture has no pixels here.
    image: Option<Gd<Image>>,
    is_stale: Arc<AtomicBool>,
    _changes: Watch,
}

/// Reading an image back from the graphics card is slow, so each is kept until its texture changes.
#[derive(Default)]
pub(super) struct Textures(FxHashMap<InstanceId, Kept>);

impl Textures {
    /// The colour `at` a place from 0 to 1 on the texture of `lamp`.
    pub fn sample(&mut self, texture: &Gd<Texture2D>, at: Vec2, lamp: &Light2D) -> Vec4 {
        // With no screen, a gradient has no image.
        let worked_out = match_class! { texture.clone(),
            it @ GradientTexture2D => it.get_gradient().map(|mut ramp| (ramp.sample(offset_on(&it, at)), it.is_using_hdr())),
            it @ GradientTexture1D => it.get_gradient().map(|mut ramp| (ramp.sample(at.x), it.is_using_hdr())),
            _ => None,
        };
        match worked_out {
            Some((colour, true)) => rgba(colour),
            Some((colour, false)) => rgba(colour).clamp(Vec4::ZERO, Vec4::ONE),
            None => match self.image_of(texture, lamp) {
                Some(image) => blend(image, at),
                None => Vec4::ONE.with_w((1.0 - 2.0 * at.distance(Vec2::splat(0.5))).max(0.0)),
            },
        }
    }

    fn image_of(&mut self, texture: &Gd<Texture2D>, lamp: &Light2D) -> Option<&Gd<Image>> {
        let id = texture.instance_id();
        if self.0.get(&id).is_none_or(|it| it.is_stale.load(Ordering::Relaxed)) {
            self.0.retain(|other, _| *other != id && other.lookup_validity());
            let image =
                texture.get_image().filter(|it| !it.is_empty()).map(|it| it.duplicate_resource());
            let image = image.filter(|it| {
                !it.is_compressed() || it.clone().decompress() == godot::global::Error::OK
            });
            if image.is_none() {
                godot_warn!(
                    "{}: its texture has no pixels here, so guards take it for a round fade. Keep the texture in a server's export, or use a GradientTexture2D.",
                    describe(lamp)
                );
            }
            let is_stale = Arc::<AtomicBool>::default();
            let flag = is_stale.clone();
            let _changes =
                Watch::new(texture, "changed", move || flag.store(true, Ordering::Relaxed));
            self.0.insert(id, Kept { image, is_stale, _changes });
        }
        self.0[&id].image.as_ref()
    }
}

/// The four nearest pixels, mixed as the renderer mixes them.
fn blend(image: &Image, at: Vec2) -> Vec4 {
    let size = from_pixels(image.get_size().to_vector2());
    let place = at * size - 0.5;
    let pixel = |step: Vec2| {
        let cell = (place.floor() + step).clamp(Vec2::ZERO, size - 1.0).as_ivec2();
        rgba(image.get_pixel(cell.x, cell.y))
    };
    let share = place - place.floor();
    let row = |step: Vec2| pixel(step).lerp(pixel(step + Vec2::X), share.x);
    row(Vec2::ZERO).lerp(row(Vec2::Y), share.y)
}

/// How far along its gradient a texture is `at` a place. Its first and last pixels are at 0 and 1.
fn offset_on(texture: &GradientTexture2D, at: Vec2) -> f32 {
    let size = from_pixels(texture.get_size());
    let at = ((at * size - 0.5) / (size - 1.0).max(Vec2::ONE)).clamp(Vec2::ZERO, Vec2::ONE);
    let from = from_pixels(texture.get_fill_from());
    let (offset, span) = (at - from, from_pixels(texture.get_fill_to()) - from);
    let along = match texture.get_fill() {
        _ if span == Vec2::ZERO => 0.0,
        Fill::LINEAR => offset.dot(span) / span.length_squared(),
        Fill::RADIAL => offset.length() / span.length(),
        Fill::SQUARE => offset.abs().max_element() / span.abs().max_element(),
        // This is the conic fill of Godot 4.6.
        _ => (span.angle_to(offset) / std::f32::consts::TAU).rem_euclid(1.0),
    };
    match texture.get_repeat() {
        Repeat::REPEAT => along.rem_euclid(1.0),
        Repeat::REPEAT_MIRROR => 1.0 - (along.rem_euclid(2.0) - 1.0).abs(),
        _ => along.clamp(0.0, 1.0),
    }
}
