//! The light that comes from everywhere: an environment's ambient colour, background or sky.

use std::cell::RefCell;

use glam::Vec3;
use godot::classes::environment::{AmbientSource, BgMode};
use godot::classes::{
    CameraAttributesPhysical, Engine, Environment, ProceduralSkyMaterial, ProjectSettings,
    RenderingServer, Texture2D, World3D,
};
use godot::prelude::*;
use once_cell::sync::Lazy;
use rustc_hash::FxHashMap;
use wary_core::light::{SkyGradient, luminance, panorama_mean};

use crate::scenery::{StealthExposure, StealthSkyLight};
use crate::util::{below, linear, settings};

/// Taken for a sky whose light is not known: an overcast day, so that nobody is invisible by mistake.
const UNKNOWN_SKY: Vec3 = Vec3::splat(0.2);
/// f/16 at a hundredth of a second, which Godot's practical camera stands for.
const PRACTICAL_SHUTTER: f32 = 16.0 * 16.0 * 100.0;
/// A sky's cover is read at this many points across and down.
const COVER_SAMPLES: [usize; 2] = [128, 64];

/// What the world's camera attributes multiply light by, if the project uses physical light units.
pub fn physical_exposure(world: &Gd<World3D>) -> Option<f32> {
    static IS_PHYSICAL: Lazy<bool> = Lazy::new(|| {
        ProjectSettings::singleton()
            .get_setting("rendering/lights_and_shadows/use_physical_light_units")
            .booleanize()
    });
    IS_PHYSICAL.then(|| {
        world.get_camera_attributes().map_or(1.0, |camera| {
            let physical = camera.clone().try_cast::<CameraAttributesPhysical>();
            let shutter = physical
                .map_or(PRACTICAL_SHUTTER, |it| it.get_aperture().powi(2) * it.get_shutter_speed());
            camera.get_exposure_multiplier() * camera.get_exposure_sensitivity() / (120.0 * shutter)
        })
    })
}

/// Linear RGB. `stored_sky` is a `StealthSkyLight`'s; `unknown_skies` are those already complained of,
/// or `None` for no complaints.
pub fn light_of(
    world: &Gd<World3D>,
    exposure: Option<f32>,
    stored_sky: Option<Vec3>,
    unknown_skies: Option<&mut Vec<InstanceId>>,
) -> Vec3 {
    let clear_colour = || linear(RenderingServer::singleton().get_default_clear_color());
    let Some(environment) = world.get_environment().or_else(|| world.get_fallback_environment())
    else {
        return clear_colour();
    };
    let own =
        linear(environment.get_ambient_light_color()) * environment.get_ambient_light_energy();
    let background_energy = environment.get_bg_energy_multiplier()
        * exposure.map_or(1.0, |it| it * environment.get_bg_intensity());
    let light = match (environment.get_ambient_source(), environment.get_background()) {
        (AmbientSource::COLOR, _) => own,
        (AmbientSource::BG, BgMode::CLEAR_COLOR) => clear_colour() * background_energy,
        (AmbientSource::BG, BgMode::COLOR) => {
            linear(environment.get_bg_color()) * background_energy
        }
        (AmbientSource::BG, BgMode::SKY) | (AmbientSource::SKY, _) => {
            let share = environment.get_ambient_light_sky_contribution();
            let sky = if share > 0.0 {
                stored_sky.unwrap_or_else(|| sky_light(&environment, unknown_skies))
            } else {
                own
            };
            own.lerp(sky * background_energy, share)
        }
        _ => Vec3::ZERO,
    };
    if light.is_finite() { light } else { Vec3::ZERO }
}

fn sky_light(environment: &Gd<Environment>, unknown_skies: Option<&mut Vec<InstanceId>>) -> Vec3 {
    let Some(material) = environment.get_sky().and_then(|sky| sky.get_material()) else {
        return Vec3::ZERO;
    };
    match material.try_cast::<ProceduralSkyMaterial>() {
        Ok(sky) => {
            let half = |horizon: Color, pole: Color, curve, energy: f32| {
                SkyGradient {
                    horizon: linear(horizon * energy),
                    pole: linear(pole * energy),
                    curve,
                }
                .mean()
            };
            let above = half(
                sky.get_sky_horizon_color(),
                sky.get_sky_top_color(),
                sky.get_sky_curve(),
                sky.get_sky_energy_multiplier(),
            );
            let below = half(
                sky.get_ground_horizon_color(),
                sky.get_ground_bottom_color(),
                sky.get_ground_curve(),
                sky.get_ground_energy_multiplier(),
            );
            let tint = sky.get_sky_cover_modulate();
            let cover = sky.get_sky_cover().and_then(mean_cover).unwrap_or_default()
                * linear(tint)
                * tint.a
                * sky.get_sky_energy_multiplier();
            (above.midpoint(below) + cover) * sky.get_energy_multiplier()
        }
        Err(other) => {
            if let Some(unknown_skies) =
                unknown_skies.filter(|it| !it.contains(&other.instance_id()))
            {
                unknown_skies.push(other.instance_id());
                godot_warn!(
                    "Wary cannot work out the ambient light of a {}, and takes it for an overcast day: add a \
                     StealthSkyLight to the scene and press Measure Sky.",
                    other.get_class()
                );
            }
            UNKNOWN_SKY
        }
    }
}

/// What clouds or stars add, as a mean over the whole sphere. `None` while the texture is being made.
fn mean_cover(texture: Gd<Texture2D>) -> Option<Vec3> {
    thread_local! {
        /// Reading a texture back is slow, so each is read once.
        static MEANS: RefCell<FxHashMap<InstanceId, Vec3>> = RefCell::default();
    }
    if let Some(mean) = MEANS.with_borrow(|means| means.get(&texture.instance_id()).copied()) {
        return Some(mean);
    }
    let mut image = texture.get_image().filter(|it| !it.is_empty())?.duplicate_resource();
    image.decompress();
    let (size, [columns, rows]) = (image.get_size().to_vector2(), COVER_SAMPLES);
    let mean = panorama_mean(columns, rows, |x, y| {
        if y >= rows / 2 || image.is_compressed() {
            return Vec3::ZERO;
        }
        let at = Vector2::new((x as f32 + 0.5) / columns as f32, (y as f32 + 0.5) / rows as f32);
        let pixel = image.get_pixelv((at * size).to_vector2i());
        linear(pixel) * pixel.a
    });
    MEANS.with_borrow_mut(|means| {
        means.retain(|id, _| id.lookup_validity());
        means.insert(texture.instance_id(), mean);
    });
    Some(mean)
}

/// Whether the level that `node` is in has a sun, but is fully lit even without it.
pub fn is_shade_bright(node: &Node3D) -> Option<bool> {
    let (level, world) = (node.get_viewport()?, node.get_world_3d()?);
    let first = |class| below(&level, class).into_iter().next();
    first("DirectionalLight3D")?;
    // The editor's preview sky lights nothing in the game.
    if Engine::singleton().is_editor_hint() && first("WorldEnvironment").is_none()
        || first("LightmapGI").is_some()
    {
        return None;
    }
    let sky = first("StealthSkyLight")
        .and_then(|it| it.try_cast::<StealthSkyLight>().ok()?.bind().light());
    let own = first("StealthExposure")
        .and_then(|it| it.try_cast::<StealthExposure>().ok()?.bind().scale());
    let shade = luminance(light_of(&world, physical_exposure(&world), sky, None));
    Some(own.unwrap_or_else(settings::light_scale).level(shade) >= 1.0)
}
